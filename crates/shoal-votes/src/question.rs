//! Questions: when each is asked, and what counts as an answer.

use serde::{Deserialize, Serialize};

/// The most characters of a typed answer.
pub const MAX_ANSWER_CHARACTERS: usize = 2_000;
/// Stands between several options in one answer.
pub const SEPARATOR: &str = "|";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    /// Names its column.
    pub id: String,
    pub prompt: String,
    pub when: When,
    pub form: Form,
    pub is_required: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum When {
    Before,
    After,
    /// A block's id.
    EachTrialOf(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    Choice(Vec<String>),
    Several(Vec<String>),
    /// The answer is the point's number, from 1.
    Scale(Vec<String>),
    Number {
        min: Option<f64>,
        max: Option<f64>,
    },
    Text,
}

impl Form {
    /// What there is to select from. With none, the answer is typed.
    pub fn options(&self) -> &[String] {
        match self {
            Self::Choice(options) | Self::Several(options) | Self::Scale(options) => options,
            Self::Number { .. } | Self::Text => &[],
        }
    }

    pub fn is_numeric(&self) -> bool {
        matches!(self, Self::Scale(_) | Self::Number { .. })
    }

    pub fn is_selected(&self, answer: &str, option: usize) -> bool {
        let text = &self.options()[option];
        match self {
            Self::Several(_) => answer.split(SEPARATOR).any(|part| part == text),
            Self::Scale(_) => answer == (option + 1).to_string(),
            _ => answer == text,
        }
    }

    /// The answer once an option is selected. One of several is taken back the same way.
    pub fn select(&self, answer: &str, option: usize) -> Option<String> {
        let text = self.options().get(option)?;
        Some(match self {
            Self::Several(options) => {
                let kept = (0..options.len())
                    .filter(|&other| self.is_selected(answer, other) != (other == option));
                kept.map(|index| options[index].as_str())
                    .collect::<Vec<_>>()
                    .join(SEPARATOR)
            }
            Self::Scale(_) => (option + 1).to_string(),
            _ => text.clone(),
        })
    }

    /// Whether selecting or typing can have given this answer.
    pub fn can_give(&self, answer: &str) -> bool {
        let given = match self.options().len() {
            0 => answer.chars().take(MAX_ANSWER_CHARACTERS).collect(),
            options => (0..options)
                .filter(|&option| self.is_selected(answer, option))
                .fold(String::new(), |so_far, option| {
                    self.select(&so_far, option).unwrap_or(so_far)
                }),
        };
        (self.spell_number(answer).or_else(|| self.accept(&given)))
            .is_some_and(|stored| stored == answer)
    }

    /// The answer as it is stored; none if it is empty or not allowed.
    pub fn accept(&self, answer: &str) -> Option<String> {
        let answer = answer.trim();
        if !matches!(self, Self::Number { .. }) {
            return (!answer.is_empty()).then(|| answer.to_owned());
        }
        let plain = answer.chars().map(|typed| match typed {
            // Chinese and Japanese keyboards give the full-width forms.
            '０'..='９' => char::from_digit(typed as u32 - '０' as u32, 10),
            '.' | ',' | '．' | '，' => Some('.'),
            '-' | '－' | '−' => Some('-'),
            _ => typed.is_ascii_digit().then_some(typed),
        });
        let plain: String = plain.collect::<Option<_>>()?;
        // 1,000 and 1.000 are each a thousand to some, and one to others, unless the limits settle it.
        let is_grouped = |(whole, rest): (&str, &str)| {
            (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3
        };
        let is_ambiguous = plain
            .trim_start_matches('-')
            .split_once('.')
            .is_some_and(is_grouped)
            && self.spell_number(&plain.replace('.', "")).is_some();
        self.spell_number(&plain).filter(|_| !is_ambiguous)
    }

    /// As it is stored, if it lies within the limits.
    fn spell_number(&self, text: &str) -> Option<String> {
        let &Self::Number { min, max } = self else {
            return None;
        };
        let number =
            (text.parse::<f64>().ok()).filter(|number| number.is_finite() && text.len() <= 40)?;
        (min.is_none_or(|min| number >= min) && max.is_none_or(|max| number <= max))
            .then(|| (number + 0.0).to_string())
    }
}

/// With a decimal point or comma. None for 1,000, which is a thousand to some, and one to others.
pub fn typed_number(text: &str) -> Option<f64> {
    let is_ambiguous = text
        .split_once(',')
        .is_some_and(|(_, rest)| rest.len() == 3);
    text.replace(',', ".")
        .parse()
        .ok()
        .filter(|_| !is_ambiguous)
}

impl Question {
    pub fn is_about_trials(&self) -> bool {
        matches!(self.when, When::EachTrialOf(_))
    }

    /// Whether it is asked after each trial of this block.
    pub fn follows(&self, block: &str) -> bool {
        matches!(&self.when, When::EachTrialOf(own) if own == block)
    }
}
