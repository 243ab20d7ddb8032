//! What the page reads from a bundle on a JATOS server, and what it stores there.
//! `page/jatos-host.js` answers the wasm's requests with these.

use serde::{Deserialize, Deserializer, Serialize};
use shoal_session::{Checkpoint, ParticipantId, PlannedTrial, Record, ReelLabel};

use crate::protocol::{Display, State};

pub const BUNDLE_FILE: &str = "study.json";
/// Of a [`Line`].
pub const FORMAT: u32 = 1;

/// Every participant can read all of it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Bundle {
    pub format: u32,
    pub study: String,
    /// Names the experiment file and the texts as they were packed.
    pub version: String,
    /// Also the folder of each `SLOT.json` and `SLOT-TRIAL.reel`.
    pub design: String,
    pub is_simulated: bool,
    pub try_out_badge: String,
    /// Those that nobody in the results folder held, as many as the plan then lacked.
    pub open_slots: Vec<usize>,
    /// The places of those whom the results folder knew to be done, so that `open_slots` has counted them.
    pub settled_places: Vec<String>,
    pub idle_ms: f64,
    /// How long a place is kept for someone who has answered nothing.
    pub unanswered_ms: f64,
    pub needs_id: bool,
    pub links: Links,
    /// What a newcomer is told.
    #[cfg_attr(
        test,
        ts(type = "{ session: { script: { questions: unknown[] } }, setup: object }")
    )]
    pub invited: State<Checkpoint>,
}

/// Each may have the blank `{id}`.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Links {
    pub finish: Option<String>,
    pub leave: Option<String>,
    pub decline: Option<String>,
    pub full: Option<String>,
}

/// One slot's trials, concealed as Shoal's own server sends them.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Schedule {
    #[cfg_attr(test, ts(type = "unknown[]"))]
    pub trials: Vec<PlannedTrial>,
    #[cfg_attr(test, ts(type = "unknown[]"))]
    pub reels: Vec<Option<ReelLabel>>,
    /// For each trial and panel, its video or image.
    pub files: Vec<Vec<Option<String>>>,
    /// By which an import knows that it has planned the very same trials.
    pub checksum: String,
}

/// One line of a result's data. JATOS may store it twice, and may hold other people's lines beside it.
/// Results stay on servers for years, so this form must stay readable.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Line {
    /// The [`FORMAT`]. It comes first, which is how a line is known as Shoal's.
    pub shoal: u32,
    pub study: String,
    pub is_simulated: bool,
    pub key: String,
    #[cfg_attr(test, ts(type = "string"))]
    pub participant: ParticipantId,
    pub recruiter_id: Option<String>,
    /// What its place is called in the batch session, if it has one.
    pub place: Option<String>,
    /// How many lines of the session come before it.
    pub number: usize,
    /// JATOS' id of the study result that it was sent to. Each opening of the link makes one.
    #[cfg_attr(test, ts(type = "number"))]
    pub result: u64,
    /// Since 1970, by the server's clock.
    #[cfg_attr(test, ts(type = "number"))]
    pub time_ms: i64,
    pub entry: Entry,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Entry {
    Consent {
        version: String,
        slot: usize,
        checksum: String,
        #[cfg_attr(test, ts(type = "unknown"))]
        display: Option<Display>,
    },
    Resumed {
        #[cfg_attr(test, ts(type = "unknown"))]
        display: Option<Display>,
    },
    /// As the wasm's own JSON, in a string, since a script would round the state's hash.
    Record(
        #[serde(deserialize_with = "from_json_text")]
        #[cfg_attr(test, ts(type = "string"))]
        Record,
    ),
}

fn from_json_text<'de, D: Deserializer<'de>>(from: D) -> Result<Record, D::Error> {
    serde_json::from_str(&String::deserialize(from)?).map_err(serde::de::Error::custom)
}
