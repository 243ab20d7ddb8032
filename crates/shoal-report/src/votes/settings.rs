//! What it takes to rebuild the stimuli: a picture of them, and every setting.

use shoal_sim::TICKS_PER_SECOND;
use shoal_study::experiment::{Block, Experiment, STIMULUS, values_of};

use super::prose;
use crate::analysis::Part;
use crate::document::number::trimmed;
use crate::document::{Document, Item, Snapshot, Table, list};
use crate::json::Object;

const MAX_PICTURES: usize = 3;
const MAX_PANELS: usize = 9;
/// More are a blur in print, and slow to draw.
const MAX_ANIMALS: usize = 3_000;

#[derive(Default)]
pub(super) struct Settings {
    pictures: Vec<Snapshot>,
    paragraph: Option<String>,
    table: Option<Table>,
}

impl Settings {
    /// `shown` is the study as it was shown, where that is known.
    pub(super) fn of(shown: Option<&Experiment>, studies: &[&Experiment]) -> Self {
        let Some(experiment) = shown else {
            return Self::default();
        };
        let mut pictures: Vec<Snapshot> = Vec::new();
        for picture in experiment
            .blocks
            .iter()
            .filter_map(|block| snapshot(experiment, block, studies))
        {
            if pictures.len() < MAX_PICTURES
                && pictures.iter().all(|other| other.panels != picture.panels)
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
}

/// Each level under the middle condition.
fn snapshot(experiment: &Experiment, block: &Block, studies: &[&Experiment]) -> Option<Snapshot> {
    let condition = &block.conditions[block.conditions.len() / 2];
    let label = |name: &str| {
        Some(
            studies
                .iter()
                .find_map(|study| study.stimulus(name))?
                .label
                .clone(),
        )
    };
    let mut panels = Vec::new();
    for level in block
        .levels
        .iter()
        .step_by(block.levels.len().div_ceil(MAX_PANELS))
    {
        let trials = experiment
            .trials_of(block)
            .filter(|trial| trial.condition == *condition);
        let panel = trials
            .flat_map(|trial| &trial.panels)
            .find(|panel| panel.level == *level)?;
        let named = label(&level.to_string()).filter(|_| block.factor == STIMULUS);
        panels.push((
            named.unwrap_or(format!("{} {level}", prose::setting(&block.factor))),
            panel.stimulus.clone(),
        ));
    }
    let under = match condition.is_empty() {
        true => String::new(),
        false => format!(
            ", with {}",
            prose::condition(&shoal_tables::Condition::plain(condition), &label)
        ),
    };
    (panels.iter().map(|panel| panel.1.animals()).sum::<usize>() <= MAX_ANIMALS).then(|| Snapshot {
        title: if block.factor == STIMULUS { "The stimuli".into() } else { format!("The stimuli, by {}", prose::setting(&block.factor)) },
        caption: format!("An example at a trial's onset{under}. In a session they move, are light on dark, and have no labels."),
        panels,
        seed: experiment.study.seed,
        tick: experiment.display.start_tick,
        shape: experiment.display.shape,
    })
}

fn paragraph(experiment: &Experiment) -> String {
    let display = &experiment.display;
    let mut text = format!(
        "Each boid steered by Reynolds' three rules, with its neighbours within the separation, alignment and cohesion radii, and the three weights. The model took {TICKS_PER_SECOND} steps a second. A flock ran unseen for {} s, and was shown after a fixation cross of at least {} s. The flocks of one trial started from the same seed.",
        trimmed(display.start_tick as f64 / f64::from(TICKS_PER_SECOND), 2),
        display.fixation_seconds
    );
    for block in experiment
        .blocks
        .iter()
        .filter(|block| block.factor != STIMULUS)
    {
        for (key, values) in experiment
            .differences(block)
            .into_iter()
            .filter(|(key, _)| *key != block.factor)
        {
            let sentence = format!(
                " Where {} was varied, {} moved with it ({}), so their effects cannot be told apart.",
                prose::setting(&block.factor),
                prose::setting(key),
                list(values)
            );
            if !text.contains(&sentence) {
                text += &sentence;
            }
        }
    }
    text
}

fn table(experiment: &Experiment) -> Option<Table> {
    let settings = experiment
        .trials()
        .first()?
        .panels
        .first()?
        .stimulus
        .settings();
    let mut table = Table::new("Every setting of the stimuli, by block")
        .words("Setting", settings.iter().map(|setting| setting.key()));
    for block in &experiment.blocks {
        let differences = experiment.differences(block);
        let cell = |key: &str| {
            if let Some((_, values)) = differences.iter().find(|one| one.0 == key) {
                return values.join(", ");
            }
            values_of(key, experiment.panels_of(block))
        };
        table = table.numbers(
            &block.id,
            settings.iter().map(|setting| cell(setting.key())),
        );
    }
    let note = "Commas set apart the levels, and slashes the conditions. Lengths are in world units, and speeds in world units a step. The tank is width by height. Shoal's manual defines each setting.";
    Some(table.note(note.to_owned()))
}

impl Part for Settings {
    fn json(&self, _: &mut Object) {}

    fn write(&self, document: &mut Document) {
        document
            .results
            .extend(self.pictures.iter().cloned().map(Item::Snapshot));
        document.methods.extend(self.paragraph.clone());
        document.method_tables.extend(self.table.clone());
    }
}
