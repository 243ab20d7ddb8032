//! Random counts, for the tests that simulate a table of votes.

use crate::numeric::ln_poisson;
use crate::resampling::Random;

/// A cell's count stays within so many values in nearly all the draws of a small table.
const SLOTS: usize = 64;
const MANY_CELLS: usize = 32;
const FEW_TRIALS_A_CELL: u64 = 10;

/// The latest values of a costly function of a count.
#[derive(Clone)]
pub(crate) struct Memo([(u64, f64); SLOTS]);

impl Default for Memo {
    fn default() -> Self {
        Self([(u64::MAX, 0.0); SLOTS])
    }
}

impl Memo {
    pub(crate) fn at(&mut self, count: u64, value: impl FnOnce() -> f64) -> f64 {
        let (known, known_value) = &mut self.0[count as usize % SLOTS];
        if *known != count {
            (*known, *known_value) = (count, value());
        }
        *known_value
    }
}

/// Spreads so many trials over some cells, again and again.
#[derive(Clone)]
pub(crate) struct Multinomial {
    trials: u64,
    /// Each cell takes its part of the trials that the earlier ones left.
    cells: Vec<Binomial>,
    counts: Vec<f64>,
    /// With many cells that are equally likely, and few trials for each, placing each trial is quicker.
    places_each: bool,
}

impl Multinomial {
    /// The cells' chances are in proportion to their `weights`.
    pub(crate) fn new(trials: u64, weights: &[f64]) -> Self {
        let mut remaining: f64 = weights.iter().sum();
        let cell = |&weight: &f64| {
            let chance = weight / remaining.max(f64::MIN_POSITIVE);
            remaining -= weight;
            Binomial {
                chance,
                at_mode: Memo::default(),
            }
        };
        Self {
            trials,
            places_each: weights.len() > MANY_CELLS
                && trials <= FEW_TRIALS_A_CELL * weights.len() as u64
                && weights.iter().all(|&weight| weight == weights[0]),
            cells: weights.iter().map(cell).collect(),
            counts: vec![0.0; weights.len()],
        }
    }

    pub(crate) fn draw(&mut self, random: &mut Random) -> &[f64] {
        if self.places_each {
            self.counts.fill(0.0);
            for _ in 0..self.trials {
                self.counts[random.below(self.cells.len())] += 1.0;
            }
            return &self.counts;
        }
        let mut trials = self.trials;
        for (count, cell) in self.counts.iter_mut().zip(&mut self.cells) {
            let drawn = cell.draw(trials, random);
            *count = drawn as f64;
            trials -= drawn;
        }
        &self.counts
    }
}

#[derive(Clone)]
struct Binomial {
    chance: f64,
    /// The chance of the likeliest count, by the number of trials.
    at_mode: Memo,
}

impl Binomial {
    /// By inversion, searching outwards from the mode.
    fn draw(&mut self, trials: u64, random: &mut Random) -> u64 {
        let (n, chance) = (trials as f64, self.chance);
        if trials == 0 || chance <= 0.0 {
            return 0;
        }
        if chance >= 1.0 - 1e-12 {
            return trials;
        }
        let odds = chance / (1.0 - chance);
        let mode = ((n + 1.0) * chance).floor().min(n);
        let at_mode = self.at_mode.at(trials, || {
            (ln_poisson(mode, n * chance) + ln_poisson(n - mode, n * (1.0 - chance))
                - ln_poisson(n, n))
            .exp()
        });
        let mut left = random.unit() - at_mode;
        let (mut low, mut high, mut at_low, mut at_high) = (mode, mode, at_mode, at_mode);
        while left >= 0.0 && at_low + at_high > 1e-18 {
            at_high *= odds * (n - high) / (high + 1.0);
            high = (high + 1.0).min(n);
            at_low *= low / (odds * (n - low + 1.0));
            low = (low - 1.0).max(0.0);
            if left < at_high {
                return high as u64;
            }
            left -= at_high + at_low;
        }
        low as u64
    }
}
