//! The experiment file: what a study shows and asks.

mod advice;
mod axes;
mod between;
mod block;
mod corners;
mod deck;
mod design;
mod differences;
mod exclusions;
mod giveaways;
mod idle;
pub mod keys;
mod kinds;
mod look;
mod matching;
mod media_advice;
mod on_disk;
mod online;
mod plan;
mod questions;
mod reference;
mod sections;
mod settings;
mod stand_in;
mod stimuli;
pub mod templates;
mod vr;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub use between::{Group, NO_TRAINING, SHAPE};
pub use block::{Block, Panel, TrialSpec};
pub(crate) use deck::greatest_common_divisor;
pub use deck::{Deck, Pile};
pub use differences::{Differences, values_of};
pub use exclusions::{rules_of_source, rules_of_spelling};
pub use idle::IdleKey;
pub use kinds::detect::Real;
pub use kinds::keys_of_kind;
pub use kinds::search::{Search, is_whole};
pub use on_disk::{FileReader, TrackLoader, read_text};
pub use online::{Online, ReturnLink};
pub use plan::plan_of_source;
pub use questions::{implied_type, keys_of_type};
pub use reference::Reference;
pub use sections::{Arrangement, Display, Schedule, Station, Study};
use shoal_base::problem::Part;
use shoal_base::{Cause, Place, Problem};
use shoal_files::read;
use shoal_files::toml_reader::{Document, Item, Section};
use shoal_session::{Kind, Question, Script, Word, Words, paragraphs, sampled_recording};
use shoal_view::{Matching, MediaFile};
use shoal_votes::BlockPlan;
pub use shoal_votes::{Exclusions, Plan};
pub use stand_in::STAND_IN;
pub use stimuli::{NamedStimulus, STIMULUS};
pub use vr::Vr;

use crate::media::MediaFiles;
use crate::recordings::{Loaded, TrackFiles};

/// The file that commands look for in the current folder.
pub const DEFAULT_FILE: &str = "experiment.toml";
const FORMAT: u64 = 1;
pub const MAX_TEXT_BYTES: u64 = 1 << 20;
const MAX_FONT_BYTES: u64 = 64 << 20;

/// A study, checked and ready to run.
#[derive(Clone, Debug)]
pub struct Experiment {
    /// The file it came from; none for the built-in demonstration.
    pub path: Option<PathBuf>,
    /// The file's text.
    pub source: String,
    pub study: Study,
    /// The texts that `[study]` names.
    pub texts: Texts,
    pub display: Display,
    pub schedule: Schedule,
    pub station: Station,
    /// `[exclude]`.
    pub exclusions: Exclusions,
    pub plan: Plan,
    pub online: Online,
    pub words: Words,
    pub questions: Vec<Question>,
    pub stimuli: Vec<NamedStimulus>,
    /// Each `[[trial]]`.
    pub blocks: Vec<Block>,
    /// At least one.
    pub groups: Vec<Group>,
    /// Empty in a study that may run, unless it has `keep_old_stimuli`.
    pub idle_keys: Vec<IdleKey>,
    matching: Matching,
    trials: Vec<TrialSpec>,
}

/// What the participant reads, as Markdown.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Texts {
    /// Shown first.
    pub introduction: String,
    /// Shown above the statements of consent.
    pub consent: String,
    /// Shown last; may be empty.
    pub debrief: String,
    /// Where the three came from, for messages.
    pub files: [PathBuf; 3],
}

/// Supplies a text, given its key in `[study]` and the path written there.
pub type TextReader<'a> = &'a dyn Fn(&str, &Path) -> Result<String, Problem>;

/// Each supplies a stimulus' files, given its name and what is written there.
#[derive(Clone, Copy)]
pub struct FileReaders<'a> {
    pub tracks: &'a dyn Fn(&str, TrackFiles) -> Result<Loaded, Problem>,
    pub media: &'a dyn Fn(&str, MediaFiles) -> LoadedMedia,
}

type LoadedMedia = Result<Vec<MediaFile>, Problem>;

impl Experiment {
    /// The blocks that give votes, which examples do not.
    pub fn asked_blocks(&self) -> impl Iterator<Item = &Block> + Clone {
        self.blocks.iter().filter(|block| block.is_asked())
    }

    /// How the trials of its blocks are in fact ordered. Those that ask whether one is real are never balanced.
    pub fn trial_order(&self) -> Arrangement {
        let is_shuffled = |block: &Block| block.kind == Kind::RealOrNot;
        match self.schedule.order {
            Arrangement::Balanced if self.asked_blocks().all(is_shuffled) => Arrangement::Random,
            order => order,
        }
    }

