//! How each stimulus moves, by the measures of `shoal measure`.

use rayon::prelude::*;
use serde::{Serialize, Serializer};
use shoal_document::Table;
use shoal_study::experiment::{Experiment, Panel, STIMULUS};
use shoal_tracks::Measures;
use shoal_view::StimulusSpec;
use shoal_votes::Condition;

use super::stimuli::label_of;
use crate::number::{NONE, fixed};
use crate::paper::Paper;
use crate::prose;

const SECONDS: f64 = 10.0;
/// The animals of all runs together, as far as a quick report allows several. A run costs at least as much as `FEWEST` animals.
const QUICK_ANIMALS: usize = 1_200;
const FEWEST: usize = 20;
const MAX_RUNS: usize = 30;
/// More animals in all would hold the report up for over ten seconds.
const MAX_ANIMALS: usize = 50_000;

#[derive(Serialize)]
struct Row {
    block: String,
    condition: String,
    level: String,
    #[serde(skip)]
    title: String,
    model: &'static str,
    /// None for a lost recording, and beyond the limit.
    #[serde(flatten, serialize_with = "serialize_measures")]
    measures: Option<Measures>,
}

fn serialize_measures<S: Serializer>(
    measures: &Option<Measures>,
    out: S,
) -> Result<S::Ok, S::Error> {
    let keys = Measures::NAMES.iter().map(|(key, ..)| key);
    out.collect_map(keys.zip(measures.unwrap_or_default().values()))
}

#[derive(Default, Serialize)]
#[serde(transparent)]
pub(super) struct Motion {
    rows: Vec<Row>,
}

impl Motion {
    /// `shown` is the study as it was shown, where that is known.
    pub(crate) fn of(shown: Option<&Experiment>, studies: &[&Experiment]) -> Self {
        let Some(experiment) = shown else {
            return Self::default();
        };
        let label = |name: &str| label_of(name, studies);
        let (mut rows, mut distinct): (Vec<(Row, usize)>, Vec<&StimulusSpec>) =
            (Vec::new(), Vec::new());
        // No two panels of a search are alike.
        for block in experiment
            .blocks
            .iter()
            .filter(|block| block.search.is_none())
        {
            let mut met: Vec<(String, &Panel)> = Vec::new();
            for (trial, panel) in experiment
                .trials_of(block)
                .flat_map(|trial| trial.panels.iter().map(move |panel| (trial, panel)))
            {
                let is_real = block
                    .real
                    .as_ref()
                    .is_some_and(|real| panel.level.to_string() == real.name);
                let condition = if is_real {
                    String::new()
                } else {
                    experiment.full_condition(trial)
                };
                if met
                    .iter()
                    .any(|(known, other)| *known == condition && other.level == panel.level)
                {
                    continue;
                }
                met.push((condition.clone(), panel));
                let level = panel.level.to_string();
                let named = label(&level).filter(|_| is_real || block.factor == STIMULUS);
                let mut title =
                    named.unwrap_or(format!("{} {level}", prose::setting(&block.factor)));
                if !condition.is_empty() {
                    title += &format!(
                        ", {}",
                        prose::condition(&Condition::plain(&condition), &label)
                    );
                }
                let index = distinct
                    .iter()
                    .position(|known| **known == panel.stimulus)
                    .unwrap_or_else(|| {
                        distinct.push(&panel.stimulus);
                        distinct.len() - 1
                    });
                rows.push((
                    Row {
                        block: block.id.clone(),
                        condition,
                        level,
                        title,
                        model: panel.stimulus.model_name(),
                        measures: None,
                    },
                    index,
                ));
            }
        }
        let mut animals = 0;
        let affordable = distinct.iter().take_while(|spec| {
            animals += if spec.recording().is_some() {
                0
            } else {
                spec.animals().max(FEWEST)
            };
            animals <= MAX_ANIMALS
        });
        let measure = |spec: &&StimulusSpec| {
            let seeds = (0..(QUICK_ANIMALS / distinct.len() / spec.animals().max(FEWEST))
                .clamp(1, MAX_RUNS) as u64)
                .map(|run| experiment.study.seed.wrapping_add(run));
            shoal_view::measure(spec, seeds, experiment.display.start_tick, SECONDS).ok()
        };
        let measured: Vec<_> = affordable
            .collect::<Vec<_>>()
            .into_par_iter()
            .map(measure)
            .collect();
        Self {
            rows: rows
                .into_iter()
                .map(|(row, index)| Row {
                    measures: measured.get(index).copied().flatten(),
                    ..row
                })
                .collect(),
        }
    }

    pub(super) fn write(&self, paper: &mut Paper) {
        let Some(first) = self.rows.first() else {
            return;
        };
        let mut table = Table::new("How each stimulus moved");
        if self.rows.iter().any(|row| row.block != first.block) {
            table = table.words("Block", self.rows.iter().map(|row| &row.block));
        }
        table = table.words("Stimulus", self.rows.iter().map(|row| &row.title));
        if self.rows.iter().any(|row| row.model != first.model) {
            table = table.words(
                "Source",
                self.rows
                    .iter()
                    .map(|row| row.model.replace("-rec", " rec")),
            );
        }
        for (index, (_, name, unit, decimals)) in Measures::NAMES.into_iter().enumerate() {
            let cell = |row: &Row| {
                row.measures
                    .and_then(|measures| measures.values()[index])
                    .map_or(NONE.into(), |value| fixed(value, decimals))
            };
            table = table.numbers(
                if unit.is_empty() {
                    name.into()
                } else {
                    format!("{name} ({unit})")
                },
                self.rows.iter().map(cell),
            );
        }
        let unmeasured = self.rows.iter().any(|row| row.measures.is_none());
        paper.method_tables.push(
            table
                .note(format!("Paths were sampled 8 times a second. Speed, the distance to the nearest neighbour and the turn rate are medians. A recording was measured whole. A model was measured for {SECONDS} s from a trial's onset, as it was shown, in up to {MAX_RUNS} runs, so other seeds give somewhat other values."))
                .note(unmeasured.then(|| format!("A row of dashes is a recording that the results folder has lost, or lies beyond the limit of {MAX_ANIMALS} simulated animals."))),
        );
    }
}
