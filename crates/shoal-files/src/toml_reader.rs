//! TOML read with its line numbers, so that every complaint names a place.

use std::cell::RefCell;
use std::fmt::Display;
use std::ops::{Range, RangeInclusive};

use shoal_base::problem::{Part, suggest};
use shoal_base::{Cause, Place, Problem, Remedy};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

const DECIMAL_POINT: &str = "Write decimals with a point.";

/// A parsed TOML file.
pub struct Document<'a> {
    name: &'a str,
    text: &'a str,
    root: DeTable<'a>,
    /// The problems that reading has gone past, where it is to go past them.
    passed: Option<RefCell<Vec<Problem>>>,
}

/// A table in a [`Document`].
#[derive(Clone)]
pub struct Section<'a> {
    position: Position<'a>,
    entries: Option<&'a DeTable<'a>>,
}

/// A value in a [`Document`].
#[derive(Clone)]
pub struct Item<'a> {
    position: Position<'a>,
    value: &'a DeValue<'a>,
}

#[derive(Clone)]
struct Position<'a> {
    document: &'a Document<'a>,
    offset: Option<usize>,
    keys: Vec<String>,
}

impl<'a> Document<'a> {
    /// Parses `text`. `name` is the file's name in messages.
    pub fn parse(name: &'a str, text: &'a str) -> Result<Self, Problem> {
        let root = DeTable::parse(text).map_err(|error| {
            let span = error.span().unwrap_or_default();
            let number = line_number(text, span.start);
            let line = text.lines().nth(number - 1).unwrap_or_default();
            let excerpt: String = line.trim().chars().take(80).collect();
            let cause = format!("{} in `{excerpt}`", error.message());
            let advice = syntax_advice(line, is_repeated_key(text, span));
            Problem::new(Place::file(name).at(Part::Line(number)), cause, advice)
        })?;
        Ok(Self {
            name,
            text,
            root: root.into_inner(),
            passed: None,
        })
    }

    /// Reads past every problem that it can, taking the faulty part as absent, and returns them all.
    pub fn problems<T>(
        mut self,
        read: impl FnOnce(&Section<'_>) -> Result<T, Problem>,
    ) -> Vec<Problem> {
        self.passed = Some(RefCell::default());
        let root = self.root();
        let _ = root.go_on(read(&root));
        self.passed.unwrap_or_default().into_inner()
    }

    /// The top level.
    pub fn root(&self) -> Section<'_> {
        Section {
            position: Position {
                document: self,
                offset: None,
                keys: Vec::new(),
            },
            entries: Some(&self.root),
        }
    }
}

fn line_number(text: &str, offset: usize) -> usize {
    let before = text.bytes().take(offset);
    before.filter(|&byte| byte == b'\n').count() + 1
}

/// The parser's errors have no kinds. So a key is known to be repeated when another name would mend its line.
fn is_repeated_key(text: &str, span: Range<usize>) -> bool {
    let is_key = |key: &str| DeTable::parse(&format!("{key} = 0")).is_ok();
    if !text.get(span.clone()).is_some_and(is_key) {
        return false;
    }
    // This is valid only as a whole key, so it mends neither a value nor a misspelt key.
    let renamed = [&text[..span.start], "'unused'.'name'", &text[span.end..]].concat();
    let next_error = DeTable::parse(&renamed)
        .err()
        .and_then(|error| error.span());
    next_error.is_none_or(|next| line_number(&renamed, next.start) != line_number(text, span.start))
}

fn syntax_advice(line: &str, is_repeated_key: bool) -> Remedy {
    let has_decimal_comma = || {
        line.as_bytes()
            .windows(3)
            .any(|w| w[0].is_ascii_digit() && w[1] == b',' && w[2].is_ascii_digit())
    };
    if is_repeated_key {
        "Keep only one of the two. To add a block, head it [[trial]], with double brackets.".into()
    } else if line.contains(['“', '”', '‘', '’']) {
        Remedy::syntax(
            "Use straight quotes (\"), and a plain text editor rather than a word processor.",
        )
    } else if line.contains('\u{a0}') {
        "This line holds a non-breaking space. Type its spaces again.".into()
    } else if line.trim_start().starts_with('[') && !line.contains('=') {
        Remedy::syntax(
            "In a heading, put a name with spaces or accents in quotes, as in [stimulus.\"my flock\"].",
        )
    } else if line.contains('\\') {
        Remedy::edit_as(
            "Write a path with forward slashes, as in \"D:/backup\".",
            "Write a path with forward slashes.",
        )
    } else if has_decimal_comma() && !line.contains('[') {
        Remedy::edit_as("Write decimals with a point, as in 2.5.", DECIMAL_POINT)
    } else {
        Remedy::syntax(
            "Write `key = value`, with text in \"quotes\", lists in [brackets] and true or false in lower case.",
        )
    }
}

impl<'a> Position<'a> {
    fn place(&self) -> Place {
        let line = (self.offset).map(|offset| Part::Line(line_number(self.document.text, offset)));
        let key = (!self.keys.is_empty()).then(|| Part::Key(self.keys.clone()));
        (line.into_iter().chain(key)).fold(Place::file(self.document.name), Place::at)
    }

