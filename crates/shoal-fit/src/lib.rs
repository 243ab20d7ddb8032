//! Finds the settings with which a model moves like a recording.
//!
//! Internal to Shoal: nothing here is a stable interface.

mod distance;
mod knobs;

use std::ops::ControlFlow;

pub use distance::{Tolerance, misses};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use shoal_base::Problem;
use shoal_sim::TICKS_PER_SECOND;
use shoal_tracks::Measures;
use shoal_view::{Footage, Matching, StimulusSpec, measure};

/// A trial's flock has run this long by default before it is shown.
const SETTLING_TICKS: u64 = 480;
const RUN_SECONDS: f64 = 30.0;
/// The work of a whole search, in steps of one fish in a small school. It takes under 20 s on two cores.
const BUDGET: f64 = 2.5e8;
const MOST_GENERATIONS: usize = 40;
/// How strongly a setting that the measures leave free is drawn to where it began.
const PRIOR: f64 = 0.25;

pub struct Fit {
    pub stimulus: StimulusSpec,
    pub real: Measures,
    /// On seeds that the search never saw.
    pub fitted: Measures,
    /// Whether it was told to stop early.
    pub was_cut_short: bool,
}

/// How a search spends its budget.
struct Effort {
    generations: usize,
    candidates: usize,
    runs: u64,
    seconds: f64,
}

impl Effort {
    fn of(spec: &StimulusSpec) -> Self {
        let seconds = match spec.animals() {
            ..=100 => RUN_SECONDS,
            _ => RUN_SECONDS / 3.0,
        };
        let runs = (50 / spec.animals().max(1)).clamp(1, 8) as u64;
        let ticks = SETTLING_TICKS as f64 + seconds * f64::from(TICKS_PER_SECOND);
        let trials = BUDGET / (runs as f64 * ticks * knobs::cost_of_a_tick(spec));
        let candidates = (trials.sqrt() as usize).clamp(6, 48);
        Self {
            generations: (trials as usize / candidates).clamp(2, MOST_GENERATIONS),
            candidates,
            runs,
            seconds,
        }
    }
}

/// Searches by the cross-entropy method, from `model`'s defaults with the recording's number and
/// tank. `progress` is told the generations done and planned, and may stop the search.
pub fn fit(
    footage: &Footage,
    mut model: StimulusSpec,
    seed: u64,
    mut progress: impl FnMut(usize, usize) -> ControlFlow<()>,
) -> Result<Fit, Problem> {
    let real = footage.measures()?;
    model.match_to(footage, Matching::Full);
    // Or the tracker's noise would be fitted as swimming, and then added again in a trial.
    model.disguise_as(footage, Matching::Full);
    let (knobs, effort) = (knobs::of(&model, real), Effort::of(&model));
    let start: Vec<f64> = knobs.iter().map(knobs::start).collect();
    let (mut centre, mut spread) = (start.clone(), vec![0.2; knobs.len()]);
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut was_cut_short = false;
    let measured = |spec: &StimulusSpec, first_seed: u64, runs: u64| {
        let seeds = (0..runs).map(|run| first_seed.wrapping_add(run));
        measure(spec, seeds, SETTLING_TICKS, effort.seconds)
    };
    for generation in 0..effort.generations {
        if progress(generation, effort.generations).is_break() {
            was_cut_short = true;
            break;
        }
        let mut draw = |(centre, spread): (&f64, &f64)| {
            let normal = (0..12).map(|_| random.random::<f64>()).sum::<f64>() - 6.0;
            (centre + spread * normal).clamp(0.0, 1.0)
        };
        let candidates: Vec<Vec<f64>> = (0..effort.candidates)
            .map(|_| centre.iter().zip(&spread).map(&mut draw).collect())
            .collect();
        // One generation shares its seeds, so that luck does not rank it.
        let first_seed: u64 = random.random();
        let score = |places: &Vec<f64>| {
            let candidate = knobs::turned(&model, &knobs, places);
            let measures = measured(&candidate, first_seed, effort.runs)?;
            let moves = places.iter().zip(&start);
            let straying: f64 = moves.map(|(place, start)| (place - start).powi(2)).sum();
            let cost = distance::distance(real, measures) + PRIOR * straying;
            Ok((cost, places.clone()))
        };
        let mut ranked = candidates
            .par_iter()
            .map(score)
            .collect::<Result<Vec<_>, Problem>>()?;
        ranked.sort_by(|(first, _), (second, _)| first.total_cmp(second));
        ranked.truncate(effort.candidates.div_ceil(4));
        for (knob, (centre, spread)) in centre.iter_mut().zip(&mut spread).enumerate() {
            let mean = |of: &dyn Fn(f64) -> f64| {
                let values = ranked.iter().map(|(_, places)| of(places[knob]));
                values.sum::<f64>() / ranked.len() as f64
            };
            // Taken about the old centre, so that it stays wide while the search is on the move.
            *spread = spread
                .midpoint(mean(&|place| (place - *centre).powi(2)).sqrt())
                .max(0.01);
            *centre = mean(&|place| place);
        }
    }
    let stimulus = knobs::turned(&model, &knobs, &centre);
    let runs = match model.animals() {
        ..=100 => 8 * effort.runs,
        _ => 1,
    };
    let fitted = measured(&stimulus, random.random(), runs)?;
    Ok(Fit {
        stimulus,
        real,
        fitted,
        was_cut_short,
    })
}
