//! The experiment file's keys. The parser, the editor and the manual all take them from here.

use std::fmt;
use std::ops::RangeInclusive;

use shoal_base::Problem;
use shoal_files::toml_reader::{Item, Section};
use shoal_session::MAX_TRIALS;
use shoal_sim::Value;
use shoal_trackers::{BODY_LENGTHS, FRAME_RATES};
use shoal_view::Look;

use self::Takes::{Flag, Lines, Number, Own, Text, Whole, Word};
use self::Usual::{Described, Is, Required};

pub const MARGINS: RangeInclusive<f64> = 0.001..=0.4;
pub const MAX_FIRST_SLOT: u64 = 100_000;
const DAY_MS: f64 = 86_400_000.0;

#[derive(Debug)]
pub struct Key {
    pub name: &'static str,
    /// Its name in a form.
    pub label: &'static str,
    pub takes: Takes,
    /// Markdown, with links from the manual's folder.
    pub help: &'static str,
}

/// A key's type, with its range and its default.
#[derive(Debug)]
pub enum Takes {
    Text(Usual<&'static str>),
    Flag(bool),
    Whole(RangeInclusive<u64>, Usual<u64>),
    Number(RangeInclusive<f64>, Usual<f64>),
    Word(&'static [&'static str], Usual<&'static str>),
    /// A list of texts.
    Lines(Usual<&'static str>),
    /// Files, settings, or the name of another part.
    Own(Usual<&'static str>),
}

/// What holds when a key is left out.
#[derive(Clone, Copy, Debug)]
pub enum Usual<T> {
    Is(T),
    /// The key then has no value, and these words tell a reader what that means.
    Described(&'static str),
    Required,
}

impl<T> Usual<T> {
    fn map<U>(self, convert: impl FnOnce(T) -> U) -> Usual<U> {
        match self {
            Is(value) => Is(convert(value)),
            Described(words) => Described(words),
            Required => Required,
        }
    }

    pub fn value(self) -> Option<T> {
        match self {
            Is(value) => Some(value),
            Described(_) | Required => None,
        }
    }
}

/// As the manual and the editor print it.
impl<T: fmt::Display> fmt::Display for Usual<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Is(value) => value.fmt(f),
            Described(words) => f.write_str(words),
            Required => f.write_str("required"),
        }
    }
}

impl Key {
    pub fn default(&self) -> Usual<Value> {
        match self.takes {
            Text(usual) | Word(_, usual) | Own(usual) | Lines(usual) => {
                usual.map(|word| Value::Word(word.into()))
            }
            Flag(flag) => Is(Value::Flag(flag)),
            Whole(_, usual) => usual.map(|whole| Value::Number(whole as f64)),
            Number(_, usual) => usual.map(Value::Number),
        }
    }

    pub(super) fn number(&self, table: &Section<'_>) -> Result<Option<f64>, Problem> {
        let Number(range, usual) = &self.takes else {
            unreachable!("`{}` is declared as no number", self.name)
        };
        let stated = table.optional(self.name, |item| item.number(range.clone()))?;
        Ok(stated.or(usual.value()))
    }

    pub(super) fn whole(&self, table: &Section<'_>) -> Result<Option<u64>, Problem> {
        let Whole(range, usual) = &self.takes else {
            unreachable!("`{}` is declared as no whole number", self.name)
        };
        let stated = table.optional(self.name, |item| item.whole(range.clone()))?;
        Ok(stated.or(usual.value()))
    }

    pub(super) fn flag(&self, table: &Section<'_>) -> Result<bool, Problem> {
        let Flag(usual) = self.takes else {
            unreachable!("`{}` is declared as no flag", self.name)
        };
        Ok(table.optional(self.name, Item::flag)?.unwrap_or(usual))
    }

    /// The one of `choices` that is stated, or else the one that its default names.
    pub(super) fn word<T: Copy>(
        &self,
        table: &Section<'_>,
        choices: &[(&str, T)],
    ) -> Result<T, Problem> {
        let is_usual = |name: &str| self.default().value() == Some(Value::Word(name.into()));
        let Some(&(_, usual)) = choices.iter().find(|(name, _)| is_usual(name)) else {
            unreachable!("the default of `{}` is none of its choices", self.name)
        };
        Ok(table
            .optional(self.name, |item| item.one_of(choices))?
            .unwrap_or(usual))
    }
}

pub(super) fn names(keys: &[&Key]) -> Vec<&'static str> {
    keys.iter().map(|key| key.name).collect()
}

