//! The one table of a vote's columns. It writes them, reads them, and describes them in the data dictionary.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use shoal_sim::{FlockParams, SettingKind, Value};
use shoal_view::StimulusSpec;

use crate::{
    Device, Exclusion, Family, Form, Kind, Medium, Question, Role, Screening, SessionStatus, Venue,
    Vote, YesOrNo,
};

/// Starts the column of a question that is asked once.
pub const BACKGROUND_PREFIX: &str = "background_";
/// Starts that of a question about each trial.
pub const ASKED_PREFIX: &str = "asked_";
pub const BETWEEN_PREFIX: &str = "between_";

/// How a spreadsheet should store a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellType {
    /// Always text, however it looks.
    Text,
    /// A number where it is one; a level can also be a word.
    Number,
    Flag,
}

/// A column of any exported table.
#[derive(Clone, Debug)]
pub struct Heading {
    pub name: Cow<'static, str>,
    pub description: Cow<'static, str>,
    pub cell_type: CellType,
}

impl Heading {
    pub const fn new(name: &'static str, cell_type: CellType, description: &'static str) -> Self {
        Self {
            name: Cow::Borrowed(name),
            description: Cow::Borrowed(description),
            cell_type,
        }
    }
}

/// A column of the vote table.
#[derive(Clone, Debug)]
pub struct Column {
    pub heading: Heading,
    source: Source,
}

