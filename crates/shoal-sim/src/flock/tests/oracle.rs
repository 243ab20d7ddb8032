//! The model written plainly over all pairs, in double precision and with angles.

use proptest::prelude::*;

use super::flock_of;
use crate::Boid;
use crate::random::scatter;
use crate::space::World;
use crate::testing::*;

/// Single-precision rounding in a sum of up to 200 terms, relative to the sum of their sizes.
const ROUNDING: f64 = 3e-6;

fn neighbours(world: World, boids: &[Boid], boid: &Boid, radius: f32) -> Vec<(Vector, Vector)> {
    let others = boids.iter().filter(|other| other.id != boid.id);
    others
        .filter_map(|other| {
            Some((
                offset_within(world, boid.position, other.position, radius)?,
                wide(other.heading),
            ))
        })
        .collect()
}

fn turned(heading: Vector, force: Vector) -> Vector {
    let [x, y] = sum([heading, times(force, 0.05)]);
    let wanted = libm::atan2(
        heading[0] * y - heading[1] * x,
        heading[0] * x + heading[1] * y,
    );
    let angle =
        libm::atan2(heading[1], heading[0]) + wanted.clamp(-5_f64.to_radians(), 5_f64.to_radians());
    [libm::cos(angle), libm::sin(angle)]
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn one_step_matches_all_pairs(
        scene in scenes(),
        (separation, alignment, cohesion) in (radii(), radii(), radii()),
        predator in prop::option::of([0.0_f32..300.0, 0.0_f32..300.0]),
    ) {
        let mut flock = flock_of(&scene, &format!("separation={separation} alignment={alignment} cohesion={cohesion}"));
        flock.hold_predator(predator);
        let world = flock.params.world();
        let before: Vec<Boid> = flock.boids().collect();
        let mut next = flock.clone();
        next.step();

        for after in next.boids() {
            let boid = &before[after.id as usize];
            let [close, aligned, near] = [separation, alignment, cohesion].map(|radius| neighbours(world, &before, boid, radius));
            if close.iter().chain(&near).any(|&(offset, _)| is_ambiguous(world, offset)) {
                continue;
            }
            let v1 = sum(close.iter().map(|&(offset, _)| match length(offset) {
                ..=1e-6 => wide(scatter(boid.id, 0)),
                distance => times(unit(offset), distance / f64::from(separation) - 1.0),
            }));
            let v2 = times(sum(aligned.iter().map(|&(_, heading)| heading)), 1.0 / aligned.len().max(1) as f64);
            let centre = sum(near.iter().map(|&(offset, _)| offset));
            let away = predator.map(|at| sum([wide(boid.position), times(wide(at), -1.0)]));
            let fear = away.map_or(0.0, |away| (1.0 - length(away) / f64::from(cohesion)).max(0.0));
            let v4 = times(unit(away.unwrap_or_default()), fear);
            let g = |z: f32| if scene.wraps { 0.0 } else { (1.0 - f64::from(z) / 200.0).max(0.0) };
            let walls = [0, 1].map(|axis| g(boid.position[axis]) - g(scene.size[axis] - boid.position[axis]));

            let found = flock.forces(boid.id).unwrap();
            let spread: f64 = near.iter().map(|&(offset, _)| length(offset)).sum();
            assert_close(found.separation, times(v1, 8.0), 8.0 * ROUNDING * close.len() as f64);
            assert_close(found.alignment, times(v2, 2.0), 2.0 * ROUNDING);
            assert_close(found.cohesion, unit(centre), ROUNDING * (1.0 + spread / length(centre).max(1e-12)));
            assert_close(found.predator, times(v4, 3.0), 3.0 * ROUNDING);
            assert_close(found.walls, times(walls, 5.0), 5.0 * ROUNDING * (1.0 + length(walls)));

            let force = sum([found.separation, found.alignment, found.cohesion, found.predator, found.walls].map(wide));
            let heading = turned(wide(boid.heading), force);
            assert_close(after.heading, heading, 1e-4);
            let moved = offset_within(world, boid.position, after.position, 10.0).unwrap().map(|part| part as f32);
            let grain = f64::from(scene.size[0].max(scene.size[1]) * f32::EPSILON);
            assert_close(moved, times(heading, 2.5 * (1.0 + fear)), 1e-3 + 2.0 * grain);
        }
    }

    #[test]
    fn metrics_match_all_pairs(scene in scenes()) {
        let flock = flock_of(&scene, "");
        let (world, boids) = (flock.params.world(), flock.boids().collect::<Vec<_>>());
        let nearest = |boid| {
            neighbours(world, &boids, boid, 1e7).iter().map(|&(offset, _)| length(offset)).fold(f64::MAX, f64::min)
        };
        let mut unreached = boids.clone();
        let mut groups = 0;
        while let Some(first) = unreached.pop() {
            groups += 1;
            let mut frontier = vec![first];
            while let Some(boid) = frontier.pop() {
                frontier.extend(unreached.extract_if(.., |other| offset_within(world, boid.position, other.position, 100.0).is_some()));
            }
        }

        let metrics = flock.metrics();
        prop_assert_eq!(metrics.groups, groups);
        if let Some(found) = metrics.nearest_neighbour {
            let expected = boids.iter().map(nearest).sum::<f64>() / boids.len() as f64;
            prop_assert!((found - expected).abs() <= ROUNDING * expected);
        }
    }
}
