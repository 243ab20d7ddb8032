//! Numbers as they are written around the world.

use shoal_base::Problem;
use unicode_normalization::UnicodeNormalization;

/// Which decimal marks an input may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decimals {
    /// Comma-separated text: `1.234` is a fraction and `1,234` is whole.
    Point,
    /// Anything else: both are ambiguous.
    PointOrComma,
}

/// A number, and what its spelling says about the decimal mark.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    /// For an ambiguous spelling, the reading as a fraction.
    pub value: f64,
    pub spelling: Spelling,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// It says nothing.
    Plain,
    DecimalMark(char),
    /// Thousands are not set apart.
    Ungrouped,
    /// This mark, followed by three digits, may be either kind.
    Ambiguous(char),
}

pub fn parse(text: &str, decimals: Decimals) -> Option<Number> {
    if !text.is_empty() && text.len() < 16 && text.bytes().all(|byte| byte.is_ascii_digit()) {
        let spelling = if text.len() > 3 {
            Spelling::Ungrouped
        } else {
            Spelling::Plain
        };
        return Some(Number {
            value: text.parse::<u64>().ok()? as f64,
            spelling,
        });
    }
    if text.contains(|c| matches!(c, '\u{ff0b}'..='\u{ff19}')) {
        // Full-width digits, as East Asian keyboards type them.
        return parse(&text.nfkc().collect::<String>(), decimals);
    }
    let (sign, text) = match text.strip_prefix(['-', '\u{2212}']) {
        Some(rest) => (-1.0, rest),
        None => (1.0, text.strip_prefix('+').unwrap_or(text)),
    };
    if !text.starts_with(|c: char| c.is_ascii_digit() || c == '.' || c == ',') {
        return None;
    }
    let number = |digits: &str, spelling| {
        // Adding zero turns -0 into 0.
        let value = sign * digits.parse::<f64>().ok()? + 0.0;
        (value.abs() <= 1e18).then_some(Number { value, spelling })
    };
    let other = |mark| if mark == '.' { ',' } else { '.' };
    let Some((at, mark)) = text.char_indices().rfind(|&(_, c)| c == '.' || c == ',') else {
        return number(ungrouped(text).as_deref().unwrap_or(text), Spelling::Plain);
    };
    let (whole, fraction) = (&text[..at], &text[at + 1..]);
    let is_digits = whole.bytes().all(|byte| byte.is_ascii_digit());
    if mark == '.' && is_digits && decimals == Decimals::Point {
        return number(text, Spelling::DecimalMark('.'));
    }
    if let Some(digits) = ungrouped(text) {
        if is_digits && decimals == Decimals::PointOrComma {
            return number(&format!("{whole}.{fraction}"), Spelling::Ambiguous(mark));
        }
        return number(&digits, Spelling::DecimalMark(other(mark)));
    }
    let whole = if is_digits {
        whole.to_owned()
    } else {
        ungrouped(whole).filter(|_| !whole.contains(mark))?
    };
    number(&format!("{whole}.{fraction}"), Spelling::DecimalMark(mark))
}

/// The digits of a whole number whose thousands are set apart, all with the same mark.
fn ungrouped(text: &str) -> Option<String> {
    let mark = text.chars().find(|c| !c.is_ascii_digit())?;
    let groups: Vec<&str> = text.split(mark).collect();
    let is_grouped = matches!(
        mark,
        '.' | ',' | ' ' | '\'' | '\u{2019}' | '\u{a0}' | '\u{202f}' | '\u{2009}'
    ) && (1..=3).contains(&groups[0].len())
        && !groups[0].starts_with('0')
        && groups[1..]
            .iter()
            .all(|group| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit()));
    is_grouped.then(|| groups.concat())
}

/// Settles a column's ambiguous numbers from how its other numbers are spelt.
#[derive(Default)]
pub struct Evidence {
    decimal_mark: Option<char>,
    is_ungrouped: bool,
    /// The caller's index of each ambiguous number, and its mark.
    doubtful: Vec<(usize, char)>,
    first_doubt: Option<Problem>,
}

impl Evidence {
    pub fn note(&mut self, index: usize, number: Number, doubt: impl FnOnce() -> Problem) {
        match number.spelling {
            Spelling::Plain => {}
            Spelling::DecimalMark(mark) => self.decimal_mark = Some(mark),
            Spelling::Ungrouped => self.is_ungrouped = true,
            Spelling::Ambiguous(mark) => {
                self.doubtful.push((index, mark));
                self.first_doubt.get_or_insert_with(doubt);
            }
        }
    }

    /// The indices of the numbers that were thousands, and not fractions. Starts afresh.
    pub fn settle(&mut self) -> Result<Vec<usize>, Problem> {
        let found = std::mem::take(self);
        match (found.decimal_mark, found.first_doubt) {
            (Some(decimal), _) => Ok(found
                .doubtful
                .iter()
                .filter(|&&(_, mark)| mark != decimal)
                .map(|&(index, _)| index)
                .collect()),
            (None, Some(problem)) if !found.is_ungrouped => Err(problem),
            _ => Ok(Vec::new()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Decimals::{Point, PointOrComma};
    use super::*;

    #[test]
    fn reads_each_spelling() {
        for (text, value) in [
            ("60", 60.0),
            ("６０", 60.0),
            ("60.0", 60.0),
            ("60,0", 60.0),
            ("+60", 60.0),
            ("\u{2212}2,5", -2.5),
            ("6e+01", 60.0),
            ("6,0E+01", 60.0),
            (".5", 0.5),
            ("0,125", 0.125),
            ("1 234", 1234.0),
            ("1\u{a0}234,5", 1234.5),
            ("1'234.5", 1234.5),
            ("1.234,5", 1234.5),
            ("1,234.567", 1234.567),
            ("1,234,567", 1_234_567.0),
            ("1.234.567", 1_234_567.0),
            ("1234,567", 1234.567),
        ] {
            for decimals in [Point, PointOrComma] {
                assert_eq!(parse(text, decimals).unwrap().value, value, "{text}");
            }
        }
    }

    #[test]
    fn refuses_what_is_no_number() {
        for text in [
            "", "-", ".", "NaN", "inf", "1e999", "1.2.3", "12 34", "1,23,4", "1,234,5", "0x10",
            "--1", "5 kg", "1é",
        ] {
            assert_eq!(parse(text, PointOrComma), None, "{text}");
        }
    }

    #[test]
    fn three_digits_after_one_mark_depend_on_the_dialect() {
        assert_eq!(parse("1,234", Point).unwrap().value, 1234.0);
        assert_eq!(parse("1.234", Point).unwrap().value, 1.234);
        assert_eq!(
            parse("1.234", PointOrComma).unwrap().spelling,
            Spelling::Ambiguous('.')
        );
    }
}
