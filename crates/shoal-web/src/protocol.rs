//! What a page and the server say to each other, as JSON. Each request is a POST to [`API`],
//! but for one that asks [`REEL`] for the bytes of a [`Reel`](shoal_view::Reel).

use serde::{Deserialize, Serialize};
use shoal_session::{Browser, Checkpoint, ParticipantId, Record, ReelLabel, Session, Tanks, Word};

/// All are relative to the page, so that it works under any path.
pub const API: &str = "api";
pub const REEL: &str = "reel";
/// A GET of `clip/TRIAL/PANEL` gives that panel's video or image, and a POST says that it could not
/// be shown. Both count from 0, so no address tells anything of a file.
pub const CLIP: &str = "clip";
/// Brings the key with such a request, since addresses end up in logs.
pub const KEY_HEADER: &str = "shoal-key";
/// A POST tells the window that the lab's participant has pressed the last button.
pub const DONE: &str = "done";
/// The page is not where its stored session is.
pub const OUT_OF_STEP: u16 = 409;
/// The session cannot have made that record.
pub const NOT_IN_SCHEDULE: u16 = 422;
/// The trial's wait has not passed by the server's clock. The page sends the same vote again.
pub const TOO_SOON: u16 = 425;

#[derive(Debug, Serialize, Deserialize)]
pub struct ReelRequest {
    pub key: String,
    /// How many trials come before it.
    pub number: usize,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Request {
    /// 32 random hexadecimal digits, which the page makes up and keeps.
    pub key: String,
    pub recruiter_id: Option<String>,
    pub is_simulated: bool,
    pub action: Action,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Action {
    /// Asks where the key stands.
    Open { display: Option<Display> },
    /// To the study as [`Invitation::version`] had it.
    Consent {
        version: String,
        display: Option<Display>,
    },
    /// The record that follows so many answers.
    Save { answers: usize, record: Record },
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Display {
    pub window_px: [u32; 2],
    pub screen_px: [u32; 2],
    pub scale_factor: f32,
    pub fullscreen: bool,
    pub refresh_hz: Option<f64>,
    pub browser: Browser,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Response {
    State(Box<State<Checkpoint>>),
    /// The link comes only with the record that ends the session, since it may hold a completion code.
    Saved {
        return_link: Option<String>,
        /// Likewise only at the end.
        participant: Option<ShownId>,
        /// Only after the answer to a trial with feedback.
        real_panel: Option<usize>,
        /// Whether an erasure has reached every copy, which only a lab can know.
        #[serde(default)]
        has_erased_all: bool,
    },
}

/// An id that the server has checked. The checks would take much room in the wasm.
#[derive(Debug, Serialize, Deserialize)]
pub struct ShownId(#[serde(deserialize_with = "ParticipantId::already_checked")] pub ParticipantId);

#[derive(Debug, Serialize, Deserialize)]
pub struct State<S = Session> {
    pub stage: Stage,
    pub session: S,
    /// For each trial, a label if its panels come as a reel. The session then has only blanks for them.
    pub reels: Vec<Option<ReelLabel>>,
    /// Where the last screen leads.
    pub return_link: Option<String>,
    pub setup: Setup,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Stage {
    Invited(Invitation),
    Admitted,
    TurnedAway { title: Word, text: Word },
}

/// What a page must see to before consent.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Invitation {
    /// Changes with anything that the participant would consent to.
    pub version: String,
    pub layouts: Vec<TrialLayout>,
}

/// Trials that leave their panels the same room.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrialLayout {
    pub prompt: String,
    pub response: shoal_session::Response,
    /// The sizes of the panels' worlds, for each of those trials.
    pub worlds: Vec<Vec<(f32, f32)>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setup {
    pub design: String,
    pub is_simulated: bool,
    /// Says that it is no real session.
    pub badge: Option<String>,
    /// Whether the page is for one session, which the window on this computer has opened.
    pub is_local: bool,
    /// Each sort of video that the browser must be able to play.
    pub codec_types: Vec<String>,
    pub fullscreen: bool,
    /// In CSS pixels.
    pub min_panel_size: f32,
    pub panel_width_cm: Option<f32>,
    pub needs_webgl: bool,
    /// Where VR is offered or required.
    pub tanks: Option<Tanks>,
    pub requires_vr: bool,
}
