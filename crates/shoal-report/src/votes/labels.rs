//! The words that a study has for its stimuli and for the points of its scales.

use std::collections::BTreeMap;

use shoal_study::experiment::Experiment;
use shoal_tables::Level;

use super::blocks::Block;
use super::dataset::StudyColumns;
use super::prose;

#[derive(Default)]
pub(super) struct Labels {
    stimuli: BTreeMap<String, String>,
    scales: BTreeMap<String, Vec<String>>,
}

impl Labels {
    /// The first of `studies` to know a stimulus names it, and otherwise the rows do.
    pub(super) fn new(columns: &StudyColumns, studies: &[&Experiment]) -> Self {
        let mut stimuli = columns.labels.clone();
        let named = studies.iter().rev().flat_map(|study| &study.stimuli);
        stimuli.extend(named.map(|stimulus| (stimulus.name.clone(), stimulus.label.clone())));
        Self {
            stimuli,
            scales: columns.scale_labels.clone(),
        }
    }

    pub(super) fn of_stimulus(&self, name: &str) -> Option<String> {
        self.stimuli.get(name).cloned()
    }

    pub(super) fn of_scale(&self, block: &str) -> Option<&Vec<String>> {
        self.scales.get(block)
    }

    /// Labels the stimuli among the blocks' levels and conditions.
    pub(super) fn apply(&self, blocks: &mut [Block]) {
        let trials = blocks
            .iter_mut()
            .flat_map(|block| block.trials.iter_mut().chain(&mut block.pooled));
        for trial in trials {
            trial.name.labelled_condition = (trial.name.condition.as_ref())
                .map(|condition| prose::condition(condition, &|name| self.of_stimulus(name)));
            for level in trial
                .levels
                .iter_mut()
                .filter(|_| trial.name.is_of_stimuli())
            {
                let name = level.to_string();
                if let Some(label) = self.of_stimulus(&name) {
                    *level = Level::Labelled { name, label };
                }
            }
        }
    }
}
