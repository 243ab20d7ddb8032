//! The ways to answer a trial, and all that follows from each except how it is drawn.

use serde::{Deserialize, Serialize};
use shoal_view::layout::AnswerRoom;

use crate::{Kind, Word, Words};

/// A slider runs from 0 to this.
pub const SLIDER_MAX: u8 = 100;

/// How a trial is answered.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Response {
    /// By selecting one of the panels.
    Panel,
    /// By selecting one of these labels. The trial's kind says what they mean: the points of a
    /// rating, the grades of a pair, or yes and no.
    Scale(Vec<String>),
    /// By setting a slider under each panel.
    Slider {
        ends: [String; 2],
        /// Whether a trial has several panels.
        is_together: bool,
    },
    /// It is not: each panel has one of these captions, and the participant only goes on.
    Captions(Vec<String>),
}

/// What a participant has selected.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Answer {
    /// A panel, from 0.
    Panel(usize),
    /// A point of the scale, from 0.
    Point(usize),
    /// Each panel's slider. One that has not been touched has no value.
    Sliders(Vec<Option<u8>>),
    /// Nothing, since nothing was asked.
    Watched,
}

impl Response {
    /// What the participant is told before the first trial of this kind that is answered in this way.
    pub fn instructions(&self, kind: Kind) -> Word {
        match (kind, self) {
            (Kind::Choice | Kind::Search, _) => Word::ChoiceInstructions,
            (
                Kind::Rating,
                Self::Slider {
                    is_together: true, ..
                },
            ) => Word::TogetherInstructions,
            (Kind::Rating, Self::Slider { .. }) => Word::SliderInstructions,
            (Kind::Rating, _) => Word::RatingInstructions,
            (Kind::Pair, Self::Scale(_)) => Word::GradedInstructions,
            (Kind::Pair, _) => Word::PairInstructions,
            (Kind::Detect, _) => Word::DetectInstructions,
            (Kind::YesNo, _) => Word::YesNoInstructions,
            (Kind::RealOrNot, _) => Word::RealOrNotInstructions,
            (Kind::Watch, _) => Word::WatchInstructions,
        }
    }

    /// The study's own words on the controls, in order. The font must have them, and an export lists them.
    pub fn labels(&self) -> Option<&[String]> {
        match self {
            Self::Panel => None,
            Self::Scale(labels) | Self::Captions(labels) => Some(labels),
            Self::Slider { ends, .. } => Some(ends),
        }
    }

    /// How many different answers a panel can get, unless it is only picked or watched.
    pub fn points(&self) -> Option<usize> {
        match self {
            Self::Panel | Self::Captions(_) => None,
            Self::Scale(labels) => Some(labels.len()),
            Self::Slider { .. } => Some(usize::from(SLIDER_MAX) + 1),
        }
    }

    /// What its controls need on the screen.
    pub fn room(&self) -> AnswerRoom {
        match self {
            Self::Panel => AnswerRoom::Numbers,
            Self::Scale(labels) => AnswerRoom::Row(labels.len()),
            Self::Slider { .. } => AnswerRoom::Sliders,
            Self::Captions(_) => AnswerRoom::Captions,
        }
    }

    /// Tells the participant how to answer, or what they have selected.
    pub(crate) fn hint(&self, selected: Option<&Answer>, words: &Words) -> String {
        let word = match (self, selected) {
            (_, Some(Answer::Panel(index) | Answer::Point(index))) => {
                return words.fill(Word::Selected, &[("number", &(index + 1))]);
            }
            (Self::Panel | Self::Scale(_), _) => Word::Select,
            (Self::Slider { .. }, Some(answer)) if answer.is_complete() => Word::SliderSet,
            (Self::Slider { is_together, .. }, _) if *is_together => Word::SetSliders,
            (Self::Slider { .. }, _) => Word::SetSlider,
            (Self::Captions(_), _) => Word::Watched,
        };
        words.get(word).to_owned()
    }
}

impl Answer {
    /// Its place among the answers that a number key selects, from 0.
    pub fn index(&self) -> Option<usize> {
        match *self {
            Self::Panel(index) | Self::Point(index) => Some(index),
            Self::Sliders(_) | Self::Watched => None,
        }
    }

    /// The value of this panel's slider, if it has been set.
    pub fn slider(&self, panel: usize) -> Option<u8> {
        match self {
            Self::Sliders(values) => *values.get(panel)?,
            Self::Panel(_) | Self::Point(_) | Self::Watched => None,
        }
    }

    /// Whether it can be confirmed.
    pub fn is_complete(&self) -> bool {
        match self {
            Self::Sliders(values) => !values.contains(&None),
            Self::Panel(_) | Self::Point(_) | Self::Watched => true,
        }
    }
}
