//! The experiment file's plain sections.

use std::path::PathBuf;

use serde::Serialize;
use shoal_base::{Problem, name};
use shoal_files::toml_reader::{Document, Item, Section};
use shoal_session::{Vote, Word, Words};
use shoal_view::{Camera, Look};

#[derive(Clone, Debug)]
pub struct Study {
    /// Names the results folder.
    pub id: String,
    /// Shown to the experimenter and in the report.
    pub title: String,
    /// Every stimulus seed derives from this one.
    pub seed: u64,
    /// The age in the statement of consent.
    pub min_age: u64,
    /// Further folders that get a copy of every session.
    pub backups: Vec<PathBuf>,
    /// Where format 1 put those that it took for plain names, such as `~/copies` and `E:/copies`.
    pub misplaced_backups: Vec<PathBuf>,
    /// A font to use before the built-in one.
    pub font: Option<PathBuf>,
}

impl Study {
    pub(super) fn read(table: &Section<'_>) -> Result<Self, Problem> {
        table.allow(&[
            "id",
            "title",
            "seed",
            "introduction",
            "consent",
            "debrief",
            "min_age",
            "backups",
            "font",
        ])?;
        let item = table.require("id", "id = \"my-study\" (under [study])")?;
        let id = name(&item)?;
        if id.eq_ignore_ascii_case("published") {
            return Err(item.problem(
                "the id `published` is reserved for the sources' data",
                "Choose another id.",
            ));
        }
        Ok(Self {
            title: table
                .optional("title", Item::text)?
                .filter(|title| !title.trim().is_empty())
                .unwrap_or(&id)
                .to_owned(),
            id,
            seed: table
                .optional("seed", |item| item.whole(0..=u64::MAX))?
                .unwrap_or(1),
            min_age: table
                .optional("min_age", |item| item.whole(0..=120))?
                .unwrap_or(18),
            backups: table.each("backups", path)?,
            misplaced_backups: Vec::new(),
            font: table.optional("font", path)?,
        })
    }
}

/// A name that is safe as a folder's and in a table's cell.
pub(super) fn name(item: &Item<'_>) -> Result<String, Problem> {
    name::safe_name(item.text()?).map_err(|cause| item.problem(cause, name::NAME_RULE))
}

pub(super) fn path(item: &Item<'_>) -> Result<PathBuf, Problem> {
    let text = item.text()?;
    if text.trim().is_empty() {
        return Err(item.problem("the path is empty", "Write a path, or remove the entry."));
    }
    // In double quotes, TOML reads the `\b` of "D:\backup" as a backspace.
    if text.contains(char::is_control) {
        return Err(item.problem(
            "a backslash in this path was read as a control character",
            "Write it with forward slashes, as in \"D:/backup\".",
        ));
    }
    Ok(if cfg!(windows) {
        text.into()
    } else {
        text.replace('\\', "/").into()
    })
}

#[derive(Clone, Debug)]
pub struct Display {
    /// No answer is taken earlier, unless a block says otherwise.
    pub min_view_seconds: f64,
    /// How long the fixation mark stands before each trial.
    pub fixation_seconds: f64,
    /// The tick from which flocks are shown.
    pub start_tick: u64,
    /// `shape`, `zoom` and `camera`.
    pub look: Look,
    /// The width of the screen's picture.
    pub screen_width_cm: Option<f64>,
    /// From the eyes to the screen.
    pub viewing_distance_cm: Option<f64>,
}

pub(super) fn view_seconds(item: &Item<'_>) -> Result<f64, Problem> {
    item.number(0.0..=600.0)
}

impl Display {
    /// The tick from which flocks are shown unless a study says otherwise. They have settled by then.
    pub const SETTLED_TICK: u64 = 480;

