//! What was shown and how, from the experiment file and the records of its sessions.

mod measures;
pub(crate) mod media;
pub(crate) mod models;
pub(crate) mod procedure;
pub(crate) mod recordings;
pub(crate) mod settings;
mod stimuli;
pub(crate) mod task;
pub(crate) mod terms;

use serde::Serialize;
use shoal_study::experiment::Experiment;
use shoal_votes::ChangedQuestion;

use self::measures::Motion;
pub use self::procedure::{Collection, Display};
use self::settings::Settings;
use self::stimuli::Stimuli;
use crate::adherence;
use crate::paper::Paper;

/// What is on record of the study that some votes come from.
pub struct Record<'a> {
    /// The sessions, where a results folder is among the inputs.
    pub collection: Option<Collection>,
    /// The study as it was shown, where that is known.
    pub shown: Option<&'a Experiment>,
    /// The first of these to know a stimulus gives it its label.
    pub studies: &'a [&'a Experiment],
    /// The study of each design among the votes, by its fingerprint.
    pub designs: Vec<(String, &'a Experiment)>,
    /// Whether the votes are Shoal's own, and about named stimuli.
    pub has_named_stimuli: bool,
    /// What reading the inputs gave cause to say.
    pub notices: Vec<String>,
    pub changed_questions: &'a [ChangedQuestion],
}

#[derive(Serialize)]
pub struct Description {
    #[serde(skip)]
    pub(crate) collection: Option<Collection>,
    #[serde(skip)]
    pub(crate) notices: Vec<String>,
    #[serde(skip)]
    settings: Settings,
    #[serde(flatten)]
    stimuli: Stimuli,
    measures: Motion,
}

impl Description {
    pub fn of(mut record: Record<'_>) -> Self {
        let changed = (record.changed_questions.iter()).map(adherence::changed_question);
        record.notices.extend(changed);
        Self {
            settings: Settings::of(record.shown, record.studies),
            stimuli: Stimuli::of(&record),
            measures: Motion::of(record.shown, record.studies),
            collection: record.collection,
            notices: record.notices,
        }
    }

    /// The settings that moved together with the one that this block varied, such as alignment with cohesion.
    pub(crate) fn moved_together(&self, block: &str) -> &[&'static str] {
        self.settings
            .moved_together
            .get(block)
            .map_or(&[], Vec::as_slice)
    }

    pub(crate) fn write(&self, paper: &mut Paper) {
        self.settings.write(paper);
        self.stimuli.write(paper);
        self.measures.write(paper);
    }
}
