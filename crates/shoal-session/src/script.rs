//! What a session says and asks, apart from its trials.

use serde::{Deserialize, Serialize};

use crate::{Question, Words};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Script {
    pub words: Words,
    /// The three texts are Markdown. The debrief may be empty.
    pub introduction: String,
    pub consent: String,
    pub debrief: String,
    /// What must be ticked to give consent.
    pub statements: Vec<String>,
    pub questions: Vec<Question>,
    pub fixation_seconds: f64,
}
