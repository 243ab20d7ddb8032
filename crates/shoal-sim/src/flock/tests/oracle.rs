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
                offset_within(world, boid.pose()[0], other.pose()[0], radius)?,
                wide(other.pose()[1]),
            ))
        })
        .collect()
}

/// With a pitch of at most 25°.
fn levelled([x, y, z]: Vector) -> Vector {
    let (course, pitch) = (
        libm::atan2(y, x),
        libm::asin(z).clamp(-25_f64.to_radians(), 25_f64.to_radians()),
    );
    [
        libm::cos(pitch) * libm::cos(course),
        libm::cos(pitch) * libm::sin(course),
        libm::sin(pitch),
    ]
}

proptest! {
    #![proptest_config(seeded(800))]

    #[test]
    fn one_step_matches_all_pairs(
        scene in any_scenes(),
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
            let ([position, heading], depth) = (boid.pose(), scene.size[2]);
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
            let away = predator.map(|[x, y]| sum([wide(position), times(wide([x, y, depth / 2.0]), -1.0)]));
            let fear = away.map_or(0.0, |away| (1.0 - length(away) / f64::from(cohesion)).max(0.0));
            let v4 = times(unit(away.unwrap_or_default()), fear);
            let g = |z: f32, margin: f32| if scene.wraps || margin == 0.0 { 0.0 } else { (1.0 - f64::from(z / margin)).max(0.0) };
            let margins = [200.0, 200.0, (depth / 2.0).min(200.0)];
            let walls = [0, 1, 2].map(|axis| g(position[axis], margins[axis]) - g(scene.size[axis] - position[axis], margins[axis]));

            let found = flock.forces(boid.id).unwrap();
            let spread: f64 = near.iter().map(|&(offset, _)| length(offset)).sum();
            assert_close(found.separation, times(v1, 8.0), 8.0 * ROUNDING * close.len() as f64);
            assert_close(found.alignment, times(v2, 2.0), 2.0 * ROUNDING);
            assert_close(found.cohesion, unit(centre), ROUNDING * (1.0 + spread / length(centre).max(1e-12)));
            assert_close(found.predator, times(v4, 3.0), 3.0 * ROUNDING);
            assert_close(found.walls, times(walls, 5.0), 5.0 * ROUNDING * (1.0 + length(walls)));

            let [x, y, _] = sum([found.separation, found.alignment, found.cohesion, found.predator, found.walls].map(wide));
            let z = 8.0 * v1[2] + 2.0 * v2[2] + unit(centre)[2] + 3.0 * v4[2] + 5.0 * walls[2] - f64::from(heading[2]);
            // A flock tells no force in depth, so the rounding of that one shows in the turn.
            let slack = if depth > 0.0 { ROUNDING * (close.len() as f64 + spread / length(centre).max(1e-12)) } else { 0.0 };
            let heading = levelled(turned(wide(heading), sum([wide(heading), times([x, y, z], 0.05)]), 5.0));
            assert_close(after.pose()[1], heading, 1e-4 + slack);
            let mut expected = sum([wide(position), times(heading, 2.5 * (1.0 + fear))]);
            if depth > 0.0 && !scene.wraps {
                expected = [0, 1, 2].map(|axis| expected[axis].clamp(0.0, scene.size[axis].into()));
            }
            let missed = offset_within(world, expected.map(|part| part as f32), after.pose()[0], 10.0).unwrap();
            let grain = f64::from(scene.size.into_iter().fold(0.0, f32::max) * f32::EPSILON);
            prop_assert!(length(missed) <= 1e-3 + 2.0 * grain + 5.0 * slack, "{missed:?}");
        }
    }

    #[test]
    fn metrics_match_all_pairs(scene in any_scenes()) {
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
                frontier.extend(unreached.extract_if(.., |other| offset_within(world, boid.pose()[0], other.pose()[0], 100.0).is_some()));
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