macro_rules! keys {
    ($($table:ident { $($key:ident $name:literal $label:literal, $takes:expr, $help:literal;)* })*) => {
        $(
            $(pub const $key: Key = Key { name: $name, label: $label, takes: $takes, help: $help };)*
            pub const $table: &[&Key] = &[$(&$key),*];
        )*
        /// Every table below.
        pub const ALL: &[&[&Key]] = &[$($table),*];
    };
}

const ARRANGEMENTS: &[&str] = &["balanced", "random", "fixed"];
const VIEW_SECONDS: RangeInclusive<f64> = 0.0..=600.0;

keys! {
    STUDY {
        TITLE "title" "Title", Text(Described("the id")),
            "The study's name on the start screen and in the report.";
        STUDY_ID "id" "Id", Text(Required),
            "A short name for the results folder. It cannot be \"published\".";
        SEED "seed" "Seed", Whole(0..=u64::MAX, Is(1)),
            "The number that all random choices start from. The same seed and participant id always give the same flocks.";
        MIN_AGE "min_age" "Minimum age", Whole(0..=120, Is(18)),
            "The age, in years, that participants must confirm they have reached.";
        FONT "font" "Font", Own(Described("none")),
            "A .ttf or .otf file. You need one only for writing other than Latin, Greek and Cyrillic.";
        INTRODUCTION "introduction" "Introduction", Own(Required),
            "Participants read this text first. You can use Markdown for headings, lists and emphasis.";
        CONSENT "consent" "Consent", Own(Required),
            "Participants read this text before they tick the three statements of consent.";
        DEBRIEF "debrief" "Debrief", Own(Described("none")),
            "Participants read this text last, even if they leave early.";
        BACKUPS "backups" "Backup folders", Own(Described("none")),
            "Shoal [copies the results](backups.md) to these folders after each vote. Use another drive, and a separate folder for each study.";
        KEEP_OLD_STIMULI "keep_old_stimuli" "Keep old stimuli", Flag(false),
            "Turn this on only if the study began in an earlier version of Shoal and must [keep its design](real-fish.md#a-study-from-an-earlier-shoal).";
    }
    TRIAL {
        PROMPT "prompt" "Prompt", Text(Required),
            "The question that is shown above the panels.";
        KIND "kind" "The participant", Word(&["choice", "pair", "rating", "detect", "search", "yes-no", "watch"], Is("choice")),
            "What the participant does in each trial.";
        VARY "vary" "What differs", Own(Described("required, except in a search")),
            "What the block compares: several values of one [setting](models.md), or several stimuli.";
        FIXED "fixed" "The same throughout", Own(Described("none")),
            "These settings apply to every panel of the block.";
        FOR_EACH "for_each" "Conditions", Own(Described("none")),
            "The block is repeated for each combination of the values that you list here.";
        REPEAT "repeat" "Rounds", Whole(1..=MAX_TRIALS as u64, Is(1)),
            "How many times the block is shown. Each round has fresh flocks, or the next scene.";
        BLOCK_VIEW_SECONDS "min_view_seconds" "Wait before answering", Number(VIEW_SECONDS, Described("as the study's")),
            "How many seconds people must watch before they can answer, in this block only.";
        CLIP_SECONDS "clip_seconds" "Length of the clip", Number(0.1..=600.0, Described("no limit")),
            "The panels go blank after this many seconds. If you set no limit, Shoal picks one for recordings and videos.";
        REST_BEFORE "rest_before" "Rest first", Flag(false),
            "The participant is offered a rest before this block.";
        BLOCK_ID "id" "Id", Text(Described("what it varies")),
            "The block's name in tables and reports. It must be unique, and cannot be \"attention\".";
    }
    OF_KINDS {
        OPPONENTS "opponents" "Opponents", Whole(1..=29, Described("all")),
            "How many other levels each level is paired with. Fewer opponents make a shorter session.";
        SCALE "scale" "Points of the scale", Lines(Described("required in a rating with no slider")),
            "Give 2 to 9 labels, lowest first, or left to right for [a pair](answers.md#graded-pairs-and-ties). An empty label leaves its point unnamed.";
        SLIDER "slider" "Ends of the slider", Lines(Described("none")),
            "Give two labels, for 0 and 100, to use [a slider](answers.md#sliders) instead of a scale.";
        TOGETHER "together" "All on one screen", Flag(false),
            "Up to 9 levels are shown at once, each with its own slider or caption.";
        YES "yes" "Label for yes", Text(Described("Yes")),
            "The text on [the yes button](answers.md#yes-or-no). If the block has a real stimulus, the text must mean \"this is real\", and defaults to \"Yes, real\".";
        NO "no" "Label for no", Text(Described("No")),
            "The text on the no button. If the block has a real stimulus, it defaults to \"No, simulated\".";
        CAPTIONS "captions" "Captions", Lines(Described("the levels' labels")),
            "The text under each [example](answers.md#training), in the order of the levels.";
        REAL "real" "The real one", Own(Described("required in a detect block")),
            "The stimulus that shows [real animals or people](real-fish.md#3-ask-people). Participants try to tell it from the other levels.";
        FEEDBACK "feedback" "Feedback", Flag(false),
            "After each answer, the participant is told what was real.";
        SEARCH "search" "Ranges to search", Own(Required),
            "Pick 1 to 6 numeric settings, and give the lowest and highest value to try for each.";
        PANELS "panels" "Panels", Whole(2..=9, Is(5)),
            "How many combinations of settings are shown at once.";
        ADAPT "adapt" "Learn from earlier people", Flag(true),
            "Half the trials show combinations near those that earlier participants preferred.";
    }
    STIMULUS {
        LABEL "label" "Label", Text(Described("the name")),
            "The name that the report uses, in up to 80 characters. Participants see it only as an example's caption.";
    }
    MEDIA {
        VIDEO "video" "Videos", Own(Described("none")),
            "One or more [MP4 or WebM files](videos.md), or a folder of them. Files with the same name in different stimuli are shown together.";
        IMAGE "image" "Images", Own(Described("none")),
            "One or more PNG, JPEG or WebP files, or a folder of them. Files with the same name in different stimuli are shown together.";
    }
    RECORDING {
        TRACKS "tracks" "Tracks", Own(Described("none")),
            "One or more [files of tracked positions](real-fish.md), or a folder of them.";
        FPS "fps" "Frames a second", Number(FRAME_RATES, Described("as the files say")),
            "How many frames the camera or simulator recorded each second.";
        BODY_LENGTH "body_length" "Body length", Number(BODY_LENGTHS, Described("as the files say")),
            "The length of one animal, in the same units as the positions.";
        PART "part" "Body part", Text(Described("as the files say")),
            "Which body part to follow, if the tracker followed several.";
        UP "up" "Up", Word(&["x", "y", "z", "-x", "-y", "-z"], Described("as `z` says")),
            "Which axis points up, if the file has three. In Unity, it is y.";
        Z "z" "Vertical axis", Word(&["down", "up", "ignore"], Is("down")),
            "Which way the z axis points, if you have not picked an up axis. Choose \"ignore\" to play the tracks flat.";
        COLUMNS "columns" "Columns", Own(Described("as their names say")),
            "If Shoal does not recognise your columns' names, say [which column holds what](tables.md#trackers-files).";
        TANK "tank" "Tank", Own(Described("as far as the animals go")),
            "The diameter of a round tank, or the width and height of a rectangular one, in the same units as the positions. The tracks are centred in it.";
        WHERE "where" "Only rows where", Text(Described("all rows")),
            "Shoal reads only the rows that match. For example, arena=1 keeps the rows whose arena column holds 1.";
        MISSING "missing" "Code for no position", Text(Described("an empty cell")),
            "What the tracker writes when it has lost an animal, such as -1.";
        MIN_LIKELIHOOD "min_likelihood" "Least likelihood", Number(0.0..=1.0, Described("0.6 for DeepLabCut")),
            "A position counts as missing if the tracker's confidence in it, from 0 to 1, is below this.";
        EACH_FILE "each_file" "A file of one animal is", Word(&["animal", "recording"], Described("as their names say")),
            "Choose \"animal\" if the files together make one school, or \"recording\" if each stands alone.";
        DECIMAL_MARK "decimal_mark" "Decimal mark", Word(&["point", "comma"], Described("as the numbers show")),
            "Set this if a number such as 1,234 could be read in two ways.";
        SHEET "sheet" "Sheet", Text(Described("all with tracks")),
            "Which sheet to read, if the file is a workbook.";
        SIMULATED "simulated" "Simulated", Flag(false),
            "Turn this on if a program made the tracks. Shoal recognises tracks that it made itself.";
    }
    DISPLAY {
        MIN_VIEW_SECONDS "min_view_seconds" "Wait before answering", Number(VIEW_SECONDS, Is(15.0)),
            "How many seconds people must watch before they can answer. Boids need about 15 to be attacked and regroup.";
        FIXATION_SECONDS "fixation_seconds" "Fixation cross", Number(0.0..=60.0, Is(0.8)),
            "How many seconds a cross is shown before each trial. It stays longer if a large flock is still settling.";
        SETTLE_SECONDS "settle_seconds" "Settling", Number(0.0..=120.0, Is(8.0)),
            "How many seconds each simulation runs unseen before its trial, so that a school can form.";
        SHAPE "shape" "Shape", Word(&["disc", "fish", "swimmer", "walker"], Described("disc, or fish in 3D")),
            "How each animal is drawn. A fish is a stiff outline, a swimmer bends and beats its tail, and a walker is a person seen from above.";
        ZOOM "zoom" "Zoom", Number(Look::ZOOMS, Is(1.0)),
            "How many times the picture is magnified. At 1, the block's largest tank fills its panel.";
        CAMERA "camera" "Camera", Word(&["fixed", "follow", "orbit"], Is("fixed")),
            "The view can stay fixed on the tank, follow the school, or orbit the school [in 3D](three-d.md#the-picture).";
        SCREEN_WIDTH_CM "screen_width_cm" "Screen width", Number(5.0..=5000.0, Described("none")),
            "The width of the screen's picture, in centimetres. Give the viewing distance too, and Shoal records sizes in degrees of visual angle.";
        VIEWING_DISTANCE_CM "viewing_distance_cm" "Viewing distance", Number(5.0..=5000.0, Described("none")),
            "The distance from the participant's eyes to the screen, in centimetres.";
    }
    SCHEDULE {
        POSITIONS "positions" "Positions", Word(ARRANGEMENTS, Is("balanced")),
            "How the levels are placed on screen. \"Balanced\" puts each level in each place equally often, and \"fixed\" keeps your order.";
        ORDER "order" "Order of trials", Word(ARRANGEMENTS, Is("balanced")),
            "How the trials are ordered within each block. The blocks themselves keep their order.";
        PRACTICE "practice" "Practice", Flag(true),
            "Participants get one practice trial for each way of answering. Practice is not analysed.";
        ATTENTION_CHECKS "attention_checks" "Attention checks", Whole(0..=50, Is(0)),
            "How many extra trials ask which of three flocks is not schooling. Someone who guesses passes one in three.";
        REST_EVERY "rest_every" "Rest every", Whole(1..=10_000, Described("none")),
            "The participant is offered a rest each time they have done this many trials.";
    }
    QUESTION {
        QUESTION_PROMPT "prompt" "Prompt", Text(Required),
            "The question, as the participant reads it.";
        TYPE "type" "Kind of answer", Word(&["choice", "several", "scale", "number", "text"], Described("by its other keys, else text")),
            "People can pick one option, several options or a point on a scale. They can also type a number, or a text of up to 2,000 characters.";
        WHEN "when" "When", Own(Is("before")),
            "The question can come before all the trials, after them all, or after each trial of one block.";
        REQUIRED "required" "Required", Flag(false),
            "The participant cannot skip the question, but can still leave the study.";
        QUESTION_ID "id" "Id", Text(Required),
            "A name for the question's column in the export. Use letters, digits and underscores.";
    }
    OF_TYPES {
        OPTIONS "options" "Options", Lines(Required),
            "The answers that people can pick from.";
        POINTS "scale" "Points of the scale", Lines(Required),
            "Give 2 to 9 labels, lowest first.";
        MIN "min" "Lowest", Number(-1e12..=1e12, Described("none")),
            "The lowest number that is accepted.";
        MAX "max" "Highest", Number(-1e12..=1e12, Described("none")),
            "The highest number that is accepted.";
    }
    BETWEEN {
        TRAINING "training" "Training", Own(Described("everyone sees every watch block")),
            "For each group, name [the block of examples](answers.md#training) that only that group sees, or \"none\".";
    }
    PLAN {
        PARTICIPANTS "participants" "Participants", Whole(1..=1_000_000, Described("none")),
            "How many people you will analyse, after exclusions. [Decide in advance](designs.md#preregister), because stopping when the results look good gives false positives.";
        PRIMARY "primary" "Primary blocks", Own(Described("every block")),
            "The blocks that test your main hypothesis. The report treats the others as exploratory. If you name none, all are primary.";
        AGAINST "against" "Compare with", Own(Described("none")),
            "Pick a level of a primary block, and the report's main questions compare each other level with it.";
        CONTROL "control" "Control", Own(Described("none")),
            "A plainly fake level in a test of real against simulated. It shows whether people were looking, and is left out of the main questions.";
        HYPOTHESIS "hypothesis" "Hypothesis", Text(Described("none")),
            "What you expect to find. It goes into the preregistration.";
        MARGIN "margin" "Margin", Number(MARGINS, Described("none, or 0.1")),
            "The smallest difference that would matter to you, as a share of the votes. Blocks that ask what is real assume 0.1, so that 40% to 60% correct counts as guessing.";
    }
    EXCLUDE {
        UNFINISHED "unfinished" "Unfinished people", Flag(true),
            "The report leaves out people who did not answer every trial. It says whether including them would change a conclusion.";
        MAX_FAILED_ATTENTION "max_failed_attention" "Failed checks allowed", Whole(0..=50, Described("no limit")),
            "The report leaves out people who failed more attention checks than this.";
        MIN_RESPONSE_MS "min_response_ms" "Quickest answer", Number(0.0..=DAY_MS, Described("no limit")),
            "The report leaves out votes given sooner than this many milliseconds after the trial began.";
        MAX_RESPONSE_MS "max_response_ms" "Slowest answer", Number(0.0..=DAY_MS, Described("no limit")),
            "The report leaves out votes given later than this many milliseconds after the trial began.";
        MAX_LATE_FRAME_SHARE "max_late_frame_share" "Late frames allowed", Number(0.0..=1.0, Described("no limit")),
            "The report leaves out trials in which more than this share of frames were drawn late. For 20%, write 0.2.";
        MIN_FRAME_RATE "min_frame_rate" "Lowest frame rate", Number(0.0..=1000.0, Described("no limit")),
            "The report leaves out trials that ran at fewer frames a second than this.";
        FOCUS_LOST "focus_lost" "Lost focus", Flag(false),
            "The report leaves out trials during which the participant switched to another window.";
    }
    STATION {
        PREFIX "prefix" "Id prefix", Text(Is("P")),
            "Suggested participant ids start with this, as in P001. Give each computer its own prefix.";
        FIRST_SLOT "first_slot" "First slot", Whole(1..=MAX_FIRST_SLOT, Is(1)),
            "Where in the balanced schedule this computer starts. For 30 people on two computers, use 1 and 16.";
    }
    ONLINE {
        ID_PARAMETER "id_parameter" "Recruiter's id", Text(Described("none")),
            "The name under which your recruiter adds each person's id to the link, such as PROLIFIC_PID. Anyone who arrives without an id is then turned away.";
        FINISH_URL "finish_url" "Link after finishing", Text(Described("none")),
            "Where people are sent once all their answers are saved. In each of these links, Shoal replaces {id} with the person's id from the recruiter.";
        LEAVE_URL "leave_url" "Link after leaving", Text(Described("none")),
            "Where people are sent if they leave early or erase their answers.";
        DECLINE_URL "decline_url" "Link after declining", Text(Described("none")),
            "Where people are sent if they do not consent.";
        FULL_URL "full_url" "Link when full", Text(Described("none")),
            "Where people are sent if the study is full.";
        IDLE_MINUTES "idle_minutes" "Idle minutes", Number(0.01..=10_080.0, Is(30.0)),
            "If someone gives no answer for this many minutes, their place goes to the next person.";
        LANGUAGE "language" "Language", Text(Described("en, unless the buttons are translated")),
            "The code of the study's language, such as sv for Swedish. Screen readers use it.";
        FULLSCREEN "fullscreen" "Fullscreen", Flag(false),
            "The page asks the browser to go fullscreen. A browser may refuse, so each vote records what happened.";
        MIN_PANEL_SIZE "min_panel_size" "Smallest panel", Number(100.0..=2_000.0, Is(200.0)),
            "The smallest size allowed for a panel's longer side, in CSS pixels.";
        PANEL_WIDTH_CM "panel_width_cm" "Panel width", Number(2.0..=60.0, Described("none")),
            "Every panel is shown this many centimetres wide. Participants first measure their screen with a bank card.";
        VR "vr" "VR", Word(&["off", "offer", "require"], Is("off")),
            "\"Offer\" lets people with [a headset](three-d.md#vr) choose to use it. \"Require\" turns everyone else away, so the study runs only in a browser.";
        TANK_WIDTH_M "tank_width_m" "Tank width", Number(0.1..=20.0, Is(0.6)),
            "The width of each tank in VR, in metres.";
        TANK_DISTANCE_M "tank_distance_m" "Tank distance", Number(0.5..=20.0, Is(1.5)),
            "The distance from the eyes to the front of each tank in VR, in metres.";
    }
}
