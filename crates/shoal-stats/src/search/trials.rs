//! The panels of the next trial.

use super::Surface;
use super::model::softmax;
use crate::numeric::matrix::{Matrix, dot};
use crate::resampling::Random;

/// For each panel of a trial.
const CANDIDATES: usize = 7;
/// Candidates lie this many times as far from the optimum as people's choices do.
const REACH: f64 = 1.2;
/// Added to each setting's curvature, so that a flat one is still drawn near its range.
const LEAST_CURVATURE: f64 = 4.0;

/// A Latin hypercube: each setting's range is cut into as many parts as there are panels, and each
/// panel has its own. The panels are in random order.
pub fn space_filling(settings: usize, panels: usize, seed: u64) -> Vec<Vec<f64>> {
    let (mut random, mut trial) = (Random::new(seed), vec![Vec::new(); panels]);
    let mut parts: Vec<usize> = (0..panels).collect();
    for _ in 0..settings {
        random.shuffle(&mut parts);
        for (panel, &part) in trial.iter_mut().zip(&parts) {
            panel.push((part as f64 + random.unit()) / panels as f64);
        }
    }
    trial
}

struct Candidate {
    settings: Vec<f64>,
    utility: f64,
    /// How choosing it would move the optimum.
    influence: Vec<f64>,
}

impl Surface {
    /// Panels around the optimum among which a choice would say most about it, in random order.
    ///
    /// Mix such trials evenly with [`space_filling`] ones, or the intervals will be too narrow under skew.
    pub fn informative(&self, panels: usize, seed: u64) -> Vec<Vec<f64>> {
        let (count, mut random) = (self.model.settings, Random::new(seed));
        let mut precision = Matrix::zeros(count);
        for (a, b) in (0..count).flat_map(|a| (0..count).map(move |b| (a, b))) {
            precision[(a, b)] =
                self.model.curvature(a, b).0 + if a == b { LEAST_CURVATURE } else { 0.0 };
        }
        let root = precision.generalised_inverse().0.cholesky();
        let draw = |_| {
            let offsets = root.times(&(0..count).map(|_| random.normal()).collect::<Vec<_>>());
            let place = |(centre, offset): (&f64, f64)| (centre + REACH * offset).clamp(0.0, 1.0);
            let settings: Vec<f64> = self.optimum().iter().zip(offsets).map(place).collect();
            let mut gradient = vec![0.0; self.model.len()];
            let utility = self.model.utility(&settings, Some(&mut gradient));
            let rows = self.covariance.rows().take(count);
            Candidate {
                influence: rows.map(|row| dot(row, &gradient)).collect(),
                utility,
                settings,
            }
        };
        let candidates: Vec<Candidate> = (0..CANDIDATES * panels).map(draw).collect();
        let mut trial: Vec<&Candidate> = candidates.iter().take(panels).collect();
        for (index, candidate) in candidates.iter().enumerate().skip(panels) {
            let before = worth(&trial);
            let replaced = std::mem::replace(&mut trial[index % panels], candidate);
            if worth(&trial) <= before {
                trial[index % panels] = replaced;
            }
        }
        random.shuffle(&mut trial);
        trial.iter().map(|panel| panel.settings.clone()).collect()
    }
}

/// How far the answer is expected to move the optimum, squared.
fn worth(trial: &[&Candidate]) -> f64 {
    let shares = softmax(trial.iter().map(|candidate| candidate.utility).collect());
    let variance = |setting: usize| {
        let moment = |power: i32| {
            let part =
                |(panel, share): (&&Candidate, &f64)| share * panel.influence[setting].powi(power);
            trial.iter().zip(&shares).map(part).sum::<f64>()
        };
        moment(2) - moment(1).powi(2)
    };
    (0..trial[0].influence.len()).map(variance).sum()
}