    pub(super) fn read(table: &Section<'_>) -> Result<Self, Problem> {
        table.allow(&[
            "min_view_seconds",
            "fixation_seconds",
            "settle_seconds",
            "shape",
            "zoom",
            "camera",
            "screen_width_cm",
            "viewing_distance_cm",
        ])?;
        let centimetres = |key| table.optional(key, |item| item.number(5.0..=5000.0));
        let (screen_width_cm, viewing_distance_cm) = (
            centimetres("screen_width_cm")?,
            centimetres("viewing_distance_cm")?,
        );
        if screen_width_cm.is_some() != viewing_distance_cm.is_some() {
            return Err(table.problem(
                "sizes in degrees need both `screen_width_cm` and `viewing_distance_cm`",
                "Give both, or neither.",
            ));
        }
        let settle_seconds = table.optional("settle_seconds", |item| item.number(0.0..=120.0))?;
        Ok(Self {
            min_view_seconds: table
                .optional("min_view_seconds", view_seconds)?
                .unwrap_or(15.0),
            fixation_seconds: table
                .optional("fixation_seconds", |item| item.number(0.0..=60.0))?
                .unwrap_or(0.8),
            start_tick: settle_seconds.map_or(Self::SETTLED_TICK, |seconds| {
                (seconds * f64::from(shoal_sim::TICKS_PER_SECOND)).round() as u64
            }),
            look: Look {
                shape: table
                    .optional("shape", super::look::shape)?
                    .unwrap_or_default(),
                zoom: table
                    .optional("zoom", |item| item.number(Look::ZOOMS))?
                    .map(|zoom| zoom as f32)
                    .filter(|&zoom| zoom != 1.0),
                camera: table
                    .optional("camera", |item| item.one_of(&Camera::NAMED))?
                    .unwrap_or_default(),
                ..Look::default()
            },
            screen_width_cm,
            viewing_distance_cm,
        })
    }
}

/// How panels, or trials, are ordered for each participant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Arrangement {
    /// Rows of a Williams Latin square.
    Balanced,
    /// Shuffled afresh.
    Random,
    /// As in the file.
    Fixed,
}

impl Arrangement {
    /// The word for it in the experiment file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Balanced => "balanced",
            Self::Random => "random",
            Self::Fixed => "fixed",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Schedule {
    /// Where each level stands on screen.
    pub positions: Arrangement,
    /// The order of trials within a block.
    pub order: Arrangement,
    /// Whether a practice trial precedes the first trial of each kind.
    pub practice: bool,
    /// How many attention checks are spread through the session.
    pub attention_checks: usize,
    /// A rest is offered after this many trials.
    pub rest_every: Option<usize>,
}

impl Schedule {
    pub(super) fn read(table: &Section<'_>) -> Result<Self, Problem> {
        use Arrangement::{Balanced, Fixed, Random};
        table.allow(&[
            "positions",
            "order",
            "practice",
            "attention_checks",
            "rest_every",
        ])?;
        let choices = [Balanced, Random, Fixed].map(|choice| (choice.name(), choice));
        let arrangement = |key| {
            let chosen = table.optional(key, |item| item.one_of(&choices));
            chosen.map(|chosen| chosen.unwrap_or(Balanced))
        };
        Ok(Self {
            positions: arrangement("positions")?,
            order: arrangement("order")?,
            practice: table.optional("practice", Item::flag)?.unwrap_or(true),
            attention_checks: table
                .optional("attention_checks", |item| item.whole(0..=50))?
                .unwrap_or(0) as usize,
            rest_every: table
                .optional("rest_every", |item| item.whole(1..=10_000))?
                .map(|trials| trials as usize),
        })
    }
}

/// `[station]`: what differs between computers that collect for one study.
#[derive(Clone, Debug)]
pub struct Station {
    /// Starts every suggested id. Seeds derive from ids, so it also sets the station's seeds apart.
    pub prefix: String,
    /// The first row of the balanced schedule that it hands out, from 1.
    pub first_slot: usize,
}

impl Station {
    /// The highest slot that a station may start from.
    pub const MAX_FIRST_SLOT: u64 = 100_000;

    pub(super) fn read(table: &Section<'_>) -> Result<Self, Problem> {
        table.allow(&["prefix", "first_slot"])?;
        let prefix = |item: &Item<'_>| {
            name::prefix(item.text()?)
                .map_err(|cause| item.problem(cause, "Use a short prefix, such as \"B\"."))
        };
        Ok(Self {
            prefix: table
                .optional("prefix", prefix)?
                .unwrap_or_else(|| "P".into()),
            first_slot: table
                .optional("first_slot", |item| item.whole(1..=Self::MAX_FIRST_SLOT))?
                .unwrap_or(1) as usize,
        })
    }
}

