//! Boids in 3D.

use shoal_sim::School;

use crate::{by_id, flock_at, flock_params};

#[test]
fn boids_keep_to_their_tank_and_their_pitch() {
    for settings in [
        "depth=600",
        "depth=0.5",
        "depth=40 wall_weight=0",
        "depth=600 edges=round heading_noise=200 speed_variation=0.5 view_angle=200",
        "depth=300 edges=wrap start=scatter",
    ] {
        let mut flock = flock_at(&format!("{settings} max_pitch=20"), 3, 0);
        let (size, mut steepest) = ([1600.0, 1200.0, flock.params().depth()], 0.0_f32);
        for _ in 0..2000 {
            flock.step();
            for [position, heading] in flock.boids().map(|boid| boid.pose()) {
                assert!(
                    (0..3).all(|axis| (-0.01..=size[axis] + 0.01).contains(&position[axis])),
                    "{settings}: {position:?}"
                );
                assert!((heading.map(|part| part * part).iter().sum::<f32>() - 1.0).abs() < 1e-4);
                steepest = steepest.max(libm::asinf(heading[2].abs()).to_degrees());
            }
        }
        assert!(
            steepest < 20.01 && (steepest > 19.99 || size[2] < 1.0),
            "{settings}: {steepest}"
        );
    }
}

#[test]
fn a_calm_school_swims_level_at_any_depth() {
    for depth in [100, 300, 500, 900] {
        let mut flock = flock_at(&format!("depth={depth} predator=false"), 1, 900);
        let mut middles = Vec::new();
        for _ in 0..300 {
            flock.step();
            middles.push(flock.boids().map(|boid| boid.z).sum::<f32>() / 50.0);
        }
        let travelled: f32 = middles
            .windows(2)
            .map(|pair| (pair[1] - pair[0]).abs())
            .sum();
        // Of 750 that it swims.
        assert!(travelled < 15.0, "{travelled} at a depth of {depth}");
    }
}

#[test]
fn a_school_has_a_body_and_its_spacing_follows_separation() {
    let spacing = |separation: u32| {
        let flock = flock_at(
            &format!("depth=600 amount=100 predator=false separation={separation}"),
            1,
            900,
        );
        let depths = || flock.boids().map(|boid| boid.z);
        let thickness = depths().fold(f32::MIN, f32::max) - depths().fold(f32::MAX, f32::min);
        let metrics = flock.metrics();
        assert!(
            thickness > 1.5 * separation as f32 && metrics.polarisation > 0.8,
            "{thickness} {metrics:?}"
        );
        metrics.nearest_neighbour.unwrap()
    };
    assert!([20, 40, 60, 80, 100].map(spacing).is_sorted());
}

#[test]
fn the_predator_dives_at_its_prey_and_then_leaves() {
    for seed in 0..10 {
        let (mut flock, mut nearest) = (flock_at("depth=900", seed, 599), f32::MAX);
        for _ in 0..890 {
            flock.step();
            if let Some(predator) = flock.predator() {
                assert!((0.0..=900.0).contains(&predator.z));
                let distance = |boid: shoal_sim::Boid| {
                    libm::hypotf(
                        crate::distance(boid.position, predator.position),
                        boid.z - predator.z,
                    )
                };
                nearest = flock.boids().map(distance).fold(nearest, f32::min);
            }
        }
        assert!(
            nearest < 55.0 && flock.predator().is_none(),
            "seed {seed}: {nearest}"
        );
    }
}

#[test]
fn a_flock_can_gain_and_lose_its_depth_in_mid_flight() {
    let mut flock = flock_at("", 1, 700);
    for settings in ["depth=500", ""] {
        flock.set_params(flock_params(settings));
        assert_eq!(
            by_id(flock.boids()),
            by_id(flock_at(settings, 1, 0).boids())
        );
        (0..900).for_each(|_| flock.step());
        assert_eq!(
            flock.boids().any(|boid| boid.z != 0.0),
            !settings.is_empty()
        );
    }
}
