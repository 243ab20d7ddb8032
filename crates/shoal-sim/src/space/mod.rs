//! Boids in a plane or in space, and the exact neighbour search that the models run on.
//!
//! A tick sorts the boids by grid cell ([`index`]), then hands them to the model's [`Rule`] in
//! batches of eight ([`batch`]). The rule reads the sorted copy and writes the other, so every
//! boid sees the previous tick and threads cannot affect the result.

mod batch;
mod columns;
mod grid;
mod index;
mod lanes;
mod measure;
mod sieve;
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
pub(crate) use lanes::{LANES, NEGLIGIBLE, Vectors, clamped, count_where, masked, positive_part};
pub(crate) use measure::measure;
pub(crate) use sums::Sums;

use crate::Boid;
use crate::hash::Hash;
use crate::vector::{minus, moved, unit};

/// Flocks below this size step faster than threads wake.
const MIN_BOIDS_FOR_THREADS: usize = 4096;
/// Work is split no finer than this many boids.
const MIN_BOIDS_IN_TASK: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct World {
    /// A plane has no depth.
    pub(crate) size: [f32; 3],
    pub(crate) wraps_positions: bool,
    pub(crate) wraps_distances: bool,
}

impl World {
    /// One in which nothing wraps.
    pub(crate) fn unwrapped(size: [f32; 3]) -> Self {
        Self {
            size,
            wraps_positions: false,
            wraps_distances: false,
        }
    }

    #[inline(always)]
    pub(crate) fn has_depth(&self) -> bool {
        self.size[2] > 0.0
    }

    pub(crate) fn dimensions(&self) -> usize {
        2 + usize::from(self.has_depth())
    }

    /// The same point, inside the world if positions wrap.
    #[inline(always)]
    pub(crate) fn place(&self, [x, y, z]: [f32; 3]) -> [f32; 3] {
        let wrap = |at: f32, side: f32| match at {
            _ if !self.wraps_positions || (0.0..side).contains(&at) => at,
            // Rounding can give the far edge itself, which is the near edge.
            _ => Some(at.rem_euclid(side))
                .filter(|&at| at < side)
                .unwrap_or(0.0),
        };
        let z = if self.has_depth() {
            wrap(z, self.size[2])
        } else {
            0.0
        };
        [wrap(x, self.size[0]), wrap(y, self.size[1]), z]
    }

    #[inline(always)]
    fn place_lanes<S: Simd, const D: usize>(&self, mut position: Vectors<S, D>) -> Vectors<S, D> {
        let (Vectors { x, y, z }, [width, height, depth]) = (position, self.size);
        let mut outside = x.simd_lt(0.0) | x.simd_ge(width) | y.simd_lt(0.0) | y.simd_ge(height);
        if D == 3 {
            outside |= z.simd_lt(0.0) | z.simd_ge(depth);
        }
        if self.wraps_positions && outside.any_true() {
            for lane in 0..LANES {
                position.set_lane(lane, self.place(position.lane(lane)));
            }
        }
        position
    }
}

/// How a model moves its boids in `D` dimensions.
pub(crate) trait Rule<const D: usize = 2>: Sync {
    /// The largest radius it searches.
    fn reach(&self) -> f32;

    /// The next position and motion. Must be `inline(always)`.
    fn apply<S: Simd>(&self, batch: &Batch<'_, S, D>) -> (Vectors<S, D>, Vectors<S, D>);
}

/// Something that looks at every batch and moves nothing.
pub(crate) trait Survey {
    /// Must be `inline(always)`.
    fn visit<S: Simd, const D: usize>(&mut self, batch: &Batch<'_, S, D>);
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

    pub(crate) fn step<const D: usize>(&mut self, rule: &impl Rule<D>) {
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

    fn step_on<const D: usize>(&mut self, threads: usize, rule: &impl Rule<D>) {
        self.previous
            .sort(&self.boids, rule.reach(), self.level, threads);
        let rows = 0..self.previous.grid.row_count();
        let step = Step::<_, D> {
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
        if index.world.has_depth() {
            dispatch!(self.level, simd => survey_rows::<_, 3>(simd, index, survey));
        } else {
            dispatch!(self.level, simd => survey_rows::<_, 2>(simd, index, survey));
        }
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
        (0..now.len()).map(
            #[inline(always)]
            move |slot| {
                let (from, to) = (before.position(slot), now.position(slot));
                let (faced, faces) = (before.motion(slot), now.motion(slot));
                let place = |axis: usize| rewind(from[axis], to[axis], world.size[axis]);
                Boid::new(
                    now.id[slot],
                    world.place([place(0), place(1), place(2)]),
                    unit(moved(faces, minus(faces, faced), -back), 0.0).unwrap_or([1.0, 0.0, 0.0]),
                )
            },
        )
    }

    /// Takes in the order of the boids too, which sets the order of later sums.
    pub(crate) fn hash(&self, start: Hash) -> Hash {
        (0..self.boids.len()).fold(start, |hash, slot| {
            let pose = [self.boids.position(slot), self.boids.motion(slot)];
            hash.with(self.boids.id[slot].into())
                .with_pose(pose, self.previous.world.has_depth())
        })
    }
}

/// Known when compiling, so that `rayon` stays out of a browser's download.
const HAS_THREADS: bool = !cfg!(target_arch = "wasm32");

struct Step<'a, R, const D: usize> {
    level: Level,
    index: &'a Index,
    rule: &'a R,
    threaded: bool,
}

impl<R: Rule<D>, const D: usize> Step<'_, R, D> {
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
                let results: [f32x8<S>; 6] = [
                    position.x, position.y, motion.x, motion.y, position.z, motion.z,
                ];
                for (lanes, column) in results[..2 * D].iter().zip(&mut out.numbers) {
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
fn survey_rows<S: Simd, const D: usize>(simd: S, index: &Index, survey: &mut impl Survey) {
    for row in 0..index.grid.row_count() {
        for slots in batches(index.row(row)) {
            survey.visit(&Batch::<S, D>::new(simd, index, slots));
        }
    }
}

#[inline(always)]
fn batches(row: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let end = row.end;
    row.step_by(LANES)
        .map(move |first| first..end.min(first + LANES))
}
