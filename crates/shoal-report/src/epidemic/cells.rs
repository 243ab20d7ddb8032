//! Runs grouped by their settings.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use shoal_stats::interval;
use shoal_tables::{Level, Outcome, Run, RunTable};

use super::Measure;
use crate::alpha::Alpha;
use crate::document::capitalised;
use crate::estimate::Estimate;
use crate::json;

/// The essay's number of boids, for a table that gives none.
pub(super) const ESSAY_BOIDS: u64 = 300;
const MAX_CURVE_POINTS: usize = 240;

pub(super) fn setting_title(key: &str) -> String {
    match key {
        "initial_infected" => "the number infected at the start".into(),
        _ => key.replace('_', " "),
    }
}

/// Above a column, or beside an axis.
pub(super) fn setting_heading(key: &str) -> String {
    match key {
        "initial_infected" => "Infected at the start".into(),
        _ => capitalised(key.replace('_', " ")),
    }
}

/// `initial_infected=1 speed=2` in prose.
pub(super) fn series_title(name: &str) -> String {
    let part = |setting: &str| match setting.split_once('=') {
        Some(("initial_infected", count)) => format!("{count} infected at the start"),
        Some((key, value)) => format!("{} {value}", setting_title(key)),
        None => setting.into(),
    };
    name.split(' ').map(part).collect::<Vec<_>>().join(", ")
}

pub(super) struct Sweep {
    /// Every setting in the table.
    pub(super) factors: Vec<String>,
    /// The one along the charts' x axis: separation, unless another is swept more finely than its one or two values.
    pub(super) primary: usize,
    /// The other settings that vary.
    pub(super) others: Vec<usize>,
    /// The primary setting's values, ascending.
    pub(super) levels: Vec<Level>,
    /// The name of each combination of the other settings, ascending.
    pub(super) series: Vec<String>,
    /// In order of series, then level.
    pub(super) cells: Vec<Cell>,
    pub(super) assumes_boids: bool,
    pub(super) model_version: Option<String>,
}

/// The runs with one combination of settings.
pub(super) struct Cell {
    pub(super) series: usize,
    pub(super) level: usize,
    pub(super) runs: Vec<Run>,
    /// For each [`Measure`]. Times are of the runs that infected everyone.
    means: [Option<Estimate>; 3],
    pub(super) sd_ms: Option<f64>,
    /// Boids a second: their number over the mean time.
    pub(super) rate: Option<Estimate>,
    /// Seconds, and the mean share ever infected by then.
    pub(super) curve: Vec<(f64, f64)>,
}

fn boids(run: &Run) -> f64 {
    run.boids.unwrap_or(ESSAY_BOIDS) as f64
}

impl Measure {
    pub(super) fn of(self, run: &Run) -> Option<f64> {
        match (self, run.outcome) {
            (Self::Time, Outcome::AllInfected(ms)) => Some(ms),
            (Self::Time, _) => None,
            (Self::EverInfected, Outcome::AllInfected(_)) => Some(1.0),
            (Self::EverInfected, _) => Some(run.ever_infected? as f64 / boids(run)),
            (Self::Peak, _) => Some(run.peak_infected? as f64 / boids(run)),
        }
    }
}

impl Sweep {
    pub(super) fn new(table: &RunTable, alpha: Alpha) -> Self {
        let varies = |factor: &usize| {
            table
                .runs
                .iter()
                .any(|run| run.settings[*factor] != table.runs[0].settings[*factor])
        };
        let mut others: Vec<usize> = (0..table.factors.len()).filter(varies).collect();
        let separation = table
            .factors
            .iter()
            .position(|factor| factor == "separation")
            .unwrap_or(0);
        let distinct = |factor: usize| {
            table
                .runs
                .iter()
                .map(|run| &run.settings[factor])
                .collect::<BTreeSet<_>>()
        };
        // Two separations are usually a contrast within the sweep of something else.
        let rank = |&factor: &usize| {
            let values = distinct(factor).len();
            (
                factor == separation && values > 2,
                table.factors[factor] != "initial_infected",
                values,
                factor == separation,
            )
        };
        let primary = others
            .iter()
            .copied()
            .max_by_key(rank)
            .unwrap_or(separation);
        others.retain(|&factor| factor != primary);
        let levels: Vec<Level> = distinct(primary).into_iter().cloned().collect();

        let rest = |run: &Run| {
            others
                .iter()
                .map(|&factor| run.settings[factor].clone())
                .collect::<Vec<Level>>()
        };
        let mut groups: Vec<&[Run]> = table
            .runs
            .chunk_by(|a, b| a.settings == b.settings)
            .collect();
        groups.sort_by_cached_key(|runs| (rest(&runs[0]), runs[0].settings[primary].clone()));
        let (mut series, mut cells) = (Vec::new(), Vec::new());
        for same in groups.chunk_by(|a, b| rest(&a[0]) == rest(&b[0])) {
            let level =
                |runs: &[Run]| levels.partition_point(|level| *level < runs[0].settings[primary]);
            cells.extend(
                same.iter()
                    .map(|runs| Cell::new(series.len(), level(runs), runs, alpha)),
            );
            let settings: Vec<String> = others
                .iter()
                .map(|&factor| format!("{}={}", table.factors[factor], same[0][0].settings[factor]))
                .collect();
            series.push(settings.join(" "));
        }
        Self {
            factors: table.factors.clone(),
            primary,
            others,
            levels,
            series,
            cells,
            assumes_boids: table.runs.iter().any(|run| run.boids.is_none()),
            model_version: table.model_version.clone(),
        }
    }