    /// What the power of each asked block's verdict depends on.
    pub fn block_plans(&self) -> Vec<BlockPlan> {
        let ids = Vec::from_iter(self.asked_blocks().map(|block| block.id.as_str()));
        let main = self.plan.main_among(&ids);
        let plan = |block: &Block| {
            let is_main = main.contains(&block.id.as_str());
            let levels = Vec::from_iter(block.levels.iter().map(ToString::to_string));
            let against = levels.iter().position(|level| self.plan.is_against(level));
            let control = levels.iter().position(|level| self.plan.is_control(level));
            BlockPlan {
                id: block.id.clone(),
                kind: block.kind,
                is_main,
                levels,
                values: block.levels.iter().map(|level| level.as_number()).collect(),
                against: against.filter(|_| is_main),
                control: control.filter(|_| block.real.is_some()),
                clips: self.clips_of(block),
                conditions: block.conditions.len(),
                trials_of_condition: block.length / block.repeat / block.conditions.len(),
                repeats: block.repeat,
                scale_points: block.response.points(),
                between: self.between_keys(),
                margin: self.plan.margin.unwrap_or(Plan::DEFAULT_MARGIN),
            }
        };
        self.asked_blocks().map(plan).collect()
    }

    /// How many recordings or scenes the `clip` column can name in this block.
    fn clips_of(&self, block: &Block) -> usize {
        let real = block.real.as_ref().map(|real| real.name.as_str());
        let trials = self.trials.iter().filter(|trial| trial.block == block.id);
        let sampled = trials.filter_map(|trial| {
            let panels = trial.panels.iter();
            let panels = panels.map(|panel| (panel.level.to_string(), &panel.stimulus));
            sampled_recording(panels, real)?.recording()
        });
        let clips = sampled.flat_map(|footage| &footage.clips);
        let recordings = BTreeSet::from_iter(clips.map(|clip| &clip.sha256)).len();
        let deck = (block.deck.as_ref()).filter(|deck| !deck.yields_to(recordings));
        deck.map_or(recordings, Deck::sets)
    }

    /// Each key of `[between]`, and the number of its values.
    fn between_keys(&self) -> Vec<(String, usize)> {
        let count = |index: usize| {
            let values = self.groups.iter().map(|group| &group.settings[index]);
            BTreeSet::from_iter(values).len()
        };
        let keys = self.groups[0].settings.iter().enumerate();
        (keys.map(|(index, (key, _))| (key.clone(), count(index)))).collect()
    }

    /// It lets idle keys through, since a stored session's copy must always open.
    pub fn parse(
        name: &str,
        source: String,
        read: TextReader<'_>,
        files: FileReaders<'_>,
    ) -> Result<Self, Problem> {
        let document = Document::parse(name, &source)?;
        let mut experiment = Self::read(&document.root(), &source, read, files)?;
        experiment.idle_keys = idle::keys(&document.root(), &experiment)?;
        Ok(experiment)
    }

    fn read(
        root: &Section<'_>,
        source: &str,
        read: TextReader<'_>,
        files: FileReaders<'_>,
    ) -> Result<Self, Problem> {
        if root.get("format").is_some() {
            // Before the keys are checked, since a newer format has keys that this one lacks.
            root.check_format(FORMAT)?;
        }
        root.allow(&[
            "format", "study", "display", "schedule", "station", "exclude", "words", "flock",
            "question", "trial", "plan", "between", "online", STIMULUS,
        ])?;
        root.go_on(root.check_format(FORMAT))?;
        let study = root.section("study")?;
        let mut display = Display::read(&root.section("display")?)?;
        let stimuli = stimuli::read_all(root, files)?;
        let matching = match keys::KEEP_OLD_STIMULI.flag(&study)? {
            true => Matching::Old,
            false => Matching::Full,
        };
        let design = block::read_all(root, &mut display, &stimuli, matching);
        let design = root.go_on(design)?.unwrap_or_default();
        Ok(Self {
            path: None,
            study: Study::read(&study)?,
            display,
            schedule: Schedule::read(&root.section("schedule")?)?,
            station: Station::read(&root.section("station")?)?,
            exclusions: exclusions::read(&root.section("exclude")?)?,
            plan: plan::read(&root.section("plan")?, Some(&design))?,
            online: Online::read(&root.section("online")?, &design)?,
            words: sections::words(&root.section("words")?)?,
            questions: questions::read_all(root, &design)?,
            texts: Texts::read(&study, read)?,
            stimuli,
            blocks: design.blocks,
            groups: design.groups,
            idle_keys: Vec::new(),
            matching,
            trials: design.trials,
            source: source.to_owned(),
        })
    }

