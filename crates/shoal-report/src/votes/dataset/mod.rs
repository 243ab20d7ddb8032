//! Votes from any inputs, indexed for analysis and checked against each other.

mod builder;
mod checks;
mod people;
mod ratings;
mod study;
mod trials;

pub(crate) use builder::Builder;
use shoal_session::{Conduct, Device, Family, Kind, Screening, Venue};
use shoal_sim::Value;
use shoal_store::clock::Time;
use shoal_tables::{Condition, Level};
pub(crate) use study::StudyColumns;

/// Which votes to take.
#[derive(Clone, Debug, Default)]
pub(crate) struct Selection {
    /// The background question that the report is split by.
    pub(crate) question: Option<String>,
    /// Keeps only the designs whose fingerprint starts with this.
    pub(crate) design: Option<String>,
    /// Allows several designs.
    pub(crate) pool_designs: bool,
    /// Whether the first input is a results folder, which knows better than its earlier exports.
    pub(crate) begins_with_folder: bool,
    /// The tokens of the sessions whose rows are left out.
    pub(crate) withdrawn_sessions: Vec<String>,
    /// The ids of those who have withdrawn. A row with one of them must have a token to be told by.
    pub(crate) withdrawn_ids: Vec<String>,
    /// Those of the ids whose token is not on record.
    pub(crate) withdrawn_without_token: Vec<String>,
}

/// Analysed votes, and what is known of those who gave them.
#[derive(Clone, Debug, Default)]
pub(crate) struct VoteTable {
    /// Whether the participants are simulated. It holds for all of them or none.
    pub(crate) simulated: bool,
    /// The ids in the `study` column.
    pub(crate) studies: Vec<String>,
    /// The fingerprints in the `design` column.
    pub(crate) designs: Vec<String>,
    /// In order of id.
    pub(crate) participants: Vec<Participant>,
    /// The background questions' ids.
    pub(crate) questions: Vec<String>,
    /// Which of them was asked for.
    pub(crate) selected_question: Option<usize>,
    /// Each block under each of its conditions, in the order first met.
    pub(crate) trials: Vec<Trial>,
    /// Every level, in the order first met.
    pub(crate) levels: Vec<Level>,
    /// Each list of options, as indices of levels in screen order.
    pub(crate) layouts: Vec<Vec<u32>>,
    /// In order of participant. The excluded ones are here until the rules have been applied.
    pub(crate) votes: Vec<IndexedVote>,
    /// What was said about single trials: each question's id, and its answer.
    pub(crate) asked: Vec<Vec<(String, String)>>,
    /// Rows that are not analysed: practice trials and attention checks.
    pub(crate) unanalysed_rows: usize,
    /// Whether any of those has no `role`, and so may be an ordinary trial.
    pub(crate) has_rows_of_unknown_role: bool,
    /// Whether no table is among the inputs, so that everyone who consented is on record.
    pub(crate) is_of_folders_alone: bool,
    /// Questions that someone left unanswered.
    pub(crate) skipped: usize,
    /// Says which ratings were taken for codes of no answer.
    pub(crate) notices: Vec<String>,
    /// False if some votes come from totals, and so have made-up participants.
    pub(crate) has_people: bool,
    /// Participants left out because they belong to another design.
    pub(crate) of_other_designs: usize,
    /// What a folder or an export says of its study.
    pub(crate) study: StudyColumns,
}

impl VoteTable {
    /// Their ids, in the order shown where that is known, and otherwise in the order first met.
    pub(crate) fn blocks(&self) -> Vec<&str> {
        let mut trials: Vec<_> = self.trials.iter().collect();
        trials.sort_by_key(|trial| trial.first_shown);
        let mut met = std::collections::HashSet::new();
        let ids = trials.into_iter().map(|trial| trial.block.as_str());
        ids.filter(|id| met.insert(*id)).collect()
    }

