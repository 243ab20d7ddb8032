//! How the levels or the named stimuli of a block differ.

use shoal_view::StimulusSpec;

use super::{Block, Experiment, NamedStimulus, Panel, TrialSpec};

/// Each setting that differs, with a text for each thing compared. Where it also changes with
/// something else, its values are joined by slashes. The text is empty where a model lacks it.
pub type Differences = Vec<(&'static str, Vec<String>)>;

impl Experiment {
    pub fn stimulus(&self, name: &str) -> Option<&NamedStimulus> {
        self.stimuli.iter().find(|one| one.name == name)
    }

    pub fn trials_of<'a>(&'a self, block: &'a Block) -> impl Iterator<Item = &'a TrialSpec> {
        self.trials.iter().filter(|trial| trial.block == block.id)
    }

    pub fn panels_of<'a>(&'a self, block: &'a Block) -> impl Iterator<Item = &'a Panel> {
        self.trials_of(block).flat_map(|trial| &trial.panels)
    }

    /// Those that the block shows, in the file's order.
    pub fn stimuli_of(&self, block: &Block) -> Vec<&NamedStimulus> {
        let is_shown = |one: &&NamedStimulus| {
            self.panels_of(block)
                .any(|panel| panel.name.as_ref() == Some(&one.name))
        };
        self.stimuli.iter().filter(is_shown).collect()
    }

    /// Between the block's levels.
    pub fn differences(&self, block: &Block) -> Differences {
        let panels = |level: &shoal_sim::Value| {
            self.panels_of(block)
                .filter(|panel| panel.level == *level)
                .collect()
        };
        differences(&block.levels.iter().map(panels).collect::<Vec<_>>())
    }

    /// Between [`Self::stimuli_of`] the block.
    pub fn stimulus_differences(&self, block: &Block) -> Differences {
        let panels = |one: &NamedStimulus| {
            self.panels_of(block)
                .filter(|panel| panel.name.as_ref() == Some(&one.name))
                .collect()
        };
        differences(
            &self
                .stimuli_of(block)
                .into_iter()
                .map(panels)
                .collect::<Vec<_>>(),
        )
    }
}

/// The values that a setting takes in some panels, joined by slashes.
pub fn values_of<'a>(key: &str, panels: impl IntoIterator<Item = &'a Panel>) -> String {
    let mut values = Vec::new();
    for value in panels
        .into_iter()
        .filter_map(|panel| Some(panel.stimulus.shown(key)?.to_string()))
    {
        if !values.contains(&value) {
            values.push(value);
        }
    }
    values.join(" / ")
}

fn differences(groups: &[Vec<&Panel>]) -> Differences {
    let is_changed = |key| {
        groups.iter().flatten().any(|panel| {
            panel
                .stimulus
                .changes()
                .iter()
                .any(|change| change.0 == key)
        })
    };
    let texts = |key| {
        groups
            .iter()
            .map(|panels| values_of(key, panels.iter().copied()))
            .collect::<Vec<_>>()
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
