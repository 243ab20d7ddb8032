//! The neighbour search: eight boids of one row, one to a lane, meet their candidates one by one.
//!
//! Each lane adds its own neighbours in sorted order, so no sum runs across lanes.

use std::ops::Range;

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::grid::Grid;
use super::index::Index;
use super::lanes::{LANES, Vectors};

/// How many candidates are sifted into one word of bits.
const SIFTED: usize = 64;

/// Up to eight boids that lie together. Spare lanes repeat the last one.
pub(crate) struct Batch<'a, S: Simd, const D: usize = 2> {
    pub(crate) simd: S,
    pub(crate) slots: Range<usize>,
    pub(crate) position: Vectors<S, D>,
    pub(crate) motion: Vectors<S, D>,
    index: &'a Index,
    /// The least and the greatest on each axis.
    bounds: [[f32; 2]; 3],
}

/// One boid that may be near some lanes, or may be one of them.
pub(crate) struct Candidate<S: Simd, const D: usize> {
    pub(crate) slot: usize,
    /// From each lane's boid to the candidate, by the shortest way.
    pub(crate) offset: Vectors<S, D>,
    pub(crate) distance_squared: f32x8<S>,
    pub(crate) motion: Vectors<S, D>,
}

impl<'a, S: Simd, const D: usize> Batch<'a, S, D> {
    #[inline(always)]
    pub(crate) fn new(simd: S, index: &'a Index, slots: Range<usize>) -> Self {
        let position @ Vectors { x, y, z } =
            Vectors::load(simd, &index.boids.positions, slots.start, slots.end);
        Self {
            simd,
            position,
            motion: Vectors::load(simd, &index.boids.motions, slots.start, slots.end),
            slots,
            index,
            bounds: [
                [x.reduce_min(), x.reduce_max()],
                [y.reduce_min(), y.reduce_max()],
                [z.reduce_min(), z.reduce_max()],
            ],
        }
    }

    #[inline(always)]
    pub(crate) fn ids(&self) -> &[u32] {
        &self.index.boids.id[self.slots.clone()]
    }

    /// Shows `visit` every boid within `radius` of any lane exactly once, and some others.
    #[inline(always)]
    pub(crate) fn search(&self, radius: f32, mut visit: impl FnMut(Candidate<S, D>)) {
        let Grid { layers, slack, .. } = self.index.grid;
        let reach = radius * (1.0 + 16.0 * f32::EPSILON) + slack;
        if D == 2 {
            return self.search_layer(0, reach, reach, true, &mut visit);
        }
        let depths @ [top, bottom] = self.bounds[2];
        let is_direct = layers.is_direct_within(bottom - top + reach);
        for (side, span) in layers
            .spans(top - reach, bottom + reach)
            .into_iter()
            .enumerate()
        {
            for layer in span {
                let chord = match reach > 1.5 * layers.cell_size {
                    true => layers.chord(layer, depths, reach, slack) + slack,
                    false => reach,
                };
                self.search_layer(layer, reach, chord, is_direct && side == 0, &mut visit);
            }
        }
    }

