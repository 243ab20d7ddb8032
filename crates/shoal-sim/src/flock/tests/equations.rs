//! Each rule against values worked out by hand from its equation.

use std::f32::consts::{FRAC_PI_2, PI};

use super::flock_of;
use crate::random::direction;
use crate::testing::{Scene, assert_close};
use crate::vector::level;
use crate::{Boid, Flock};

const TOLERANCE: f64 = 1e-4;
const HERE: [f32; 2] = [800.0, 600.0];

fn flock(boids: &[([f32; 2], f32)], settings: &str) -> Flock {
    let scene = Scene {
        size: [1600.0, 1200.0, 0.0],
        wraps: false,
        boids: boids
            .iter()
            .map(|&(position, angle)| [position, direction(angle)].map(level))
            .collect(),
    };
    flock_of(&scene, settings)
}

fn first_after_a_step(mut flock: Flock) -> Boid {
    flock.step();
    flock.boids().find(|boid| boid.id == 0).unwrap()
}

#[test]
fn separation_fades_to_nothing_at_its_range() {
    // 30 away along (0.6, 0.8) gives -0.5 of that; 45 away along -x gives 0.25 along +x; 60 is out.
    let boids = [HERE, [818.0, 624.0], [755.0, 600.0], [800.0, 540.0]].map(|at| (at, 0.0));
    let found = flock(&boids, "").forces(0).unwrap().separation;
    assert_close(found, [8.0 * (-0.3 + 0.25), 8.0 * -0.4], TOLERANCE);
}

#[test]
fn alignment_is_the_mean_of_the_others_headings() {
    let boids = [
        (HERE, PI),
        ([900.0, 600.0], 0.0),
        ([800.0, 700.0], FRAC_PI_2),
        ([800.0, 450.0], PI),
    ];
    let found = flock(&boids, "alignment=120").forces(0).unwrap().alignment;
    assert_close(found, [2.0 * 0.5, 2.0 * 0.5], TOLERANCE);
}

#[test]
fn cohesion_is_the_unit_vector_to_the_others_centre() {
    let boids = [HERE, [890.0, 600.0], [800.0, 480.0], [1000.0, 600.0]].map(|at| (at, 0.0));
    assert_close(
        flock(&boids, "").forces(0).unwrap().cohesion,
        [0.6, -0.8],
        TOLERANCE,
    );
}

#[test]
fn a_near_predator_repels_and_speeds_up() {
    // 50 of 200 away, straight behind: fear is 0.75.
    let mut flock = flock(&[(HERE, 0.0)], "");
    flock.hold_predator(Some([750.0, 600.0]));
    assert_close(
        flock.forces(0).unwrap().predator,
        [3.0 * 0.75, 0.0],
        TOLERANCE,
    );
    assert_close(
        first_after_a_step(flock).position,
        [800.0 + 2.5 * 1.75, 600.0],
        TOLERANCE,
    );
}

#[test]
fn walls_push_harder_the_nearer_they_are() {
    let found = flock(&[([50.0, 1300.0], 0.0)], "").forces(0).unwrap().walls;
    assert_close(found, [5.0 * 0.75, 5.0 * -1.5], TOLERANCE);
}

#[test]
fn a_small_turn_is_made_in_full_and_a_large_one_stops_at_five_degrees() {
    // Cohesion alone, at right angles: towards (1, 0.05).
    let boids = [(HERE, 0.0), ([800.0, 700.0], 0.0)];
    let gentle = first_after_a_step(flock(&boids, "alignment=0"));
    assert_close(gentle.heading, [0.998_752, 0.049_938], 1e-5);
    let hard = first_after_a_step(flock(&boids, "alignment=0 cohesion_weight=100"));
    assert_close(hard.heading, [0.996_195, 0.087_156], 1e-5);
}

#[test]
fn a_larger_body_scales_ranges_and_speed() {
    // 60 away is half of the doubled range.
    let flock = flock(&[(HERE, 0.0), ([740.0, 600.0], 0.0)], "boid_diameter=32");
    assert_close(
        flock.forces(0).unwrap().separation,
        [8.0 * 0.5, 0.0],
        TOLERANCE,
    );
    assert_close(
        first_after_a_step(flock).position,
        [805.0, 600.0],
        TOLERANCE,
    );
}

#[test]
fn metrics_of_a_known_scene() {
    let boids = [
        ([100.0, 100.0], 0.0),
        ([130.0, 140.0], 0.0),
        ([220.0, 140.0], PI),
        ([220.0, 1140.0], 0.0),
    ];
    let metrics = flock(&boids, "").metrics();
    assert_eq!(
        metrics.nearest_neighbour,
        Some((50.0 + 50.0 + 90.0 + 1000.0) / 4.0)
    );
    assert!((metrics.polarisation - 0.5).abs() < TOLERANCE);
    assert_eq!(metrics.groups, 2);
    assert_eq!(flock(&boids[..1], "").metrics().nearest_neighbour, None);
}

#[test]
fn a_mill_around_the_corner_of_a_wrapped_world_is_a_whole_mill() {
    let pose = |step: u8| {
        let bearing = f32::from(step) * PI / 4.0;
        let [x, y] = direction(bearing).map(|part| 100.0 * part);
        let position = [(x + 10.0).rem_euclid(1600.0), (y + 10.0).rem_euclid(1200.0)];
        [position, direction(bearing + FRAC_PI_2)].map(level)
    };
    let scene = Scene {
        size: [1600.0, 1200.0, 0.0],
        wraps: true,
        boids: (0..8).map(pose).collect(),
    };
    assert!((flock_of(&scene, "").metrics().milling - 1.0).abs() < TOLERANCE);
}
