//! `session.json`, written once at consent, and `events.jsonl`, which grows.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use shoal_base::digest;
use shoal_session::columns::{self, Column};
use shoal_session::{Browser, ParticipantId, PlannedTrial, Question, Reply, Venue};
use shoal_view::{Footage, MediaFile};

use super::layout::HEADER;
use super::{Identity, Mode, Token, read_versioned};
use crate::clock::Time;

/// All that is known of a session when consent is given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    /// The version of the session's files.
    pub format: u64,
    /// Tells a copy of this session from another session under the same id.
    pub session: Token,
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
    /// Counts the sessions of its folder from 1, whatever the clock says. Sessions that have one
    /// also have a checksum on every event.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sequence: Option<u64>,
    /// The checksum of the experiment file that the folder's first session of this design had. It
    /// outlasts that session.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_experiment: Option<String>,
    /// Of a session in a browser: the SHA-256 of the key that its participant holds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key_sha256: Option<String>,
    /// Of a session on a JATOS server: the id of the study result in which it began.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub jatos_result: Option<u64>,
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
    /// Each named stimulus that is a recording. The tracks are in the folder's `recordings`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub recordings: BTreeMap<String, Footage>,
    /// Each named stimulus that is videos or images. The files are in the folder's `media`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub media: BTreeMap<String, Vec<MediaFile>>,
    /// The name of each clip's file, by the clip's checksum.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub clip_names: BTreeMap<String, String>,
    /// As they were asked. Sessions that lack this have all their answers in one event.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub questions: Vec<Question>,
    /// The schedule.
    pub trials: Vec<PlannedTrial>,
}

impl Header {
    /// That of the session in this folder, whatever has become of its other files.
    pub(crate) fn read(folder: &Path) -> Option<Self> {
        read_versioned(&folder.join(HEADER)).ok()
    }

    /// The participant's group: each key of `[between]`, and its value.
    pub fn between(&self) -> &[(String, String)] {
        self.trials.first().map_or(&[], |trial| &trial.between)
    }

    pub fn venue(&self) -> Venue {
        match self.key_sha256 {
            Some(_) => Venue::Online,
            None => Venue::Lab,
        }
    }

    /// The columns of its `votes.csv`, if it has this many of those that every session stores.
    pub(crate) fn columns(&self, stored: usize) -> Vec<String> {
        let stored = columns::stored().into_iter().take(stored);
        let between = |(key, _): &(String, String)| Column::between(key).name().to_owned();
        let names = stored.map(|column| column.name().to_owned());
        names.chain(self.between().iter().map(between)).collect()
    }

    /// What every copy of this session has in common.
    pub fn identity(&self) -> Identity {
        Identity {
            participant: self.participant.clone(),
            token: self.session.clone(),
        }
    }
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
    /// Whether the processor stood in for a graphics card.
    #[serde(default)]
    pub software_renderer: bool,
    /// The operating system.
    pub system: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub browser: Option<Browser>,
}

/// One line of `events.jsonl`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) time: Time,
    #[serde(flatten)]
    pub(crate) event: LoggedEvent,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub(crate) enum LoggedEvent {
    Background {
        answers: BTreeMap<String, String>,
    },
    Answered(Reply),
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
    /// Stands in for a line that was lost to damage.
    Lost,
}

const CHECKSUM_KEY: &str = ",\"checksum\":\"";

/// It covers the line's place and session, so that a removed or pasted line is noticed too.
fn checksum(token: &Token, index: usize, fields: &str) -> String {
    digest::code('c', format!("{token} {index} {fields}").as_bytes())
}

impl Entry {
    pub(super) fn line(&self, token: &Token, index: usize) -> String {
        let json = serde_json::to_string(self).expect("an entry is plain data");
        let fields = json.strip_suffix('}').unwrap_or(&json);
        let checksum = checksum(token, index, fields);
        format!("{fields}{CHECKSUM_KEY}{checksum}\"}}\n")
    }
}

/// None unless the line is intact.
pub(super) fn parse_event(
    token: &Token,
    needs_checksum: bool,
    index: usize,
    line: &str,
) -> Option<Entry> {
    // A question may be called `checksum`, but its answer is not the line's last field.
    let split = line
        .rsplit_once(CHECKSUM_KEY)
        .filter(|_| !line.ends_with("}}"));
    let is_intact = split.map_or(!needs_checksum, |(fields, rest)| {
        rest.strip_suffix("\"}") == Some(&checksum(token, index, fields))
    });
    serde_json::from_str(line).ok().filter(|_| is_intact)
}