    /// The layer cuts the ball of radius `whole_reach` in a circle of radius `reach`.
    #[inline(always)]
    fn search_layer(
        &self,
        layer: usize,
        whole_reach: f32,
        reach: f32,
        is_direct: bool,
        visit: &mut impl FnMut(Candidate<S, D>),
    ) {
        let Grid {
            rows,
            columns,
            slack,
            ..
        } = self.index.grid;
        let [[left, right], heights @ [top, bottom], _] = self.bounds;
        let is_direct = is_direct
            && columns.is_direct_within(right - left + reach)
            && rows.is_direct_within(bottom - top + reach);
        let mut spans = columns.spans(left - reach, right + reach);
        for (rows_side, rows_span) in rows
            .spans(top - reach, bottom + reach)
            .into_iter()
            .enumerate()
        {
            for row in rows_span {
                // A circle is narrower in rows that are further off, if any are far enough to matter.
                if whole_reach > 1.5 * rows.cell_size {
                    let chord = rows.chord(row, heights, reach, slack);
                    spans = columns.spans(left - chord, right + chord);
                }
                for (columns_side, span) in spans.iter().enumerate() {
                    if span.is_empty() {
                        continue;
                    }
                    let run = self.index.run(layer * rows.cells + row, span.clone());
                    if is_direct && rows_side == 0 && columns_side == 0 {
                        self.search_run::<false>(run, whole_reach, visit);
                    } else {
                        self.search_run::<true>(run, whole_reach, visit);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn search_run<const WRAP: bool>(
        &self,
        run: Range<usize>,
        reach: f32,
        visit: &mut impl FnMut(Candidate<S, D>),
    ) {
        let ([x, y, z], [u, v, w]) = (&self.index.boids.positions, &self.index.boids.motions);
        // In a plane z is never read, and any column can stand in for it.
        let (z, w) = if D == 3 { (z, w) } else { (x, u) };
        let (x, y, z) = (&x[run.clone()], &y[run.clone()], &z[run.clone()]);
        let (u, v, w) = (&u[run.clone()], &v[run.clone()], &w[run.clone()]);
        if D == 2 {
            for at in 0..x.len() {
                visit(self.candidate::<WRAP>(
                    run.start + at,
                    [x[at], y[at], 0.0],
                    [u[at], v[at], 0.0],
                ));
            }
            return;
        }
        for first in (0..x.len()).step_by(SIFTED) {
            let mut near = self.sift::<WRAP>(run.start + first, SIFTED.min(x.len() - first), reach);
            while near != 0 {
                let at = first + near.trailing_zeros() as usize;
                near &= near - 1;
                visit(self.candidate::<WRAP>(
                    run.start + at,
                    [x[at], y[at], z[at]],
                    [u[at], v[at], w[at]],
                ));
            }
        }
    }

    /// One bit for each of `count` boids, set if it is within `reach` of the box around the batch.
    /// In space half of a run's boids are not, and eight are tested for the price of one visit.
    #[inline(always)]
    fn sift<const WRAP: bool>(&self, first: usize, count: usize, reach: f32) -> u64 {
        let (boids, [x, y, z]) = (&self.index.boids, self.bounds);
        let middle = Vectors::splat(
            self.simd,
            [
                0.5 * (x[0] + x[1]),
                0.5 * (y[0] + y[1]),
                0.5 * (z[0] + z[1]),
            ],
        );
        let mut near = 0;
        for at in (0..count).step_by(LANES) {
            let offset = self.shortest::<WRAP>(
                Vectors::load(self.simd, &boids.positions, first + at, boids.len()) - middle,
            );
            let gap = Vectors::<S, D> {
                x: (offset.x.abs() - 0.5 * (x[1] - x[0])).max(0.0),
                y: (offset.y.abs() - 0.5 * (y[1] - y[0])).max(0.0),
                z: (offset.z.abs() - 0.5 * (z[1] - z[0])).max(0.0),
            };
            near |= gap.length_squared().simd_le(reach * reach).to_bitmask() << at;
        }
        near & u64::MAX >> (SIFTED - count)
    }

    #[inline(always)]
    fn candidate<const WRAP: bool>(
        &self,
        slot: usize,
        position: [f32; 3],
        motion: [f32; 3],
    ) -> Candidate<S, D> {
        let offset = self.shortest::<WRAP>(Vectors::splat(self.simd, position) - self.position);
        Candidate {
            slot,
            offset,
            distance_squared: offset.length_squared(),
            motion: Vectors::splat(self.simd, motion),
        }
    }

    #[inline(always)]
    fn shortest<const WRAP: bool>(&self, mut offset: Vectors<S, D>) -> Vectors<S, D> {
        if WRAP {
            let [width, height, depth] = self.index.world.size;
            offset.x -= (offset.x * (1.0 / width)).round_ties_even() * width;
            offset.y -= (offset.y * (1.0 / height)).round_ties_even() * height;
            if D == 3 {
                offset.z -= (offset.z * (1.0 / depth)).round_ties_even() * depth;
            }
        }
        offset
    }
}
