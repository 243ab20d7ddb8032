//! Votes from any inputs, indexed for analysis.

use std::collections::BTreeMap;

use shoal_sim::Value;
use shoal_votes::{
    Condition, Conduct, Device, Exclusions, Family, Form, Kind, Level, Plan, STIMULUS, Screening,
    Venue,
};

use crate::name::Name;

/// Analysed votes, and what is known of those who gave them.
#[derive(Clone, Debug, Default)]
pub struct VoteTable {
    /// Whether the participants are simulated. It holds for all of them or none.
    pub simulated: bool,
    /// The ids in the `study` column.
    pub studies: Vec<String>,
    /// The fingerprints in the `design` column.
    pub designs: Vec<String>,
    /// In order of id.
    pub participants: Vec<Participant>,
    /// The background questions' ids.
    pub questions: Vec<String>,
    /// Which of them was asked for.
    pub selected_question: Option<usize>,
    /// Each block under each of its conditions, in the order first met.
    pub trials: Vec<Trial>,
    /// Every level, in the order first met.
    pub levels: Vec<Level>,
    /// Each list of options, as indices of levels in screen order.
    pub layouts: Vec<Vec<u32>>,
    /// The recordings or scenes that people share, in order of name. Within a block, one name is one
    /// sampled unit.
    pub clips: Vec<String>,
    /// In order of participant. The excluded ones are here until the rules have been applied.
    pub votes: Vec<IndexedVote>,
    /// What was said about single trials: each question's id, and its answer.
    pub asked: Vec<Vec<(String, String)>>,
    /// Rows that are not analysed: practice trials, attention checks and examples.
    pub unanalysed_rows: usize,
    /// The practice trials and attention checks among them.
    pub warm_ups: usize,
    /// Whether any of those has no `role`, and so may be an ordinary trial.
    pub has_rows_of_unknown_role: bool,
    /// Whether no table is among the inputs, so that everyone who consented is on record.
    pub is_of_folders_alone: bool,
    /// Questions that someone left unanswered.
    pub skipped: usize,
    /// False if some votes come from totals, and so have made-up participants.
    pub has_people: bool,
    /// Participants left out because they belong to another design.
    pub of_other_designs: usize,
    /// What a folder or an export says of its study.
    pub study: StudyColumns,
}

impl VoteTable {
    /// Their ids, in the order shown where that is known, and otherwise in the order first met.
    pub fn blocks(&self) -> Vec<&str> {
        let mut trials: Vec<_> = self.trials.iter().collect();
        trials.sort_by_key(|trial| trial.first_shown);
        let mut met = std::collections::HashSet::new();
        let ids = trials.into_iter().map(|trial| trial.block.as_str());
        ids.filter(|id| met.insert(*id)).collect()
    }

    /// What the exclusion rules ask about a vote.
    pub fn conduct(&self, vote: &IndexedVote) -> Conduct {
        let person = &self.participants[vote.participant as usize];
        Conduct {
            has_finished: person.finished,
            failed_checks: (person.attention_checks > 0).then_some(person.failed_attention),
            response_ms: vote.response_ms,
            late_frame_share: vote.late_frame_share,
            frame_rate: vote.frame_rate,
            lost_focus: vote.lost_focus,
        }
    }

    /// Those who have a vote left.
    pub fn voters(&self) -> impl Iterator<Item = &Participant> + Clone {
        (self.votes.chunk_by(|a, b| a.participant == b.participant))
            .map(|own| &self.participants[own[0].participant as usize])
    }

    pub(crate) fn trial_of(&self, vote: &IndexedVote) -> &Trial {
        &self.trials[vote.trial as usize]
    }

    /// The trial's block under this condition.
    pub(crate) fn name(&self, trial: &Trial, condition: Option<Condition>) -> Name {
        let mut settings = condition.iter().flat_map(Condition::settings);
        let stimulus = settings.find(|(key, _)| key == STIMULUS);
        Name {
            block: trial.block.clone(),
            factor: trial.factor.clone(),
            stimulus_label: stimulus
                .and_then(|(_, name)| self.study.labels.get(&name.to_string()).cloned()),
            condition,
            answer: None,
        }
    }

    /// The level with its label, if it names a stimulus that has one.
    pub(crate) fn labelled(&self, level: &Level) -> Level {
        let name = level.to_string();
        match self.study.labels.get(&name) {
            Some(label) => Level::Labelled {
                name,
                label: label.clone(),
            },
            None => level.clone(),
        }
    }

    /// Whether the report is split by this question.
    pub(crate) fn is_split_by(&self, id: &str) -> bool {
        self.selected_question
            .is_some_and(|question| self.questions[question] == id)
    }
}

/// What the rows of a folder or an export say of their study.
#[derive(Clone, Debug, Default)]
pub struct StudyColumns {
    /// Each set of exclusion rules, in the order first met. Pooled designs may have several.
    pub rules: Vec<Exclusions>,
    /// Whether any row's rules are not shown to have come before the votes.
    pub are_rules_in_doubt: bool,
    /// Whether any input was exported without its excluded rows.
    pub is_analysed_only: bool,
    /// Each design's plan, in the order in which their collection began.
    pub plans: Vec<Plan>,
    /// Each stimulus' label, by its name.
    pub labels: BTreeMap<String, String>,
    /// The labels of each block's scale, by the block's id.
    pub scale_labels: BTreeMap<String, Vec<String>>,
    /// Each question's type with no options or limits, by its id and whether it is about trials.
    pub forms: BTreeMap<(String, bool), Form>,
    /// The number of each option that someone selected, by its background question and its text.
    pub option_numbers: BTreeMap<(String, String), usize>,
}

