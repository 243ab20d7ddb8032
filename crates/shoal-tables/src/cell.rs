//! Reading one row's cells.

use shoal_base::text::unguard_formula;
use shoal_base::{Cause, Problem, Remedy};
use shoal_votes::label::{self, Condition, Level};
use shoal_votes::number::{self, Evidence, Number, Spelling};

use super::FORMAT;
use super::header::{Column, Header};

/// Characters in a name or a level.
const MAX_LABEL: usize = 200;
const MAX_CONDITION: usize = 10_000;
/// The largest count, so that sums stay exact.
const MAX_COUNT: f64 = 1e12;

/// One row below the header.
pub(crate) struct Row<'a> {
    pub(crate) header: &'a Header,
    pub(crate) number: usize,
    pub(crate) cells: &'a [&'a str],
}

/// Without padding, or the marks that keep a spreadsheet from converting it.
pub(crate) fn clean(cell: &str) -> &str {
    let is_plain = |c: char| c.is_ascii_alphanumeric();
    if cell.starts_with(is_plain) && cell.ends_with(is_plain) {
        return cell;
    }
    let cell = cell.trim_matches(|c: char| {
        c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
    });
    let quoted = cell
        .strip_prefix("=\"")
        .or_else(|| cell.strip_prefix('"'))
        .and_then(|rest| rest.strip_suffix('"'));
    let forced_text = cell
        .strip_prefix('\'')
        .filter(|rest| rest.parse::<f64>().is_ok());
    quoted
        .filter(|inside| !inside.contains('"'))
        .or(forced_text)
        .unwrap_or_else(|| unguard_formula(cell))
        .trim()
}

/// A user's text, short enough for a message.
pub fn quoted(text: &str) -> String {
    let start = String::from_iter(text.chars().take(60)).replace('\n', " ");
    let more = if start.len() < text.len() { "..." } else { "" };
    format!("`{start}{more}`")
}

