//! How the levels or the named stimuli of a block differ.

use shoal_base::distinct;
use shoal_sim::Value;
use shoal_view::StimulusSpec;

use super::{Block, Experiment, NamedStimulus, Panel, TrialSpec};

/// Each setting that differs, with a text for each thing compared. Where it also changes with
/// something else, its values are joined by slashes. The text is empty where a model lacks it.
pub type Differences = Vec<(&'static str, Vec<String>)>;

impl Experiment {
    pub fn stimulus(&self, name: &str) -> Option<&NamedStimulus> {
        self.stimuli.iter().find(|named| named.name == name)
    }

    pub fn trials_of<'a>(&'a self, block: &'a Block) -> impl Iterator<Item = &'a TrialSpec> {
        self.trials.iter().filter(|trial| trial.block == block.id)
    }

    pub fn panels_of<'a>(&'a self, block: &'a Block) -> impl Iterator<Item = &'a Panel> {
        self.trials_of(block).flat_map(|trial| &trial.panels)
    }

    /// Every panel of every trial.
    pub(super) fn panels(&self) -> impl Iterator<Item = &Panel> {
        self.trials.iter().flat_map(|trial| &trial.panels)
    }

    /// The block's trials without their repeats, which show the same.
    pub(super) fn first_round<'a>(
        &'a self,
        block: &'a Block,
    ) -> impl Iterator<Item = &'a TrialSpec> {
        self.trials_of(block).filter(|trial| trial.repeat == 1)
    }

    /// All but those of searches, which draw their panels for each participant.
    pub(crate) fn laid_out_trials(&self) -> impl Iterator<Item = &TrialSpec> {
        let blocks = self.blocks.iter().filter(|block| block.search.is_none());
        blocks.flat_map(|block| self.trials_of(block))
    }

    pub(super) fn panels_at<'a>(&'a self, block: &'a Block, level: &Value) -> Vec<&'a Panel> {
        Vec::from_iter(self.panels_of(block).filter(|panel| panel.level == *level))
    }

    pub(super) fn panels_named<'a>(&'a self, block: &'a Block, name: &str) -> Vec<&'a Panel> {
        let is_named = |panel: &&Panel| panel.name.as_deref() == Some(name);
        self.panels_of(block).filter(is_named).collect()
    }

    /// Those that the block shows, in the file's order.
    pub fn stimuli_of(&self, block: &Block) -> Vec<&NamedStimulus> {
        let is_shown = |named: &&NamedStimulus| !self.panels_named(block, &named.name).is_empty();
        self.stimuli.iter().filter(is_shown).collect()
    }

    /// Between the block's levels.
    pub fn differences(&self, block: &Block) -> Differences {
        differences(&block.levels, |level| self.panels_at(block, level))
    }

    /// Between [`Self::stimuli_of`] the block.
    pub fn stimulus_differences(&self, block: &Block) -> Differences {
        let stimuli = self.stimuli_of(block);
        differences(&stimuli, |named| self.panels_named(block, &named.name))
    }
}

/// The values that a setting takes in some panels, joined by slashes.
pub fn values_of<'a>(key: &str, panels: impl IntoIterator<Item = &'a Panel>) -> String {
    let value = |panel: &Panel| Some(panel.stimulus.shown(key)?.to_string());
    distinct(panels.into_iter().filter_map(value)).join(" / ")
}

fn differences<'a, T>(compared: &[T], panels_of: impl Fn(&T) -> Vec<&'a Panel>) -> Differences {
    let groups: Vec<_> = compared.iter().map(panels_of).collect();
    let is_changed = |key| {
        let stimuli = groups.iter().flatten().map(|panel| &panel.stimulus);
        let mut changes = stimuli.flat_map(StimulusSpec::changes);
        changes.any(|(changed, _)| changed == key)
    };
    let texts = |key| {
        let text = |panels: &Vec<&Panel>| values_of(key, panels.iter().copied());
        groups.iter().map(text).collect()
    };
    // How a model moves by default goes with its name. Whatever else only some have is a difference.
    let differs = |(key, texts): &(&'static str, Vec<String>)| {
        let mut given = texts.iter().filter(|text| !text.is_empty());
        let first = given.next();
        let is_worth_naming = || StimulusSpec::is_circumstance(key) || is_changed(*key);
        given.any(|text| Some(text) != first)
            || first.is_some() && texts.contains(&String::new()) && is_worth_naming()
    };
    StimulusSpec::keys()
        .into_iter()
        .map(|key| (key, texts(key)))
        .filter(differs)
        .collect()
}
