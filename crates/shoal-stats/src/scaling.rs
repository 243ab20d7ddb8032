//! Scales from paired comparisons.
//!
//! ```
//! use shoal_stats::scaling::{Model, fit};
//!
//! // The first item was preferred 7 times out of 10.
//! let scale = fit(Model::BradleyTerry, &[[0, 7], [3, 0]])?;
//! assert!((scale.values[0] - scale.values[1] - (7.0f64 / 3.0).ln()).abs() < 1e-9);
//! # Ok::<(), shoal_stats::Error>(())
//! ```

use crate::Error;
use crate::error::{self, valid};
use crate::numeric::matrix::{Matrix, add_scaled, dot};
use crate::numeric::tails;

/// Added to both sides of each compared pair where no finite estimate exists.
pub(crate) const HALF_WIN: f64 = 0.5;

/// How a difference in scale becomes the chance of being preferred.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Model {
    /// The logistic function of the difference.
    BradleyTerry,
    /// The standard normal distribution function of the difference: case V, with no √2.
    Thurstone,
}

impl Model {
    /// The chance that an item is preferred to one that lies `difference` below it.
    pub fn chance(self, difference: f64) -> f64 {
        match self {
            Self::BradleyTerry => 1.0 / (1.0 + (-difference).exp()),
            Self::Thurstone => tails::normal_cdf(difference),
        }
    }

    /// The chances of winning and of losing, and the slope of the first.
    fn chances_and_slope(self, difference: f64) -> (f64, f64, f64) {
        let smaller = self.chance(-difference.abs()).max(1e-300);
        let slope = match self {
            Self::BradleyTerry => smaller * (1.0 - smaller),
            Self::Thurstone => tails::normal_density(difference),
        };
        if difference < 0.0 {
            (smaller, 1.0 - smaller, slope)
        } else {
            (1.0 - smaller, smaller, slope)
        }
    }

    /// The derivative of the log chance of a win by this difference.
    pub(crate) fn score(self, difference: f64) -> f64 {
        let (win, _, slope) = self.chances_and_slope(difference);
        slope / win
    }
}

/// A maximum-likelihood scale.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scale {
    /// Each item's value. They sum to zero within each component.
    pub values: Vec<f64>,
    /// From the expected Fisher information, which takes all comparisons as independent.
    pub standard_errors: Vec<f64>,
    /// Of the wins as given, without binomial coefficients.
    pub log_likelihood: f64,
    /// Each item's component, counted from 0. Items of different components were never compared,
    /// even through others, so their values cannot be compared either.
    pub components: Vec<usize>,
    /// Whether some items never lost to the rest, or never won. The likelihood then has no maximum,
    /// and half a win was added to both sides of each compared pair of that component.
    pub is_smoothed: bool,
}

/// Fits a scale to a square table in which `wins[i][j]` counts `i` preferred to `j`.
pub fn fit(model: Model, wins: &[impl AsRef<[u64]>]) -> Result<Scale, Error> {
    let rows: Vec<&[u64]> = wins.iter().map(AsRef::as_ref).collect();
    valid(
        rows.iter().all(|row| row.len() == rows.len()),
        "the table of wins must be square",
    )?;
    valid(
        (0..rows.len()).all(|item| rows[item][item] == 0),
        "an item cannot beat itself",
    )?;
    error::total(rows.iter().copied().flatten())?;
    let counts = rows.iter().copied().flatten().map(|&count| count as f64);
    let table = Matrix::new(rows.len(), counts.collect());
    Ok(Fitted::new(model, &table, vec![0.0; rows.len()], 1e-22).scale)
}

/// A scale, with what the intervals over participants need of it.
pub(crate) struct Fitted {
    pub(crate) scale: Scale,
    inverse_information: Matrix,
}

/// Two items and how often each beat the other.
struct Pair {
    items: (usize, usize),
    wins: (f64, f64),
}