    /// The primary setting, in prose.
    pub(super) fn factor(&self) -> String {
        setting_title(&self.factors[self.primary])
    }

    pub(super) fn runs(&self) -> impl Iterator<Item = &Run> {
        self.cells.iter().flat_map(|cell| &cell.runs)
    }

    pub(super) fn by_series(&self) -> impl Iterator<Item = (&str, &[Cell])> {
        self.cells
            .chunk_by(|a, b| a.series == b.series)
            .map(|cells| (&*self.series[cells[0].series], cells))
    }

    /// The time where outbreaks run their course, and their size where they can die out.
    pub(super) fn measures(&self) -> Vec<Measure> {
        let varies = |measure: Measure| {
            self.runs()
                .any(|run| measure.of(run).is_some_and(|share| share < 1.0))
        };
        let is_timed = self.runs().any(|run| Measure::Time.of(run).is_some());
        // With no recovery, the peak is the share ever infected over again.
        let falls = self
            .runs()
            .any(|run| run.peak_infected.is_some() && run.peak_infected < run.ever_infected);
        let is_sized = !is_timed || self.runs().any(|run| run.outcome == Outcome::DiedOut);
        let wanted = [
            (Measure::Time, is_timed),
            (
                Measure::EverInfected,
                is_sized && varies(Measure::EverInfected),
            ),
            (Measure::Peak, falls && varies(Measure::Peak)),
        ];
        wanted
            .into_iter()
            .filter(|measure| measure.1)
            .map(|measure| measure.0)
            .collect()
    }
}

impl Cell {
    fn new(series: usize, level: usize, runs: &[Run], alpha: Alpha) -> Self {
        let values = |measure: Measure| {
            runs.iter()
                .filter_map(|run| measure.of(run))
                .collect::<Vec<f64>>()
        };
        let mean = |measure, most| Estimate::mean(&values(measure), alpha, (0.0, most));
        let time = mean(Measure::Time, f64::MAX);
        let boids = runs.iter().map(boids).sum::<f64>() / runs.len() as f64;
        Self {
            series,
            level,
            runs: runs.to_vec(),
            means: [
                time,
                mean(Measure::EverInfected, 1.0),
                mean(Measure::Peak, 1.0),
            ],
            sd_ms: interval::standard_deviation(&values(Measure::Time)).ok(),
            rate: time
                .filter(|time| time.value > 0.0)
                .map(|time| time.map(|ms| 1000.0 * boids / ms)),
            curve: mean_curve(runs),
        }
    }

    pub(super) fn mean(&self, measure: Measure) -> Option<Estimate> {
        self.means[measure as usize]
    }

    pub(super) fn count(&self, outcome: Outcome) -> usize {
        self.runs
            .iter()
            .filter(|run| run.outcome == outcome)
            .count()
    }

    /// The runs that infected everyone.
    pub(super) fn finished(&self) -> usize {
        self.runs.len() - self.count(Outcome::DiedOut) - self.count(Outcome::Unfinished)
    }

    pub(super) fn json(&self, sweep: &Sweep) -> Value {
        let settings: Value = sweep
            .factors
            .iter()
            .cloned()
            .zip(self.runs[0].settings.iter().map(|level| json!(level)))
            .collect();
        let means: Value = [Measure::Time, Measure::EverInfected, Measure::Peak]
            .into_iter()
            .map(|measure| (measure.key(), self.mean(measure).map(Estimate::json)))
            .collect();
        let counts = json!({
            "settings": settings,
            "runs": self.runs.len(),
            "all_infected": self.finished(),
            "died_out": self.count(Outcome::DiedOut),
            "unfinished": self.count(Outcome::Unfinished),
            "times_ms": self.runs.iter().map(|run| Measure::Time.of(run)).collect::<Value>(),
        });
        json::merged([
            counts,
            means,
            json!({ "sd_ms": self.sd_ms, "rate": self.rate.map(Estimate::json) }),
        ])
    }
}

/// A run that has ended stays at its last value.
fn mean_curve(runs: &[Run]) -> Vec<(f64, f64)> {
    let curves: Vec<_> = runs
        .iter()
        .filter_map(|run| Some((run.curve.as_ref()?, run)))
        .collect();
    let Some(finest) = curves
        .iter()
        .map(|(curve, _)| curve.step_ms)
        .reduce(f64::min)
    else {
        return Vec::new();
    };
    let end = curves
        .iter()
        .map(|(curve, _)| curve.step_ms * curve.infected.len() as f64)
        .fold(0.0, f64::max);
    let step = finest * (end / finest / MAX_CURVE_POINTS as f64).ceil();
    let at = |ms: f64| {
        let shares = curves.iter().map(|(curve, run)| {
            let last = || {
                run.ever_infected.map_or(
                    curve.infected.last().copied().map_or(0.0, f64::from),
                    |count| count as f64,
                )
            };
            curve
                .infected
                .get((ms / curve.step_ms).round() as usize)
                .copied()
                .map_or_else(last, f64::from)
                / boids(run)
        });
        (ms / 1000.0, shares.sum::<f64>() / curves.len() as f64)
    };
    (0..=(end / step).ceil() as usize)
        .map(|index| at(index as f64 * step))
        .collect()
}
