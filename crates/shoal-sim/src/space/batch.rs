//! The neighbour search: eight boids of one row, one to a lane, meet their candidates one by one.
//!
//! Each lane adds its own neighbours in sorted order, so no sum runs across lanes.

use std::ops::Range;

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::grid::Grid;
use super::index::Index;
use super::lanes::{Vectors, load};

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
    pub(crate) fn search(&self, radius: f32, mut visit: impl FnMut(Candidate<S>)) {
        let Grid {
            rows,
            columns,
            slack,
        } = self.index.grid;
        let reach = radius * (1.0 + 16.0 * f32::EPSILON) + slack;
        let ([left, top], [right, bottom]) = (self.min, self.max);
        let is_direct = columns.is_direct_within(right - left + reach)
            && rows.is_direct_within(bottom - top + reach);
        let mut spans = columns.spans(left - reach, right + reach);
        for (rows_side, rows_span) in rows
            .spans(top - reach, bottom + reach)
            .into_iter()
            .enumerate()
        {
            for row in rows_span {
                // A circle is narrower in rows that are further off, if any are far enough to matter.
                if reach > 1.5 * rows.cell_size {
                    let touching = 0.5 * (bottom - top + rows.cell_size) + slack;
                    let gap =
                        (rows.distance_to_middle(row, 0.5 * (top + bottom)) - touching).max(0.0);
                    let chord = (reach * reach - gap * gap).max(0.0).sqrt();
                    spans = columns.spans(left - chord, right + chord);
                }
                for (columns_side, span) in spans.iter().enumerate() {
                    if span.is_empty() {
                        continue;
                    }
                    let run = self.index.run(row, span.clone());
                    if is_direct && rows_side == 0 && columns_side == 0 {
                        self.search_run::<false>(run, &mut visit);
                    } else {
                        self.search_run::<true>(run, &mut visit);
                    }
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