impl StudyColumns {
    pub(crate) fn option_number(&self, id: &str, answer: &str) -> Option<usize> {
        self.option_numbers
            .get(&(id.to_owned(), answer.to_owned()))
            .copied()
    }

    pub(crate) fn form(&self, id: &str, is_about_trials: bool) -> Option<&Form> {
        self.forms.get(&(id.to_owned(), is_about_trials))
    }
}

/// One person.
#[derive(Clone, Debug, Default)]
pub struct Participant {
    /// As first written.
    pub id: String,
    /// Whether they answered every trial, where a `session_status` column says.
    pub finished: Option<bool>,
    /// The reason for which they were set aside by hand, or nothing.
    pub why_excluded: String,
    /// Their `[between]` settings.
    pub group: Condition,
    /// When they answered their first search trial, in microseconds since 1970.
    pub first_time: Option<i64>,
    /// As their first vote has them.
    pub venue: Option<Venue>,
    pub browser: Option<Family>,
    pub device: Option<Device>,
    /// Whether a program seemed to work their page at any vote.
    pub is_automated: bool,
    /// Whether they pasted text into any answer.
    pub has_pasted: bool,
    /// Whether any analysed vote of theirs was given on a screen, and whether any in VR.
    pub media: [bool; 2],
    /// Each width and distance that their tanks had, in metres.
    pub tanks: Vec<[f64; 2]>,
    /// The attention checks they met.
    pub attention_checks: u32,
    /// Those they failed.
    pub failed_attention: u32,
    /// Their answer to each question, as far as the last that they answered.
    pub background: Vec<Option<std::sync::Arc<str>>>,
}

impl Participant {
    pub const MEDIA: [&str; 3] = ["screen", "vr", "both"];

    /// An index of [`Self::MEDIA`]; none until they have an analysed vote.
    pub fn medium(&self) -> Option<usize> {
        (usize::from(self.media[0]) + 2 * usize::from(self.media[1])).checked_sub(1)
    }

    /// Their answer to the question with this index.
    pub fn answer(&self, question: usize) -> Option<&str> {
        self.background.get(question)?.as_deref()
    }
}

/// One block under one condition.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The block's id; by default its factor.
    pub block: String,
    /// The varied key.
    pub factor: String,
    /// Its lowest `trial_index`, or the greatest number where that is unknown.
    pub first_shown: u64,
    /// What was asked.
    pub kind: Kind,
    /// The crossed keys, and those of the group.
    pub condition: Condition,
    /// The points of the block's rating scale, where the table says.
    pub scale_points: Option<u8>,
    /// Its two ends.
    pub scale: Option<(f64, f64)>,
    /// The real level, where that is shown alone as the others are.
    pub real: Option<Level>,
    /// Whether a level that it calls real was simulated.
    pub has_stand_in: bool,
    /// Of a search, where the table says.
    pub ranges: String,
    /// Of a search: the settings that all its chosen panels share.
    pub constants: Vec<(&'static str, Value)>,
}

/// One analysed answer.
#[derive(Clone, Copy, Debug)]
pub struct IndexedVote {
    /// An index of [`VoteTable::participants`].
    pub participant: u32,
    /// An index of [`VoteTable::trials`].
    pub trial: u32,
    /// An index of [`VoteTable::layouts`].
    pub layout: u32,
    /// An index of [`VoteTable::clips`]. None if the trial showed nothing that people share.
    pub clip: Option<u32>,
    /// The place of the choice in that layout, from 0.
    pub position: u8,
    /// Whether the answer was right, where the trial asks what is real.
    pub correct: Option<bool>,
    /// Of a graded pair. In a tie it is 0, and `position` means nothing.
    pub preference: Option<i8>,
    /// Its place from 0, if it is one of several sliders that were set in one trial.
    pub slider: Option<u8>,
    /// Of a yes-no trial.
    pub is_yes: Option<bool>,
    /// The point chosen on a scale.
    pub rating: Option<f64>,
    /// From the trial's onset to the answer.
    pub response_ms: Option<f64>,
    /// The share of the trial's frames that came late.
    pub late_frame_share: Option<f64>,
    /// Frames a second during the trial.
    pub frame_rate: Option<f64>,
    /// Whether the window filled the screen throughout.
    pub fullscreen: Option<bool>,
    /// Whether the window lost focus during the trial.
    pub lost_focus: Option<bool>,
    /// Whether it was resized.
    pub resized: Option<bool>,
    /// An index of [`VoteTable::asked`].
    pub asked: Option<u32>,
    /// What its `excluded` cell says.
    pub screening: Screening,
    /// The rules that its row states, as an index of [`StudyColumns::rules`].
    pub rules: Option<u16>,
    pub repeat: u32,
    /// An index of the inputs.
    pub source: u32,
    pub row: u32,
    /// Whether the layout is the order on screen.
    pub has_place: bool,
}

impl IndexedVote {
    /// Whether neither of a pair was preferred.
    pub fn is_tie(&self) -> bool {
        self.preference == Some(0)
    }

    /// The button or the place on a slider that was selected, where that is no panel.
    pub fn point(&self) -> Option<f64> {
        (self.rating.or(self.preference.map(f64::from))).or(self.is_yes.map(f64::from))
    }
}
