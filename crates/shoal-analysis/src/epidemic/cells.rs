//! Runs grouped by their settings.

use std::collections::BTreeSet;

use serde::{Serialize, Serializer};
use shoal_stats::interval;
use shoal_votes::{Level, Outcome, Run, RunTable};

use crate::alpha::Alpha;
use crate::estimate::Estimate;
use crate::json::Keyed;

/// The essay's number of boids, for a table that gives none.
pub const ESSAY_BOIDS: u64 = 300;
const MAX_CURVE_POINTS: usize = 240;

/// What is measured of each run.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Measure {
    /// Until every boid is infected, in milliseconds.
    #[serde(rename = "time_ms")]
    Time,
    /// The share of the boids ever infected.
    #[serde(rename = "share_ever_infected")]
    EverInfected,
    /// The largest share infected at once.
    #[serde(rename = "peak_share")]
    Peak,
}

/// One combination of the settings that vary besides the primary one.
#[derive(Clone)]
pub struct Series {
    pub settings: Vec<(String, Level)>,
}

impl Serialize for Series {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let settings = self
            .settings
            .iter()
            .map(|(key, value)| format!("{key}={value}"));
        out.serialize_str(&Vec::from_iter(settings).join(" "))
    }
}

#[derive(Serialize)]
pub struct Sweep {
    #[serde(rename = "runs")]
    pub run_count: usize,
    pub model_version: Option<String>,
    #[serde(rename = "boids_assumed")]
    pub assumes_boids: bool,
    /// The primary setting's key.
    pub factor: String,
    /// Every setting in the table.
    #[serde(skip)]
    pub factors: Vec<String>,
    /// The one along the charts' x axis: separation, unless another is swept more finely than its one or two values.
    #[serde(skip)]
    pub primary: usize,
    /// The other settings that vary.
    #[serde(skip)]
    pub others: Vec<usize>,
    /// The primary setting's values, ascending.
    #[serde(skip)]
    pub levels: Vec<Level>,
    /// They ascend too.
    #[serde(skip)]
    pub series: Vec<Series>,
    /// They are in order of series, then level.
    pub cells: Vec<Cell>,
}

/// The runs with one combination of settings.
#[derive(Serialize)]
pub struct Cell {
    pub settings: Keyed<Level>,
    #[serde(skip)]
    series: usize,
    #[serde(skip)]
    pub level: usize,
    #[serde(skip)]
    pub runs: Vec<Run>,
    #[serde(rename = "runs")]
    run_count: usize,
    pub all_infected: usize,
    pub died_out: usize,
    pub unfinished: usize,
    times_ms: Vec<Option<f64>>,
    /// The mean of the runs that infected everyone.
    pub time_ms: Option<Estimate>,
    share_ever_infected: Option<Estimate>,
    peak_share: Option<Estimate>,
    pub sd_ms: Option<f64>,
    /// Boids a second: their number over the mean time.
    pub rate: Option<Estimate>,
    /// Seconds, and the mean share ever infected by then.
    #[serde(skip)]
    pub curve: Vec<(f64, f64)>,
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
                    .map(|runs| Cell::new(table, series.len(), level(runs), runs, alpha)),
            );
            let setting = |&factor: &usize| {
                (
                    table.factors[factor].clone(),
                    same[0][0].settings[factor].clone(),
                )
            };
            series.push(Series {
                settings: others.iter().map(setting).collect(),
            });
        }
        Self {
            run_count: table.runs.len(),
            factor: table.factors[primary].clone(),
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

    pub fn runs(&self) -> impl Iterator<Item = &Run> {
        self.cells.iter().flat_map(|cell| &cell.runs)
    }

    pub fn by_series(&self) -> impl Iterator<Item = (&Series, &[Cell])> {
        self.cells
            .chunk_by(|a, b| a.series == b.series)
            .map(|cells| (&self.series[cells[0].series], cells))
    }

    /// The time where outbreaks run their course, and their size where they can die out.
    pub fn measures(&self) -> Vec<Measure> {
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
            .filter(|&(_, is_wanted)| is_wanted)
            .map(|(measure, _)| measure)
            .collect()
    }
}

impl Cell {
    fn new(table: &RunTable, series: usize, level: usize, runs: &[Run], alpha: Alpha) -> Self {
        let values =
            |measure: Measure| Vec::from_iter(runs.iter().filter_map(|run| measure.of(run)));
        let mean = |measure, most| Estimate::mean(&values(measure), alpha, (0.0, most));
        let count = |outcome| runs.iter().filter(|run| run.outcome == outcome).count();
        let time_ms = mean(Measure::Time, f64::MAX);
        let boids = runs.iter().map(boids).sum::<f64>() / runs.len() as f64;
        Self {
            settings: table
                .factors
                .iter()
                .cloned()
                .zip(runs[0].settings.clone())
                .collect(),
            series,
            level,
            runs: runs.to_vec(),
            run_count: runs.len(),
            all_infected: values(Measure::Time).len(),
            died_out: count(Outcome::DiedOut),
            unfinished: count(Outcome::Unfinished),
            times_ms: runs.iter().map(|run| Measure::Time.of(run)).collect(),
            time_ms,
            share_ever_infected: mean(Measure::EverInfected, 1.0),
            peak_share: mean(Measure::Peak, 1.0),
            sd_ms: interval::standard_deviation(&values(Measure::Time)).ok(),
            rate: (time_ms.filter(|time| time.value > 0.0))
                .map(|time| time.map(|ms| 1000.0 * boids / ms)),
            curve: mean_curve(runs),
        }
    }

    pub fn mean(&self, measure: Measure) -> Option<Estimate> {
        match measure {
            Measure::Time => self.time_ms,
            Measure::EverInfected => self.share_ever_infected,
            Measure::Peak => self.peak_share,
        }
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
