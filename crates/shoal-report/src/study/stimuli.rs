//! A study's named stimuli: their labels, and how they differ.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::{Value, json};
use shoal_analysis::Keyed;
use shoal_base::problem::marks;
use shoal_document::{Rows, Table, list};
use shoal_study::experiment::{Differences, Experiment};
use shoal_view::MODEL;

use super::{Record, media};
use crate::number::NONE;
use crate::paper::Paper;
use crate::prose;

/// More settings than this do not fit across a page, so the table is turned.
const MAX_COLUMNS: usize = 5;

/// The label that the first of `studies` to know the stimulus has.
pub(crate) fn label_of(name: &str, studies: &[&Experiment]) -> Option<String> {
    let stimulus = studies.iter().find_map(|study| study.stimulus(name))?;
    Some(stimulus.label.clone())
}

fn stand_ins(study: &Experiment) -> impl Iterator<Item = String> {
    let others = (study.blocks.iter()).filter(|block| !block.kind.asks_which_is_real());
    let panels = others
        .flat_map(|block| study.trials_of(block))
        .flat_map(|trial| &trial.panels);
    let shown = Vec::from_iter(panels.filter_map(|panel| panel.stimulus.recording()));
    let of_tracks = study.stimuli.iter().filter_map(move |named| {
        let (label, footage) = (&named.label, &named.recording.as_ref()?.footage);
        (footage.is_simulated && shown.contains(&footage)).then(|| {
            format!("The tracks of “{label}” were simulated, and not recorded from animals.")
        })
    });
    let of_files = media::shown(study)
        .into_iter()
        .filter(|(_, files)| files.iter().any(|file| file.is_stand_in));
    let labels = Vec::from_iter(of_files.map(|(label, _)| format!("“{label}”")));
    of_tracks.chain((!labels.is_empty()).then(|| {
        format!("The clips of {} were a template's simulated stand-ins, which are only for trying the study.", list(labels))
    }))
}

struct Compared {
    block: String,
    /// Each name and label.
    stimuli: Vec<(String, String)>,
    differences: Differences,
    cautions: Vec<String>,
}

/// One named stimulus of a block.
#[derive(Serialize)]
struct Named {
    block: String,
    name: String,
    label: String,
    differences: Keyed<Value>,
}

/// What, besides motion, set a stimulus apart from its block's recording.
#[derive(Serialize)]
struct Unmatched {
    block: String,
    sentence: String,
}

#[derive(Serialize)]
pub(super) struct Stimuli {
    #[serde(skip)]
    compared: Vec<Compared>,
    stimuli: Vec<Named>,
    unmatched: Vec<Unmatched>,
    /// A sentence for each setting that was compared although its values all showed the same.
    #[serde(skip)]
    idle: Vec<String>,
    /// A sentence on each simulated recording or stand-in whose block does not say so itself.
    #[serde(skip)]
    stand_ins: BTreeSet<String>,
    /// Whether the votes are an export's, and about named stimuli whose settings are not at hand.
    #[serde(skip)]
    are_unknown: bool,
}

impl Compared {
    fn table(&self, caption: String) -> Table {
        let shown = |text: &'_ String| if text.is_empty() { NONE } else { text }.to_owned();
        let table = if self.differences.len() <= MAX_COLUMNS.max(self.stimuli.len()) {
            let mut rows = Rows::new(caption, self.stimuli.iter().enumerate());
            rows.words("Stimulus", |(_, (_, label))| label);
            rows.words("Name", |(_, (name, _))| name);
            for (key, texts) in &self.differences {
                rows.numbers(prose::setting(key), |(index, _)| shown(&texts[index]));
            }
            rows.table()
        } else {
            let mut rows = Rows::new(caption, &self.differences);
            rows.words("Setting", |(key, _)| prose::setting(key));
            for (index, (_, label)) in self.stimuli.iter().enumerate() {
                rows.numbers(label, |(_, texts)| shown(&texts[index]));
            }
            rows.table()
        };
        let note = match self.differences.is_empty() {
            true => "No setting differs.",
            false if self.differences.iter().any(|(key, _)| *key == MODEL) => {
                "A dash is a setting that the stimulus lacks. The appendix gives all the others."
            }
            false => "Every other setting is the same for all.",
        };
        table.note(note.to_owned())
    }

    fn named(&self) -> impl Iterator<Item = Named> {
        self.stimuli
            .iter()
            .enumerate()
            .map(|(index, (name, label))| {
                let stated =
                    (self.differences.iter()).filter(|(_, texts)| !texts[index].is_empty());
                let value = |text: &String| text.parse().unwrap_or(json!(text));
                Named {
                    block: self.block.clone(),
                    name: name.clone(),
                    label: label.clone(),
                    differences: stated
                        .map(|(key, texts)| (key.to_string(), value(&texts[index])))
                        .collect(),
                }
            })
    }
}

impl Stimuli {
    pub(super) fn of(record: &Record<'_>) -> Self {
        let Record {
            shown,
            studies,
            designs,
            ..
        } = record;
        let mut all = Vec::new();
        for (experiment, block) in shown
            .iter()
            .flat_map(|study| study.blocks.iter().map(move |block| (study, block)))
        {
            let names = experiment
                .stimuli_of(block)
                .into_iter()
                .map(|stimulus| stimulus.name.clone());
            let stimuli: Vec<_> = names
                .filter_map(|name| Some((name.clone(), label_of(&name, studies)?)))
                .collect();
            // Files differ in no setting, and the methods describe them.
            let is_drawn = experiment
                .panels_of(block)
                .any(|panel| panel.stimulus.media().is_none());
            if stimuli.len() > 1 && is_drawn {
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
                    unmatched.push(Unmatched {
                        block: id.clone(),
                        sentence,
                    });
                }
            }
            for key in study.idle_keys.iter().filter(|key| key.is_compared) {
                idle.push(format!(
                    "The study{of_design} compared values that showed the same: {}. Any effect of it is chance.",
                    marks::plain(&key.problem.cause)
                ));
            }
        }
        Self {
            are_unknown: designs.is_empty() && record.has_named_stimuli,
            stimuli: all.iter().flat_map(Compared::named).collect(),
            compared: all,
            unmatched,
            idle,
            stand_ins: designs
                .iter()
                .flat_map(|(_, study)| stand_ins(study))
                .collect(),
        }
    }

    pub(super) fn write(&self, paper: &mut Paper) {
        let unmatched = self.unmatched.iter();
        paper
            .notices
            .extend(unmatched.map(|unmatched| unmatched.sentence.clone()));
        if self.are_unknown {
            paper.notices.push("An export does not describe the stimuli, so this report cannot say whether they differed in more than their motion. A report on the results folder can, and so can one with --experiment FILE.".into());
        }
        paper.notices.extend(self.stand_ins.iter().cloned());
        paper.notices.extend(self.idle.iter().cloned());
        for (index, compared) in self.compared.iter().enumerate() {
            paper.notices.extend(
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
            paper.results.push(compared.table(caption).into());
        }
    }
}
