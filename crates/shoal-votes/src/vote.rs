//! One answered trial. `shoal_session::columns` says what each field means.

use serde::{Deserialize, Serialize};
use shoal_sim::Value;

use crate::{Device, Family, Kind, Medium, Venue};

/// Motion at fewer frames a second looks jerky, however even they are.
/// It lies below 30, at which a phone that saves power runs steadily.
pub const LOW_FRAME_RATE: f64 = 27.0;

/// Someone else's table may leave out whatever is optional or can be empty here.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vote {
    pub participant: String,
    pub block: String,
    pub kind: Kind,
    pub factor: String,
    pub condition: String,
    pub repeat: u32,
    pub options: Vec<String>,
    pub choice: String,
    pub rating: Option<f64>,
    pub scale_points: Option<u64>,
    /// From 1. None for a tie, and for an example.
    pub position: Option<u32>,
    pub preference: Option<i8>,
    pub answer: Option<YesOrNo>,
    /// Only in a session's own file, which has one row for a trial with several sliders.
    pub ratings: Option<Vec<String>>,
    pub analysed: bool,
    pub role: Option<Role>,
    pub attention_passed: Option<bool>,
    pub trial_index: Option<u64>,
    pub response_ms: Option<f64>,
    pub timestamp: String,
    pub seed: Option<u64>,
    pub simulated: bool,
    pub study: String,
    pub design: String,
    pub slot: Option<u64>,
    pub gap_seconds: Option<f64>,
    pub start_tick: Option<u64>,
    pub end_tick: Option<u64>,
    pub hash_tick: Option<u64>,
    pub state_hash: String,
    pub frames_shown: Option<u64>,
    pub late_frames: Option<u64>,
    pub worst_frame_ms: Option<f64>,
    pub focus_losses: Option<u64>,
    pub resizes: Option<u64>,
    pub paused_ms: Option<u64>,
    pub panel_width_px: Option<f64>,
    pub panel_height_px: Option<f64>,
    pub boid_px: Option<f64>,
    pub panel_width_deg: Option<f64>,
    pub panel_height_deg: Option<f64>,
    pub boid_deg: Option<f64>,
    pub frame_rate_hz: Option<f64>,
    pub refresh_hz: Option<f64>,
    pub fullscreen: Option<bool>,
    pub real: String,
    pub correct: Option<bool>,
    pub stand_in: Option<bool>,
    pub clip_ended: Option<bool>,
    pub ranges: String,
    pub browser: Option<Family>,
    pub device: Option<Device>,
    pub medium: Option<Medium>,
    pub tank_width_m: Option<f64>,
    pub tank_distance_m: Option<f64>,
    /// Each key of `[between]`, and its value.
    pub between: Vec<(String, String)>,
    /// Of the chosen panel.
    pub settings: Vec<(&'static str, Value)>,
    /// This and what follows are joined in from the rest of the session.
    pub session_status: Option<SessionStatus>,
    pub session_token: String,
    pub venue: Option<Venue>,
    /// Each question's id, and the answer or nothing.
    pub background: Vec<(String, String)>,
    /// The same for the questions about this trial.
    pub asked: Vec<(String, String)>,
    /// This and what follows are joined in from the study, so that an export can be analysed alone.
    pub excluded: Screening,
    pub excluded_why: String,
    pub exclusion_rules: String,
    pub rules_declared: Option<bool>,
    pub analysed_only: Option<bool>,
    pub plan_participants: Option<u64>,
    pub plan_primary: String,
    pub plan_against: String,
    pub plan_control: String,
    pub plan_margin: Option<f64>,
    pub labels: String,
    pub scale_labels: String,
    pub question_types: String,
    pub clip: String,
    pub clip_start_seconds: Option<f64>,
    pub files: String,
    pub video_frames_shown: Option<u64>,
    pub video_frames_dropped: Option<u64>,
    pub automated: Option<bool>,
    pub pasted_answers: Option<u64>,
}

impl Vote {
    /// Whether it is analysed, or would be if it were not excluded.
    pub fn is_of_trial(&self) -> bool {
        self.analysed
            || self.role == Some(Role::Trial)
            || matches!(self.excluded, Screening::Excluded(_))
    }

    /// Or the share of its videos' frames that were dropped, if that is larger.
    pub fn late_frame_share(&self) -> Option<f64> {
        let late = (self.late_frames.zip(self.frames_shown))
            .map(|(late, shown)| late as f64 / shown.max(1) as f64);
        let dropped = (self.video_frames_dropped.zip(self.video_frames_shown))
            .map(|(dropped, shown)| dropped as f64 / dropped.saturating_add(shown).max(1) as f64);
        Some(late.into_iter().chain(dropped).reduce(f64::max)?.min(1.0))
    }