    /// An item of a list has no key of its own.
    fn child(&self, key: &str, value: &'a Spanned<DeValue<'a>>) -> Item<'a> {
        let mut keys = self.keys.clone();
        keys.extend((!key.is_empty()).then(|| key.to_owned()));
        let position = Position {
            document: self.document,
            offset: Some(value.span().start),
            keys,
        };
        Item {
            position,
            value: value.get_ref(),
        }
    }
}

impl<'a> Section<'a> {
    /// A problem at this table.
    pub fn problem(&self, cause: impl Into<Cause>, next_step: impl Into<Remedy>) -> Problem {
        Problem::new(self.position.place(), cause, next_step)
    }

    /// Fails as `result` does, except under [`Document::problems`], where that gives none.
    pub fn go_on<T>(&self, result: Result<T, Problem>) -> Result<Option<T>, Problem> {
        match (result, &self.position.document.passed) {
            (Err(problem), Some(passed)) => {
                let mut passed = passed.borrow_mut();
                if !passed.contains(&problem) {
                    passed.push(problem);
                }
                Ok(None)
            }
            (result, _) => result.map(Some),
        }
    }

    /// Its keys and values, in the file's order.
    pub fn entries(&self) -> impl Iterator<Item = (&'a str, Item<'a>)> + '_ {
        self.entries.into_iter().flatten().map(|(key, value)| {
            let key: &str = key.get_ref();
            (key, self.position.child(key, value))
        })
    }

    /// Refuses any key that is not `known`, suggesting the closest.
    pub fn allow(&self, known: &[&str]) -> Result<(), Problem> {
        for (key, item) in self.entries().filter(|(key, _)| !known.contains(key)) {
            let next_step = suggest(key, known.iter().copied());
            self.go_on::<()>(Err(item.problem(format!("unknown key `{key}`"), next_step)))?;
        }
        Ok(())
    }

    /// The value of an optional key.
    pub fn get(&self, key: &str) -> Option<Item<'a>> {
        self.entries()
            .find(|(found, _)| *found == key)
            .map(|(_, item)| item)
    }

    /// The value of a required key. `example` is a line that would supply it.
    pub fn require(&self, key: &str, example: &str) -> Result<Item<'a>, Problem> {
        let add = || Remedy::syntax(format!("Add a line such as: {example}"));
        (self.get(key)).ok_or_else(|| self.problem(Cause::MissingKey(key.into()), add()))
    }

    /// An optional key, converted by `read`.
    pub fn optional<T>(
        &self,
        key: &str,
        read: impl FnOnce(&Item<'a>) -> Result<T, Problem>,
    ) -> Result<Option<T>, Problem> {
        self.get(key)
            .map_or(Ok(None), |item| self.go_on(read(&item)))
    }

    /// The items of an optional list, each converted by `read`.
    pub fn each<T>(
        &self,
        key: &str,
        read: impl FnMut(&Item<'a>) -> Result<T, Problem>,
    ) -> Result<Vec<T>, Problem> {
        let items = self.optional(key, Item::list)?.unwrap_or_default();
        items.iter().map(read).collect()
    }

    /// A table inside this one; empty when it is left out.
    pub fn section(&self, key: &str) -> Result<Section<'a>, Problem> {
        let absent = || Section {
            position: Position {
                keys: vec![key.to_owned()],
                ..self.position.clone()
            },
            entries: None,
        };
        Ok(self.optional(key, Item::table)?.unwrap_or_else(absent))
    }

    /// Checks the `format` key against the newest version this program reads.
    pub fn check_format(&self, newest: u64) -> Result<(), Problem> {
        let example = format!("format = {newest} (at the top of the file)");
        let item = self.require("format", &example)?;
        let found = item.whole(1..=u64::MAX)?;
        if found <= newest {
            return Ok(());
        }
        let cause =
            format!("format {found} is from a newer Shoal; this one reads up to format {newest}");
        Err(item.problem(cause, "Update Shoal."))
    }
}

impl<'a> Item<'a> {
    /// Where this value is written.
    pub fn place(&self) -> Place {
        self.position.place()
    }

    /// A problem at this value.
    pub fn problem(&self, cause: impl Into<Cause>, next_step: impl Into<Remedy>) -> Problem {
        Problem::new(self.position.place(), cause, next_step)
    }

    fn expected(&self, what: impl Display, next_step: impl Into<Remedy>) -> Problem {
        let found = match self.value {
            DeValue::String(text) => {
                format!("the text \"{}\"", text.chars().take(60).collect::<String>())
            }
            DeValue::Integer(number) => number.to_string(),
            DeValue::Float(number) => number.to_string(),
            DeValue::Boolean(flag) => flag.to_string(),
            DeValue::Datetime(_) => "a date".into(),
            DeValue::Array(_) => "a list".into(),
            DeValue::Table(_) => "a table".into(),
        };
        let mut next_step = next_step.into();
        // A form takes a number with a decimal comma for text.
        if self.value.as_str().is_some_and(|text| text.contains(',')) {
            next_step = Remedy::edit_as(next_step.to_string(), DECIMAL_POINT);
        }
        self.problem(format!("expected {what}, found {found}"), next_step)
    }

