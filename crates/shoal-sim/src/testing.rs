//! Awkward scenes, and the plain arithmetic that the oracles are written in.

use fearless_simd::Level;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::random::direction;
use crate::space::{Columns, World};

pub(crate) type Vector = [f64; 3];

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
    /// A plane has no depth.
    pub(crate) size: [f32; 3],
    pub(crate) wraps: bool,
    /// A position and a heading for each boid.
    pub(crate) boids: Vec<[[f32; 3]; 2]>,
}

impl Scene {
    pub(crate) fn columns(&self, world: World, speed: f32) -> Columns {
        let mut boids = self.boids.iter();
        Columns::new(world.dimensions(), boids.len(), || {
            let &[position, heading] = boids.next().unwrap();
            [world.place(position), heading.map(|part| part * speed)]
        })
    }
}

/// Boids spread out, bunched, on the edges, beyond them, and on top of each other.
pub(crate) fn scenes(has_depth: bool) -> impl Strategy<Value = Scene> {
    let side = || prop_oneof![10.0_f32..200.0, 200.0_f32..2000.0, Just(1e6_f32)];
    let share = || {
        prop_oneof![
            6 => 0.0_f32..1.0,
            2 => 0.4_f32..0.41,
            1 => -0.2_f32..1.2,
            2 => prop::sample::select(vec![0.0, 1e-7, 0.25, 0.5, 0.999_999_9, 1.0]),
        ]
    };
    let boids = prop::collection::vec(
        ([share(), share(), share()], 0.0_f32..6.3, -1.0_f32..1.0),
        1..200,
    );
    let deep = f32::from(has_depth);
    ([side(), side(), side()], any::<bool>(), boids).prop_map(
        move |([width, height, depth], wraps, boids)| {
            let pose = |([x, y, z], angle, pitch): ([f32; 3], f32, f32)| {
                let ([u, v], [level, w]) = (direction(angle), direction(deep * pitch));
                [
                    [x * width, y * height, z * depth * deep],
                    [level * u, level * v, w],
                ]
            };
            Scene {
                size: [width, height, depth * deep],
                wraps,
                boids: boids.into_iter().map(pose).collect(),
            }
        },
    )
}

/// Half of them flat.
pub(crate) fn any_scenes() -> impl Strategy<Value = Scene> {
    any::<bool>().prop_flat_map(scenes)
}

pub(crate) fn radii() -> impl Strategy<Value = f32> {
    prop_oneof![1 => Just(0.0_f32), 1 => 1e-3_f32..1.0, 6 => 1.0_f32..300.0, 2 => 300.0_f32..1e5]
}

/// The offset to `other` if it is within `radius`. That test is in single precision, as in the
/// models, so that a boid right on the line counts alike.
pub(crate) fn offset_within(
    world: World,
    from: [f32; 3],
    other: [f32; 3],
    radius: f32,
) -> Option<Vector> {
    let [x, y, z] = [0, 1, 2].map(|axis| {
        let (straight, side) = (other[axis] - from[axis], world.size[axis]);
        if world.wraps_distances && straight.abs() > side / 2.0 {
            straight - side.copysign(straight)
        } else {
            straight
        }
    });
    (x * x + y * y + z * z < radius * radius).then(|| wide([x, y, z]))
}

/// Whether two boids are half a wrapped world apart, so that either way round is the shortest.
pub(crate) fn is_ambiguous(world: World, offset: Vector) -> bool {
    world.wraps_distances
        && (0..3).any(|axis| offset[axis].abs() > 0.499_99 * f64::from(world.size[axis]))
}

pub(crate) fn wide<const N: usize>(vector: [f32; N]) -> Vector {
    [0, 1, 2].map(|axis| vector.get(axis).map_or(0.0, |&part| part.into()))
}

pub(crate) fn sum(vectors: impl IntoIterator<Item = Vector>) -> Vector {
    vectors.into_iter().fold([0.0; 3], |total, one| {
        [0, 1, 2].map(|axis| total[axis] + one[axis])
    })
}

pub(crate) fn times(vector: Vector, factor: f64) -> Vector {
    vector.map(|part| part * factor)
}

pub(crate) fn dot(a: Vector, b: Vector) -> f64 {
    (0..3).map(|axis| a[axis] * b[axis]).sum()
}

pub(crate) fn length(vector: Vector) -> f64 {
    dot(vector, vector).sqrt()
}

/// A heading, turned along the great circle towards `wanted` by at most `degrees`.
pub(crate) fn turned(heading: Vector, wanted: Vector, degrees: f64) -> Vector {
    let aside = sum([wanted, times(heading, -dot(heading, wanted))]);
    let angle = libm::atan2(length(aside), dot(heading, wanted)).min(degrees.to_radians());
    sum([
        times(heading, libm::cos(angle)),
        times(unit(aside), libm::sin(angle)),
    ])
}

pub(crate) fn unit(vector: Vector) -> Vector {
    match length(vector) {
        ..=1e-6 => [0.0; 3],
        length => times(vector, 1.0 / length),
    }
}

#[track_caller]
pub(crate) fn assert_close<const N: usize, const M: usize>(
    found: [f32; N],
    expected: [f64; M],
    tolerance: f64,
) {
    let error = length(wide::<N>(std::array::from_fn(|axis| {
        (f64::from(found[axis]) - expected[axis]) as f32
    })));
    assert!(
        error <= tolerance,
        "{found:?} is not within {tolerance} of {expected:?}"
    );
}
