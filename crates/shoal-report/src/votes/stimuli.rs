//! A study's named stimuli: their labels, and how they differ.

use serde_json::{Value, json};
use shoal_base::problem::marks;
use shoal_study::experiment::{Differences, Experiment, STIMULUS};
use shoal_view::MODEL;

use super::dataset::VoteTable;
use super::prose;
use crate::analysis::Part;
use crate::document::number::NONE;
use crate::document::{Document, Table};
use crate::json::{self, Object};

/// More settings than this do not fit across a page, so the table is turned.
const MAX_COLUMNS: usize = 5;

/// The label that the first of `studies` to know the stimulus has.
pub(super) fn label_of(name: &str, studies: &[&Experiment]) -> Option<String> {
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
    differences: Differences,
    cautions: Vec<String>,
}

pub(super) struct Stimuli {
    compared: Vec<Compared>,
    /// Each block's id with a sentence on what, besides motion, set a stimulus apart from its recording.
    unmatched: Vec<(String, String)>,
    /// A sentence for each setting that was compared although its values all showed the same.
    idle: Vec<String>,
    /// Whether the votes are an export's, and about named stimuli whose settings are not at hand.
    are_unknown: bool,
}

impl Stimuli {
    /// `shown` is the study as it was shown, where that is known. `designs` has the study of each
    /// design among the votes, by its fingerprint.
    pub(super) fn of(
        table: &VoteTable,
        shown: Option<&Experiment>,
        studies: &[&Experiment],
        designs: &[(String, &Experiment)],
    ) -> Self {
        let mut all = Vec::new();
        for (experiment, block) in shown
            .iter()
            .flat_map(|one| one.blocks.iter().map(move |block| (one, block)))
        {
            let names = experiment
                .stimuli_of(block)
                .into_iter()
                .map(|one| one.name.clone());
            let stimuli: Vec<_> = names
                .filter_map(|name| Some((name.clone(), label_of(&name, studies)?)))
                .collect();
            if stimuli.len() > 1 {
                all.push(Compared {
                    block: block.id.clone(),
                    stimuli,
                    differences: experiment.stimulus_differences(block),
                    cautions: experiment
                        .stimulus_warnings(block)
                        .into_iter()
                        .map(|warning| marks::plain(&warning.cause))
                        .collect(),
                });
            }
        }
        let (mut unmatched, mut idle) = (Vec::new(), Vec::new());
        for (design, study) in designs {
            let of_design = match designs.len() {
                1 => String::new(),
                _ => format!(" of the design {design}"),
            };
            for block in &study.blocks {
                for giveaway in study.giveaways(block) {
                    let (id, difference) = (&block.id, marks::plain(&giveaway.cause));
                    let sentence = format!("The block {id}{of_design} had {difference}.");
                    unmatched.push((id.clone(), sentence));
                }
            }
            for key in study.idle_keys.iter().filter(|key| key.is_compared) {
                idle.push(format!(
                    "The study{of_design} compared values that showed the same: {}. Any effect of it is chance.",
                    marks::plain(&key.problem.cause)
                ));
            }
        }
        let is_export = table.designs.iter().any(|design| !design.is_empty());
        let has_stimuli = !table.study.labels.is_empty()
            || table.trials.iter().any(|trial| trial.factor == STIMULUS);
        Self {
            are_unknown: designs.is_empty() && is_export && has_stimuli,
            compared: all,
            unmatched,
            idle,
        }
    }
}

impl Part for Stimuli {
    fn json(&self, report: &mut Object) {
        let mut entries = Vec::new();
        for compared in &self.compared {
            for (index, (name, label)) in compared.stimuli.iter().enumerate() {
                let differences = compared
                    .differences
                    .iter()
                    .filter(|one| !one.1[index].is_empty())
                    .map(|(key, texts)| {
                        (*key, texts[index].parse().unwrap_or(json!(texts[index])))
                    });
                entries.push(json!({ "block": compared.block, "name": name, "label": label, "differences": differences.collect::<Value>() }));
            }
        }
        let unmatched = self.unmatched.iter();
        let unmatched =
            unmatched.map(|(block, sentence)| json!({ "block": block, "sentence": sentence }));
        json::extend(
            report,
            json!({ "stimuli": entries, "unmatched": unmatched.collect::<Value>() }),
        );
    }

    fn write(&self, document: &mut Document) {
        let unmatched = self.unmatched.iter();
        document
            .notices
            .extend(unmatched.map(|(_, sentence)| sentence.clone()));
        if self.are_unknown {
            document.notices.push("An export does not describe the stimuli, so this report cannot say whether they differed in more than their motion. A report on the results folder can, and so can one with --experiment FILE.".into());
        }
        document.notices.extend(self.idle.iter().cloned());
        for (index, compared) in self.compared.iter().enumerate() {
            document.notices.extend(
                compared
                    .cautions
                    .iter()
                    .map(|caution| format!("In the block {}, {caution}.", compared.block)),
            );
            let is_same = |other: &&Compared| {
                other.stimuli == compared.stimuli && other.differences == compared.differences
            };
            if self.compared[..index].iter().any(|other| is_same(&other)) {
                continue;
            }
            let caption = match self.compared.iter().all(|other| is_same(&other)) {
                true => "How the stimuli differ".to_owned(),
                false => format!("{}: how the stimuli differ", compared.block),
            };
            let shown = |text: &String| {
                if text.is_empty() {
                    NONE.into()
                } else {
                    text.clone()
                }
            };
            let mut table = Table::new(caption);
            if compared.differences.len() <= MAX_COLUMNS.max(compared.stimuli.len()) {
                table = table
                    .words("Stimulus", compared.stimuli.iter().map(|one| &one.1))
                    .words("Name", compared.stimuli.iter().map(|one| &one.0));
                for (key, texts) in &compared.differences {
                    table = table.numbers(prose::setting(key), texts.iter().map(shown));
                }
            } else {
                table = table.words(
                    "Setting",
                    compared.differences.iter().map(|one| prose::setting(one.0)),
                );
                for (index, (_, label)) in compared.stimuli.iter().enumerate() {
                    table = table.numbers(
                        label,
                        compared.differences.iter().map(|one| shown(&one.1[index])),
                    );
                }
            }
            let note = match compared.differences.is_empty() {
                true => "No setting differs.",
                false if compared.differences.iter().any(|one| one.0 == MODEL) => {
                    "A dash is a setting that the stimulus lacks. The Methods give all the others."
                }
                false => "Every other setting is the same for all.",
            };
            document.results.push(table.note(note.to_owned()).into());
        }
    }
}