    pub fn text(&self) -> Result<&'a str, Problem> {
        self.value
            .as_str()
            .ok_or_else(|| self.expected("text", Remedy::syntax("Put it in \"quotes\".")))
    }

    /// `true` or `false`.
    pub fn flag(&self) -> Result<bool, Problem> {
        let advice = || Remedy::syntax("Write one of them, without quotes.");
        (self.value.as_bool()).ok_or_else(|| self.expected("true or false", advice()))
    }

    fn as_number(&self) -> Option<f64> {
        match self.value {
            DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix())
                .ok()
                .map(|whole| whole as f64),
            DeValue::Float(number) => number.as_str().parse().ok(),
            _ => None,
        }
    }

    /// A number within `range`.
    pub fn number(&self, range: RangeInclusive<f64>) -> Result<f64, Problem> {
        let number = self.as_number().filter(|number| range.contains(number));
        number.ok_or_else(|| {
            let what = format!("a number from {} to {}", range.start(), range.end());
            let advice = Remedy::syntax("Write a number in that range, without quotes.");
            self.expected(what, advice)
        })
    }

    /// A whole number within `range`.
    pub fn whole(&self, range: RangeInclusive<u64>) -> Result<u64, Problem> {
        let whole = match self.value {
            DeValue::Integer(number) => u64::from_str_radix(number.as_str(), number.radix()).ok(),
            _ => self
                .as_number()
                .filter(|number| number.fract() == 0.0 && (0.0..1e15).contains(number))
                .map(|number| number as u64),
        };
        whole.filter(|whole| range.contains(whole)).ok_or_else(|| {
            let what = match *range.end() {
                u64::MAX => format!("a whole number of {} or more", range.start()),
                end => format!("a whole number from {} to {end}", range.start()),
            };
            let advice = Remedy::syntax("Write a whole number in that range, without quotes.");
            self.expected(what, advice)
        })
    }

    /// The value that `choices` pairs with this word.
    pub fn one_of<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, Problem> {
        let names = || choices.iter().map(|(name, _)| *name);
        let word = self.text().map_err(|problem| {
            let listed = Vec::from_iter(names()).join("\", \"");
            problem.instead(format!("Write one of: \"{listed}\"."))
        })?;
        match choices.iter().find(|(name, _)| *name == word) {
            Some(&(_, value)) => Ok(value),
            None => Err(self.problem(format!("unknown value \"{word}\""), suggest(word, names()))),
        }
    }

    /// The value of a model setting.
    pub fn setting(&self) -> Result<shoal_sim::Value, Problem> {
        use shoal_sim::Value;
        match self.value {
            DeValue::Boolean(flag) => Ok(Value::Flag(*flag)),
            DeValue::String(word) => Ok(Value::Word(word.to_string())),
            _ => self.as_number().map(Value::Number).ok_or_else(|| {
                self.expected("one value", "Write a number, a \"word\", true or false.")
            }),
        }
    }

    pub fn list(&self) -> Result<Vec<Item<'a>>, Problem> {
        let item = |value| self.position.child("", value);
        let next_step = match self.value {
            DeValue::Array(items) => return Ok(items.iter().map(item).collect()),
            DeValue::Table(_) => {
                let heading = self.position.keys.join(".");
                format!("Head each entry [[{heading}]], with double brackets.")
            }
            _ => "Put the values in [brackets], with commas between them.".into(),
        };
        Err(self.expected("a list", next_step))
    }

    pub fn table(&self) -> Result<Section<'a>, Problem> {
        let advice = "Write it as { key = value }, or under a [heading] in single brackets.";
        let entries = (self.value.as_table()).ok_or_else(|| self.expected("a table", advice))?;
        Ok(Section {
            position: self.position.clone(),
            entries: Some(entries),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Document;

    #[test]
    fn only_a_repeated_key_or_heading_is_called_one() {
        for (text, is_repeated) in [
            ("a = 1\na = 2", true),
            ("a = [\n1]\n\"a\" = [\n2]\na = 3", true),
            ("[trial]\na = 1\n[trial]\n[trial]", true),
            ("[trial]\n[[trial]]", true),
            ("[a.b]\n[a.b]", true),
            ("a = { b = 1, b = 2 }", true),
            ("a = word", false),
            ("a = 2,5", false),
            ("a = True", false),
            ("a = 07", false),
            ("a = [1,\nb = 2", false),
            ("[stimulus.my flock]", false),
            ("[stimulus.små]", false),
            ("word", false),
            ("[stud\"\"y]", false),
            ("'a'b = 1", false),
        ] {
            let problem = Document::parse("file", text).err().expect(text);
            let advice = problem.next_step.to_string();
            assert_eq!(advice.starts_with("Keep only one"), is_repeated, "{text}");
        }
    }
}
