//! Finding a table's columns, however they are spelt.

use shoal_base::Problem;

use super::number::Decimals;

/// The three tables that can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Layout {
    Votes,
    Counts,
    Runs,
}

impl Layout {
    const ALL: [Layout; 3] = [Layout::Votes, Layout::Counts, Layout::Runs];

    fn required(self) -> &'static [&'static str] {
        match self {
            Self::Votes => &["participant", "factor", "options", "choice"],
            Self::Counts => &["factor", "level", "votes"],
            Self::Runs => &["initial_infected", "separation", "replicate", "time_ms"],
        }
    }

    pub(super) fn name(self) -> &'static str {
        ["vote table", "count table", "run table"][self as usize]
    }

    pub(super) fn rows_hold(self) -> &'static str {
        ["votes", "votes", "runs"][self as usize]
    }

    fn missing(self, names: &[String]) -> Vec<&'static str> {
        self.required()
            .iter()
            .copied()
            .filter(|&wanted| !names.iter().any(|name| same_name(name, wanted)))
            .collect()
    }

    /// The table that has these columns.
    pub(super) fn of(cells: &[&str]) -> Option<Self> {
        let names = column_names(cells);
        Self::ALL
            .into_iter()
            .find(|layout| layout.missing(&names).is_empty())
    }
}

/// Lower case, with each run of other characters than letters and digits made one `_`.
pub(super) fn column_name(cell: &str) -> String {
    let lower = super::label::folded(cell);
    // A byte-order mark that was read as Windows-1252, and then saved by R or by an editor.
    let lower = lower.trim_start_matches("ï»¿").trim_start_matches("ï..");
    let words: Vec<&str> = lower
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    words.join("_")
}

pub(super) fn column_names(cells: &[&str]) -> Vec<String> {
    cells.iter().map(|cell| column_name(cell)).collect()
}

/// `timems`, from `TimeMs`, is `time_ms`.
fn same_name(a: &str, b: &str) -> bool {
    a.bytes()
        .filter(|&byte| byte != b'_')
        .eq(b.bytes().filter(|&byte| byte != b'_'))
}

/// The line that came closest to being a header, for the message when none is.
#[derive(Default)]
pub(super) struct NearMiss(Option<(usize, usize, Layout, Vec<String>)>);

impl NearMiss {
    pub(super) fn consider(&mut self, row: usize, cells: &[&str]) {
        let names = column_names(cells);
        for layout in Layout::ALL {
            let found = layout.required().len() - layout.missing(&names).len();
            if found >= 2 && self.0.as_ref().is_none_or(|best| found > best.0) {
                self.0 = Some((found, row, layout, names.clone()));
            }
        }
    }

    pub(super) fn problem(self, source: &str) -> Problem {
        let Some((_, row, layout, names)) = self.0 else {
            let needs = Layout::ALL
                .map(|layout| format!("a {} has {}", layout.name(), layout.required().join(", ")));
            let next_step = format!(
                "Name the columns in one of the first rows: {}.",
                needs.join("; ")
            );
            return Problem::new(
                source,
                "no header of a vote, count or run table was found",
                next_step,
            );
        };
        let missing = layout.missing(&names);
        let alike = names
            .iter()
            .find(|name| strsim::jaro_winkler(name, missing[0]) > 0.85);
        let next_step = match alike {
            Some(name) => format!(
                "If that is the column `{name}`, rename it to `{}`.",
                missing[0]
            ),
            None => format!(
                "A {} needs the columns {}.",
                layout.name(),
                layout.required().join(", ")
            ),
        };
        let cause = format!("the header has no column `{}`", missing.join("` or `"));
        Problem::new(format!("{source}, row {row}"), cause, next_step)
    }
}

/// One input's columns.
pub(super) struct Header {
    /// The input's name in messages.
    pub(super) source: String,
    pub(super) row: usize,
    pub(super) layout: Layout,
    pub(super) names: Vec<String>,
    pub(super) decimals: Decimals,
}

/// A column's place in the header, if the table has it.
pub(super) type Column = Option<usize>;

impl Header {
    pub(super) fn problem(
        &self,
        cause: impl Into<String>,
        next_step: impl Into<String>,
    ) -> Problem {
        Problem::new(
            format!("{}, row {}", self.source, self.row),
            cause,
            next_step,
        )
    }

    pub(super) fn column(&self, wanted: &str) -> Result<Column, Problem> {
        let mut found =
            (0..self.names.len()).filter(|&index| same_name(&self.names[index], wanted));
        match (found.next(), found.next()) {
            (Some(first), Some(second)) => {
                let cause = format!(
                    "columns {} and {} are both called `{wanted}`",
                    first + 1,
                    second + 1
                );
                Err(self.problem(cause, "Remove or rename one of them."))
            }
            (first, _) => Ok(first),
        }
    }

    /// Like [`column`](Self::column), for one whose absence would quietly change the result.
    pub(super) fn unmistaken_column(&self, wanted: &str) -> Result<Column, Problem> {
        let found = self.column(wanted)?;
        let slip = self
            .names
            .iter()
            .find(|name| name.len() < 40 && strsim::damerau_levenshtein(name, wanted) == 1);
        match (found, slip) {
            (None, Some(name)) => Err(self.problem(
                format!("the column `{name}` looks like `{wanted}`"),
                format!(
                    "Rename it to `{wanted}`, or to something else if it means something else."
                ),
            )),
            _ => Ok(found),
        }
    }
}