/// `[exclude]`: what the report leaves out. Nothing, by default.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Exclusions {
    /// Participants who did not answer every trial.
    pub unfinished: bool,
    /// Participants who failed more attention checks than this.
    pub max_failed_attention: Option<u32>,
    /// Votes given sooner after the trial's onset.
    pub min_response_ms: Option<f64>,
    /// Votes given later.
    pub max_response_ms: Option<f64>,
    /// Votes from trials with a larger share of late frames.
    pub max_late_frame_share: Option<f64>,
    /// Votes from trials shown at fewer frames a second.
    pub min_frame_rate: Option<f64>,
    /// Votes from trials during which the window lost focus.
    pub focus_lost: bool,
}

impl Exclusions {
    /// Those of one participant's votes that a report would analyse.
    pub fn kept<'a>(
        &self,
        votes: &'a [Vote],
        has_finished: bool,
    ) -> impl Iterator<Item = &'a Vote> {
        let failed = votes
            .iter()
            .filter(|vote| vote.attention_passed == Some(false))
            .count();
        let is_kept = (has_finished || !self.unfinished)
            && self
                .max_failed_attention
                .is_none_or(|most| failed <= most as usize);
        votes.iter().filter(move |vote| {
            let is_above = |value: Option<f64>, limit: Option<f64>| {
                value.zip(limit).is_some_and(|(value, limit)| value > limit)
            };
            is_kept
                && vote.analysed
                && !is_above(self.min_response_ms, vote.response_ms)
                && !is_above(vote.response_ms, self.max_response_ms)
                && !is_above(vote.late_frame_share(), self.max_late_frame_share)
                && !is_above(self.min_frame_rate, vote.frame_rate())
                && !(self.focus_lost && vote.focus_losses > Some(0))
        })
    }

    /// Those of an experiment file, whatever is wrong with its other sections.
    pub fn of_source(name: &str, source: &str) -> Result<Self, Problem> {
        Self::read(&Document::parse(name, source)?.root().section("exclude")?)
    }

    pub(super) fn read(table: &Section<'_>) -> Result<Self, Problem> {
        table.allow(&[
            "unfinished",
            "max_failed_attention",
            "min_response_ms",
            "max_response_ms",
            "max_late_frame_share",
            "min_frame_rate",
            "focus_lost",
        ])?;
        const DAY_MS: f64 = 86_400_000.0;
        let min_response_ms =
            table.optional("min_response_ms", |item| item.number(0.0..=DAY_MS))?;
        Ok(Self {
            unfinished: table.optional("unfinished", Item::flag)?.unwrap_or(false),
            max_failed_attention: table
                .optional("max_failed_attention", |item| item.whole(0..=50))?
                .map(|checks| checks as u32),
            min_response_ms,
            max_response_ms: table.optional("max_response_ms", |item| {
                item.number(min_response_ms.unwrap_or(0.0)..=DAY_MS)
            })?,
            max_late_frame_share: table
                .optional("max_late_frame_share", |item| item.number(0.0..=1.0))?,
            min_frame_rate: table.optional("min_frame_rate", |item| item.number(0.0..=1000.0))?,
            focus_lost: table.optional("focus_lost", Item::flag)?.unwrap_or(false),
        })
    }
}

pub(super) fn words(table: &Section<'_>) -> Result<Words, Problem> {
    table.allow(&Word::ALL.iter().map(|word| word.key()).collect::<Vec<_>>())?;
    let mut words = Words::default();
    for &word in Word::ALL {
        if let Some(item) = table.get(word.key())
            && !words.replace(word, item.text()?)
        {
            return Err(item.problem(
                "the text is empty, or its parts in {braces} differ from the original's",
                format!(
                    "Keep those parts as they are in: \"{}\"",
                    word.default_text()
                ),
            ));
        }
    }
    Ok(words)
}
