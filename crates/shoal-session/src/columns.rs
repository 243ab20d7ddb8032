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
        PARTICIPANT participant Text "Pseudonymous id",
        BLOCK block Text "The block's id",
        KIND kind Text "choice, pair, rating, detect, search, yes-no or watch",
        FACTOR factor Text "The varied setting, or stimulus, or the settings of a search",
        CONDITION condition Text "The crossed settings, such as amount=50",
        REPEAT repeat Number "Which showing of this trial it was, from 1",
        OPTIONS options Text "Every level shown, in screen order, separated by a vertical bar",
        CHOICE choice Number "The level chosen, rated or asked about; empty for a tie and for an example",
        RATING rating Number "The point chosen on a scale, from 1, or on a slider, from 0 to 100; rating trials only",
        SCALE_POINTS scale_points Number "How many points the scale has, which is 101 for a slider; ratings and graded pairs only",
        POSITION position Number "The number of the panel that shows `choice`, from 1",
        ANALYSED analysed Flag "False for practice, attention checks, examples and excluded votes",
        ROLE role Text "trial, practice, attention or example",
        ATTENTION_PASSED attention_passed Flag "Whether the broken flock was picked; attention checks only",
        TRIAL_INDEX trial_index Number "Order shown, from 1; an opening practice trial is 0",
        RESPONSE_MS response_ms Number "From the trial's onset to confirmation, less pauses; good to about one frame",
        TIMESTAMP timestamp Text "When the answer was confirmed (RFC 3339)",
        SEED seed Number "The seed that the trial's flocks share",
        SIMULATED simulated Flag "True when a simulated participant gave the answers",
        STUDY study Text "The study's id",
        DESIGN design Text "Fingerprint of the stimuli, prompts and schedule",
        SLOT slot Number "The participant's row of the balanced schedule, from 1",
        GAP_SECONDS gap_seconds Number "On the first answer after a resumption, the time from the last saved answer to that resumption",
        START_TICK start_tick Number "The first tick shown",
        END_TICK end_tick Number "The last tick shown",
        HASH_TICK hash_tick Number "The tick at which state_hash was taken",
        STATE_HASH state_hash Text "Hash of all the trial's flocks, which a replay is checked against",
        FRAMES_SHOWN frames_shown Number "Frames drawn during the trial",
        LATE_FRAMES late_frames Number "Frames that took more than 1.5 refresh periods",
        WORST_FRAME_MS worst_frame_ms Number (1) "The longest interval between two frames",
        FOCUS_LOSSES focus_losses Number "How often the window lost focus during the trial",
        RESIZES resizes Number "How often the window changed size during the trial",
        PAUSED_MS paused_ms Number "Time for which the trial was covered, or waited for a video",
        PANEL_WIDTH_PX panel_width_px Number (1) "A panel's width in physical pixels",
        PANEL_HEIGHT_PX panel_height_px Number (1) "A panel's height in physical pixels",
        BOID_PX boid_px Number (1) "A boid's diameter in the chosen panel, in physical pixels; in 3D, at the middle of the view",
        PANEL_WIDTH_DEG panel_width_deg Number (3) "A panel's width in degrees of visual angle",
        PANEL_HEIGHT_DEG panel_height_deg Number (3) "A panel's height in degrees of visual angle",
        BOID_DEG boid_deg Number (3) "A boid's diameter in degrees of visual angle",
    }
    // In an export these follow the background, so that the released columns keep their places.
    TRAILING {
        FRAME_RATE_HZ frame_rate_hz Number (1) "Frames a second during the trial",
        REFRESH_HZ refresh_hz Number (1) "The display's measured rate, which late frames are judged by",
        FULLSCREEN fullscreen Flag "Whether the window filled the screen throughout the trial",
        REAL real Text "The level that is real; in blocks that have `real` only",
        CORRECT correct Flag "Whether the answer was right; in the same blocks",
        STAND_IN stand_in Flag "True when that level was itself simulated; in trials that show it only",
        CLIP_ENDED clip_ended Flag "Whether the panels had gone blank by the answer; trials of limited length only",
        RANGES ranges Text "Each setting's lowest and highest value; search trials only",
        BROWSER browser Text "chromium, firefox, webkit or other; in a browser only",
        DEVICE device Text "computer, tablet or phone; in a browser only",
        MEDIUM medium Text "screen or vr",
        TANK_WIDTH_M tank_width_m Number (2) "A tank's width in metres; VR only",
        TANK_DISTANCE_M tank_distance_m Number (2) "From the eyes, as VR began, to a tank's front in metres; VR only",
    }
    OF_SESSION {
        SESSION_STATUS session_status Text "finished, unfinished, left or abandoned",
        SESSION_TOKEN session_token Text "Random; tells apart two sessions that had one id",
        VENUE venue Text "lab or online",
    }
    // With these, an export gives the findings that its results folder gives.
    OF_STUDY {
        EXCLUDED excluded Text "The exclusion rule, or by_hand, that leaves this vote out",
        EXCLUDED_WHY excluded_why Text "The reason for which the participant was set aside by hand",
        EXCLUSION_RULES exclusion_rules Text "The rules that the design's first session stored, or default if it stated none",
        RULES_DECLARED rules_declared Flag "Whether the records show that those rules came before any vote",
        ANALYSED_ONLY analysed_only Flag "True when the export lacks the rows that are not analysed",
        PLAN_PARTICIPANTS plan_participants Number "The number of participants that the first session's plan has",
        PLAN_PRIMARY plan_primary Text "That plan's primary blocks, separated by a vertical bar",
        PLAN_MARGIN plan_margin Number "That plan's smallest difference of interest, as a share",
        LABELS labels Text "The label of each named stimulus in this row, as a JSON object",
        SCALE_LABELS scale_labels Text "The labels of the answers, or of a slider's two ends, as a JSON list",
        QUESTION_TYPES question_types Text "The type of each question's column: choice, several, scale, number or text; after a colon, the number of the option selected",
        PLAN_AGAINST plan_against Number "The level that the plan sets each other level against",
        PLAN_CONTROL plan_control Number "The level that the plan calls plainly fake",
        CLIP clip Text "The scene that the trial showed, or else the file or the set of files that it is filed under",
        CLIP_START_SECONDS clip_start_seconds Number (3) "Where in that file the trial's stretch began",
        FILES files Text "Each panel's video or image, in screen order, separated by a vertical bar",
    }
    // Released columns keep their places, so these end both a session's own file and an export.
    CLOSING {
        VIDEO_FRAMES_SHOWN video_frames_shown Number "Frames that the trial's videos showed, all panels together",
        VIDEO_FRAMES_DROPPED video_frames_dropped Number "Frames of those videos that the browser left out",
        PREFERENCE preference Number "In a graded pair, the steps from the middle of the scale: negative for the first of `options`, and 0 for a tie",
        ANSWER answer Text "yes or no; yes-no trials only",
        AUTOMATED automated Flag "Whether a program seemed to work the page; in a browser only",
    }
    ONLY_EXPORTED {
        PASTED_ANSWERS pasted_answers Number "How many of the participant's typed answers had text pasted in; online only",
    }
    // An export has a row for each of these instead.
    ONLY_STORED {
        RATINGS ratings Text "Each slider of a trial that has several, in screen order, separated by a vertical bar",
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
