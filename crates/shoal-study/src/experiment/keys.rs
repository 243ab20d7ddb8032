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
            "For the start screen and the report.";
        STUDY_ID "id" "Id", Text(Required),
            "Names the results folder. It cannot be \"published\".";
        SEED "seed" "Seed", Whole(0..=u64::MAX, Is(1)),
            "With the participant's id, decides every flock that they see.";
        MIN_AGE "min_age" "Minimum age", Whole(0..=120, Is(18)),
            "The age in the first statement of consent.";
        FONT "font" "Font", Own(Described("none")),
            "A .ttf or .otf file, for scripts other than Latin, Greek and Cyrillic. It has one weight, so emphasis does not show. Right-to-left scripts are not laid out.";
        INTRODUCTION "introduction" "Introduction", Own(Required),
            "Shown first. Headings, paragraphs, lists and emphasis are written in Markdown.";
        CONSENT "consent" "Consent", Own(Required),
            "Shown above the three statements that the participant ticks.";
        DEBRIEF "debrief" "Debrief", Own(Described("none")),
            "Shown last, also to those who leave early.";
        BACKUPS "backups" "Backup folders", Own(Described("none")),
            "[Each gets a copy](backups.md) of every session, after each vote. Use another drive, and one study to a folder.";
        KEEP_OLD_STIMULI "keep_old_stimuli" "Keep old stimuli", Flag(false),
            "Only for a study that began under an earlier Shoal, and must [keep its design](real-fish.md#a-study-from-an-earlier-shoal).";
    }
    TRIAL {
        PROMPT "prompt" "Prompt", Text(Required),
            "The question above the panels.";
        KIND "kind" "The participant", Word(&["choice", "pair", "rating", "detect", "search", "yes-no", "watch"], Is("choice")),
            "What the participant does in each trial.";
        VARY "vary" "What differs", Own(Described("required, except in a search")),
            "One [setting](models.md) with its levels, or some named stimuli.";
        FIXED "fixed" "The same throughout", Own(Described("none")),
            "Settings for every panel of the block.";
        FOR_EACH "for_each" "Conditions", Own(Described("none")),
            "Settings to cross. The block is shown under each combination of their values.";
        REPEAT "repeat" "Rounds", Whole(1..=MAX_TRIALS as u64, Is(1)),
            "How often the whole block is shown, each time in its own order, and with fresh flocks or the next scene.";
        BLOCK_VIEW_SECONDS "min_view_seconds" "Wait before answering", Number(VIEW_SECONDS, Described("as the study's")),
            "In seconds, for this block alone.";
        CLIP_SECONDS "clip_seconds" "Length of the clip", Number(0.1..=600.0, Described("no limit")),
            "The panels go blank after this many seconds. With a recording, the default is 5 s beyond the wait and at least 15 s, as far as its shortest file lasts. With videos, it is when the shortest of the trial ends.";
        REST_BEFORE "rest_before" "Rest first", Flag(false),
            "Offers a rest before the block.";
        BLOCK_ID "id" "Id", Text(Described("what it varies")),
            "Its name in tables and reports. It must be unique, and cannot be \"attention\".";
    }
    OF_KINDS {
        OPPONENTS "opponents" "Opponents", Whole(1..=29, Described("all")),
            "How many others each level of a pair block meets. With the levels on a ring in their order, each meets its nearest.";
        SCALE "scale" "Points of the scale", Lines(Described("required in a rating with no slider")),
            "2 to 9 labels. For a rating, the lowest comes first. For [a pair](answers.md#graded-pairs-and-ties), they run from the left panel to the right, and a middle one is a tie. An empty one leaves its point unlabelled.";
        SLIDER "slider" "Ends of the slider", Lines(Described("none")),
            "Two labels, for 0 and for 100. A rating then has [a slider](answers.md#sliders) in place of a scale.";
        TOGETHER "together" "All on one screen", Flag(false),
            "Shows up to 9 levels at once, each with its own slider or caption.";
        YES "yes" "Label for yes", Text(Described("Yes")),
            "The first button of [a yes-no block](answers.md#yes-or-no). With `real`, it must mean that the panel is real, and its default is \"Yes, real\".";
        NO "no" "Label for no", Text(Described("No")),
            "The second button. With `real`, its default is \"No, simulated\".";
        CAPTIONS "captions" "Captions", Lines(Described("the levels' labels")),
            "What stands under each level of [a watch block](answers.md#training), in the order of the levels.";
        REAL "real" "The real one", Own(Described("required in a detect block")),
            "[The recording](real-fish.md#3-ask-people), videos or images that the levels are to be told from. A detect block shows it beside each level, and a yes-no block in half its trials.";
        FEEDBACK "feedback" "Feedback", Flag(false),
            "Tells the participant what was real, after each answer.";
        SEARCH "search" "Ranges to search", Own(Required),
            "The lowest and highest value of 1 to 6 numeric settings.";
        PANELS "panels" "Panels", Whole(2..=9, Is(5)),
            "How many combinations a search shows at once.";
        ADAPT "adapt" "Learn from earlier people", Flag(true),
            "Places half of a search's trials by what earlier participants chose.";
    }
    STIMULUS {
        LABEL "label" "Label", Text(Described("the name")),
            "Up to 80 characters, for the report. Participants see it only as the caption of an example.";
    }
    MEDIA {
        VIDEO "video" "Videos", Own(Described("none")),
            "[An MP4 or WebM file](videos.md), a list of them, or a folder. Files of one name in every stimulus of a block are shown together.";
        IMAGE "image" "Images", Own(Described("none")),
            "A PNG, JPEG or WebP file, a list of them, or a folder. They are matched by name, as videos are.";
    }
    RECORDING {
        TRACKS "tracks" "Tracks", Own(Described("none")),
            "[A tracker's file](real-fish.md), or a folder of them. It plays as it is, and takes no setting.";
        FPS "fps" "Frames a second", Number(FRAME_RATES, Described("as the files say")),
            "The camera's rate.";
        BODY_LENGTH "body_length" "Body length", Number(BODY_LENGTHS, Described("as the files say")),
            "In the file's units.";
        PART "part" "Body part", Text(Described("as the files say")),
            "The one to follow, where the tracker followed several.";
        UP "up" "Up", Word(&["x", "y", "z", "-x", "-y", "-z"], Described("as `z` says")),
            "The axis that points up, in a file with three. The other two are the view from above. In Unity it is y.";
        Z "z" "Vertical axis", Word(&["down", "up", "ignore"], Is("down")),
            "Which way z points, where `up` is not given. With ignore, the vertical axis is left out.";
        COLUMNS "columns" "Columns", Own(Described("as their names say")),
            "[What a column holds](tables.md#trackers-files), as in `{ id = \"BoidID\", x = \"PosX\" }`.";
        TANK "tank" "Tank", Own(Described("as far as the animals go")),
            "`{ round = 10 }` for one that is 10 across, or `{ width = 20, height = 12 }`, in the file's units. The tracks are put in its middle.";
        WHERE "where" "Only rows where", Text(Described("all rows")),
            "The rows to read, as in `\"arena=1\"`, or a list of such.";
        MISSING "missing" "Code for no position", Text(Described("an empty cell")),
            "What the tracker writes for an animal that it has lost, such as -1.";
        MIN_LIKELIHOOD "min_likelihood" "Least likelihood", Number(0.0..=1.0, Described("0.6 for DeepLabCut")),
            "A position with a lower likelihood counts as missing.";
        EACH_FILE "each_file" "A file of one animal is", Word(&["animal", "recording"], Described("as their names say")),
            "Whether files of one animal each make a school together, or are recordings of their own.";
        DECIMAL_MARK "decimal_mark" "Decimal mark", Word(&["point", "comma"], Described("as the numbers show")),
            "For a file in which `1,234` could be a fraction or thousands.";
        SHEET "sheet" "Sheet", Text(Described("all with tracks")),
            "The one to read, in a workbook.";
        SIMULATED "simulated" "Simulated", Flag(false),
            "Whether a program made the tracks. Shoal knows its own.";
    }
    DISPLAY {
        MIN_VIEW_SECONDS "min_view_seconds" "Wait before answering", Number(VIEW_SECONDS, Is(15.0)),
            "In seconds. The predator's first strike and the regrouping need about 15. A shorter video is watched to its end.";
        FIXATION_SECONDS "fixation_seconds" "Fixation cross", Number(0.0..=60.0, Is(0.8)),
            "Seconds of it before each trial. It lasts longer if a large flock is still settling.";
        SETTLE_SECONDS "settle_seconds" "Settling", Number(0.0..=120.0, Is(8.0)),
            "Simulated seconds that pass unseen before a trial.";
        SHAPE "shape" "Shape", Word(&["disc", "fish", "swimmer", "walker"], Described("disc, or fish in 3D")),
            "A fish is a stiff outline. A swimmer is a slim body that bends and beats its tail, and its predator is a larger one. A walker is a person from above, whose `body_length` is the width of the shoulders. [In 3D](three-d.md#the-picture) a disc is a sphere.";
        ZOOM "zoom" "Zoom", Number(Look::ZOOMS, Is(1.0)),
            "How many times a panel is magnified. At 1, the block's largest tank fills it.";
        CAMERA "camera" "Camera", Word(&["fixed", "follow", "orbit"], Is("fixed")),
            "Fixed is on the tank's middle. Follow keeps to the school, over a faint background. Orbit also circles it in 3D.";
        SCREEN_WIDTH_CM "screen_width_cm" "Screen width", Number(5.0..=5000.0, Described("none")),
            "Of the picture, in centimetres. With the viewing distance, sizes are recorded in degrees.";
        VIEWING_DISTANCE_CM "viewing_distance_cm" "Viewing distance", Number(5.0..=5000.0, Described("none")),
            "From the eyes to the screen, in centimetres.";
    }
    SCHEDULE {
        POSITIONS "positions" "Positions", Word(ARRANGEMENTS, Is("balanced")),
            "Where each level stands on screen. Fixed keeps the order that you wrote.";
        ORDER "order" "Order of trials", Word(ARRANGEMENTS, Is("balanced")),
            "Within each block. Blocks keep their order.";
        PRACTICE "practice" "Practice", Flag(true),
            "One unanalysed trial before the first block that is answered in each way. A search counts as a choice.";
        ATTENTION_CHECKS "attention_checks" "Attention checks", Whole(0..=50, Is(0)),
            "Trials, spread evenly, that ask which of three flocks is not schooling. They are scored and kept out of the tables. Guessing passes one in three.";
        REST_EVERY "rest_every" "Rest every", Whole(1..=10_000, Described("none")),
            "Offers a rest after this many trials.";
    }
    QUESTION {
        QUESTION_PROMPT "prompt" "Prompt", Text(Required),
            "What is asked.";
        TYPE "type" "Kind of answer", Word(&["choice", "several", "scale", "number", "text"], Described("by its other keys, else text")),
            "One option, several of them, a point of a scale, a number, or up to 2,000 characters.";
        WHEN "when" "When", Own(Is("before")),
            "Before the trials, after them, or after each trial of one block, practice included, and before any feedback.";
        REQUIRED "required" "Required", Flag(false),
            "It cannot be skipped. The participant can still leave.";
        QUESTION_ID "id" "Id", Text(Required),
            "Letters, digits and underscores. Its column is background_ID, or asked_ID for a question about each trial.";
    }
    OF_TYPES {
        OPTIONS "options" "Options", Lines(Required),
            "For a choice, or several.";
        POINTS "scale" "Points of the scale", Lines(Required),
            "2 to 9 labels for a scale, lowest first.";
        MIN "min" "Lowest", Number(-1e12..=1e12, Described("none")),
            "The least number that is taken.";
        MAX "max" "Highest", Number(-1e12..=1e12, Described("none")),
            "The greatest.";
    }
    BETWEEN {
        TRAINING "training" "Training", Own(Described("everyone sees every watch block")),
            "For each group, the id of [the watch block](answers.md#training) that only it sees, or \"none\".";
    }
    PLAN {
        PARTICIPANTS "participants" "Participants", Whole(1..=1_000_000, Described("none")),
            "The people who will be analysed. Collection [stops](designs.md#preregister) when this many have finished and are not excluded. Stopping by the results gives false positives.";
        PRIMARY "primary" "Primary blocks", Own(Described("every block")),
            "The block that carries the main hypothesis, or a list of them. All else is exploratory.";
        AGAINST "against" "Compare with", Own(Described("none")),
            "A level of a primary block. The main questions then set each other level against this one.";
        CONTROL "control" "Control", Own(Described("none")),
            "A level that is plainly fake, in a block that has `real`. It shows whether people looked, and is in no main question.";
        HYPOTHESIS "hypothesis" "Hypothesis", Text(Described("none")),
            "For the preregistration.";
        MARGIN "margin" "Margin", Number(MARGINS, Described("none; 0.1 in a block that has `real`")),
            "The smallest difference of interest, as a share. With 0.1, a share of 40% to 60% correct counts as guessing.";
    }
    EXCLUDE {
        UNFINISHED "unfinished" "Unfinished people", Flag(true),
            "Leaves out those who did not answer every trial. The report counts them, and says whether including them would change a conclusion.";
        MAX_FAILED_ATTENTION "max_failed_attention" "Failed checks allowed", Whole(0..=50, Described("no limit")),
            "Leaves out those who failed more attention checks.";
        MIN_RESPONSE_MS "min_response_ms" "Quickest answer", Number(0.0..=DAY_MS, Described("no limit")),
            "Leaves out votes given sooner, in milliseconds from the trial's onset.";
        MAX_RESPONSE_MS "max_response_ms" "Slowest answer", Number(0.0..=DAY_MS, Described("no limit")),
            "Leaves out votes given later.";
        MAX_LATE_FRAME_SHARE "max_late_frame_share" "Late frames allowed", Number(0.0..=1.0, Described("no limit")),
            "Leaves out votes from trials with a larger share of them, such as 0.2.";
        MIN_FRAME_RATE "min_frame_rate" "Lowest frame rate", Number(0.0..=1000.0, Described("no limit")),
            "Leaves out votes from trials shown at fewer frames a second.";
        FOCUS_LOST "focus_lost" "Lost focus", Flag(false),
            "Leaves out votes from trials in which the window lost focus.";
    }
    STATION {
        PREFIX "prefix" "Id prefix", Text(Is("P")),
            "Starts each suggested id. Give each computer that collects its own.";
        FIRST_SLOT "first_slot" "First slot", Whole(1..=MAX_FIRST_SLOT, Is(1)),
            "The lowest row of the balanced schedule that this computer hands out.";
    }
    ONLINE {
        ID_PARAMETER "id_parameter" "Recruiter's id", Text(Described("none")),
            "The part of the link that brings it, such as PROLIFIC_PID. With it, a link that has no id is turned away.";
        FINISH_URL "finish_url" "Link after finishing", Text(Described("none")),
            "Where someone returns once every answer is saved. In each link, {id} stands for their recruiter's id.";
        LEAVE_URL "leave_url" "Link after leaving", Text(Described("none")),
            "For someone who leaves early, or erases their answers.";
        DECLINE_URL "decline_url" "Link after declining", Text(Described("none")),
            "For someone who does not consent.";
        FULL_URL "full_url" "Link when full", Text(Described("none")),
            "For someone who finds no free place.";
        IDLE_MINUTES "idle_minutes" "Idle minutes", Number(0.01..=10_080.0, Is(30.0)),
            "An unfinished session gives up its slot after this long with no answer.";
        LANGUAGE "language" "Language", Text(Described("en, unless the buttons are translated")),
            "Such as sv, for screen readers. The direction follows the introduction's script. Panels and scales always run from the left.";
        FULLSCREEN "fullscreen" "Fullscreen", Flag(false),
            "Asks for it at each Continue. A browser may refuse, and each vote records it.";
        MIN_PANEL_SIZE "min_panel_size" "Smallest panel", Number(100.0..=2_000.0, Is(200.0)),
            "The least for a panel's longer side, in CSS pixels.";
        PANEL_WIDTH_CM "panel_width_cm" "Panel width", Number(2.0..=60.0, Described("none")),
            "Makes every panel this many centimetres wide instead. The participant first measures their screen with a bank card.";
        VR "vr" "VR", Word(&["off", "offer", "require"], Is("off")),
            "Offer lets those who have [a headset](three-d.md#vr) choose. Require turns others away before consent, and the window then refuses the study.";
        TANK_WIDTH_M "tank_width_m" "Tank width", Number(0.1..=20.0, Is(0.6)),
            "Of each tank in VR, in metres.";
        TANK_DISTANCE_M "tank_distance_m" "Tank distance", Number(0.5..=20.0, Is(1.5)),
            "From the eyes to the front of each, in metres.";
    }
}
