//! Boids in a plane, and the exact neighbour search that both models run on.
//!
//! A tick sorts the boids by grid cell ([`index`]), then hands them to the model's [`Rule`] in
//! batches of eight ([`batch`]). The rule reads the sorted copy and writes the other, so every
//! boid sees the previous tick and threads cannot affect the result.

mod batch;
mod columns;
mod grid;
mod index;
mod lanes;
mod sums;
#[cfg(test)]
mod tests;

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};

pub(crate) use batch::Batch;
pub(crate) use columns::Columns;
use columns::ColumnsMut;
pub(crate) use index::Index;
pub(crate) use lanes::{LANES, NEGLIGIBLE, Vectors, masked, positive_part};
pub(crate) use sums::Sums;

use crate::Boid;
use crate::hash::Hash;

/// Flocks below this size step faster than threads wake.
const MIN_BOIDS_FOR_THREADS: usize = 4096;
/// Work is split no finer than this many boids.
const MIN_BOIDS_IN_TASK: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct World {
    pub(crate) size: [f32; 2],
    pub(crate) wraps_positions: bool,
    pub(crate) wraps_distances: bool,
}

impl World {
    /// The same point, inside the world if positions wrap.
    #[inline(always)]
    pub(crate) fn place(&self, position: [f32; 2]) -> [f32; 2] {
        let wrap = |at: f32, side: f32| match at {
            _ if !self.wraps_positions || (0.0..side).contains(&at) => at,
            // Rounding can give the far edge itself, which is the near edge.
            _ => Some(at.rem_euclid(side))
                .filter(|&at| at < side)
                .unwrap_or(0.0),
        };
        [
            wrap(position[0], self.size[0]),
            wrap(position[1], self.size[1]),
        ]
    }

    #[inline(always)]
    fn place_lanes<S: Simd>(&self, mut position: Vectors<S>) -> Vectors<S> {
        let Vectors { x, y } = position;
        let outside =
            x.simd_lt(0.0) | x.simd_ge(self.size[0]) | y.simd_lt(0.0) | y.simd_ge(self.size[1]);
        if self.wraps_positions && outside.any_true() {
            for lane in 0..LANES {
                [position.x[lane], position.y[lane]] = self.place([x[lane], y[lane]]);
            }
        }
        position
    }
}

/// How a model moves its boids.
pub(crate) trait Rule: Sync {
    /// The largest radius it searches.
    fn reach(&self) -> f32;

    /// The next position and motion. Must be `inline(always)`.
    fn apply<S: Simd>(&self, batch: &Batch<'_, S>) -> (Vectors<S>, Vectors<S>);
}

/// Something that looks at every batch and moves nothing.
pub(crate) trait Survey {
    /// Must be `inline(always)`.
    fn visit<S: Simd>(&mut self, batch: &Batch<'_, S>);
}

#[derive(Clone, Debug)]
pub(crate) struct Space {
    pub(crate) boids: Columns,
    /// The previous tick, slot for slot.
    pub(crate) previous: Index,
    pub(crate) level: Level,
}

impl Space {
    pub(crate) fn new(boids: Columns, world: World) -> Self {
        Self {
            previous: Index::new(&boids, world),
            boids,
            level: Level::new(),
        }
    }

    pub(crate) fn step(&mut self, rule: &impl Rule) {
        if !HAS_THREADS
            || self.boids.len() < MIN_BOIDS_FOR_THREADS
            || rayon::current_num_threads() == 1
        {
            self.step_on(1, rule);
        } else {
            // Entering the pool once is cheaper than once for each phase.
            rayon::scope(|_| self.step_on(rayon::current_num_threads(), rule));
        }
    }

    fn step_on(&mut self, threads: usize, rule: &impl Rule) {
        self.previous
            .sort(&self.boids, rule.reach(), self.level, threads);
        let rows = 0..self.previous.grid.rows.cells;
        let step = Step {
            level: self.level,
            index: &self.previous,
            rule,
            threaded: threads > 1,
        };
        step.share(rows, self.boids.as_mut());
    }

    /// A sorted copy of the present, for searches out to about `reach`.
    pub(crate) fn snapshot(&self, reach: f32) -> Index {
        let mut index = Index::new(&self.boids, self.previous.world);
        index.sort(&self.boids, reach, self.level, 1);
        index
    }

