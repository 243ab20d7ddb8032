//! How the named stimuli of a block differ.

use super::{Block, Experiment, NamedStimulus, STIMULUS, TrialSpec};

impl Experiment {
    pub fn stimulus(&self, name: &str) -> Option<&NamedStimulus> {
        self.stimuli.iter().find(|one| one.name == name)
    }

    pub fn trials_of<'a>(&'a self, block: &'a Block) -> impl Iterator<Item = &'a TrialSpec> {
        self.trials.iter().filter(|trial| trial.block == block.id)
    }

    /// Each setting in which a block's stimuli differ, with a text for each level. A setting that
    /// also changes with the condition has its values joined by slashes.
    pub fn differences(&self, block: &Block) -> Vec<(&'static str, Vec<String>)> {
        if block.factor != STIMULUS {
            return Vec::new();
        }
        let panels: Vec<_> = self
            .trials_of(block)
            .flat_map(|trial| &trial.panels)
            .collect();
        let values = |key: &'static str| {
            let of_level = |level: &shoal_sim::Value| {
                let mut values = Vec::new();
                let own = panels.iter().filter(|panel| panel.level == *level);
                for value in own.filter_map(|panel| Some(panel.stimulus.get(key)?.to_string())) {
                    if !values.contains(&value) {
                        values.push(value);
                    }
                }
                values.join(" / ")
            };
            (key, block.levels.iter().map(of_level).collect::<Vec<_>>())
        };
        let settings = panels
            .first()
            .map_or(&[][..], |panel| panel.stimulus.settings());
        (settings.iter().map(|setting| values(setting.key())))
            .filter(|(_, texts)| texts.iter().any(|text| *text != texts[0]))
            .collect()
    }
}
