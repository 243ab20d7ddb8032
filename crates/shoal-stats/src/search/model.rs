//! The utility, its prior, and the likelihood of choices under it.
//!
//! A panel x has the utility -|L'y|²/2, where y_j = (exp(g_j (x_j - m_j)) - 1) / g_j. m is the
//! optimum, g bends each axis, and L is lower triangular.

use rayon::prelude::*;

use super::{Choice, MAX_SETTINGS};
use crate::numeric::matrix::{Matrix, add_scaled};

/// The share of answers that are taken to be random.
const LAPSES: f64 = 0.05;
/// Choices to a piece of work. Fixed, so that threads cannot change a result.
const BATCH: usize = 256;

#[derive(Clone, Debug)]
pub(super) struct Model {
    pub(super) settings: usize,
    /// m, then g, then L row by row.
    values: Vec<f64>,
}

/// The mean and standard deviation of each value.
fn priors(settings: usize) -> impl Iterator<Item = (f64, f64)> {
    let triangle = (0..settings)
        .flat_map(|row| (0..=row).map(move |column| (if row == column { 3.5 } else { 0.0 }, 2.0)));
    std::iter::repeat_n((0.5, 0.3), settings)
        .chain(std::iter::repeat_n((0.0, 2.0), settings))
        .chain(triangle)
}

impl Model {
    pub(super) fn prior(settings: usize) -> Self {
        Self {
            settings,
            values: priors(settings).map(|prior| prior.0).collect(),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.values.len()
    }

    pub(super) fn precisions(&self) -> impl Iterator<Item = f64> {
        priors(self.settings).map(|prior| prior.1.powi(-2))
    }

    pub(super) fn optimum(&self) -> &[f64] {
        &self.values[..self.settings]
    }

    fn place(&self, row: usize, column: usize) -> usize {
        2 * self.settings + row * (row + 1) / 2 + column
    }

    /// An entry of LL', and its gradient.
    pub(super) fn curvature(&self, a: usize, b: usize) -> (f64, Vec<f64>) {
        let (mut value, mut gradient) = (0.0, vec![0.0; self.len()]);
        for [own, other] in
            (0..=a.min(b)).map(|column| [self.place(a, column), self.place(b, column)])
        {
            value += self.values[own] * self.values[other];
            gradient[own] += self.values[other];
            gradient[other] += self.values[own];
        }
        (value, gradient)
    }

    pub(super) fn moved(&self, step: &[f64], share: f64) -> Self {
        let mut next = self.clone();
        add_scaled(&mut next.values, step, share);
        for value in &mut next.values[..self.settings] {
            *value = value.clamp(0.0, 1.0);
        }
        next
    }

    /// Also writes its gradient, if given room.
    pub(super) fn utility(&self, panel: &[f64], gradient: Option<&mut [f64]>) -> f64 {
        let count = self.settings;
        let (mut bent, mut mixed) = ([0.0; MAX_SETTINGS], [0.0; MAX_SETTINGS]);
        for (row, x) in panel.iter().enumerate().take(count) {
            let (gap, bend) = (x - self.values[row], self.values[count + row]);
            bent[row] = if bend.abs() < 1e-6 {
                gap
            } else {
                (bend * gap).exp_m1() / bend
            };
            (0..=row).for_each(|column| {
                mixed[column] += self.values[self.place(row, column)] * bent[row]
            });
        }
        if let Some(gradient) = gradient {
            for (row, x) in panel.iter().enumerate() {
                let (gap, bend) = (x - self.values[row], self.values[count + row]);
                let pull: f64 = (0..=row)
                    .map(|column| self.values[self.place(row, column)] * mixed[column])
                    .sum();
                let slope = 1.0 + bend * bent[row];
                gradient[row] = pull * slope;
                gradient[count + row] = -pull
                    * if bend.abs() < 1e-6 {
                        gap * gap / 2.0
                    } else {
                        (gap * slope - bent[row]) / bend
                    };
                (0..=row).for_each(|column| {
                    gradient[self.place(row, column)] = -bent[row] * mixed[column]
                });
            }
        }
        -0.5 * mixed.iter().map(|part| part * part).sum::<f64>()
    }

    /// The chance of each panel, lapses included.
    pub(super) fn chances(&self, panels: &[Vec<f64>]) -> Vec<f64> {
        let utilities = panels.iter().map(|panel| self.utility(panel, None));
        let shares = softmax(utilities.collect()).into_iter();
        Vec::from_iter(shares.map(|share| with_lapses(share, panels.len())))
    }

    fn log_prior(&self) -> f64 {
        let values = self.values.iter().zip(priors(self.settings));
        let squares = values.map(|(value, (mean, deviation))| ((value - mean) / deviation).powi(2));
        -0.5 * squares.sum::<f64>()
    }

    pub(super) fn log_posterior(&self, choices: &[Choice]) -> f64 {
        let ln_chance = |choice: &Choice| self.chances(&choice.panels)[choice.chosen].ln();
        self.log_prior() + choices.iter().map(ln_chance).sum::<f64>()
    }
}

fn with_lapses(share: f64, panels: usize) -> f64 {
    (1.0 - LAPSES) * share + LAPSES / panels as f64
}

pub(super) fn softmax(mut utilities: Vec<f64>) -> Vec<f64> {
    let highest = utilities.iter().copied().fold(f64::MIN, f64::max);
    utilities
        .iter_mut()
        .for_each(|utility| *utility = (*utility - highest).exp());
    let total: f64 = utilities.iter().sum();
    utilities.iter_mut().for_each(|share| *share /= total);
    utilities
}

/// What some choices say about a model.
pub(super) struct Sums {
    pub(super) log_posterior: f64,
    pub(super) score: Vec<f64>,
    pub(super) information: Matrix,
}

impl Sums {
    /// Without the prior.
    pub(super) fn of<'a>(model: &Model, choices: impl IntoIterator<Item = &'a Choice>) -> Self {
        let size = model.len();
        let mut sums = Self {
            log_posterior: 0.0,
            score: vec![0.0; size],
            information: Matrix::zeros(size),
        };
        let (mut gradients, mut mean) = (Vec::new(), vec![0.0; size]);
        for Choice { panels, chosen, .. } in choices {
            gradients.resize(size * panels.len(), 0.0);
            let utilities = panels
                .iter()
                .zip(gradients.chunks_mut(size))
                .map(|(panel, gradient)| model.utility(panel, Some(gradient)));
            let shares = softmax(utilities.collect());
            mean.fill(0.0);
            for (gradient, share) in gradients.chunks(size).zip(&shares) {
                add_scaled(&mut mean, gradient, *share);
            }
            for (panel, (gradient, &share)) in gradients.chunks_mut(size).zip(&shares).enumerate() {
                add_scaled(gradient, &mean, -1.0);
                let chance = with_lapses(share, panels.len());
                let earnest = (1.0 - LAPSES) * share / chance;
                sums.information
                    .add_dense_outer(gradient, earnest * earnest * chance);
                if panel == *chosen {
                    sums.log_posterior += chance.ln();
                    add_scaled(&mut sums.score, gradient, earnest);
                }
            }
        }
        sums
    }