    /// What the exclusion rules ask about a vote.
    pub(crate) fn conduct(&self, vote: &IndexedVote) -> Conduct {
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
    pub(crate) fn voters(&self) -> impl Iterator<Item = &Participant> + Clone {
        (self.votes.chunk_by(|a, b| a.participant == b.participant))
            .map(|own| &self.participants[own[0].participant as usize])
    }
}

/// One person.
#[derive(Clone, Debug, Default)]
pub(crate) struct Participant {
    /// As first written.
    pub(crate) id: String,
    /// Whether they answered every trial, where a `session_status` column says.
    pub(crate) finished: Option<bool>,
    /// The reason for which they were set aside by hand, or nothing.
    pub(crate) why_excluded: String,
    /// Their `[between]` settings, spelt as a condition.
    pub(crate) group: String,
    /// Of their earliest search trial, where that is known.
    pub(crate) first_time: Option<Time>,
    /// As their first vote has them.
    pub(crate) venue: Option<Venue>,
    pub(crate) browser: Option<Family>,
    pub(crate) device: Option<Device>,
    /// Whether any analysed vote of theirs was given on a screen, and whether any in VR.
    pub(crate) media: [bool; 2],
    /// Each width and distance that their tanks had, in metres.
    pub(crate) tanks: Vec<[f64; 2]>,
    /// The attention checks they met.
    pub(crate) attention_checks: u32,
    /// Those they failed.
    pub(crate) failed_attention: u32,
    /// Their answer to each question, as far as the last that they answered.
    pub(crate) background: Vec<Option<std::sync::Arc<str>>>,
}

impl Participant {
    pub(crate) const MEDIA: [&str; 3] = ["screen", "vr", "both"];

    /// An index of [`Self::MEDIA`]; none until they have an analysed vote.
    pub(crate) fn medium(&self) -> Option<usize> {
        (usize::from(self.media[0]) + 2 * usize::from(self.media[1])).checked_sub(1)
    }

    /// Their answer to the question with this index.
    pub(crate) fn answer(&self, question: usize) -> Option<&str> {
        self.background.get(question)?.as_deref()
    }
}

/// One block under one condition.
#[derive(Clone, Debug)]
pub(crate) struct Trial {
    /// The block's id; by default its factor.
    pub(crate) block: String,
    /// The varied key.
    pub(crate) factor: String,
    /// Its lowest `trial_index`, or the greatest number where that is unknown.
    first_shown: u64,
    /// What was asked.
    pub(crate) kind: Kind,
    /// The crossed keys, and those of the group.
    pub(crate) condition: Condition,
    /// The points of the block's rating scale, where the table says.
    pub(crate) scale_points: Option<u8>,
    /// Its two ends.
    pub(crate) scale: Option<(f64, f64)>,
    /// Whether a level that it calls real was simulated.
    pub(crate) has_stand_in: bool,
    /// Of a search, where the table says.
    pub(crate) ranges: String,
    /// Of a search: the settings that all its chosen panels share.
    pub(crate) constants: Vec<(&'static str, Value)>,
}

/// One analysed answer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct IndexedVote {
    /// An index of [`VoteTable::participants`].
    pub(crate) participant: u32,
    /// An index of [`VoteTable::trials`].
    pub(crate) trial: u32,
    /// An index of [`VoteTable::layouts`].
    pub(crate) layout: u32,
    /// The place of the choice in that layout, from 0.
    pub(crate) position: u8,
    /// Whether that was the real one of two.
    pub(crate) correct: Option<bool>,
    /// The point chosen on a scale.
    pub(crate) rating: Option<f64>,
    /// From the trial's onset to the answer.
    pub(crate) response_ms: Option<f64>,
    /// The share of the trial's frames that came late.
    pub(crate) late_frame_share: Option<f64>,
    /// Frames a second during the trial.
    pub(crate) frame_rate: Option<f64>,
    /// Whether the window filled the screen throughout.
    pub(crate) fullscreen: Option<bool>,
    /// Whether the window lost focus during the trial.
    pub(crate) lost_focus: Option<bool>,
    /// Whether it was resized.
    pub(crate) resized: Option<bool>,
    /// An index of [`VoteTable::asked`].
    pub(crate) asked: Option<u32>,
    /// What its `excluded` cell says.
    pub(crate) screening: Screening,
    /// The rules that its row states, as an index of [`StudyColumns::rules`].
    pub(crate) rules: Option<u16>,
    repeat: u32,
    source: u32,
    row: u32,
    /// Whether the layout is the order on screen.
    pub(crate) has_place: bool,
}
