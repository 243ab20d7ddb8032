//! `session.json`, written once at consent, and `events.jsonl`, which grows.

use std::collections::BTreeMap;

use chrono::{DateTime, FixedOffset, Local, SubsecRound};
use serde::{Deserialize, Serialize};

use super::{Mode, ParticipantId};
use crate::schedule::PlannedTrial;

/// A moment, with the lab's offset from UTC.
pub type Time = DateTime<FixedOffset>;

pub(crate) fn now() -> Time {
    Local::now().fixed_offset().trunc_subsecs(3)
}

/// All that is known of a session when consent is given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    /// The version of the session's files.
    pub format: u64,
    /// Tells a copy of this session from another session under the same id.
    pub session: String,
    /// Whose it is.
    pub participant: ParticipantId,
    /// The study's id.
    pub study: String,
    /// Whether a person gave these answers.
    pub mode: Mode,
    /// The fingerprint of stimuli, prompts and schedule.
    pub design: String,
    /// The row of the balanced schedule, from 1.
    pub slot: usize,
    /// The station's id prefix.
    pub station: String,
    /// When consent was given.
    pub consent_time: Time,
    /// What was agreed to.
    pub consent_statements: Vec<String>,
    /// Shoal's version.
    pub program_version: String,
    /// The flock model's version.
    pub model_version: u32,
    /// None when there was no window.
    pub display: Option<DisplayInfo>,
    /// SHA-256 of the experiment file and texts stored beside this file.
    pub files: BTreeMap<String, String>,
    /// Every label as shown.
    pub words: BTreeMap<String, String>,
    /// The schedule.
    pub trials: Vec<PlannedTrial>,
}

/// What the session was shown on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DisplayInfo {
    /// The window's width and height in physical pixels.
    pub window_px: [u32; 2],
    /// The monitor's, where the system tells.
    pub screen_px: Option<[u32; 2]>,
    /// The system's scale factor.
    pub scale_factor: f32,
    /// Whether the window filled the screen.
    pub fullscreen: bool,
    /// From the median interval between recent frames.
    pub measured_refresh_hz: Option<f64>,
    /// What the system says of the monitor.
    pub reported_refresh_hz: Option<f64>,
    /// The graphics adapter and its interface.
    pub adapter: String,
    /// The operating system.
    pub system: String,
}

/// One line of `events.jsonl`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) time: Time,
    #[serde(flatten)]
    pub(crate) happening: Happening,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub(crate) enum Happening {
    Background {
        answers: BTreeMap<String, String>,
    },
    Resumed {
        answered: usize,
        gap_seconds: f64,
        program_version: String,
        display: Option<DisplayInfo>,
    },
    /// A witness: with it, rows missing from the end of `votes.csv` are noticed.
    Finished,
    Left,
    Abandoned,
}

impl Happening {
    pub(crate) fn line(self) -> String {
        serde_json::to_string(&Entry {
            time: now(),
            happening: self,
        })
        .expect("an entry is plain data")
            + "\n"
    }
}