    /// Every analysed trial of every group, in the file's order.
    pub fn trials(&self) -> &[TrialSpec] {
        &self.trials
    }

    /// A trial's condition with its group's settings, as the report has it.
    pub fn full_condition(&self, trial: &TrialSpec) -> String {
        format!("{} {}", trial.condition, self.groups[trial.group].name())
            .trim()
            .to_owned()
    }

    /// Whether `[between]` sets this key.
    fn is_between(&self, key: &str) -> bool {
        self.groups[0].settings.iter().any(|(own, _)| own == key)
    }

    /// Each named stimulus that is a recording.
    pub fn recordings(&self) -> impl Iterator<Item = (&str, &Loaded)> {
        self.stimuli
            .iter()
            .filter_map(|named| Some((named.name.as_str(), named.recording.as_ref()?)))
    }

    /// The checksum and the path of each clip of those, where the path is known.
    pub fn clip_files(&self) -> impl Iterator<Item = (String, String)> {
        self.recordings()
            .flat_map(|(_, loaded)| loaded.clip_files())
    }

    /// Whether this is the built-in study, run with no experiment file.
    pub fn is_demonstration(&self) -> bool {
        self.path.is_none()
    }

    /// The file's name in messages.
    pub fn name(&self) -> String {
        match &self.path {
            Some(path) => path.display().to_string(),
            None => "the built-in study".into(),
        }
    }

    /// The file, as the place of a problem.
    pub fn place(&self) -> Place {
        Place::file(self.name())
    }

    /// One of its blocks, as the place of a problem.
    pub fn place_of_block(&self, id: &str) -> Place {
        self.place().at(Part::Block(id.into()))
    }

    /// The font file that the study names, if any.
    pub fn read_font(&self) -> Result<Option<Vec<u8>>, Problem> {
        let read = |path| read::bytes(path, MAX_FONT_BYTES);
        self.study.font.as_deref().map(read).transpose()
    }

    /// Its own words, and for the rest those that suit what it shows.
    pub fn shown_words(&self) -> Words {
        self.words.clone().about(self.subject())
    }

    /// All that a session needs of it besides its trials.
    pub fn script(&self) -> Script {
        Script {
            words: self.shown_words(),
            introduction: paragraphs(&self.texts.introduction),
            consent: paragraphs(&self.texts.consent),
            debrief: paragraphs(&self.texts.debrief),
            statements: self.consent_statements(),
            questions: self.questions.clone(),
            fixation_seconds: self.display.fixation_seconds,
        }
    }

    /// The statements that a participant must agree to.
    pub fn consent_statements(&self) -> Vec<String> {
        [Word::ConsentAge, Word::ConsentVoluntary, Word::ConsentLeave]
            .map(|word| self.words.fill(word, &[("min_age", &self.study.min_age)]))
            .into()
    }
}

impl Texts {
    fn read(study: &Section<'_>, read: TextReader<'_>) -> Result<Self, Problem> {
        let text = |key: &str, item: &Item<'_>| {
            let path = sections::path(item)?;
            let text = read(key, &path).map_err(|problem| problem.named_at(item.place()))?;
            if paragraphs(&text).is_empty() {
                return Err(item.problem(
                    Cause::AboutFile(format!("{} is empty", path.display())),
                    format!("Write the {key} text in it."),
                ));
            }
            Ok(text)
        };
        let required = |key: &str| {
            let item = study.require(key, &format!("{key} = \"consent/{key}.md\""));
            study
                .go_on(item.and_then(|item| text(key, &item)))
                .map(Option::unwrap_or_default)
        };
        Ok(Self {
            introduction: required("introduction")?,
            consent: required("consent")?,
            debrief: study
                .optional("debrief", |item| text("debrief", item))?
                .unwrap_or_default(),
            files: ["introduction", "consent", "debrief"].map(|key| {
                let path = study.get(key).and_then(|item| sections::path(&item).ok());
                path.unwrap_or_default()
            }),
        })
    }

    /// Each text with its key in `[study]`.
    pub fn named(&self) -> [(&'static str, &str); 3] {
        [
            ("introduction", &self.introduction),
            ("consent", &self.consent),
            ("debrief", &self.debrief),
        ]
    }
}