    /// From the columns that every release has.
    pub fn frame_rate(&self) -> Option<f64> {
        Some(self.frames_shown? as f64 / (self.response_ms.filter(|&ms| ms > 0.0)? / 1e3))
    }
}

/// The answer to a yes-no trial.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum YesOrNo {
    Yes,
    No,
}

impl YesOrNo {
    /// In the order of their buttons.
    pub const ALL: [Self; 2] = [Self::Yes, Self::No];

    /// The word in the `answer` column.
    pub fn name(self) -> &'static str {
        match self {
            Self::Yes => "yes",
            Self::No => "no",
        }
    }
}

/// The `preference` of this point, from 0, on a graded pair's scale of so many points.
/// A scale with an even number has no tie.
pub fn preference_of_point(point: usize, points: usize) -> i8 {
    let steps = point as i8 - (points / 2) as i8;
    steps + i8::from(points.is_multiple_of(2) && steps >= 0)
}

/// Why a trial is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// To be analysed.
    Trial,
    /// To learn the task.
    Practice,
    /// To see whether the participant is looking.
    Attention,
    /// To be watched, with its label.
    Example,
}

impl Role {
    pub const ALL: [Self; 4] = [Self::Trial, Self::Practice, Self::Attention, Self::Example];

    /// The word in the `role` column.
    pub fn name(self) -> &'static str {
        match self {
            Self::Trial => "trial",
            Self::Practice => "practice",
            Self::Attention => "attention",
            Self::Example => "example",
        }
    }

    /// Whether it is among the trials that a participant's progress is counted in.
    pub fn is_counted(self) -> bool {
        matches!(self, Self::Trial | Self::Attention)
    }
}

/// With a letter in front, so that a spreadsheet keeps it as text.
pub fn spell_hash(hash: u64) -> String {
    format!("h{hash:016x}")
}

/// How far a session got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SessionStatus {
    /// Every trial is answered.
    Finished,
    /// Interrupted or still running; it can be resumed.
    Unfinished,
    /// The participant left, and let their answers be kept.
    Left,
    /// The experimenter gave it up.
    Abandoned,
}

impl SessionStatus {
    pub const ALL: [Self; 4] = [
        Self::Finished,
        Self::Unfinished,
        Self::Left,
        Self::Abandoned,
    ];

    /// The word in the `session_status` column.
    pub fn name(self) -> &'static str {
        match self {
            Self::Finished => "finished",
            Self::Unfinished => "unfinished",
            Self::Left => "left",
            Self::Abandoned => "abandoned",
        }
    }

    /// Whether the session counts towards the balance, or its slot is free again.
    pub fn holds_slot(self) -> bool {
        matches!(self, Self::Finished | Self::Unfinished)
    }
}

/// What the `excluded` column says of a vote.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Screening {
    /// No rules have been applied to it yet.
    #[default]
    Unscreened,
    Kept,
    Excluded(Exclusion),
}

/// A reason to leave a vote out of the analysis. All but the first are rules under `[exclude]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exclusion {
    ByHand,
    Unfinished,
    MaxFailedAttention,
    MinResponseMs,
    MaxResponseMs,
    MaxLateFrameShare,
    MinFrameRate,
    FocusLost,
}

impl Exclusion {
    /// In the order in which they apply.
    pub const ALL: [Self; 8] = [
        Self::ByHand,
        Self::Unfinished,
        Self::MaxFailedAttention,
        Self::MinResponseMs,
        Self::MaxResponseMs,
        Self::MaxLateFrameShare,
        Self::MinFrameRate,
        Self::FocusLost,
    ];

    /// The word in the `excluded` column. For a rule, it is the key in the experiment file.
    pub fn name(self) -> &'static str {
        match self {
            Self::ByHand => "by_hand",
            Self::Unfinished => "unfinished",
            Self::MaxFailedAttention => "max_failed_attention",
            Self::MinResponseMs => "min_response_ms",
            Self::MaxResponseMs => "max_response_ms",
            Self::MaxLateFrameShare => "max_late_frame_share",
            Self::MinFrameRate => "min_frame_rate",
            Self::FocusLost => "focus_lost",
        }
    }

    /// Whether it leaves out whole participants rather than single votes.
    pub fn removes_people(self) -> bool {
        matches!(
            self,
            Self::ByHand | Self::Unfinished | Self::MaxFailedAttention
        )
    }
}

/// What the exclusion rules ask about a vote and its participant. A table may lack any of it.
#[derive(Clone, Copy, Debug)]
pub struct Conduct {
    pub has_finished: Option<bool>,
    /// None if the participant met no attention check.
    pub failed_checks: Option<u32>,
    pub response_ms: Option<f64>,
    pub late_frame_share: Option<f64>,
    pub frame_rate: Option<f64>,
    pub lost_focus: Option<bool>,
}
