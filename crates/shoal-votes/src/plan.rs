//! What a study commits to before it collects.

use std::fmt;

use shoal_base::name::fold;

use crate::{Kind, Level};

/// `[plan]`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    /// Collection stops when this many have finished and will be analysed.
    pub participants: Option<usize>,
    /// The ids of the blocks that carry the main hypotheses.
    pub primary: Vec<String>,
    /// The level that the main questions set each other level against.
    pub against: Option<String>,
    /// The level of a detect block that is plainly fake, and so shows whether people looked.
    pub control: Option<String>,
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

    /// Which of a study's blocks are primary, in the plan's order. The only one of a planned study
    /// needs no naming.
    pub fn primary_among<'a>(&self, blocks: &[&'a str]) -> Vec<&'a str> {
        if let ([], [only], Some(_)) = (&self.primary[..], blocks, self.participants) {
            return vec![only];
        }
        let find = |id: &String| blocks.iter().copied().find(|block| fold(block) == fold(id));
        self.primary.iter().filter_map(find).collect()
    }

    /// The blocks that have main questions: the primary ones, or else all.
    pub fn main_among<'a>(&self, blocks: &[&'a str]) -> Vec<&'a str> {
        match self.primary.is_empty() {
            true => blocks.to_vec(),
            false => self.primary_among(blocks),
        }
    }

    /// Whether `against` names this level, however either is spelt.
    pub fn is_against(&self, level: &str) -> bool {
        is_level(self.against.as_deref(), level)
    }

    /// The same for `control`.
    pub fn is_control(&self, level: &str) -> bool {
        is_level(self.control.as_deref(), level)
    }
}

fn is_level(named: Option<&str>, level: &str) -> bool {
    named.is_some_and(|named| Level::plain(named) == Level::plain(level))
}

/// What the power of a block's verdict depends on.
#[derive(Clone, Debug)]
pub struct BlockPlan {
    pub id: String,
    pub kind: Kind,
    /// Whether it has main questions.
    pub is_main: bool,
    /// Each level's name. The `real` of a detect block is not among them.
    pub levels: Vec<String>,
    /// Each level's value, unless it is a word.
    pub values: Vec<Option<f64>>,
    /// The index of the level that the others are set against, if this main block has it.
    pub against: Option<usize>,
    /// The index of the level that is plainly fake, if this detect block has it.
    pub control: Option<usize>,
    /// How many recordings it samples, or 0 if it shows none.
    pub clips: usize,
    /// The combinations of its crossed keys. There is at least one.
    pub conditions: usize,
    /// The different trials under one condition.
    pub trials_of_condition: usize,
    pub repeats: usize,
    /// The points of its scale or its slider, if it has one.
    pub scale_points: Option<usize>,
    /// Each key of `[between]`, and the number of its values.
    pub between: Vec<(String, usize)>,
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
