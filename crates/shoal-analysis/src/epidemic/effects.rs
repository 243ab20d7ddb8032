//! Which settings change a measure.

use std::collections::BTreeMap;

use serde::Serialize;
use shoal_stats::anova::{self, Term};
use shoal_stats::correlation::{self, Correlation};
use shoal_stats::{FTest, Interval, Test};
use shoal_votes::Level;

use super::cells::{Cell, Measure, Series, Sweep};
use crate::alpha::Alpha;
use crate::estimate::Estimate;

/// With more series, only all of them together are tested.
const MAX_SERIES_TESTED: usize = 24;

#[derive(Serialize)]
pub struct Effects {
    pub measure: Measure,
    /// One for each setting that varies, the primary one first.
    pub settings: Vec<SettingEffect>,
    pub residual: Option<Residual>,
    /// Of the primary setting: all runs first.
    pub subsets: Vec<Subset>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Residual {
    pub sum_sq: f64,
    pub df: usize,
}

#[derive(Serialize)]
pub struct SettingEffect {
    #[serde(rename = "setting")]
    pub name: String,
    /// The keys of the other settings that vary, which are taken as one factor.
    #[serde(skip)]
    pub others: Vec<String>,
    #[serde(rename = "anova")]
    pub term: Option<Term>,
    pub interaction: Option<Term>,
    pub levels: Vec<Level>,
    /// The mean at each of those levels, over the other settings.
    pub means: Vec<Estimate>,
    /// The largest difference between two of its values that the data allows.
    pub difference_ruled_out: Option<f64>,
}

/// Tests of the primary setting on some of the runs.
#[derive(Serialize)]
pub struct Subset {
    /// The other settings, if they are held fixed.
    pub series: Option<Series>,
    /// The primary setting's highest value, if it is left out.
    pub without: Option<Level>,
    pub runs: usize,
    #[serde(rename = "anova")]
    pub one_way: Option<Term>,
    pub welch: Option<FTest>,
    pub kruskal_wallis: Option<Test>,
    pub pearson: Option<Correlation>,
    pub pearson_interval: Option<Interval>,
    pub spearman: Option<Correlation>,
    /// The same two, of the cells' rates.
    pub rate_pearson: Option<Correlation>,
    pub rate_spearman: Option<Correlation>,
}

impl Effects {
    pub(super) fn new(sweep: &Sweep, measure: Measure, alpha: Alpha) -> Self {
        let mut residual = None;
        let varying: Vec<usize> = (sweep.levels.len() > 1)
            .then_some(sweep.primary)
            .into_iter()
            .chain(sweep.others.iter().copied())
            .collect();
        let settings = varying
            .iter()
            .map(|&factor| {
                SettingEffect::new(sweep, &varying, factor, measure, alpha, &mut residual)
            })
            .collect();
        let mut subsets = Vec::new();
        let each_series = sweep
            .by_series()
            .filter(|_| (2..=MAX_SERIES_TESTED).contains(&sweep.series.len()))
            .map(|(name, cells)| (Some(name), cells));
        let all: Vec<(Option<&Series>, &[Cell])> = [(None, &sweep.cells[..])]
            .into_iter()
            .chain(each_series)
            .collect();
        // A trend can rest on the last level alone.
        let last = sweep
            .levels
            .last()
            .filter(|last| sweep.levels.len() > 3 && last.number().is_some());
        for without in [None]
            .into_iter()
            .chain(last.map(Some))
            .filter(|_| sweep.levels.len() > 1)
        {
            subsets.extend(all.iter().map(|&(series, cells)| {
                Subset::new(sweep, cells, series, without, measure, alpha)
            }));
        }
        Self {
            measure,
            settings,
            residual,
            subsets,
        }
    }
}

fn values(cell: &Cell, measure: Measure) -> impl Iterator<Item = f64> {
    cell.runs.iter().filter_map(move |run| measure.of(run))
}

/// From level, combination of the other settings and value, with each combination's mean taken out.
fn widest_difference(observations: &[(usize, usize, f64)], alpha: Alpha) -> Option<f64> {
    let mut combinations: BTreeMap<usize, (f64, f64)> = BTreeMap::new();
    for &(_, combination, value) in observations {
        let (sum, count) = combinations.entry(combination).or_default();
        (*sum, *count) = (*sum + value, *count + 1.0);
    }
    let mut levels: BTreeMap<usize, Vec<f64>> = BTreeMap::new();
    for &(level, combination, value) in observations {
        let (sum, count) = combinations[&combination];
        // Taking a mean out shrinks the spread, by as much as this puts back.
        let deviation = (value - sum / count) * (count / (count - 1.0)).sqrt();
        let deviations = levels.entry(level).or_default();
        if count > 1.0 {
            deviations.push(deviation);
        }
    }
    let means: Vec<_> = levels
        .values()
        .map(|values| Estimate::mean(values, alpha, (f64::MIN, f64::MAX)))
        .collect();
    crate::estimate::widest_gap(&means)
}

impl SettingEffect {
    fn new(
        sweep: &Sweep,
        varying: &[usize],
        factor: usize,
        measure: Measure,
        alpha: Alpha,
        residual: &mut Option<Residual>,
    ) -> Self {
        let others: Vec<usize> = varying
            .iter()
            .copied()
            .filter(|&other| other != factor)
            .collect();
        let mut groups: BTreeMap<&Level, (usize, Vec<f64>)> = BTreeMap::new();
        let mut combinations = BTreeMap::new();
        let mut observations = Vec::new();
        for cell in sweep
            .cells
            .iter()
            .filter(|cell| cell.mean(measure).is_some())
        {
            let settings = &cell.runs[0].settings;
            let (next_level, next_combination) = (groups.len(), combinations.len());
            let (level, group) = groups
                .entry(&settings[factor])
                .or_insert((next_level, Vec::new()));
            let combination = *combinations
                .entry(
                    others
                        .iter()
                        .map(|&other| &settings[other])
                        .collect::<Vec<_>>(),
                )
                .or_insert(next_combination);
            group.extend(values(cell, measure));
            observations.extend(values(cell, measure).map(|value| (*level, combination, value)));
        }
        let two_way = anova::two_way(&observations).ok();
        *residual = residual.or(two_way.map(|found| Residual {
            sum_sq: found.residual_sum_of_squares,
            df: found.residual_df,
        }));
        let one_way = || {
            anova::one_way(
                &groups
                    .values()
                    .map(|(_, values)| values)
                    .collect::<Vec<_>>(),
            )
            .ok()
            .filter(|_| combinations.len() == 1)
        };
        let most = if measure == Measure::Time {
            f64::MAX
        } else {
            1.0
        };
        let (levels, means) = groups
            .iter()
            .filter_map(|(&level, (_, values))| {
                Some((level.clone(), Estimate::mean(values, alpha, (0.0, most))?))
            })
            .unzip();
        Self {
            name: sweep.factors[factor].clone(),
            others: Vec::from_iter(others.iter().map(|&other| sweep.factors[other].clone())),
            levels,
            term: two_way.map(|found| found.first).or_else(one_way),
            interaction: two_way.and_then(|found| found.interaction),
            difference_ruled_out: widest_difference(&observations, alpha),
            means,
        }
    }
}

impl Subset {
    fn new(
        sweep: &Sweep,
        cells: &[Cell],
        series: Option<&Series>,
        without: Option<&Level>,
        measure: Measure,
        alpha: Alpha,
    ) -> Self {
        let cells: Vec<&Cell> = cells
            .iter()
            .filter(|cell| Some(&sweep.levels[cell.level]) != without)
            .collect();
        let measured: Vec<(usize, f64)> = cells
            .iter()
            .flat_map(|cell| values(cell, measure).map(|value| (cell.level, value)))
            .collect();
        // An unfinished run is known to be slower than the finished ones, which is all that a rank needs.
        let slowest = 2.0 * measured.iter().map(|&(_, value)| value).fold(1.0, f64::max);
        let unfinished = cells
            .iter()
            .flat_map(|cell| std::iter::repeat_n((cell.level, slowest), cell.unfinished));
        let ranked: Vec<(usize, f64)> = measured
            .iter()
            .copied()
            .chain(unfinished.filter(|_| measure == Measure::Time))
            .collect();
        let rates: Vec<(usize, f64)> = cells
            .iter()
            .filter(|_| measure == Measure::Time)
            .filter_map(|cell| Some((cell.level, cell.rate?.value)))
            .collect();

        let grouped = |runs: &[(usize, f64)]| {
            let mut groups = vec![Vec::new(); sweep.levels.len()];
            runs.iter()
                .for_each(|&(level, value)| groups[level].push(value));
            groups.retain(|group| !group.is_empty());
            groups
        };
        let correlate =
            |runs: &[(usize, f64)],
             by: fn(&[f64], &[f64]) -> Result<Correlation, shoal_stats::Error>| {
                let x: Option<Vec<f64>> = runs
                    .iter()
                    .map(|&(level, _)| sweep.levels[level].number())
                    .collect();
                by(
                    &x?,
                    &runs.iter().map(|&(_, value)| value).collect::<Vec<f64>>(),
                )
                .ok()
            };
        let pearson = correlate(&measured, correlation::pearson);
        Self {
            series: series.cloned(),
            without: without.cloned(),
            runs: measured.len(),
            one_way: anova::one_way(&grouped(&measured)).ok(),
            welch: anova::welch(&grouped(&measured)).ok(),
            kruskal_wallis: anova::kruskal_wallis(&grouped(&ranked)).ok(),
            pearson,
            pearson_interval: pearson.and_then(|found| found.interval(alpha.confidence()).ok()),
            spearman: correlate(&ranked, correlation::spearman),
            rate_pearson: correlate(&rates, correlation::pearson),
            rate_spearman: correlate(&rates, correlation::spearman),
        }
    }
}
