//! What it takes to rebuild the stimuli: a picture of them, and every setting.

use shoal_document::{Item, Snapshot, Table, list};
use shoal_study::experiment::{Block, Experiment, STIMULUS, values_of};
use shoal_view::{MODEL, StimulusSpec};
use shoal_votes::Condition;

use super::models;
use super::stimuli::label_of;
use crate::number::NONE;
use crate::paper::Paper;
use crate::prose;

const MAX_PICTURES: usize = 3;
const MAX_PANELS: usize = 9;
/// More are a blur in print, and slow to draw.
const MAX_ANIMALS: usize = 3_000;

#[derive(Default)]
pub(crate) struct Settings {
    pictures: Vec<Snapshot>,
    paragraph: Option<String>,
    table: Option<Table>,
}

impl Settings {
    /// `shown` is the study as it was shown, where that is known.
    pub(crate) fn of(shown: Option<&Experiment>, studies: &[&Experiment]) -> Self {
        let Some(experiment) = shown else {
            return Self::default();
        };
        let mut pictures: Vec<Snapshot> = Vec::new();
        for picture in experiment.blocks.iter().flat_map(|block| {
            (0..experiment.groups.len().min(MAX_PICTURES))
                .filter_map(|group| snapshot(experiment, block, group, studies))
        }) {
            if pictures.len() < MAX_PICTURES
                && pictures.iter().all(|other| {
                    (&other.panels, other.look.shape) != (&picture.panels, picture.look.shape)
                })
            {
                pictures.push(picture);
            }
        }
        Self {
            pictures,
            paragraph: Some(paragraph(experiment)),
            table: table(experiment),
        }
    }

    pub(super) fn write(&self, paper: &mut Paper) {
        paper
            .results
            .extend(self.pictures.iter().cloned().map(Item::Snapshot));
        paper.methods.push(Vec::from_iter(self.paragraph.clone()));
        paper.method_tables.extend(self.table.clone());
    }
}

/// Each level under the middle condition.
fn snapshot(
    experiment: &Experiment,
    block: &Block,
    group: usize,
    studies: &[&Experiment],
) -> Option<Snapshot> {
    let condition = &block.conditions[block.conditions.len() / 2];
    let label = |name: &str| label_of(name, studies);
    let mut panels = Vec::from_iter(
        block
            .real
            .as_ref()
            .and_then(|real| Some((label(&real.name)?, real.footage.clone().into()))),
    );
    for level in block
        .levels
        .iter()
        .step_by(block.levels.len().div_ceil(MAX_PANELS - panels.len()))
    {
        let trials = experiment
            .trials_of(block)
            .filter(|trial| trial.condition == *condition && trial.group == group);
        let panel = trials
            .flat_map(|trial| &trial.panels)
            .find(|panel| panel.level == *level)?;
        let named = label(&level.to_string()).filter(|_| block.factor == STIMULUS);
        let combination = block
            .search
            .as_ref()
            .map(|_| prose::condition(&Condition::plain(&level.to_string()), &label));
        panels.push((
            named
                .or(combination)
                .unwrap_or(format!("{} {level}", prose::setting(&block.factor))),
            panel.stimulus.clone(),
        ));
    }
    let can_be_drawn = panels.iter().all(|(_, spec)| spec.check().is_ok());
    let condition = format!("{condition} {}", experiment.groups[group].name())
        .trim()
        .to_owned();
    let under = match condition.is_empty() {
        true => String::new(),
        false => format!(
            ", with {}",
            prose::condition(&Condition::plain(&condition), &label)
        ),
    };
    let animals: usize = panels.iter().map(|(_, spec)| spec.animals()).sum();
    let title = match &block.search {
        _ if block.factor == STIMULUS => "The stimuli".into(),
        Some(_) => "The stimuli, from the lowest settings to the highest".into(),
        None => format!("The stimuli, by {}", prose::setting(&block.factor)),
    };
    (can_be_drawn && animals <= MAX_ANIMALS).then(|| Snapshot {
        title,
        caption: format!("An example at a trial's onset{under}. In a session they move, are light on dark, and have no labels."),
        panels,
        seed: experiment.study.seed,
        tick: experiment.display.start_tick,
        look: experiment.groups[group].look(block.look),
    })
}

fn paragraph(experiment: &Experiment) -> String {
    let mut text = models::motion(experiment);
    for block in experiment
        .blocks
        .iter()
        .filter(|block| ![STIMULUS, MODEL].contains(&block.factor.as_str()))
    {
        for (key, values) in experiment
            .differences(block)
            .into_iter()
            .filter(|(key, _)| !block.factor.split(' ').any(|varied| varied == *key))
        {
            let sentence = format!(
                " Where {} was varied, {} moved with it ({}), so their effects cannot be told apart.",
                list(block.factor.split(' ').map(prose::setting)),
                prose::setting(key),
                levels(block, &values, list)
            );
            if !text.contains(&sentence) {
                text += &sentence;
            }
        }
    }
    text
}

/// A setting's value at each level. A search has only ends.
fn levels(block: &Block, values: &[String], join: fn(Vec<String>) -> String) -> String {
    match (values, &block.search) {
        ([first, .., last], Some(_)) => format!("{first} to {last}"),
        _ => join(
            values
                .iter()
                .map(|text| {
                    if text.is_empty() {
                        NONE.into()
                    } else {
                        text.clone()
                    }
                })
                .collect(),
        ),
    }
}

pub(crate) fn table(experiment: &Experiment) -> Option<Table> {
    let mut keys = StimulusSpec::keys();
    keys.retain(|key| {
        experiment
            .trials()
            .iter()
            .flat_map(|trial| &trial.panels)
            .any(|panel| panel.stimulus.has(key))
    });
    keys.first()?;
    let mut table = Table::new("Every setting of the stimuli, by block").words("Setting", &keys);
    for block in &experiment.blocks {
        let differences = experiment.differences(block);
        let cell = |key: &str| {
            if let Some((_, values)) = differences.iter().find(|(differing, _)| *differing == key) {
                return levels(block, values, |texts| texts.join(", "));
            }
            values_of(
                key,
                experiment
                    .panels_of(block)
                    .filter(|panel| block.real.is_none() || panel.stimulus.disguise().is_some()),
            )
        };
        table = table.numbers(&block.id, keys.iter().map(|key| cell(key)));
    }
    let note = prose::those_that_hold(&[
        (
            true,
            "Commas set apart the levels, and slashes the conditions. Lengths are in world units, and speeds in world units a step.",
        ),
        (
            keys.contains(&"repulsion_radius"),
            "The three zones are instead in body lengths, of 16 units.",
        ),
        (
            true,
            "The tank is width by height, and in 3D by depth. Shoal's manual defines each setting.",
        ),
    ]);
    Some(table.note(note.join(" ")))
}
