//! What the thesis claims of its flock, and what a stimulus needs, each over several seeds.

use crate::{by_id, distance, flock_at};

const SEEDS: u64 = 10;

struct Means {
    spacing: f64,
    polarisation: f64,
    groups: f64,
}

/// Over ticks 600 to 4200.
fn means(settings: &str) -> Means {
    let mut samples = Vec::new();
    for seed in 0..SEEDS {
        let mut flock = flock_at(settings, seed, 600);
        for _ in 0..120 {
            (0..30).for_each(|_| flock.step());
            samples.push(flock.metrics());
        }
    }
    let mean = |of: fn(&shoal_sim::Metrics) -> f64| {
        samples.iter().map(of).sum::<f64>() / samples.len() as f64
    };
    Means {
        spacing: mean(|metrics| metrics.nearest_neighbour.unwrap()),
        polarisation: mean(|metrics| metrics.polarisation),
        groups: mean(|metrics| metrics.groups as f64),
    }
}

#[test]
fn spacing_rises_with_separation_as_in_an_independent_implementation() {
    for (amount, independent) in [
        (5, [18.0, 38.0, 55.0, 71.0, 88.0]),
        (50, [15.0, 29.0, 43.0, 58.0, 71.0]),
        (100, [14.0, 27.0, 40.0, 52.0, 63.0]),
    ] {
        let found = [20, 40, 60, 80, 100]
            .map(|separation| means(&format!("amount={amount} separation={separation}")));
        assert!(found.is_sorted_by(|a, b| a.spacing < b.spacing));
        for (found, expected) in found.iter().zip(independent) {
            assert!(
                (found.spacing / expected - 1.0).abs() < 0.15,
                "{amount} boids: {} for {expected}",
                found.spacing
            );
            assert!(found.polarisation > 0.8);
        }
    }
}

#[test]
fn bodies_pile_up_at_separation_ten() {
    // A mean spacing would hide this: one straggler in five outweighs the rest.
    let overlapping_share = |amount: usize, separation| {
        let overlapping = (0..SEEDS).map(|seed| {
            let boids = by_id(
                flock_at(
                    &format!("amount={amount} separation={separation}"),
                    seed,
                    1400,
                )
                .boids(),
            );
            let within_a_body = |at| {
                boids
                    .iter()
                    .filter(|other| distance(at, other.position) < 16.0)
                    .count()
            };
            boids
                .iter()
                .filter(|boid| within_a_body(boid.position) > 1)
                .count()
        });
        overlapping.sum::<usize>() as f64 / (SEEDS as usize * amount) as f64
    };
    for amount in [5, 50, 100] {
        assert!(overlapping_share(amount, 10) > 0.9);
        assert!(overlapping_share(amount, 40) < 0.1);
    }
}

#[test]
fn separation_above_cohesion_leaves_no_school() {
    assert!(means("separation=100 cohesion=50").polarisation < 0.2);
}

#[test]
fn short_cohesion_leaves_more_groups() {
    for amount in [50, 100] {
        let groups = |cohesion| {
            means(&format!(
                "amount={amount} separation=40 cohesion={cohesion}"
            ))
            .groups
        };
        assert!(groups(50) > groups(100) + 0.5);
    }
}

fn thesis_panels() -> impl Iterator<Item = String> {
    let ranges = [
        (20, 200),
        (40, 200),
        (60, 200),
        (80, 200),
        (100, 200),
        (40, 50),
        (40, 70),
        (40, 100),
    ];
    ranges.into_iter().flat_map(|(separation, cohesion)| {
        [5, 50, 100]
            .map(|amount| format!("amount={amount} separation={separation} cohesion={cohesion}"))
    })
}

#[test]
fn motion_is_smooth_and_stays_in_view() {
    for settings in thesis_panels() {
        let (mut degrees, mut unseen, mut samples) = (0.0, 0.0, 0.0);
        for seed in 0..3 {
            let mut flock = flock_at(&settings, seed, 480);
            for _ in 0..2400 {
                flock.step();
                for (before, now) in flock.boids_between(0.0).zip(flock.boids()) {
                    let [x, y] = now.position;
                    degrees += f64::from(distance(before.heading, now.heading)).to_degrees();
                    unseen += f64::from(!(0.0..1600.0).contains(&x) || !(0.0..1200.0).contains(&y));
                    samples += 1.0;
                }
            }
        }
        assert!(
            degrees / samples < 1.25,
            "{settings}: {} degrees a tick",
            degrees / samples
        );
        assert!(
            unseen / samples < 0.01,
            "{settings}: {} out of view",
            unseen / samples
        );
    }
}

#[test]
fn nearly_every_panel_has_its_strike_well_within_fifteen_seconds() {
    let mut seconds = Vec::new();
    for settings in thesis_panels() {
        for seed in 0..SEEDS {
            let mut flock = flock_at(&settings, seed, 599);
            assert!(flock.predator().is_none());
            flock.step();
            assert!(
                (distance(flock.predator().unwrap().position, [800.0, 600.0]) - 1200.0).abs()
                    < 0.01
            );
            while flock.predator().unwrap().prey.is_some() {
                flock.step();
            }
            seconds.push((flock.tick() - 480) as f64 / 60.0);
        }
    }
    seconds.sort_by(f64::total_cmp);
    assert!(
        (5.0..8.0).contains(&seconds[seconds.len() / 2]),
        "{seconds:?}"
    );
    assert!(seconds[seconds.len() * 95 / 100] < 12.0, "{seconds:?}");
}

#[test]
fn the_predator_leaves_straight_and_returns_on_time() {
    let mut flock = flock_at("", 1, 600);
    while flock.predator().unwrap().prey.is_some() {
        flock.step();
    }
    let leaving = flock.predator().unwrap().heading;
    while let Some(predator) = flock.predator() {
        assert_eq!(predator.heading, leaving);
        flock.step();
    }
    while flock.predator().is_none() {
        flock.step();
    }
    assert_eq!(flock.tick(), 1500);
    assert!(flock_at("predator=false", 1, 700).predator().is_none());
}

#[test]
fn boids_at_one_point_with_one_heading_come_apart() {
    for amount in [2, 3, 50] {
        for seed in 0..SEEDS {
            let flock = flock_at(
                &format!("amount={amount} start_spacing=0 start_spread=0"),
                seed,
                300,
            );
            let boids = by_id(flock.boids());
            for (place, boid) in boids.iter().enumerate() {
                assert!(
                    boids[..place]
                        .iter()
                        .all(|other| distance(boid.position, other.position) > 8.0)
                );
            }
        }
    }
}

#[test]
fn doubling_the_body_and_the_world_doubles_every_position() {
    let small = by_id(flock_at("", 3, 1000).boids());
    let large = by_id(flock_at("boid_diameter=32 width=3200 height=2400", 3, 1000).boids());
    for (small, large) in small.iter().zip(large) {
        assert_eq!(small.position.map(|at| 2.0 * at), large.position);
    }
}