/// Where a vote keeps a column's value.
#[derive(Clone, Debug)]
enum Source {
    Field {
        write: fn(&Vote) -> String,
        read: fn(&mut Vote, &str) -> Option<()>,
    },
    Setting(&'static str),
    Background(String),
    Asked(String),
    Between(String),
}

/// Each line is a constant, the field and column of that name, its type, any decimals, and its meaning.
macro_rules! columns {
    ($($group:ident { $($constant:ident $field:ident $type:ident $(($decimals:literal))? $description:literal,)* })*) => {
        $($(pub static $constant: Column = Column {
            heading: Heading::new(stringify!($field), CellType::$type, $description),
            source: Source::Field {
                write: |vote| columns!(@write vote.$field $(, $decimals)?),
                read: |vote, text| {
                    vote.$field = Cell::read(text)?;
                    Some(())
                },
            },
        };)*
        static $group: &[&Column] = &[$(&$constant),*];)*
    };
    (@write $value:expr) => { $value.write() };
    (@write $value:expr, $decimals:literal) => {
        $value.map_or(String::new(), |number| format!("{number:.*}", $decimals))
    };
}

columns! {
    LEADING {
        PARTICIPANT participant Text "The participant's pseudonymous id.",
        BLOCK block Text "The block's id.",
        KIND kind Text "The kind of trial: choice, pair, rating, detect, search, yes-no or watch.",
        FACTOR factor Text "What was varied: a setting, stimulus, or a search's settings.",
        CONDITION condition Text "The trial's condition, such as amount=50 speed=2.",
        REPEAT repeat Number "The round of the block, from 1.",
        OPTIONS options Text "The levels in screen order, separated by vertical bars.",
        CHOICE choice Number "The level chosen, rated or asked about. It is empty for a tie or an example.",
        RATING rating Number "The point on a scale, from 1, or on a slider, from 0 to 100.",
        SCALE_POINTS scale_points Number "How many points the scale had. A slider has 101.",
        POSITION position Number "The number of the panel that showed the choice, from 1.",
        ANALYSED analysed Flag "False for practice, attention checks, examples and excluded votes.",
        ROLE role Text "The trial's purpose: trial, practice, attention or example.",
        ATTENTION_PASSED attention_passed Flag "True if the participant passed this attention check.",
        TRIAL_INDEX trial_index Number "The order shown, from 1. An opening practice trial is 0.",
        RESPONSE_MS response_ms Number "The time from the trial's start to the confirmed answer, without pauses.",
        TIMESTAMP timestamp Text "When the answer was confirmed, in RFC 3339 format.",
        SEED seed Number "The random seed of the trial's flocks.",
        SIMULATED simulated Flag "True if the participant was simulated.",
        STUDY study Text "The study's id.",
        DESIGN design Text "A code that changes whenever the study's design does.",
        SLOT slot Number "The participant's place in the balanced schedule, from 1.",
        GAP_SECONDS gap_seconds Number "How long the session was interrupted just before this trial.",
        START_TICK start_tick Number "The first simulation step shown.",
        END_TICK end_tick Number "The last simulation step shown.",
        HASH_TICK hash_tick Number "The step at which state_hash was taken.",
        STATE_HASH state_hash Text "A checksum of the flocks, used to verify a replay.",
        FRAMES_SHOWN frames_shown Number "How many frames were drawn.",
        LATE_FRAMES late_frames Number "How many frames took over 1.5 refresh periods.",
        WORST_FRAME_MS worst_frame_ms Number (1) "The longest time between two frames.",
        FOCUS_LOSSES focus_losses Number "How often the window lost focus or was hidden.",
        RESIZES resizes Number "How often the window changed size.",
        PAUSED_MS paused_ms Number "How long the trial was paused or waited for a video.",
        PANEL_WIDTH_PX panel_width_px Number (1) "A panel's width in physical pixels.",
        PANEL_HEIGHT_PX panel_height_px Number (1) "A panel's height in physical pixels.",
        BOID_PX boid_px Number (1) "An animal's size in the chosen panel, in physical pixels. In 3D, it is taken at the middle of the view.",
        PANEL_WIDTH_DEG panel_width_deg Number (3) "A panel's width in degrees of visual angle.",
        PANEL_HEIGHT_DEG panel_height_deg Number (3) "A panel's height in degrees of visual angle.",
        BOID_DEG boid_deg Number (3) "An animal's size in degrees of visual angle.",
    }
    // In an export these follow the background, so that the released columns keep their places.
    TRAILING {
        FRAME_RATE_HZ frame_rate_hz Number (1) "How many frames were drawn each second.",
        REFRESH_HZ refresh_hz Number (1) "The display's measured refresh rate.",
        FULLSCREEN fullscreen Flag "True if the window filled the screen throughout.",
        REAL real Text "The level that is real.",
        CORRECT correct Flag "True if the participant was right about what was real.",
        STAND_IN stand_in Flag "True if a simulation stood in for the real level.",
        CLIP_ENDED clip_ended Flag "True if the panels went blank before the answer.",
        RANGES ranges Text "A search's ranges, such as separation=20..100 speed=1..4.",
        BROWSER browser Text "Their browser: chromium, firefox, webkit or other.",
        DEVICE device Text "Their device, if in a browser: computer, tablet or phone.",
        MEDIUM medium Text "How the trial was shown: screen or vr.",
        TANK_WIDTH_M tank_width_m Number (2) "A tank's width in VR, in metres.",
        TANK_DISTANCE_M tank_distance_m Number (2) "The distance to a tank's front when VR began, in metres.",
    }
    OF_SESSION {
        SESSION_STATUS session_status Text "The session's state: finished, unfinished, left or abandoned.",
        SESSION_TOKEN session_token Text "A random code that tells apart sessions with the same id.",
        VENUE venue Text "Where they took part: lab or online.",
    }
    // With these, an export gives the findings that its results folder gives.
    OF_STUDY {
        EXCLUDED excluded Text "The rule that excludes this vote, or by_hand.",
        EXCLUDED_WHY excluded_why Text "The experimenter's reason for excluding the participant.",
        EXCLUSION_RULES exclusion_rules Text "The rules in force at the design's first session, or default.",
        RULES_DECLARED rules_declared Flag "True if the records show that the exclusion rules came before any vote.",
        ANALYSED_ONLY analysed_only Flag "True if the export holds only analysed rows.",
        PLAN_PARTICIPANTS plan_participants Number "The planned number of participants.",
        PLAN_PRIMARY plan_primary Text "The plan's primary blocks, separated by vertical bars.",
        PLAN_MARGIN plan_margin Number "The plan's smallest difference of interest, as a proportion.",
        LABELS labels Text "The labels of the named stimuli, as a JSON object.",
        SCALE_LABELS scale_labels Text "The labels of the buttons or slider, as a JSON list.",
        QUESTION_TYPES question_types Text "Each question's type, such as asked_why=text. In background_games=choice:2, the second option was picked.",
        PLAN_AGAINST plan_against Number "The level that the plan compares the others with.",
        PLAN_CONTROL plan_control Number "The level that the plan names as plainly fake.",
        CLIP clip Text "The scene or recording that the trial showed.",
        CLIP_START_SECONDS clip_start_seconds Number (3) "Where in the recording playback began.",
        FILES files Text "Each panel's video or image in screen order, separated by vertical bars.",
    }
    // Released columns keep their places, so these end both a session's own file and an export.
    CLOSING {
        VIDEO_FRAMES_SHOWN video_frames_shown Number "How many video frames were shown, in all panels together.",
        VIDEO_FRAMES_DROPPED video_frames_dropped Number "How many video frames the browser skipped.",
        PREFERENCE preference Number "A graded pair's answer, in steps from the middle. Negative favours the first option, and 0 is a tie.",
        ANSWER answer Text "The answer in a yes-no trial: yes or no.",
        AUTOMATED automated Flag "True if a program seemed to control the browser.",
    }
    ONLY_EXPORTED {
        PASTED_ANSWERS pasted_answers Number "How many of their online answers had text pasted in.",
    }
    // An export has a row for each of these instead.
    ONLY_STORED {
        RATINGS ratings Text "The values of a trial's sliders in screen order, separated by vertical bars.",
    }
}

/// Where someone took part, and on what. A report can be split by each.
pub static WHEREABOUTS: [&Column; 4] = [&VENUE, &BROWSER, &DEVICE, &MEDIUM];

impl Column {
    fn new(name: String, cell_type: CellType, description: String, source: Source) -> Self {
        let heading = Heading {
            name: name.into(),
            description: description.into(),
            cell_type,
        };
        Self { heading, source }
    }

