//! What a study commits to before it collects.

use std::fmt;

use crate::Kind;

/// `[plan]`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    /// Collection stops when this many have finished and will be analysed.
    pub participants: Option<usize>,
    /// The id of the block that carries the main hypothesis.
    pub primary: Option<String>,
    /// The smallest difference of interest, as a share.
    pub margin: Option<f64>,
    pub hypothesis: Option<String>,
}

impl Plan {
    pub const DEFAULT_MARGIN: f64 = 0.1;

    /// The target, and how far collection has come in one results folder. None with no target.
    /// The number that the first session has `declared` comes before this one, as in the report.
    /// `counted` people have finished and are not excluded.
    pub fn progress(&self, declared: Option<usize>, counted: usize) -> Option<(usize, String)> {
        let planned = declared.or(self.participants)?;
        let mut text = match planned.checked_sub(counted) {
            Some(0) => {
                format!(
                    "All {planned} have finished and will be analysed. Stop here: more would depart from the plan."
                )
            }
            Some(left) => {
                format!(
                    "{counted} of {planned} have finished in this folder and will be analysed, with {left} to go."
                )
            }
            None => format!(
                "{counted} have finished and will be analysed, which is more than the planned {planned}."
            ),
        };
        if self.participants != Some(planned) {
            text += " That is the first session's plan, which the report goes by. The file has changed since.";
        }
        Some((planned, text))
    }

    /// Which of a study's blocks is primary. The only one of a planned study needs no naming.
    pub fn primary_among<'a>(&self, blocks: &[&'a str]) -> Option<&'a str> {
        match (&self.primary, blocks) {
            (Some(id), _) => blocks
                .iter()
                .copied()
                .find(|block| shoal_base::name::fold(block) == shoal_base::name::fold(id)),
            (None, [only]) => self.participants.map(|_| *only),
            (None, _) => None,
        }
    }
}

/// What the power of a block's verdict depends on.
#[derive(Clone, Debug)]
pub struct BlockPlan {
    pub id: String,
    pub kind: Kind,
    /// Each level's value, unless it is a word.
    pub values: Vec<Option<f64>>,
    /// The different trials under one condition.
    pub trials_of_condition: usize,
    pub repeats: usize,
    /// The study's groups of participants.
    pub groups: usize,
    /// The smallest difference of interest, as a share.
    pub margin: f64,
}

/// Part of the first session's copy of the experiment file.
#[derive(Clone, Debug)]
pub struct Declared<T> {
    pub first: T,
    /// Of that whole file.
    pub sha256: String,
    /// Why another session, which has it otherwise, may have been the first.
    pub doubt: Option<String>,
    /// Each other form that later sessions have it in.
    pub later: Vec<T>,
}

/// A question that was reworded during collection.
#[derive(Clone, Debug, PartialEq)]
pub struct ChangedQuestion {
    pub id: String,
    /// The id that its later answers have.
    pub later_id: String,
}

impl fmt::Display for ChangedQuestion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { id, later_id } = self;
        write!(
            f,
            "the question {id} was changed during collection, so the later answers stand apart as {later_id}"
        )
    }
}