    pub(crate) fn survey(&self, index: &Index, survey: &mut impl Survey) {
        dispatch!(self.level, simd => survey_rows(simd, index, survey));
    }

    /// The boids `progress` of the way from the previous tick to this one.
    #[inline]
    pub(crate) fn between(&self, progress: f32) -> impl ExactSizeIterator<Item = Boid> {
        let (before, now, world) = (&self.previous.boids, &self.boids, self.previous.world);
        let back = 1.0 - progress.clamp(0.0, 1.0);
        let rewind = move |from: f32, to: f32, side: f32| {
            let moved = to - from;
            let jumped = world.wraps_positions && moved.abs() > 0.5 * side;
            to - back
                * if jumped {
                    moved - side.copysign(moved)
                } else {
                    moved
                }
        };
        (0..now.len()).map(move |slot| {
            let (from, to) = (before.position(slot), now.position(slot));
            let (faced, faces) = (before.motion(slot), now.motion(slot));
            let [x, y] = [0, 1].map(|axis| faces[axis] - back * (faces[axis] - faced[axis]));
            let length = (x * x + y * y).sqrt();
            Boid {
                id: now.id[slot],
                position: world
                    .place([0, 1].map(|axis| rewind(from[axis], to[axis], world.size[axis]))),
                heading: if length > 0.0 {
                    [x / length, y / length]
                } else {
                    [1.0, 0.0]
                },
            }
        })
    }

    /// Takes in the order of the boids too, which sets the order of later sums.
    pub(crate) fn hash(&self, start: Hash) -> Hash {
        (0..self.boids.len()).fold(start, |hash, slot| {
            hash.with(self.boids.id[slot].into())
                .with_vector(self.boids.position(slot))
                .with_vector(self.boids.motion(slot))
        })
    }
}

/// Known when compiling, so that `rayon` stays out of a browser's download.
const HAS_THREADS: bool = !cfg!(target_arch = "wasm32");

struct Step<'a, R> {
    level: Level,
    index: &'a Index,
    rule: &'a R,
    threaded: bool,
}

impl<R: Rule> Step<'_, R> {
    /// Halves the rows until each part is one task. `out` holds the slots of those rows.
    fn share(&self, rows: Range<usize>, out: ColumnsMut<'_>) {
        if !HAS_THREADS || !self.threaded || rows.len() < 2 || out.id.len() < 2 * MIN_BOIDS_IN_TASK
        {
            return dispatch!(self.level, simd => self.apply(simd, rows, out));
        }
        let middle = rows.start + rows.len() / 2;
        let (upper, lower) =
            out.split_at(self.index.row(middle).start - self.index.row(rows.start).start);
        rayon::join(
            || self.share(rows.start..middle, upper),
            || self.share(middle..rows.end, lower),
        );
    }

    #[inline(always)]
    fn apply<S: Simd>(&self, simd: S, rows: Range<usize>, mut out: ColumnsMut<'_>) {
        let first = self.index.row(rows.start).start;
        out.id
            .copy_from_slice(&self.index.boids.id[first..first + out.id.len()]);
        for row in rows {
            for slots in batches(self.index.row(row)) {
                let (position, motion) =
                    self.rule
                        .apply(&Batch::new(simd, self.index, slots.clone()));
                let position = self.index.world.place_lanes(position);
                let results: [f32x8<S>; 4] = [position.x, position.y, motion.x, motion.y];
                for (lanes, column) in results.into_iter().zip(&mut out.numbers) {
                    lanes::store(
                        lanes.to_array(),
                        &mut column[slots.start - first..slots.end - first],
                    );
                }
            }
        }
    }
}

#[inline(always)]
fn survey_rows<S: Simd>(simd: S, index: &Index, survey: &mut impl Survey) {
    for row in 0..index.grid.rows.cells {
        for slots in batches(index.row(row)) {
            survey.visit(&Batch::new(simd, index, slots));
        }
    }
}

#[inline(always)]
fn batches(row: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let end = row.end;
    row.step_by(LANES)
        .map(move |first| first..end.min(first + LANES))
}