    pub fn question(question: &Question) -> Self {
        let (id, prompt, form) = (&question.id, &question.prompt, &question.form);
        let (prefix, source) = match question.is_about_trials() {
            true => (ASKED_PREFIX, Source::Asked(id.clone())),
            false => (BACKGROUND_PREFIX, Source::Background(id.clone())),
        };
        let coding = match form {
            Form::Several(_) => ", with a vertical bar between options".into(),
            Form::Scale(labels) => {
                let named = (1..).zip(labels).filter(|(_, label)| !label.is_empty());
                let named: String = named
                    .map(|(point, label)| format!(", {point} = {label}"))
                    .collect();
                format!(", from 1 to {}{named}", labels.len())
            }
            Form::Choice(_) | Form::Number { .. } | Form::Text => String::new(),
        };
        let description = format!("Answer to \"{prompt}\"{coding}; empty when none was given");
        let cell_type = match form.is_numeric() {
            true => CellType::Number,
            false => CellType::Text,
        };
        Self::new(format!("{prefix}{id}"), cell_type, description, source)
    }

    pub fn between(key: &str) -> Self {
        let (name, source) = (
            format!("{BETWEEN_PREFIX}{key}"),
            Source::Between(key.into()),
        );
        let description = format!("The {key} of the participant's group");
        Self::new(name, CellType::Number, description, source)
    }

    /// Whether it is the same in all of a participant's rows, by design.
    pub fn is_of_participant(&self) -> bool {
        matches!(self.source, Source::Background(_) | Source::Between(_))
    }

    pub fn name(&self) -> &str {
        &self.heading.name
    }

    /// Its cell in a vote's row.
    pub fn write(&self, vote: &Vote) -> String {
        let find = |all: &[(String, String)], name: &String| {
            all.iter()
                .find(|(key, _)| key == name)
                .map_or(String::new(), |(_, value)| value.clone())
        };
        match &self.source {
            Source::Field { write, .. } => write(vote),
            Source::Setting(key) => {
                let setting = vote.settings.iter().find(|(own, _)| own == key);
                setting.map_or(String::new(), |(_, value)| value.to_string())
            }
            Source::Background(id) => find(&vote.background, id),
            Source::Asked(id) => find(&vote.asked, id),
            Source::Between(key) => find(&vote.between, key),
        }
    }

    pub fn is_setting(&self) -> bool {
        matches!(self.source, Source::Setting(_))
    }

