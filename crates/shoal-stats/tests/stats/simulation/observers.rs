//! Simulated people in a search. The benchmark uses them too.

use rand::Rng;
use rand_chacha::ChaCha8Rng;
use shoal_stats::search::{Choice, Surface, space_filling};

pub(crate) const TRIALS: usize = 10;
pub(crate) const PANELS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Observer {
    /// A quadratic, in which neighbouring settings correlate at 0.6.
    Ridge,
    /// The same on logarithmic axes.
    Skew,
    /// The same, but far panels are all equally poor.
    Plateau,
}

impl Observer {
    pub(crate) const ALL: [Self; 3] = [Self::Ridge, Self::Skew, Self::Plateau];

    fn felt(self, value: f64) -> f64 {
        if self == Self::Skew {
            (4.0 * value).ln_1p() / 5f64.ln()
        } else {
            value
        }
    }

    /// One person's choices. They heed as many settings as `optimum` has, and have an ideal of their own.
    pub(crate) fn choose(
        self,
        optimum: &[f64],
        trials: &[Vec<Vec<f64>>],
        random: &mut ChaCha8Rng,
    ) -> Vec<usize> {
        let mut normal = || {
            (-2.0 * (1.0 - random.random::<f64>()).ln()).sqrt()
                * (std::f64::consts::TAU * random.random::<f64>()).cos()
        };
        let ideal: Vec<f64> = optimum
            .iter()
            .map(|&best| self.felt(best) + 0.1 * normal())
            .collect();
        let utility = |panel: &Vec<f64>| {
            let gaps: Vec<f64> = ideal
                .iter()
                .zip(panel)
                .map(|(ideal, &value)| self.felt(value) - ideal)
                .collect();
            let pairs = (0..gaps.len()).flat_map(|a| (0..gaps.len()).map(move |b| (a, b)));
            let loss = pairs
                .map(|(a, b)| gaps[a] * gaps[b] * 0.6f64.powi(a.abs_diff(b) as i32))
                .sum::<f64>()
                / (2.0 * 0.22 * 0.22);
            if self == Self::Plateau {
                4.0 * (-loss / 4.0).exp_m1()
            } else {
                -loss
            }
        };
        let choose = |panels: &Vec<Vec<f64>>| {
            let weight = f64::from(!random.random_bool(0.05));
            let noisy: Vec<f64> = panels
                .iter()
                .map(|panel| weight * utility(panel) - (-random.random::<f64>().ln()).ln())
                .collect();
            (0..panels.len()).fold(0, |best, next| {
                if noisy[next] > noisy[best] {
                    next
                } else {
                    best
                }
            })
        };
        trials.iter().map(choose).collect()
    }

    /// A whole study. It adapts as Shoal does: every other trial, from the fourth person on.
    pub(crate) fn study(
        self,
        optimum: &[f64],
        settings: usize,
        people: usize,
        adapts: bool,
        random: &mut ChaCha8Rng,
    ) -> Vec<Choice> {
        let mut choices = Vec::new();
        for who in 0..people {
            let surface = (adapts && who >= 3)
                .then(|| Surface::fit(settings, &choices).expect("valid choices"));
            let trial = |round: usize| match surface.as_ref().filter(|_| round % 2 == 1) {
                Some(surface) => surface.informative(PANELS, random.random()),
                None => space_filling(settings, PANELS, random.random()),
            };
            let trials: Vec<_> = (0..TRIALS).map(trial).collect();
            let chosen = self.choose(optimum, &trials, random);
            choices.extend(
                trials
                    .into_iter()
                    .zip(chosen)
                    .map(|(panels, chosen)| Choice::new(who, panels, chosen)),
            );
        }
        choices
    }
}

pub(crate) fn random_optimum(settings: usize, random: &mut ChaCha8Rng) -> Vec<f64> {
    (0..settings)
        .map(|_| random.random_range(0.25..0.75))
        .collect()
}