impl Row<'_> {
    pub(crate) fn place(&self) -> String {
        self.header.place_of(self.number).to_string()
    }

    pub(crate) fn problem(&self, cause: impl Into<Cause>, next_step: impl Into<Remedy>) -> Problem {
        Problem::new(self.header.place_of(self.number), cause, next_step)
    }

    /// A problem with one cell. `fault` follows its value, as in "which is not a number".
    pub(crate) fn bad_cell(
        &self,
        column: Column,
        fault: &str,
        next_step: impl Into<Remedy>,
    ) -> Problem {
        let (name, value) = (self.name(column), quoted(self.text(column)));
        self.problem(format!("`{name}` is {value}, {fault}"), next_step)
    }

    pub(crate) fn empty_cell(&self, column: Column) -> Problem {
        self.problem(
            format!("`{}` is empty", self.name(column)),
            "Fill it in, or remove the row if it holds no data.",
        )
    }

    fn name(&self, column: Column) -> &str {
        column.map_or("", |index| &self.header.names.plain[index])
    }

    /// Empty if the table lacks the column, or the row is short.
    pub(crate) fn text(&self, column: Column) -> &str {
        column
            .and_then(|index| self.cells.get(index))
            .map_or("", |cell| clean(cell))
    }

    /// The text, unless it is empty or the way that R, Python or a spreadsheet writes "missing".
    pub(crate) fn given(&self, column: Column) -> Option<&str> {
        const MISSING: [&str; 8] = ["", "NA", "<NA>", "#N/A", "NaN", "nan", "NULL", "null"];
        Some(self.text(column)).filter(|text| !MISSING.contains(text))
    }

    /// Like [`given`](Self::given), where a word cannot be the value.
    fn given_value(&self, column: Column) -> Option<&str> {
        const MISSING: [&str; 8] = ["N/A", "n/a", "na", "None", "-", "\u{2013}", "\u{2014}", "."];
        self.given(column).filter(|text| !MISSING.contains(text))
    }

    /// A name that must be there.
    pub(crate) fn label(&self, column: Column) -> Result<&str, Problem> {
        match self.text(column) {
            "" => Err(self.empty_cell(column)),
            text => self.short(column, text),
        }
    }

    /// The same, or `usual` if the table lacks the column.
    pub(crate) fn label_or<'t>(
        &'t self,
        column: Column,
        usual: &'t str,
    ) -> Result<&'t str, Problem> {
        column.map_or(Ok(usual), |_| self.label(column))
    }

    pub(crate) fn optional_label(&self, column: Column) -> Result<Option<&str>, Problem> {
        self.given(column)
            .map(|text| self.short(column, text))
            .transpose()
    }

    pub(crate) fn short<'t>(&self, column: Column, text: &'t str) -> Result<&'t str, Problem> {
        if text.len() > MAX_LABEL && text.chars().count() > MAX_LABEL {
            return Err(self.bad_cell(
                column,
                &format!("which has a name of over {MAX_LABEL} characters"),
                "Shorten it.",
            ));
        }
        Ok(text)
    }

    pub(crate) fn level(&self, column: Column) -> Result<Level, Problem> {
        Ok(Level::parse(self.label(column)?, self.header.decimals))
    }

    pub(crate) fn condition(&self, column: Column) -> Result<Condition, Problem> {
        // A study may cross every setting, so the limit is on each part.
        let text = self.text(column);
        let is_setting = |part: &str| part.contains('=') && part.len() <= MAX_LABEL;
        let is_long = (MAX_LABEL + 1..=MAX_CONDITION).contains(&text.len());
        let text = match is_long && text.split(' ').all(is_setting) {
            true => text,
            false => self.optional_label(column)?.unwrap_or(""),
        };
        Ok(Condition::parse(text, self.header.decimals))
    }

    pub(crate) fn flag(&self, column: Column) -> Result<Option<bool>, Problem> {
        let Some(text) = self.given_value(column) else {
            return Ok(None);
        };
        match &*label::folded(text) {
            "true" | "t" | "yes" | "y" | "1" | "1.0" | "1,0" => Ok(Some(true)),
            "false" | "f" | "no" | "n" | "0" | "0.0" | "0,0" => Ok(Some(false)),
            word => label::truth(word).map(Some).ok_or_else(|| {
                let fault = "which is neither true nor false";
                self.bad_cell(column, fault, "Write true or false.")
            }),
        }
    }

    /// A number that is not negative.
    pub(crate) fn number(&self, column: Column) -> Result<Option<Number>, Problem> {
        let Some(text) = self.given_value(column) else {
            return Ok(None);
        };
        match number::parse(text, self.header.decimals) {
            None => Err(self.bad_cell(
                column,
                "which is not a number",
                "Write the number alone, with no unit or note.",
            )),
            Some(number) if number.value < 0.0 => Err(self.bad_cell(
                column,
                "which is negative",
                "Correct it: it cannot be below zero.",
            )),
            number => Ok(number),
        }
    }

    /// A point of a scale, which a survey tool may write with its label, as in `5 - Very`.
    pub(crate) fn rating(&self, column: Column) -> Result<Option<f64>, Problem> {
        let Some(text) = self.given_value(column) else {
            return Ok(None);
        };
        let labelled = text.split_once([' ', ':', '=']).filter(|(_, label)| {
            label.contains(char::is_alphabetic) && !label.contains(|c: char| c.is_ascii_digit())
        });
        let point = labelled.map_or(text, |(point, _)| point);
        let number = number::parse(point, self.header.decimals);
        let next_step = "Write the point's number, and leave a skipped rating empty. A survey tool can export numeric values.";
        let number =
            number.ok_or_else(|| self.bad_cell(column, "which is not a number", next_step))?;
        Ok(Some(number.value))
    }

    /// A measurement, whose decimal mark the rest of its column may have to settle.
    pub(crate) fn measure(
        &self,
        column: Column,
        index: usize,
        evidence: &mut Evidence,
    ) -> Result<Option<f64>, Problem> {
        let number = self.number(column)?;
        number.inspect(|&number| evidence.note(index, number, || self.ambiguous(column)));
        Ok(number.map(|number| number.value))
    }

    pub(crate) fn count(&self, column: Column) -> Result<Option<u64>, Problem> {
        let Some(number) = self.number(column)? else {
            return Ok(None);
        };
        if matches!(number.spelling, Spelling::Ambiguous(_)) {
            return Err(self.ambiguous(column));
        }
        if number.value.fract() != 0.0 {
            return Err(self.bad_cell(
                column,
                "which is not a whole number",
                "Write a count, not a fraction or a percentage.",
            ));
        }
        if number.value > MAX_COUNT {
            return Err(self.bad_cell(
                column,
                "which is above the limit of 10^12",
                "Check the value.",
            ));
        }
        Ok(Some(number.value as u64))
    }

    fn ambiguous(&self, column: Column) -> Problem {
        self.bad_cell(
            column,
            "which could be a fraction or a whole number of thousands",
            "Write it with no thousands separator, and not with exactly three decimals.",
        )
    }

    /// A `format` column that holds words is somebody else's.
    pub(crate) fn check_format(&self, column: Column) -> Result<(), Problem> {
        match self.count(column) {
            Ok(Some(format)) if format > FORMAT => Err(self.problem(
                format!("the table has format {format}, which is newer than this Shoal's {FORMAT}"),
                "Update Shoal.",
            )),
            _ => Ok(()),
        }
    }
}
