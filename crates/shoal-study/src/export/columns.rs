//! Every column of the exported tables, with the description that the data dictionary prints.

use std::borrow::Cow;

use shoal_sim::Value;
use shoal_view::StimulusSpec;

use crate::experiment::Question;
use crate::kinds::Kind;

/// Starts the column of a background question.
pub(crate) const BACKGROUND_PREFIX: &str = "background_";

/// How a spreadsheet should store a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    /// Always text, however it looks.
    Text,
    /// A number where it is one; a level can also be a word.
    Number,
    /// `true` or `false`.
    Flag,
}

/// One column.
#[derive(Clone, Debug)]
pub struct Column {
    /// Its heading.
    pub name: Cow<'static, str>,
    /// What it holds.
    pub description: Cow<'static, str>,
    /// How it is stored.
    pub sort: Sort,
}

impl Column {
    const fn new(name: &'static str, description: &'static str, sort: Sort) -> Self {
        Self {
            name: Cow::Borrowed(name),
            description: Cow::Borrowed(description),
            sort,
        }
    }

    pub(crate) const fn text(name: &'static str, description: &'static str) -> Self {
        Self::new(name, description, Sort::Text)
    }

    pub(crate) const fn number(name: &'static str, description: &'static str) -> Self {
        Self::new(name, description, Sort::Number)
    }

    pub(crate) const fn flag(name: &'static str, description: &'static str) -> Self {
        Self::new(name, description, Sort::Flag)
    }

    pub(crate) fn background(id: &str, question: Option<&Question>) -> Self {
        let prompt = question.map_or(id, |question| &question.prompt);
        let description = format!("Answer to \"{prompt}\"; empty when none was given");
        Self {
            name: format!("{BACKGROUND_PREFIX}{id}").into(),
            description: description.into(),
            sort: Sort::Text,
        }
    }
}

pub(super) const PARTICIPANT: Column = Column::text("participant", "Pseudonymous id");
pub(super) const SIMULATED: Column = Column::flag(
    "simulated",
    "True when a simulated participant gave the answers",
);
pub(super) const DESIGN: Column =
    Column::text("design", "Fingerprint of the stimuli, prompts and schedule");
pub(super) const SLOT: Column = Column::number(
    "slot",
    "The participant's row of the balanced schedule, from 1",
);
pub(super) const SESSION_STATUS: Column =
    Column::text("session_status", "finished, unfinished, left or abandoned");

pub(super) const SESSION_TOKEN: Column = Column::text(
    "session_token",
    "Random; tells apart two sessions that had one id",
);

/// These stand last in an export, so that the columns of format 1 keep their places.
pub(super) const DISPLAY: [Column; 3] = [
    Column::number("frame_rate_hz", "Frames a second during the trial"),
    Column::number(
        "refresh_hz",
        "The display's measured rate, which late frames are judged by",
    ),
    Column::flag(
        "fullscreen",
        "Whether the window filled the screen throughout the trial",
    ),
];

const ANSWER: [Column; 8] = [
    PARTICIPANT,
    Column::text("block", "The block's id"),
    Column::text("kind", "choice, pair or rating"),
    Column::text("factor", "The varied flock setting"),
    Column::text("condition", "The crossed settings, such as amount=50"),
    Column::number("repeat", "Which showing of this trial it was, from 1"),
    Column::text(
        "options",
        "Every level shown, in screen order, separated by a vertical bar",
    ),
    Column::number("choice", "The level chosen or rated"),
];

const CIRCUMSTANCES: [Column; 29] = [
    Column::number("position", "The chosen panel's number, from 1"),
    Column::flag("analysed", "False for practice and attention checks"),
    Column::text("role", "trial, practice or attention"),
    Column::flag(
        "attention_passed",
        "Whether the broken flock was picked; attention checks only",
    ),
    Column::number(
        "trial_index",
        "Order shown, from 1; an opening practice trial is 0",
    ),
    Column::number(
        "response_ms",
        "From the trial's onset to confirmation, less pauses; good to about one frame",
    ),
    Column::text("timestamp", "When the answer was confirmed (RFC 3339)"),
    Column::number("seed", "The seed that the trial's flocks share"),
    SIMULATED,
    Column::text("study", "The study's id"),
    DESIGN,
    SLOT,
    Column::number(
        "gap_seconds",
        "On the first answer after a resumption, the time from the last saved answer to that resumption",
    ),
    Column::number("start_tick", "The first tick shown"),
    Column::number("end_tick", "The last tick shown"),
    Column::number("hash_tick", "The tick at which state_hash was taken"),
    Column::text(
        "state_hash",
        "Hash of all the trial's flocks, which a replay is checked against",
    ),
    Column::number("frames_shown", "Frames drawn during the trial"),
    Column::number(
        "late_frames",
        "Frames that took more than 1.5 refresh periods",
    ),
    Column::number("worst_frame_ms", "The longest interval between two frames"),
    Column::number(
        "focus_losses",
        "How often the window lost focus during the trial",
    ),
    Column::number(
        "resizes",
        "How often the window changed size during the trial",
    ),
    Column::number("paused_ms", "Time for which the trial was covered"),
    Column::number("panel_width_px", "A panel's width in physical pixels"),
    Column::number("panel_height_px", "A panel's height in physical pixels"),
    Column::number(
        "boid_px",
        "A boid's diameter in the chosen panel, in physical pixels",
    ),
    Column::number(
        "panel_width_deg",
        "A panel's width in degrees of visual angle",
    ),
    Column::number(
        "panel_height_deg",
        "A panel's height in degrees of visual angle",
    ),
    Column::number("boid_deg", "A boid's diameter in degrees of visual angle"),
];

/// The columns of a participant's own `votes.csv`.
pub(crate) fn stored() -> Vec<Column> {
    leading().into_iter().chain(DISPLAY).collect()
}

/// Those that open an export.
pub(super) fn leading() -> Vec<Column> {
    let of_kinds = Kind::ALL
        .into_iter()
        .flat_map(|kind| kind.declaration().columns.iter().cloned());
    let defaults = StimulusSpec::default();
    let of_flock = defaults.settings().iter().map(|setting| Column {
        name: setting.key().to_owned().into(),
        description: format!("In the chosen panel: {}", setting.help()).into(),
        sort: if matches!(defaults.get(setting.key()), Some(Value::Flag(_))) {
            Sort::Flag
        } else {
            Sort::Number
        },
    });
    ANSWER
        .into_iter()
        .chain(of_kinds)
        .chain(CIRCUMSTANCES)
        .chain(of_flock)
        .collect()
}

pub(crate) fn names(columns: &[Column]) -> Vec<String> {
    columns
        .iter()
        .map(|column| column.name.to_string())
        .collect()
}