impl Fitted {
    /// Fisher scoring from `values`, until a step gains less than `tolerance`.
    pub(crate) fn new(model: Model, wins: &Matrix, mut values: Vec<f64>, tolerance: f64) -> Self {
        let size = wins.size();
        let (components, is_separated) = connections(wins);
        let pairs = |smoothing: f64| -> Vec<Pair> {
            (0..size)
                .flat_map(|a| (0..a).map(move |b| (a, b)))
                .filter(|&(a, b)| wins[(a, b)] + wins[(b, a)] > 0.0)
                .map(|(a, b)| {
                    let is_smoothed = is_separated[components[a]];
                    let extra = if is_smoothed { smoothing } else { 0.0 };
                    Pair {
                        items: (a, b),
                        wins: (wins[(a, b)] + extra, wins[(b, a)] + extra),
                    }
                })
                .collect()
        };
        let smoothed = pairs(HALF_WIN);
        let mut here = Slope::at(model, &smoothed, &values);
        for _ in 0..500 {
            let mut step = here.inverse_information.times(&here.gradient);
            if dot(&step, &here.gradient) < tolerance {
                break;
            }
            for _ in 0..40 {
                let mut next = values.clone();
                add_scaled(&mut next, &step, 1.0);
                let there = Slope::at(model, &smoothed, &next);
                if there.log_likelihood >= here.log_likelihood * (1.0 + 1e-12) {
                    (values, here) = (next, there);
                    break;
                }
                step.iter_mut().for_each(|by| *by /= 2.0);
            }
        }
        let is_smoothed = is_separated.contains(&true);
        let log_likelihood = if is_smoothed {
            Slope::at(model, &pairs(0.0), &values).log_likelihood
        } else {
            here.log_likelihood
        };
        let mut scale = Scale {
            values: Vec::new(),
            standard_errors: Vec::new(),
            log_likelihood,
            components,
            is_smoothed,
        };
        for item in 0..size {
            let contrast = scale.contrast(item);
            scale.values.push(dot(&contrast, &values));
            let variance = here.inverse_information.quadratic_form(&contrast);
            scale.standard_errors.push(variance.max(0.0).sqrt());
        }
        Self {
            scale,
            inverse_information: here.inverse_information,
        }
    }

    /// How much each item's score moves the difference between two items.
    pub(crate) fn influence_on_difference(&self, item: usize, other: usize) -> Vec<f64> {
        let mut contrast = vec![0.0; self.scale.values.len()];
        (contrast[item], contrast[other]) = (1.0, -1.0);
        self.inverse_information.times(&contrast)
    }

    /// The sandwich standard errors, given the sum of outer products of the participants' scores.
    pub(crate) fn robust_standard_errors(&self, scores: &Matrix) -> Vec<f64> {
        (0..scores.size())
            .map(|item| self.inverse_information.times(&self.scale.contrast(item)))
            .map(|influence| scores.quadratic_form(&influence).max(0.0).sqrt())
            .collect()
    }
}

impl Scale {
    /// The weights of one item minus the mean of its component.
    fn contrast(&self, item: usize) -> Vec<f64> {
        let is_fellow = |other: &&usize| **other == self.components[item];
        let share = 1.0 / self.components.iter().filter(is_fellow).count() as f64;
        let weight = |other| if is_fellow(&other) { -share } else { 0.0 };
        let mut weights: Vec<f64> = self.components.iter().map(weight).collect();
        weights[item] += 1.0;
        weights
    }
}

/// The log-likelihood and its derivatives at one scale.
struct Slope {
    log_likelihood: f64,
    gradient: Vec<f64>,
    inverse_information: Matrix,
}

impl Slope {
    fn at(model: Model, pairs: &[Pair], values: &[f64]) -> Self {
        let mut log_likelihood = 0.0;
        let mut gradient = vec![0.0; values.len()];
        let mut information = Matrix::zeros(values.len());
        for pair in pairs {
            let ((a, b), (won, lost)) = (pair.items, pair.wins);
            let (win, loss, slope) = model.chances_and_slope(values[a] - values[b]);
            log_likelihood += won * win.ln() + lost * loss.ln();
            let pull = slope * (won / win - lost / loss);
            gradient[a] += pull;
            gradient[b] -= pull;
            let weight = (won + lost) * (slope / win) * (slope / loss);
            information.add_outer(&[(a, 1.0), (b, -1.0)], weight);
        }
        Self {
            log_likelihood,
            gradient,
            inverse_information: information.generalised_inverse().0,
        }
    }
}

/// Each item's component, and whether each component splits into winners and losers.
pub(crate) fn connections(wins: &Matrix) -> (Vec<usize>, Vec<bool>) {
    let size = wins.size();
    let reach = |start: usize, is_linked: &dyn Fn(usize, usize) -> bool| {
        let mut found = vec![start];
        let mut is_found = vec![false; size];
        is_found[start] = true;
        let mut next = 0;
        while let Some(&from) = found.get(next) {
            for (to, is_found) in is_found.iter_mut().enumerate() {
                if !*is_found && is_linked(from, to) {
                    *is_found = true;
                    found.push(to);
                }
            }
            next += 1;
        }
        found
    };
    let beat = |a, b| wins[(a, b)] > 0.0;
    let mut components = vec![usize::MAX; size];
    let mut is_separated = Vec::new();
    for start in 0..size {
        if components[start] == usize::MAX {
            let members = reach(start, &|a, b| beat(a, b) || beat(b, a));
            members
                .iter()
                .for_each(|&item| components[item] = is_separated.len());
            let both_ways = reach(start, &beat)
                .len()
                .min(reach(start, &|a, b| beat(b, a)).len());
            is_separated.push(both_ways < members.len());
        }
    }
    (components, is_separated)
}
