//! The vote table: one row for each answered trial.

mod builder;
mod checks;
mod columns;
mod people;
mod trials;

pub(super) use builder::Builder;
pub(super) use trials::too_many;

use super::label::{Condition, Level};
use crate::kinds::Kind;

/// Analysed votes, and what is known of those who gave them.
#[derive(Clone, Debug)]
pub struct VoteTable {
    /// Whether the participants are simulated. It holds for all of them or none.
    pub simulated: bool,
    /// The ids in the `study` column.
    pub studies: Vec<String>,
    /// The fingerprints in the `design` column.
    pub designs: Vec<String>,
    /// In order of id.
    pub participants: Vec<Participant>,
    /// The background questions' ids.
    pub questions: Vec<String>,
    /// Which of them was asked for.
    pub selected_question: Option<usize>,
    /// Each block under each of its conditions, in the order first met.
    pub trials: Vec<Trial>,
    /// Every level, in the order first met.
    pub levels: Vec<Level>,
    /// Each list of options, as indices of levels in screen order.
    pub layouts: Vec<Vec<u32>>,
    /// The analysed votes, in order of participant.
    pub votes: Vec<Vote>,
    /// Rows that are not analysed: practice trials and attention checks.
    pub unanalysed_rows: usize,
    /// Participants left out because they belong to another design.
    pub of_other_designs: usize,
}

/// One person.
#[derive(Clone, Debug, Default)]
pub struct Participant {
    /// As first written.
    pub id: String,
    /// Whether they answered every trial, where a `session_status` column says.
    pub finished: Option<bool>,
    /// The attention checks they met.
    pub attention_checks: u32,
    /// Those they failed.
    pub failed_attention: u32,
    /// Their answer to each question, as far as the last that they answered.
    pub background: Vec<Option<std::sync::Arc<str>>>,
}

impl Participant {
    /// Their answer to the question with this index.
    pub fn answer(&self, question: usize) -> Option<&str> {
        self.background.get(question)?.as_deref()
    }
}

/// One block under one condition.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The block's id; by default its factor.
    pub block: String,
    /// The varied key.
    pub factor: String,
    /// What was asked.
    pub kind: Kind,
    /// The crossed keys.
    pub condition: Condition,
    /// The points of the block's rating scale, where the table says.
    pub scale_points: Option<u8>,
}

/// One analysed answer.
#[derive(Clone, Copy, Debug)]
pub struct Vote {
    /// An index of [`VoteTable::participants`].
    pub participant: u32,
    /// An index of [`VoteTable::trials`].
    pub trial: u32,
    /// An index of [`VoteTable::layouts`].
    pub layout: u32,
    /// The place of the choice in that layout, from 0.
    pub position: u8,
    /// The point chosen on a scale, from 1.
    pub rating: Option<u8>,
    /// From the trial's onset to the answer.
    pub response_ms: Option<f64>,
    /// The share of the trial's frames that came late.
    pub late_frame_share: Option<f64>,
    /// Frames a second during the trial.
    pub frame_rate: Option<f64>,
    /// Whether the window filled the screen throughout.
    pub fullscreen: Option<bool>,
    /// Whether the window lost focus during the trial.
    pub lost_focus: Option<bool>,
    /// Whether it was resized.
    pub resized: Option<bool>,
    repeat: u32,
    source: u32,
    row: u32,
}
