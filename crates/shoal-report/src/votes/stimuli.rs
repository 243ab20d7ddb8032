//! A study's named stimuli: their labels, and how they differ.

use serde_json::{Value, json};
use shoal_study::experiment::{Experiment, STIMULUS};
use shoal_tables::Level;

use super::blocks::Block;
use crate::analysis::Part;
use crate::document::{Document, Table};
use crate::json::{self, Object};

/// Gives each stimulus the label that the first of `studies` to know it has.
pub(super) fn label(blocks: &mut [Block], studies: &[&Experiment]) {
    let trials = blocks
        .iter_mut()
        .flat_map(|block| block.trials.iter_mut().chain(&mut block.pooled));
    for level in trials
        .filter(|trial| trial.name.factor == STIMULUS)
        .flat_map(|trial| &mut trial.levels)
    {
        let name = level.to_string();
        if let Some(label) = label_of(&name, studies) {
            *level = Level::Labelled { name, label };
        }
    }
}

fn label_of(name: &str, studies: &[&Experiment]) -> Option<String> {
    Some(
        studies
            .iter()
            .find_map(|study| study.stimulus(name))?
            .label
            .clone(),
    )
}

struct Compared {
    block: String,
    /// Each name and label.
    stimuli: Vec<(String, String)>,
    differences: Vec<(&'static str, Vec<String>)>,
}

pub(super) struct Stimuli(Vec<Compared>);

impl Stimuli {
    /// `shown` is the study as it was shown, where that is known.
    pub(super) fn of(shown: Option<&Experiment>, studies: &[&Experiment]) -> Self {
        let mut all = Vec::new();
        for experiment in shown.iter() {
            for block in experiment
                .blocks
                .iter()
                .filter(|block| block.factor == STIMULUS)
            {
                let names = block.levels.iter().map(ToString::to_string);
                all.push(Compared {
                    block: block.id.clone(),
                    stimuli: names
                        .filter_map(|name| Some((name.clone(), label_of(&name, studies)?)))
                        .collect(),
                    differences: experiment.differences(block),
                });
            }
        }
        Self(all)
    }
}

impl Part for Stimuli {
    fn json(&self, report: &mut Object) {
        let mut entries = Vec::new();
        for compared in &self.0 {
            for (index, (name, label)) in compared.stimuli.iter().enumerate() {
                let differences = compared
                    .differences
                    .iter()
                    .map(|(key, texts)| (*key, texts[index].clone()));
                entries.push(json!({ "block": compared.block, "name": name, "label": label, "differences": differences.collect::<Value>() }));
            }
        }
        json::extend(report, json!({ "stimuli": entries }));
    }

    fn write(&self, document: &mut Document) {
        for (index, compared) in self.0.iter().enumerate() {
            let is_same = |other: &&Compared| {
                other.stimuli == compared.stimuli && other.differences == compared.differences
            };
            if self.0[..index].iter().any(|other| is_same(&other)) {
                continue;
            }
            let caption = match self.0.iter().all(|other| is_same(&other)) {
                true => "How the stimuli differ".to_owned(),
                false => format!("{}: how the stimuli differ", compared.block),
            };
            let mut table = Table::new(caption)
                .words("Stimulus", compared.stimuli.iter().map(|one| &one.1))
                .words("Name", compared.stimuli.iter().map(|one| &one.0));
            for (key, texts) in &compared.differences {
                table = table.numbers(key, texts);
            }
            let note = match compared.differences.is_empty() {
                true => "No setting differs.",
                false => "Every other setting is the same for all.",
            };
            document.results.push(table.note(note.to_owned()).into());
        }
    }
}
