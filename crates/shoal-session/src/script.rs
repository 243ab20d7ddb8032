//! What a session says and asks, apart from its trials.

use serde::{Deserialize, Serialize};

use crate::Words;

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

/// A background question. Answering is always optional.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    /// Names its column, after `background_`.
    pub id: String,
    pub prompt: String,
    /// The answers to pick from; with none, the answer is typed.
    pub options: Vec<String>,
}
