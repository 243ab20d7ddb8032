//! Kinds of trial. Each has one file here, whose `Declaration` holds all that is particular to it.

mod choice;
mod pair;
mod rating;

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use shoal_base::Problem;
use shoal_files::toml_reader::Section;

use crate::experiment::Word;
use crate::export::columns::Column;
use crate::schedule::PlannedTrial;

/// What a trial asks of the participant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// Pick one of all the levels.
    Choice,
    /// Rate one level on a labelled scale.
    Rating,
    /// Pick one of two levels.
    Pair,
}

/// How the report treats a kind's answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Analysis {
    /// Votes for each level against equal shares.
    GoodnessOfFit,
    /// Each level's ratings, compared within participants.
    Ratings,
    /// Bradley-Terry and Thurstone scales.
    PairedComparison,
}

/// What the participant selects.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Response {
    /// One of the panels.
    Panel,
    /// One point of a scale with these labels.
    Scale(Vec<String>),
}

/// The trials that a kind makes of one condition.
pub(crate) struct Screens {
    /// For each trial, which of the block's levels it shows.
    pub(crate) levels: Vec<Vec<usize>>,
    pub(crate) response: Response,
}

/// All that is particular to a kind.
pub(crate) struct Declaration {
    pub(crate) name: &'static str,
    /// Its own keys in a `[[trial]]` block.
    pub(crate) settings: &'static [&'static str],
    /// How many levels a block may vary.
    pub(crate) levels: RangeInclusive<usize>,
    /// Reads its settings, given the number of levels.
    pub(crate) screens: fn(&Section<'_>, usize) -> Result<Screens, Problem>,
    /// Shown before its first trial.
    pub(crate) instructions: Word,
    /// Its own columns in the vote table.
    pub(crate) columns: &'static [Column],
    /// The cells of those columns, given the selection.
    pub(crate) cells: fn(&PlannedTrial, usize) -> Vec<String>,
    pub(crate) identified_by_options: bool,
    pub(crate) analysis: Analysis,
}

impl Kind {
    /// Every kind.
    pub const ALL: [Kind; 3] = [Kind::Choice, Kind::Rating, Kind::Pair];

    pub(crate) fn declaration(self) -> &'static Declaration {
        match self {
            Kind::Choice => &choice::CHOICE,
            Kind::Rating => &rating::RATING,
            Kind::Pair => &pair::PAIR,
        }
    }

    /// The name in experiment files and in the `kind` column.
    pub fn name(self) -> &'static str {
        self.declaration().name
    }

    /// The kind with that name.
    pub(crate) fn from_name(name: &str) -> Option<Kind> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    /// What the participant is told before the first such trial.
    pub fn instructions(self) -> Word {
        self.declaration().instructions
    }

    /// How the report treats its answers.
    pub fn analysis(self) -> Analysis {
        self.declaration().analysis
    }

    /// Whether `options` is part of what identifies one answer.
    pub fn identified_by_options(self) -> bool {
        self.declaration().identified_by_options
    }
}
