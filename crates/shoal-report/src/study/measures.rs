//! How each stimulus moves, by the measures of `shoal measure`.

use std::collections::BTreeSet;
use std::iter::repeat;

use rayon::prelude::*;
use serde::{Serialize, Serializer};
use shoal_document::{Item, Lazy, Rows, Table, lazy};
use shoal_study::experiment::{Experiment, STIMULUS};
use shoal_tracks::Measures;
use shoal_view::StimulusSpec;
use shoal_votes::Condition;

use super::stimuli::label_of;
use crate::number::{fixed, or_none};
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
    #[serde(skip)]
    is_stand_in: bool,
    /// Its place among the stimuli that differ, each of which is measured once.
    #[serde(skip)]
    stimulus: usize,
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

/// The stimuli are run only for a format that shows their measures. It is None if there are no stimuli.
pub(super) struct Motion(Option<Lazy<Vec<Row>>>);

impl Serialize for Motion {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.0.iter().flat_map(|rows| rows.iter()))
    }
}

impl Motion {
    /// `shown` is the study as it was shown, where that is known.
    pub(crate) fn of(shown: Option<&Experiment>, studies: &[&Experiment]) -> Self {
        let Some(experiment) = shown else {
            return Self(None);
        };
        let label = |name: &str| label_of(name, studies);
        let (mut rows, mut distinct) = (Vec::<Row>::new(), Vec::<StimulusSpec>::new());
        // No two panels of a search are alike.
        let blocks = experiment.blocks.iter();
        for block in blocks.filter(|block| !block.kind.draws_its_levels()) {
            let mut met = BTreeSet::new();
            let trials = experiment.trials_of(block);
            for (trial, panel) in trials.flat_map(|trial| repeat(trial).zip(&trial.panels)) {
                let (level, spec) = (panel.level.to_string(), &panel.stimulus);
                let is_real = block.real.as_ref().is_some_and(|real| level == real.name);
                let condition = match is_real {
                    true => String::new(),
                    false => experiment.full_condition(trial),
                };
                if spec.media().is_some() || !met.insert((condition.clone(), level.clone())) {
                    continue;
                }
                let named = label(&level).filter(|_| is_real || block.factor == STIMULUS);
                let mut title =
                    named.unwrap_or(format!("{} {level}", prose::setting(&block.factor)));
                if !condition.is_empty() {
                    title += ", ";
                    title += &prose::condition(&Condition::plain(&condition), &label);
                }
                let known = distinct.iter().position(|known| known == spec);
                distinct.extend(known.is_none().then(|| spec.clone()));
                rows.push(Row {
                    block: block.id.clone(),
                    condition,
                    level,
                    title,
                    model: spec.model_name(),
                    is_stand_in: spec.recording().is_some_and(|footage| footage.is_simulated),
                    stimulus: known.unwrap_or(distinct.len() - 1),
                    measures: None,
                });
            }
        }
        let (seed, start_tick) = (experiment.study.seed, experiment.display.start_tick);
        Self((!rows.is_empty()).then(|| lazy(move || measured(rows, &distinct, seed, start_tick))))
    }

    pub(super) fn write(&self, paper: &mut Paper) {
        let table = |rows: Lazy<Vec<Row>>| Item::LazyTable(lazy(move || table(&rows)));
        paper.stimulus_tables.extend(self.0.clone().map(table));
    }
}

fn measured(mut rows: Vec<Row>, distinct: &[StimulusSpec], seed: u64, start_tick: u64) -> Vec<Row> {
    let cost = |spec: &StimulusSpec| spec.animals().max(FEWEST);
    let mut animals = 0;
    let affordable = Vec::from_iter(distinct.iter().take_while(|spec| {
        animals += spec.model().map_or(0, |_| cost(spec));
        animals <= MAX_ANIMALS
    }));
    let measure = |spec: &StimulusSpec| {
        let runs = (QUICK_ANIMALS / distinct.len() / cost(spec)).clamp(1, MAX_RUNS);
        let seeds = (0..runs as u64).map(|run| seed.wrapping_add(run));
        shoal_view::measure(spec, seeds, start_tick, SECONDS).ok()
    };
    let measured: Vec<_> = affordable.into_par_iter().map(measure).collect();
    for row in &mut rows {
        row.measures = measured.get(row.stimulus).copied().flatten();
    }
    rows
}

fn table(all: &[Row]) -> Table {
    let mut rows = Rows::new("How each stimulus moved", all);
    if all.iter().any(|row| row.block != all[0].block) {
        rows.words("Block", |row| &row.block);
    }
    rows.words("Stimulus", |row| &row.title);
    if all.iter().any(|row| row.model != all[0].model) {
        rows.words("Source", |row| match row.is_stand_in {
            true => "simulated recording",
            false => row.model,
        });
    }
    for (index, (_, name, unit, decimals)) in Measures::NAMES.into_iter().enumerate() {
        let heading = match unit {
            "" => name.into(),
            unit => format!("{name} ({unit})"),
        };
        let value = |row: &Row| row.measures?.values()[index];
        rows.numbers(heading, |row| {
            or_none(value(row), |value| fixed(value, decimals))
        });
    }
    let unmeasured = all.iter().any(|row| row.measures.is_none());
    rows.table()
                .note(format!("Speed CV is the standard deviation of the speed divided by its mean. Polarisation is 1 when all swim the same way, and milling is 1 when all circle the centre. Paths were sampled 8 times a second. Speed, the distance to the nearest neighbour and the turn rate are medians. A recording was measured whole. A model was measured for {SECONDS} s from a trial's start, as it was shown, in up to {MAX_RUNS} runs, so other runs give somewhat other values."))
                .note(unmeasured.then(|| format!("A row of dashes is a recording that the results folder has lost, or lies beyond the limit of {MAX_ANIMALS} simulated animals.")))
}