    /// Takes a cell into a vote. None if [`Self::write`] cannot have written it.
    pub fn read(&self, vote: &mut Vote, cell: &str) -> Option<()> {
        match &self.source {
            Source::Field { read, .. } => return read(vote, cell),
            Source::Setting(_) if cell.is_empty() => {}
            Source::Setting(key) => vote.settings.push((key, Value::parse(cell))),
            Source::Background(id) => vote.background.push((id.clone(), cell.to_owned())),
            Source::Asked(id) => vote.asked.push((id.clone(), cell.to_owned())),
            Source::Between(key) => vote.between.push((key.clone(), cell.to_owned())),
        }
        Some(())
    }
}

/// One for each setting of any model: those of format 1, and the later ones.
static SETTINGS: LazyLock<(Vec<Column>, Vec<Column>)> = LazyLock::new(|| {
    let column = |key: &'static str| {
        let setting = StimulusSpec::models()
            .flat_map(|model| model.settings())
            .find(|setting| setting.key() == key);
        let (cell_type, help) = match setting {
            Some(setting) if setting.kind() == SettingKind::Flag => {
                (CellType::Flag, setting.help())
            }
            Some(setting) => (CellType::Number, setting.help()),
            None => (
                CellType::Text,
                "The model, or recording, simulated-recording, video or image.",
            ),
        };
        let description = format!("In the chosen panel: {help}");
        Column::new(key.into(), cell_type, description, Source::Setting(key))
    };
    let is_first = |column: &Column| {
        let first = &FlockParams::settings()[..FIRST_SETTINGS];
        first.iter().any(|setting| setting.key() == column.name())
    };
    let keys = StimulusSpec::keys();
    keys.into_iter().map(column).partition(is_first)
});
/// How many of the boids' settings format 1 began with.
const FIRST_SETTINGS: usize = 27;

fn leading() -> impl Iterator<Item = &'static Column> {
    LEADING.iter().copied().chain(&SETTINGS.0)
}

fn trailing() -> impl Iterator<Item = &'static Column> {
    TRAILING.iter().copied().chain(&SETTINGS.1)
}

/// The columns of a participant's own `votes.csv`, before those of their group.
pub fn stored() -> Vec<&'static Column> {
    leading()
        .chain(trailing())
        .chain(CLOSING.iter().chain(ONLY_STORED).copied())
        .collect()
}

/// The columns of an export, given those of a study's own questions and groups.
pub fn exported(own: &[Column]) -> Vec<&Column> {
    let (background, later): (Vec<_>, Vec<_>) = own
        .iter()
        .partition(|column| matches!(column.source, Source::Background(_)));
    let mut columns: Vec<&Column> = leading().chain([&SESSION_STATUS]).collect();
    columns.extend(background);
    trailing()
        .chain([&SESSION_TOKEN, &VENUE])
        .for_each(|column| columns.push(column));
    columns.extend(later);
    columns.extend(OF_STUDY.iter().chain(CLOSING).chain(ONLY_EXPORTED));
    columns
}

/// Any column that a session has, but for its questions.
pub fn named(name: &str) -> Option<Cow<'static, Column>> {
    static BY_NAME: LazyLock<HashMap<&str, &Column>> = LazyLock::new(|| {
        let all = stored().into_iter().chain(OF_SESSION.iter().copied());
        all.map(|column| (column.name(), column)).collect()
    });
    match BY_NAME.get(name) {
        Some(&column) => Some(Cow::Borrowed(column)),
        None => Some(Cow::Owned(Column::between(
            name.strip_prefix(BETWEEN_PREFIX)?,
        ))),
    }
}

/// A value as one cell.
trait Cell: Sized {
    fn write(&self) -> String;
    fn read(text: &str) -> Option<Self>;
}

macro_rules! plain_cells {
    ($($type:ty),*) => {$(
        impl Cell for $type {
            fn write(&self) -> String {
                self.to_string()
            }

            fn read(text: &str) -> Option<Self> {
                text.parse().ok()
            }
        }
    )*};
}
plain_cells!(String, bool, i8, u32, u64, f64);

macro_rules! named_cells {
    ($($type:ty),*) => {$(
        impl Cell for $type {
            fn write(&self) -> String {
                self.name().into()
            }

            fn read(text: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|value| value.name() == text)
            }
        }
    )*};
}
named_cells!(
    Device,
    Exclusion,
    Family,
    Kind,
    Medium,
    Role,
    SessionStatus,
    Venue,
    YesOrNo
);

impl Cell for Screening {
    fn write(&self) -> String {
        match self {
            Self::Excluded(reason) => reason.write(),
            Self::Unscreened | Self::Kept => String::new(),
        }
    }

    fn read(text: &str) -> Option<Self> {
        Option::read(text).map(|reason| reason.map_or(Self::Kept, Self::Excluded))
    }
}

impl<T: Cell> Cell for Option<T> {
    fn write(&self) -> String {
        self.as_ref().map_or(String::new(), T::write)
    }

    fn read(text: &str) -> Option<Self> {
        if text.is_empty() {
            Some(None)
        } else {
            T::read(text).map(Some)
        }
    }
}

impl Cell for Vec<String> {
    fn write(&self) -> String {
        self.join("|")
    }

    fn read(text: &str) -> Option<Self> {
        Some(text.split('|').map(str::to_owned).collect())
    }
}
