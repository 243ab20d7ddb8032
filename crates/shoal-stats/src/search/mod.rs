//! Finds the best combination of several settings, from choices among panels that differ in all of them.
//!
//! Each setting is scaled to run from 0 to 1. A panel's utility falls away from one optimum as a
//! quadratic in which settings may trade off, on axes that may be bent.
//!
//! ```
//! use shoal_stats::search::{Choice, Surface, space_filling};
//!
//! // Twenty people always pick the panel nearest to 0.3, 0.6.
//! let gap = |panel: &[f64]| (panel[0] - 0.3).hypot(panel[1] - 0.6);
//! let choose = |trial: usize| {
//!     let panels = space_filling(2, 5, trial as u64);
//!     let chosen = (0..5).min_by(|&a, &b| gap(&panels[a]).total_cmp(&gap(&panels[b])));
//!     Choice::new(trial / 10, panels, chosen.unwrap_or(0))
//! };
//! let choices: Vec<Choice> = (0..200).map(choose).collect();
//! assert!(gap(Surface::fit(2, &choices)?.optimum()) < 0.05);
//! # Ok::<(), shoal_stats::Error>(())
//! ```

mod estimates;
mod model;
mod trials;

pub use estimates::{Estimates, SettingEstimate, TradeOff};
use model::{Model, Sums};
pub use trials::space_filling;

use crate::Error;
use crate::error::valid;
use crate::numeric::matrix::{Matrix, dot};

/// The most settings of one search.
pub const MAX_SETTINGS: usize = 6;
const MAX_ROUNDS: usize = 60;
/// A fit ends when a step would gain less than this in the log posterior.
const TOLERANCE: f64 = 1e-3;

/// One answer.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    participant: usize,
    panels: Vec<Vec<f64>>,
    chosen: usize,
}

impl Choice {
    /// `panels` holds each one's settings, and `chosen` is an index of it.
    pub fn new(participant: usize, panels: Vec<Vec<f64>>, chosen: usize) -> Self {
        Self {
            participant,
            panels,
            chosen,
        }
    }

    /// Who gave it.
    pub fn participant(&self) -> usize {
        self.participant
    }
}

/// The fitted utility of every combination.
#[derive(Clone, Debug)]
pub struct Surface {
    model: Model,
    /// Of the choices and the prior together.
    information: Matrix,
    /// Its inverse.
    covariance: Matrix,
}

impl Surface {
    /// The posterior mode under weak priors, by Fisher scoring. With no choices, it is the prior's.
    pub fn fit(settings: usize, choices: &[Choice]) -> Result<Self, Error> {
        valid(
            (1..=MAX_SETTINGS).contains(&settings),
            "a search has one to six settings",
        )?;
        let is_panel = |panel: &Vec<f64>| {
            panel.len() == settings && panel.iter().all(|value| (0.0..=1.0).contains(value))
        };
        valid(
            choices.iter().all(|choice| {
                choice.chosen < choice.panels.len() && choice.panels.iter().all(is_panel)
            }),
            "each panel needs every setting, from 0 to 1, and one must be chosen",
        )?;
        Ok(Self::fit_checked(settings, choices))
    }

    fn fit_checked(settings: usize, choices: &[Choice]) -> Self {
        let mut model = Model::prior(settings);
        let mut sums = Sums::with_prior(&model, choices);
        for _ in 0..MAX_ROUNDS {
            let step = sums.step(&model);
            if dot(&step, &sums.score) < TOLERANCE {
                break;
            }
            let mut tries = (0..12).map(|halvings| model.moved(&step, 0.5f64.powi(halvings)));
            let Some(better) = tries.find(|next| next.log_posterior(choices) > sums.log_posterior)
            else {
                break;
            };
            (sums, model) = (Sums::with_prior(&better, choices), better);
        }
        Self {
            covariance: sums.information.clone().generalised_inverse().0,
            information: sums.information,
            model,
        }
    }

    /// The best combination within the ranges.
    pub fn optimum(&self) -> &[f64] {
        self.model.optimum()
    }

    /// The log odds that this combination is picked over the optimum.
    pub fn utility(&self, settings: &[f64]) -> f64 {
        self.model.utility(settings, None)
    }
}