    pub(super) fn with_prior(model: &Model, choices: &[Choice]) -> Self {
        let mut sums = Self::of(model, []);
        let batches = choices.par_chunks(BATCH);
        let parts: Vec<_> = batches.map(|batch| Self::of(model, batch)).collect();
        for part in parts {
            sums.log_posterior += part.log_posterior;
            add_scaled(&mut sums.score, &part.score, 1.0);
            sums.information.add_scaled(&part.information, 1.0);
        }
        sums.log_posterior += model.log_prior();
        for (index, (mean, deviation)) in priors(model.settings).enumerate() {
            sums.score[index] -= (model.values[index] - mean) / deviation.powi(2);
            sums.information[(index, index)] += deviation.powi(-2);
        }
        sums
    }

    /// Fisher's step. An optimum that presses on the end of its range stays there.
    pub(super) fn step(&self, model: &Model) -> Vec<f64> {
        let mut information = self.information.clone();
        for (setting, (&place, &score)) in model.optimum().iter().zip(&self.score).enumerate() {
            if place <= 0.0 && score < 0.0 || place >= 1.0 && score > 0.0 {
                for other in 0..model.len() {
                    (information[(setting, other)], information[(other, setting)]) = (0.0, 0.0);
                }
            }
        }
        information.generalised_inverse().0.times(&self.score)
    }
}
