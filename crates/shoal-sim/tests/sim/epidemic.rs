//! The outbreak against the essay's measurements, and the measures against it.

use rayon::prelude::*;
use shoal_sim::{Epidemic, Health, Outcome};

use crate::{by_id, epidemic_params};

fn finished(settings: &str, seed: u64) -> Epidemic {
    let mut epidemic = Epidemic::new(epidemic_params(settings), seed);
    while epidemic.outcome().is_none() {
        epidemic.step();
    }
    epidemic
}

fn mean_seconds(settings: &str, replicates: u64) -> f64 {
    let ticks = (0..replicates).into_par_iter().map(|seed| {
        let run = finished(settings, seed);
        assert_eq!(run.outcome(), Some(Outcome::AllInfected));
        run.tick()
    });
    ticks.sum::<u64>() as f64 / 60.0 / replicates as f64
}

#[test]
fn thirty_replicates_agree_with_the_essay() {
    // Its tables 1 and 3, in seconds, for separations 100 to 300.
    let essay = [
        [26.228, 26.845, 22.746, 29.642, 55.473],
        [25.971, 23.227, 24.886, 26.730, 62.539],
        [26.403, 22.461, 21.891, 28.295, 54.508],
    ];
    for (infected, printed) in (1..).zip(essay) {
        let ours = [100, 150, 200, 250, 300].map(|separation| {
            mean_seconds(
                &format!("initial_infected={infected} separation={separation}"),
                30,
            )
        });
        assert!(
            ours.iter()
                .zip(printed)
                .all(|(ours, printed)| (ours / printed - 1.0).abs() < 0.3),
            "{ours:?}"
        );
        let slowdown = ours[4] / (ours[..4].iter().sum::<f64>() / 4.0);
        assert!((1.8..=2.8).contains(&slowdown), "{ours:?}");
    }
}

#[test]
fn a_run_stops_at_its_tick_limit_as_unfinished() {
    let run = finished("max_ticks=100", 1);
    assert_eq!(
        (run.outcome(), run.tick()),
        (Some(Outcome::Unfinished), 100)
    );
}

#[test]
fn quick_recovery_ends_the_outbreak() {
    let run = finished(
        "recovery=true recovery_seconds=0.05 initial_infected=3 infection_threshold=100",
        1,
    );
    let census = run.census();
    assert_eq!((run.outcome(), run.tick()), (Some(Outcome::DiedOut), 3));
    assert_eq!(
        (census.recovered, census.healthy, census.peak_infected),
        (3, 297, 3)
    );
}

#[test]
fn the_recovered_stay_immune() {
    let mut run = Epidemic::new(
        epidemic_params("recovery=true recovery_seconds=5 initial_infected=30"),
        1,
    );
    for tick in 1..1200 {
        run.step();
        assert_eq!(
            run.health(0),
            Some(if tick < 300 {
                Health::Infected
            } else {
                Health::Recovered
            })
        );
        assert_eq!(run.census().ever_infected() + run.census().healthy, 300);
    }
    assert!(run.census().peak_infected < run.census().ever_infected());
}

#[test]
fn the_quarantined_stand_still_and_infect_nobody() {
    let mut run = finished(
        "quarantine=true quarantine_seconds=0 initial_infected=100",
        1,
    );
    let before = by_id(run.boids_between(1.0));
    (0..600).for_each(|_| run.step());
    assert_eq!(run.census().ever_infected(), 100);
    assert_eq!(
        by_id(run.boids_between(1.0))[99].position,
        before[99].position
    );
}

#[test]
fn masks_are_worn_by_the_given_share_and_slow_the_spread() {
    let run = Epidemic::new(epidemic_params("mask_share=0.4"), 1);
    assert_eq!((0..300).filter(|&id| run.wears_mask(id)).count(), 120);
    assert!(mean_seconds("mask_share=1", 4) > 1.3 * mean_seconds("", 4));
}
