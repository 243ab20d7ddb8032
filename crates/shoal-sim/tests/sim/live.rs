//! Drawing between ticks, and changing a flock in mid-flight.

use shoal_sim::School;

use crate::{by_id, distance, flock_at, flock_params};

#[test]
fn halfway_between_ticks_is_half_a_step_even_across_an_edge() {
    let mut flock = flock_at(
        "edges=wrap start=scatter width=200 height=100 predator=false",
        1,
        0,
    );
    let mut crossings = 0;
    for _ in 0..200 {
        let before = by_id(flock.boids());
        flock.step();
        let (halfway, now) = (by_id(flock.boids_between(0.5)), by_id(flock.boids()));
        for ((before, halfway), now) in before.iter().zip(halfway).zip(now) {
            for end in [before.position, now.position] {
                let apart = |axis: usize, side: f32| {
                    let straight = (halfway.position[axis] - end[axis]).abs();
                    straight.min(side - straight)
                };
                assert!(
                    (distance([apart(0, 200.0), apart(1, 100.0)], [0.0; 2]) - 1.25).abs() < 1e-3
                );
            }
            crossings += usize::from(distance(before.position, now.position) > 50.0);
        }
    }
    assert!(crossings > 10);
}

#[test]
fn new_settings_keep_the_boids_where_they_are() {
    let mut flock = flock_at("", 1, 100);
    let before = by_id(flock.boids());
    flock.set_params(flock_params("amount=80 separation=20"));
    assert_eq!(by_id(flock.boids())[..50], before);
    (0..400).for_each(|_| flock.step());
    assert!(flock.metrics().nearest_neighbour.unwrap() < 25.0);

    flock.set_params(flock_params("amount=7 edges=wrap width=100 height=100"));
    assert_eq!(flock.boids().len(), 7);
    assert!(
        flock
            .boids()
            .all(|boid| boid.position.iter().all(|at| (0.0..100.0).contains(at)))
    );
    assert_eq!(flock.forces(7), None);
}

#[test]
fn a_held_predator_stays_put_until_released() {
    let mut flock = flock_at("predator=false", 1, 0);
    flock.hold_predator(Some([800.0, 600.0]));
    flock.step();
    assert_eq!(flock.predator().unwrap().position, [800.0, 600.0]);
    flock.hold_predator(Some([f32::NAN, 0.0]));
    assert_eq!(flock.predator(), None);
}
