//! How near three designs come to a planted optimum, and how long planning one person takes.
#![expect(clippy::print_stdout, reason = "a benchmark prints its table")]

#[path = "../tests/stats/simulation/observers.rs"]
mod observers;

use std::time::Instant;

use observers::{Observer, PANELS, TRIALS, random_optimum};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use shoal_stats::Interval;
use shoal_stats::search::{Choice, Estimates, Surface, space_filling};

const PEOPLE: usize = 60;
const STUDIES: u64 = 200;

fn optima(settings: usize, choices: &[Choice]) -> Vec<Interval> {
    let found = Estimates::new(settings, choices, 0.95).expect("valid choices");
    found
        .settings
        .iter()
        .map(|setting| setting.optimum)
        .collect()
}

/// Each trial varies one setting, with the others in the middle.
fn one_at_a_time(observer: Observer, optimum: &[f64], random: &mut ChaCha8Rng) -> Vec<Interval> {
    let settings = optimum.len();
    let mut choices = vec![Vec::new(); settings];
    for who in 0..PEOPLE {
        let alone: Vec<_> = (0..TRIALS)
            .map(|_| space_filling(1, PANELS, random.random()))
            .collect();
        let varied = |round: usize| (who + round) % settings;
        let whole = |round: usize, panel: &Vec<f64>| {
            (0..settings)
                .map(|one| if one == varied(round) { panel[0] } else { 0.5 })
                .collect()
        };
        let trials: Vec<_> = alone
            .iter()
            .enumerate()
            .map(|(round, panels)| panels.iter().map(|panel| whole(round, panel)).collect())
            .collect();
        for (round, (panels, chosen)) in alone
            .into_iter()
            .zip(observer.choose(optimum, &trials, random))
            .enumerate()
        {
            choices[varied(round)].push(Choice::new(who, panels, chosen));
        }
    }
    choices.iter().flat_map(|own| optima(1, own)).collect()
}

fn main() {
    let choices = Observer::Skew.study(&[0.4; 6], 6, 500, false, &mut ChaCha8Rng::seed_from_u64(1));
    let start = Instant::now();
    let surface = Surface::fit(6, &choices).expect("valid choices");
    (0..5).for_each(|seed| drop(std::hint::black_box(surface.informative(PANELS, seed))));
    println!(
        "Planning one more after 500 people, with six settings: {:.3} s",
        start.elapsed().as_secs_f64()
    );

    println!("Error in % of the range (coverage), for ridge / skew / plateau");
    for (settings, design) in [1, 3, 5].into_iter().flat_map(|settings| {
        ["one at a time", "space-filling", "adaptive"].map(|design| (settings, design))
    }) {
        // As in: cargo bench -p shoal-stats -- "5 adaptive"
        if std::env::args()
            .skip(1)
            .any(|word| !word.starts_with('-') && !format!("{settings} {design}").contains(&word))
        {
            continue;
        }
        let cell = |observer: Observer| {
            let study = |seed: u64| {
                let mut random = ChaCha8Rng::seed_from_u64(seed);
                let optimum = random_optimum(settings, &mut random);
                let found = match design {
                    "one at a time" => one_at_a_time(observer, &optimum, &mut random),
                    _ => optima(
                        settings,
                        &observer.study(
                            &optimum,
                            settings,
                            PEOPLE,
                            design == "adaptive",
                            &mut random,
                        ),
                    ),
                };
                found.into_iter().zip(optimum).collect::<Vec<_>>()
            };
            let all: Vec<_> = (0..STUDIES).into_par_iter().flat_map_iter(study).collect();
            let mean = |of: fn(Interval, f64) -> f64| {
                all.iter()
                    .map(|&(found, best)| of(found, best))
                    .sum::<f64>()
                    / all.len() as f64
            };
            let (squares, covered) = (
                mean(|found, best| (found.estimate - best).powi(2)),
                mean(|found, best| f64::from((found.low..=found.high).contains(&best))),
            );
            format!("{:.1} ({:.1}%)", 100.0 * squares.sqrt(), 100.0 * covered)
        };
        println!(
            "{settings} {design:<14} {}",
            Observer::ALL.map(cell).join(" / ")
        );
    }
}
