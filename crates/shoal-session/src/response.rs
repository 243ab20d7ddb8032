//! The ways to answer a trial, and all that follows from each except how it is drawn.

use serde::{Deserialize, Serialize};

use crate::{Vote, Word, Words};

/// How a trial is answered.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Response {
    /// By selecting one of the panels.
    Panel,
    /// By selecting one point of a scale with these labels.
    Scale(Vec<String>),
}

/// What a participant has selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Answer {
    /// A panel, from 0.
    Panel(usize),
    /// A point of the scale, from 0.
    Point(usize),
}

impl Response {
    /// The answer that has this [`Answer::index`] in a trial with so many panels, if there is one.
    pub(crate) fn answer(&self, index: usize, panels: usize) -> Option<Answer> {
        match self {
            Self::Panel => (index < panels).then_some(Answer::Panel(index)),
            Self::Scale(labels) => (index < labels.len()).then_some(Answer::Point(index)),
        }
    }

    /// The study's own words on the controls, in order. The font must have them, and an export lists them.
    pub fn labels(&self) -> Option<&[String]> {
        match self {
            Self::Panel => None,
            Self::Scale(labels) => Some(labels),
        }
    }

    /// How many controls need room side by side under the panels.
    pub fn controls_below(&self) -> usize {
        match self {
            Self::Panel => 0,
            Self::Scale(labels) => labels.len(),
        }
    }

    /// Whether a stimulus is judged by itself, so that answers can be compared between blocks.
    pub fn is_absolute(&self) -> bool {
        match self {
            Self::Panel => false,
            Self::Scale(_) => true,
        }
    }

    /// Tells the participant how to answer, or what they have selected.
    pub(crate) fn hint(&self, selected: Option<Answer>, words: &Words) -> String {
        match (self, selected) {
            (Self::Panel | Self::Scale(_), None) => words.get(Word::Select).to_owned(),
            (Self::Panel | Self::Scale(_), Some(answer)) => {
                words.fill(Word::Selected, &[("number", &(answer.index() + 1))])
            }
        }
    }

    /// Fills in the columns that hold the answer. [`Self::answer_in`] reads them back.
    pub(crate) fn write(&self, answer: Answer, vote: &mut Vote) {
        vote.position = answer.panel() as u32 + 1;
        vote.rating = match answer {
            Answer::Panel(_) => None,
            Answer::Point(point) => Some(point as f64 + 1.0),
        };
        vote.scale_points = match self {
            Self::Panel => None,
            Self::Scale(labels) => Some(labels.len() as u64),
        };
    }

    /// The answer that a vote holds.
    pub fn answer_in(&self, vote: &Vote) -> Answer {
        let index = |number: usize| number.saturating_sub(1);
        match self {
            Self::Panel => Answer::Panel(index(vote.position as usize)),
            Self::Scale(_) => Answer::Point(index(vote.rating.unwrap_or_default() as usize)),
        }
    }
}

impl Answer {
    /// Its place among the trial's answers, from 0. A number key selects by it, and a page sends it.
    pub fn index(self) -> usize {
        match self {
            Self::Panel(index) | Self::Point(index) => index,
        }
    }

    /// The panel that it is about.
    pub fn panel(self) -> usize {
        match self {
            Self::Panel(panel) => panel,
            Self::Point(_) => 0,
        }
    }

    /// Whether it is right when this panel is the real one. None if it says nothing about that.
    pub(crate) fn is_correct(self, real_panel: usize) -> Option<bool> {
        match self {
            Self::Panel(panel) => Some(panel == real_panel),
            Self::Point(_) => None,
        }
    }
}
