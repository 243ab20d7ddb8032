//! What a session says and asks, apart from its trials.

use serde::{Deserialize, Serialize};

use crate::{Paragraph, Question, Words};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Script {
    pub words: Words,
    /// Already parsed, which keeps Markdown out of the wasm. The debrief may be empty.
    pub introduction: Vec<Paragraph>,
    pub consent: Vec<Paragraph>,
    pub debrief: Vec<Paragraph>,
    /// What must be ticked to give consent.
    pub statements: Vec<String>,
    pub questions: Vec<Question>,
    pub fixation_seconds: f64,
}
