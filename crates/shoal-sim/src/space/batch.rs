//! The neighbour search: eight boids of one row, one to a lane, meet their candidates one by one.
//!
//! Each lane adds its own neighbours in sorted order, so no sum runs across lanes.

use std::ops::Range;

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::index::Index;
use super::lanes::{LANES, Vectors};

/// Up to eight boids that lie together. Spare lanes repeat the last one.
pub(crate) struct Batch<'a, S: Simd> {
    pub(crate) simd: S,
    pub(crate) slots: Range<usize>,
    pub(crate) position: Vectors<S>,
    pub(crate) motion: Vectors<S>,
    index: &'a Index,
    min: [f32; 2],
    max: [f32; 2],
}

/// One boid that may be near some lanes, or may be one of them.
pub(crate) struct Candidate<S: Simd> {
    pub(crate) slot: usize,
    /// From each lane's boid to the candidate, by the shortest way.
    pub(crate) offset: Vectors<S>,
    pub(crate) distance_squared: f32x8<S>,
    pub(crate) motion: Vectors<S>,
}

impl<'a, S: Simd> Batch<'a, S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, index: &'a Index, slots: Range<usize>) -> Self {
        let boids = &index.boids;
        let position = Vectors {
            x: load(simd, &boids.x[slots.clone()]),
            y: load(simd, &boids.y[slots.clone()]),
        };
        let motion = Vectors {
            x: load(simd, &boids.motion_x[slots.clone()]),
            y: load(simd, &boids.motion_y[slots.clone()]),
        };
        Self {
            simd,
            slots,
            position,
            motion,
            index,
            min: [position.x.reduce_min(), position.y.reduce_min()],
            max: [position.x.reduce_max(), position.y.reduce_max()],
        }
    }

    #[inline(always)]
    pub(crate) fn ids(&self) -> &[u32] {
        &self.index.boids.id[self.slots.clone()]
    }

    /// Shows `visit` every boid within `radius` of any lane exactly once, and some others.
    #[inline(always)]
    pub(crate) fn search(&self, radius: f32, visit: impl FnMut(Candidate<S>)) {
        let grid = &self.index.grid;
        let reach = radius * (1.0 + 16.0 * f32::EPSILON) + grid.slack;
        let (min, max) = (self.min, self.max);
        if grid.columns.crosses_edge(min[0] - reach, max[0] + reach)
            || grid.rows.crosses_edge(min[1] - reach, max[1] + reach)
        {
            self.search_rows::<true>(reach, visit);
        } else {
            self.search_rows::<false>(reach, visit);
        }
    }

    #[inline(always)]
    fn search_rows<const WRAP: bool>(&self, reach: f32, mut visit: impl FnMut(Candidate<S>)) {
        let grid = &self.index.grid;
        let (min, max) = (self.min, self.max);
        let sides = if WRAP { 2 } else { 1 };
        let middle = 0.5 * (min[1] + max[1]);
        let touching = 0.5 * (max[1] - min[1] + grid.rows.cell_size) + grid.slack;
        for rows in &grid.rows.spans(min[1] - reach, max[1] + reach)[..sides] {
            for row in rows.clone() {
                // A circle is narrower in rows that are further off.
                let gap = (grid.rows.distance_to_middle(row, middle) - touching).max(0.0);
                let chord = (reach * reach - gap * gap).max(0.0).sqrt();
                for columns in &grid.columns.spans(min[0] - chord, max[0] + chord)[..sides] {
                    self.search_run::<WRAP>(self.index.run(row, columns.clone()), &mut visit);
                }
            }
        }
    }

    #[inline(always)]
    fn search_run<const WRAP: bool>(
        &self,
        run: Range<usize>,
        visit: &mut impl FnMut(Candidate<S>),
    ) {
        let boids = &self.index.boids;
        let [width, height] = self.index.world.size;
        let (x, y) = (&boids.x[run.clone()], &boids.y[run.clone()]);
        let (motion_x, motion_y) = (&boids.motion_x[run.clone()], &boids.motion_y[run.clone()]);
        for at in 0..x.len() {
            let mut offset = Vectors::splat(self.simd, [x[at], y[at]]) - self.position;
            if WRAP {
                offset.x -= (offset.x * (1.0 / width)).round_ties_even() * width;
                offset.y -= (offset.y * (1.0 / height)).round_ties_even() * height;
            }
            visit(Candidate {
                slot: run.start + at,
                offset,
                distance_squared: offset.length_squared(),
                motion: Vectors::splat(self.simd, [motion_x[at], motion_y[at]]),
            });
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, values: &[f32]) -> f32x8<S> {
    match values.first_chunk::<LANES>() {
        Some(full) => f32x8::load_array_ref(simd, full),
        None => f32x8::load_array(
            simd,
            std::array::from_fn(|lane| values[lane.min(values.len() - 1)]),
        ),
    }
}

#[inline(always)]
pub(super) fn store<S: Simd>(lanes: f32x8<S>, to: &mut [f32]) {
    match to.first_chunk_mut::<LANES>() {
        Some(full) => lanes.store_array(full),
        None => to.copy_from_slice(&lanes.to_array()[..to.len()]),
    }
}
