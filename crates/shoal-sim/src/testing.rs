//! Awkward scenes, and the plain arithmetic that the oracles are written in.

use fearless_simd::Level;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::random::direction;
use crate::space::{Columns, World};

pub(crate) type Vector = [f64; 2];

pub(crate) fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(2017),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Every instruction set that this processor can run, the best last.
pub(crate) fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![Level::baseline()];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    levels.extend(
        [
            best.as_sse4_2().map(fearless_simd::Simd::level),
            best.as_avx2().map(fearless_simd::Simd::level),
        ]
        .into_iter()
        .flatten(),
    );
    levels.push(best);
    levels
}

#[derive(Clone, Debug)]
pub(crate) struct Scene {
    pub(crate) size: [f32; 2],
    pub(crate) wraps: bool,
    /// A position and an angle for each boid.
    pub(crate) boids: Vec<([f32; 2], f32)>,
}

impl Scene {
    pub(crate) fn columns(&self, world: World, speed: f32) -> Columns {
        let mut columns = Columns::default();
        for (id, &(position, angle)) in self.boids.iter().enumerate() {
            columns.push(
                id as u32,
                world.place(position),
                direction(angle).map(|part| part * speed),
            );
        }
        columns
    }
}

/// Boids spread out, bunched, on the edges, beyond them, and on top of each other.
pub(crate) fn scenes() -> impl Strategy<Value = Scene> {
    let side = || prop_oneof![10.0_f32..200.0, 200.0_f32..2000.0, Just(1e6_f32)];
    let share = || {
        prop_oneof![
            6 => 0.0_f32..1.0,
            2 => 0.4_f32..0.41,
            1 => -0.2_f32..1.2,
            2 => prop::sample::select(vec![0.0, 1e-7, 0.25, 0.5, 0.999_999_9, 1.0]),
        ]
    };
    let boids = prop::collection::vec((share(), share(), 0.0_f32..6.3), 1..200);
    (side(), side(), any::<bool>(), boids).prop_map(|(width, height, wraps, boids)| Scene {
        size: [width, height],
        wraps,
        boids: boids
            .into_iter()
            .map(|(x, y, angle)| ([x * width, y * height], angle))
            .collect(),
    })
}

pub(crate) fn radii() -> impl Strategy<Value = f32> {
    prop_oneof![1 => Just(0.0_f32), 1 => 1e-3_f32..1.0, 6 => 1.0_f32..300.0, 2 => 300.0_f32..1e5]
}

/// The offset to `other` if it is within `radius`. That test is in single precision, as in the
/// models, so that a boid right on the line counts alike.
pub(crate) fn offset_within(
    world: World,
    from: [f32; 2],
    other: [f32; 2],
    radius: f32,
) -> Option<Vector> {
    let [x, y] = [0, 1].map(|axis| {
        let (straight, side) = (other[axis] - from[axis], world.size[axis]);
        if world.wraps_distances && straight.abs() > side / 2.0 {
            straight - side.copysign(straight)
        } else {
            straight
        }
    });
    (x * x + y * y < radius * radius).then(|| wide([x, y]))
}

/// Whether two boids are half a wrapped world apart, so that either way round is the shortest.
pub(crate) fn is_ambiguous(world: World, offset: Vector) -> bool {
    world.wraps_distances
        && (0..2).any(|axis| offset[axis].abs() > 0.499_99 * f64::from(world.size[axis]))
}

pub(crate) fn wide(vector: [f32; 2]) -> Vector {
    vector.map(f64::from)
}

pub(crate) fn sum(vectors: impl IntoIterator<Item = Vector>) -> Vector {
    vectors
        .into_iter()
        .fold([0.0; 2], |total, [x, y]| [total[0] + x, total[1] + y])
}

pub(crate) fn times(vector: Vector, factor: f64) -> Vector {
    vector.map(|part| part * factor)
}

pub(crate) fn length([x, y]: Vector) -> f64 {
    libm::hypot(x, y)
}

pub(crate) fn unit(vector: Vector) -> Vector {
    match length(vector) {
        ..=1e-6 => [0.0; 2],
        length => times(vector, 1.0 / length),
    }
}

#[track_caller]
pub(crate) fn assert_close(found: [f32; 2], expected: Vector, tolerance: f64) {
    let error = length(sum([wide(found), times(expected, -1.0)]));
    assert!(
        error <= tolerance,
        "{found:?} is not within {tolerance} of {expected:?}"
    );
}
