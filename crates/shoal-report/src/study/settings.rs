//! What it takes to rebuild the stimuli: a picture of them, and every setting.

use std::collections::BTreeMap;

use shoal_document::{Item, Snapshot, Table, list};
use shoal_study::experiment::{Block, Experiment, STIMULUS, values_of};
use shoal_view::{BODY, MODEL, StimulusSpec};
use shoal_votes::Condition;

use super::stimuli::label_of;
use super::{media, models, recordings, terms};
use crate::number::NONE;
use crate::paper::Paper;
use crate::prose;
use crate::references::Source;

/// A reader needs these to picture a school, even at their defaults.
const ALWAYS_STATED: [&str; 4] = ["amount", "separation", "cohesion", "alignment"];
/// The sentences on the stimuli have given these.
const SAID_BEFORE: [&str; 6] = [MODEL, "width", "height", "depth", "edges", "predator"];
const MAX_PICTURES: usize = 3;
const MAX_PANELS: usize = 9;
/// More are a blur in print, and slow to draw.
const MAX_ANIMALS: usize = 3_000;

#[derive(Default)]
pub(crate) struct Settings {
    pictures: Vec<Snapshot>,
    paragraphs: Vec<String>,
    /// The works that the paragraphs name.
    sources: Vec<Source>,
    tables: Vec<Table>,
    /// By the id of each block.
    pub(super) moved_together: BTreeMap<String, Vec<&'static str>>,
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
        let mut paragraphs = vec![
            models::look(experiment),
            models::rules(experiment).join(" "),
            paragraph(experiment),
            models::footage(experiment),
            media::sentences(experiment).join(" "),
        ];
        paragraphs.retain(|paragraph| !paragraph.is_empty());
        let moved = |block: &Block| {
            let settings = terms::moved_together(experiment, block).into_iter();
            (block.id.clone(), settings.map(|(key, _)| key).collect())
        };
        Self {
            pictures,
            paragraphs,
            sources: models::sources(experiment),
            tables: Vec::from_iter(
                recordings::table(experiment)
                    .into_iter()
                    .chain(media::table(experiment))
                    .chain(table(experiment)),
            ),
            moved_together: experiment.blocks.iter().map(moved).collect(),
        }
    }

    pub(super) fn write(&self, paper: &mut Paper) {
        paper
            .results
            .extend(self.pictures.iter().cloned().map(Item::Snapshot));
        for paragraph in &self.paragraphs {
            paper.method(paragraph);
        }
        paper.references.cite(&self.sources);
        paper
            .stimulus_tables
            .extend(self.tables.iter().cloned().map(Into::into));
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
            .and_then(|real| Some((label(&real.name)?, real.stimulus.clone()))),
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
    let can_be_drawn = block.deck.is_none() && panels.iter().all(|(_, spec)| spec.check().is_ok());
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
        caption: format!("An example at a trial's start{under}. In a session they move, are light on dark, and have no labels."),
        panels,
        seed: experiment.study.seed,
        tick: experiment.display.start_tick,
        look: experiment.groups[group].look(block.look),
    })
}

/// The settings that matter besides those that were varied.
fn paragraph(experiment: &Experiment) -> String {
    let mut sentences: Vec<String> = Vec::new();
    for block in &experiment.blocks {
        let varied = list(block.factor.split(' ').map(prose::setting));
        for (key, values) in terms::moved_together(experiment, block) {
            let sentence = format!(
                "Where {varied} was varied, {} moved with it ({}), so their effects cannot be told apart.",
                prose::setting(key),
                levels(block, &values, list)
            );
            if !sentences.contains(&sentence) {
                sentences.push(sentence);
            }
        }
    }
    let mut held: Vec<(String, Vec<&str>)> = Vec::new();
    for block in &experiment.blocks {
        let Some(settings) = held_constant(experiment, block) else {
            continue;
        };
        match held.iter_mut().find(|(others, _)| *others == settings) {
            Some((_, blocks)) => blocks.push(&block.id),
            None => held.push((settings, vec![&block.id])),
        }
    }
    for (settings, blocks) in held {
        let place = match &blocks[..] {
            all if all.len() == experiment.blocks.len() => "Throughout".into(),
            [only] => format!("In the block “{only}”"),
            some => format!(
                "In the blocks {}",
                list(some.iter().map(|id| format!("“{id}”")))
            ),
        };
        sentences.push(format!("{place}, {settings}."));
    }
    if models::any(experiment, |spec| spec.model().is_some()) {
        sentences.push(format!(
            "Unless a unit is given, a distance is in world units, of which a fish's body is {BODY}, and a speed is in those units a step. The appendix lists every setting."
        ));
    }
    sentences.join(" ")
}

/// As in `flock size was 50 and speed was 2`, of the settings that all of a block's simulations share.
fn held_constant(experiment: &Experiment, block: &Block) -> Option<String> {
    let panels = experiment.panels_of(block);
    let panels = Vec::from_iter(panels.filter(|panel| panel.stimulus.model().is_some()));
    let first = &panels.first()?.stimulus;
    let changed = first.changes();
    let matters = |key: &str| {
        let is_varied = block.factor.split(' ').any(|varied| varied == key);
        let is_changed = changed.iter().any(|(changed, _)| *changed == key);
        !is_varied && !SAID_BEFORE.contains(&key) && (is_changed || ALWAYS_STATED.contains(&key))
    };
    let mut held = first.values();
    held.retain(|(key, value)| {
        matters(key) && (panels.iter()).all(|panel| panel.stimulus.get(key).as_ref() == Some(value))
    });
    let stated = held
        .iter()
        .map(|(key, value)| match ALWAYS_STATED.contains(key) {
            true => format!("{} was {value}", prose::setting(key)),
            false => format!("{} was {value}", terms::explained(key)),
        });
    (!held.is_empty()).then(|| list(stated))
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
            "Commas set apart the levels, and slashes the conditions. Lengths are in world units, of which a body is 16, and speeds in such units a step.",
        ),
        (
            keys.contains(&"repulsion_radius"),
            "The three zones are instead in body lengths.",
        ),
        (
            true,
            "The tank is width by height, and in 3D by depth. Unlike other lengths, these three do not grow with the fish. Shoal's manual defines each setting.",
        ),
    ]);
    Some(table.note(note.join(" ")))
}
