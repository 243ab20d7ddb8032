//! What the user says of a table's answers.

use std::str::FromStr;

use shoal_base::number::{self, Decimals};
use shoal_base::text::folded;

#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub sheet: shoal_sheet::Reading,
    /// What every choice offered, as in `A|B|C`, or what the answers call a pair's two sides.
    pub options: Option<String>,
    /// The level that is real, in a table of yes-no answers.
    pub real: Option<String>,
    pub scale: Option<Scale>,
    pub people: People,
    /// Levels and answers that are meant, though they are rare or look like others.
    pub kept: Vec<String>,
    /// A column to keep as a background answer, whether or not it starts with `background_`.
    pub question: Option<String>,
    /// The options of the study's questions. One that looks like a missing value is not.
    pub declared_answers: Vec<String>,
}

impl Reading {
    /// Whether no flag describes a table.
    pub fn is_plain(&self) -> bool {
        self.sheet.is_plain()
            && self.options.is_none()
            && self.real.is_none()
            && self.scale.is_none()
            && self.people == People::InColumn
            && self.kept.is_empty()
    }

    /// Whether the user has said that this text is meant as it stands.
    pub(crate) fn keeps(&self, text: &str) -> bool {
        self.kept
            .iter()
            .any(|kept| shoal_sheet::is_match(kept, text))
    }
}

/// What tells one participant from another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum People {
    #[default]
    InColumn,
    PerFile,
    PerRow,
    /// Each column of ratings is one person's.
    PerColumn,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Scale {
    /// So many points, with no word of where they start.
    Points(u64),
    Ends(f64, f64),
    /// From the lowest, which counts as 1.
    Words(Vec<String>),
}

impl Scale {
    pub fn ends(&self) -> Option<(f64, f64)> {
        match self {
            Self::Points(_) => None,
            Self::Ends(low, high) => Some((*low, *high)),
            Self::Words(words) => Some((1.0, words.len() as f64)),
        }
    }

    /// None for a slider that is finer or longer than any scale of points.
    pub(crate) fn points(&self) -> Option<u64> {
        let steps = self.ends().map(|(low, high)| high - low);
        match self {
            Self::Points(points) => Some(*points),
            _ => steps
                .filter(|steps| steps.fract() == 0.0 && *steps <= 100.0)
                .map(|steps| steps as u64 + 1),
        }
    }
}

impl FromStr for Scale {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let value = |text: &str| Some(number::parse(text.trim(), Decimals::Point)?.value);
        let words = Vec::from_iter(text.split('|').map(|word| folded(word).into_owned()));
        let is_sound =
            |(at, word): (usize, &String)| !word.is_empty() && !words[..at].contains(word);
        match text
            .split_once("..")
            .and_then(|(low, high)| value(low).zip(value(high)))
        {
            Some((low, high)) if low < high => Ok(Self::Ends(low, high)),
            _ if (2..=101).contains(&words.len()) && words.iter().enumerate().all(is_sound) => {
                Ok(Self::Words(words))
            }
            _ => Err(
                "write the lowest and highest rating, as in 0..10, or each point's words once, from the lowest, as in \"No|Maybe|Yes\"",
            ),
        }
    }
}

/// Whether survey tools and SPSS users write this number for "no answer", and it lies far outside the other `answers`.
pub fn is_far_code(number: f64, answers: &[f64]) -> bool {
    const CODES: [i32; 12] = [66, 77, 88, 97, 98, 99, 777, 888, 997, 998, 999, 9999];
    let is_code = |number: f64| CODES.map(f64::from).contains(&number.abs()) || number == -9.0;
    let mut others = answers.iter().filter(|&&other| !is_code(other)).peekable();
    is_code(number)
        && others.peek().is_some()
        && others.all(|other| number.abs() > 4.0 * other.abs() || number < 0.0 && *other >= 0.0)
}
