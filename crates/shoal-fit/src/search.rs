//! Searches one model's settings, by ensemble Kalman inversion (Iglesias, Law and Stuart, 2013).
//!
//! Each round tries settings around a centre, sees how each measure follows each setting, and moves the
//! centre to where the measures should match. That needs far fewer runs than ranking the tries would.

use rand::Rng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use shoal_base::Problem;
use shoal_sim::{FitRange, TICKS_PER_SECOND};
use shoal_tracks::Measures;
use shoal_view::{StimulusSpec, measure};

use crate::distance::{self, MAIN};
use crate::knobs;

/// A trial's flock has run this long by default before it is shown.
const SETTLING_TICKS: u64 = 480;
const RUN_SECONDS: f64 = 30.0;
/// The most work for one model, in steps of one fish in a small school.
const BUDGET: f64 = 6e8;
/// The measures of a school up to this size vary much from run to run, so it gets more tries.
const SMALL_SCHOOL: usize = 20;
const FEWEST_PAIRS: usize = 6;
/// The standard deviation of the tries in the first round and in the last, as a share of each range.
const SPREADS: [f64; 2] = [0.2, 0.04];
/// The centre moves at most this many standard deviations in a round.
const LONGEST_MOVE: f64 = 2.0;
/// The variance that a main measure is allowed around its target, in tolerances. The others get twice that.
const SLACK: f64 = 0.1;
const MEASURES: usize = Measures::NAMES.len();

pub(crate) struct Search {
    model: StimulusSpec,
    real: Measures,
    knobs: Vec<FitRange>,
    centre: Vec<f64>,
    /// Each round tries so many settings, and their mirror images about the centre.
    pairs: usize,
    seconds: f64,
    pub(crate) rounds: usize,
}

impl Search {
    pub(crate) fn new(model: StimulusSpec, real: Measures) -> Self {
        let seconds = match model.animals() {
            ..=300 => RUN_SECONDS,
            _ => RUN_SECONDS / 3.0,
        };
        let ticks = SETTLING_TICKS as f64 + seconds * f64::from(TICKS_PER_SECOND);
        let all_pairs = BUDGET / (2.0 * ticks * knobs::cost_of_a_tick(&model));
        let (most_pairs, most_rounds) = match model.animals() {
            ..=SMALL_SCHOOL => (24, 28),
            _ => (10, 16),
        };
        let pairs = ((0.8 * all_pairs.sqrt()) as usize).clamp(FEWEST_PAIRS, most_pairs);
        let knobs = knobs::of(&model, real);
        Self {
            centre: knobs.iter().map(knobs::start).collect(),
            rounds: (all_pairs as usize / pairs).clamp(2, most_rounds),
            model,
            real,
            knobs,
            pairs,
            seconds,
        }
    }

    /// Counted from 0.
    pub(crate) fn round(&mut self, round: usize, random: &mut ChaCha8Rng) -> Result<(), Problem> {
        let [first, last] = SPREADS;
        let along = round as f64 / (self.rounds - 1) as f64;
        let spread = first * (last / first).powf(along);
        let mut tries: Vec<(Vec<f64>, u64)> = Vec::new();
        for _ in 0..self.pairs {
            let mut normal = || (0..12).map(|_| random.random::<f64>()).sum::<f64>() - 6.0;
            let offsets = Vec::from_iter(self.centre.iter().map(|_| spread * normal()));
            for side in [1.0, -1.0] {
                tries.push((moved(&self.centre, &offsets, side), random.random()));
            }
        }
        let row = |(places, seed): (Vec<f64>, u64)| {
            let tried = knobs::turned(&self.model, &self.knobs, &places);
            let measures = measure(&tried, [seed], SETTLING_TICKS, self.seconds)?;
            Ok([distance::gaps(self.real, measures), places].concat())
        };
        let rows = tries.into_par_iter().map(row);
        let aim = aim(rows.collect::<Result<_, Problem>>()?);
        let step = Vec::from_iter(aim.iter().zip(&self.centre).map(|(to, from)| to - from));
        let limit = LONGEST_MOVE * spread;
        let longest = step.iter().map(|part| part.abs()).fold(limit, f64::max);
        self.centre = moved(&self.centre, &step, limit / longest);
        Ok(())
    }

    /// The model as it now stands, and its measures on seeds that no round has seen.
    pub(crate) fn outcome(&self, first_seed: u64) -> Result<(StimulusSpec, Measures), Problem> {
        let stimulus = knobs::turned(&self.model, &self.knobs, &self.centre);
        let runs = (400 / stimulus.animals().max(1)).clamp(4, 64) as u64;
        let seeds = (0..runs).map(|run| first_seed.wrapping_add(run));
        let measures = measure(&stimulus, seeds, SETTLING_TICKS, RUN_SECONDS)?;
        Ok((stimulus, measures))
    }
}

fn moved(places: &[f64], step: &[f64], share: f64) -> Vec<f64> {
    let place = |(place, part): (&f64, &f64)| (place + share * part).clamp(0.0, 1.0);
    places.iter().zip(step).map(place).collect()
}

/// The places at which every gap should be 0. Each row has a try's gaps, and then its places.
///
/// The measures are taken one at a time (Whitaker and Hamill, 2002), which needs no matrix to be inverted.
fn aim(mut rows: Vec<Vec<f64>>) -> Vec<f64> {
    let count = rows.len() as f64;
    let mean_of = |column: usize| rows.iter().map(|row| row[column]).sum::<f64>() / count;
    let mut means = Vec::from_iter((0..rows[0].len()).map(mean_of));
    for row in &mut rows {
        row.iter_mut()
            .zip(&means)
            .for_each(|(value, mean)| *value -= mean);
    }
    for measure in 0..MEASURES {
        let slack = if measure < MAIN { SLACK } else { 2.0 * SLACK };
        let own = Vec::from_iter(rows.iter().map(|row| row[measure]));
        let variance = own.iter().map(|value| value * value).sum::<f64>() / count + slack;
        let (gap, shrinking) = (means[measure], 1.0 / (1.0 + (slack / variance).sqrt()));
        for (column, mean) in means.iter_mut().enumerate() {
            let products = rows.iter().zip(&own).map(|(row, own)| row[column] * own);
            let gain = products.sum::<f64>() / count / variance;
            *mean -= gain * gap;
            for (row, own) in rows.iter_mut().zip(&own) {
                row[column] -= shrinking * gain * own;
            }
        }
    }
    means.split_off(MEASURES)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_aim_solves_measures_that_follow_the_settings_in_straight_lines() {
        let row = |[x, y]: [f64; 2]| {
            let gaps = [100.0 * (x + y - 0.9), 100.0 * (x - 2.0 * y + 0.3)];
            [&gaps[..], &[0.0; 4], &[x, y]].concat()
        };
        let corners = [[0.0, 0.0], [0.0, 0.3], [0.3, 0.0], [0.3, 0.3]];
        let aim = super::aim(corners.map(row).into());
        assert!((aim[0] - 0.5).hypot(aim[1] - 0.4) < 1e-3, "{aim:?}");
    }
}
