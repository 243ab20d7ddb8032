//! What a session can show, and what can happen to it.

use serde::{Deserialize, Serialize};

use super::Seen;
use crate::Kind;

/// A step of the session.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Screen {
    /// What the study is about.
    Introduction,
    /// Informed consent. Nothing is stored until it is given.
    Consent,
    /// One of the script's questions.
    Question(usize),
    /// A few words and a button.
    Notice(Notice),
    /// The blank before a trial.
    Fixation,
    /// The flocks.
    Trial,
    /// The last screen that the participant sees.
    Farewell(Ending),
    /// Over: back to the experimenter.
    Done,
}

/// What a notice says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Notice {
    /// How to answer this kind of trial.
    Instructions {
        /// The next trial's kind.
        kind: Kind,
        /// Whether that trial is for practice.
        practice: bool,
    },
    /// The practice is over.
    Begin,
    /// Which panel was real, from 0, and whether that was the answer.
    Feedback { real: usize, is_correct: bool },
    /// Whether the one panel was real, and whether that was the answer.
    FeedbackOnOne { is_real: bool, is_correct: bool },
    /// A break.
    Rest,
    /// The session goes on after an interruption.
    Resume,
}

/// How a session ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Ending {
    /// Every trial is answered.
    Finished,
    /// The participant left, and their answers are kept.
    Kept,
    /// The participant left, and their answers are erased.
    Erased,
    /// The same, but a copy may remain for the experimenter to erase.
    PartlyErased,
    /// Consent was never given.
    NothingStored,
}

/// Something drawn instead of the screen. It stops the trial's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Cover {
    /// The participant has asked to leave.
    Leaving {
        /// Whether anything about them is stored.
        has_data: bool,
    },
    /// The window has lost focus, or is hidden.
    Paused,
    /// The panels would be too small to see.
    TooSmall,
}

/// Input from the participant or the window.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Event {
    /// The screen's main button.
    Continue,
    /// Ticks or unticks a statement of consent.
    Tick(usize),
    /// Consent is refused.
    Decline,
    /// Sets all that is typed in answer to a question.
    Type(String),
    /// Leaves a question unanswered.
    Skip,
    /// Returns to the question before.
    Back,
    /// Selects a panel, an option or a point of a scale, from 0.
    Select(usize),
    /// Sets a panel's slider, from 0 to 100.
    Slide { panel: usize, to: u8 },
    /// Moves it by a key. One that is not set yet starts from the middle.
    Nudge { panel: usize, by: i8 },
    /// Makes the selection a vote. A script never sends it, since only the wasm knows what was seen.
    #[cfg_attr(feature = "typescript", ts(skip))]
    Confirm(Seen),
    /// Opens the question whether to leave.
    AskToLeave,
    /// Closes it.
    Stay,
    /// Ends the session.
    Leave {
        /// Whether the answers so far are kept.
        keep: bool,
    },
    /// The next trial's flocks are settled.
    StimulusReady,
    /// The trial starts over, since it is now shown in another way.
    Restart,
    /// Whether the window is in view and has the focus.
    Focus(bool),
    /// The window changed size.
    Resized,
    /// Whether the trial's panels have the room to be seen.
    PanelsFit(bool),
}
