//! The experiment file's plain sections.

use std::path::{MAIN_SEPARATOR_STR, PathBuf};

use serde::Serialize;
use shoal_base::{Problem, Remedy, name};
use shoal_files::toml_reader::{Item, Section};
use shoal_session::{Word, Words};
use shoal_view::{Camera, Look};

use super::keys;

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
        table.allow(&keys::names(keys::STUDY))?;
        let id = table.go_on(study_id(table))?.unwrap_or_default();
        let title = table.optional("title", Item::text)?;
        let title = title.filter(|title| !title.trim().is_empty());
        Ok(Self {
            title: title.unwrap_or(&id).to_owned(),
            id,
            seed: keys::SEED.whole(table)?.unwrap_or_default(),
            min_age: keys::MIN_AGE.whole(table)?.unwrap_or_default(),
            backups: table.each("backups", path)?,
            misplaced_backups: Vec::new(),
            font: table.optional("font", path)?,
        })
    }
}

fn study_id(table: &Section<'_>) -> Result<String, Problem> {
    let item = table.require("id", "id = \"my-study\" (under [study])")?;
    let id = name(&item)?;
    if id.eq_ignore_ascii_case("published") {
        return Err(item.problem(
            "the id `published` is reserved for the sources' data",
            "Choose another id.",
        ));
    }
    Ok(id)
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
            Remedy::edit_as(
                "Write it with forward slashes, as in \"D:/backup\".",
                "Write it with forward slashes.",
            ),
        ));
    }
    Ok(text.replace(['/', '\\'], MAIN_SEPARATOR_STR).into())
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

impl Display {
    /// The tick from which flocks are shown unless a study says otherwise. They have settled by then.
    pub const SETTLED_TICK: u64 = 480;

    pub(super) fn read(table: &Section<'_>) -> Result<Self, Problem> {
        table.allow(&keys::names(keys::DISPLAY))?;
        let sizes = [keys::SCREEN_WIDTH_CM, keys::VIEWING_DISTANCE_CM];
        let (screen_width_cm, viewing_distance_cm) =
            (sizes[0].number(table)?, sizes[1].number(table)?);
        if table.get(sizes[0].name).is_some() != table.get(sizes[1].name).is_some() {
            table.go_on::<()>(Err(table.problem(
                "sizes in degrees need both `screen_width_cm` and `viewing_distance_cm`",
                "Give both, or neither.",
            )))?;
        }
        let settle_seconds = keys::SETTLE_SECONDS.number(table)?.unwrap_or_default();
        Ok(Self {
            min_view_seconds: keys::MIN_VIEW_SECONDS.number(table)?.unwrap_or_default(),
            fixation_seconds: keys::FIXATION_SECONDS.number(table)?.unwrap_or_default(),
            start_tick: (settle_seconds * f64::from(shoal_sim::TICKS_PER_SECOND)).round() as u64,
            look: Look {
                shape: table
                    .optional("shape", super::look::shape)?
                    .unwrap_or_default(),
                zoom: keys::ZOOM
                    .number(table)?
                    .map(|zoom| zoom as f32)
                    .filter(|&zoom| zoom != 1.0),
                camera: keys::CAMERA.word(table, &Camera::NAMED)?,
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
        table.allow(&keys::names(keys::SCHEDULE))?;
        let choices = [Balanced, Random, Fixed].map(|choice| (choice.name(), choice));
        Ok(Self {
            positions: keys::POSITIONS.word(table, &choices)?,
            order: keys::ORDER.word(table, &choices)?,
            practice: keys::PRACTICE.flag(table)?,
            attention_checks: keys::ATTENTION_CHECKS.whole(table)?.unwrap_or_default() as usize,
            rest_every: keys::REST_EVERY.whole(table)?.map(|trials| trials as usize),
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
    pub(super) fn read(table: &Section<'_>) -> Result<Self, Problem> {
        table.allow(&keys::names(keys::STATION))?;
        let prefix = |item: &Item<'_>| {
            name::prefix(item.text()?)
                .map_err(|cause| item.problem(cause, "Use a short prefix, such as \"B\"."))
        };
        Ok(Self {
            prefix: table
                .optional("prefix", prefix)?
                .unwrap_or_else(|| keys::PREFIX.default().to_string()),
            first_slot: keys::FIRST_SLOT.whole(table)?.unwrap_or_default() as usize,
        })
    }
}

pub(super) fn words(table: &Section<'_>) -> Result<Words, Problem> {
    table.allow(&Word::ALL.iter().map(|word| word.key()).collect::<Vec<_>>())?;
    let mut words = Words::default();
    for &word in Word::ALL {
        table.optional(word.key(), |item| match words.replace(word, item.text()?) {
            true => Ok(()),
            false => Err(item.problem(
                "the text is empty, or its parts in {braces} differ from the original's",
                format!(
                    "Keep those parts as they are in: \"{}\"",
                    word.default_text()
                ),
            )),
        })?;
    }
    Ok(words)
}
