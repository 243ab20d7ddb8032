//! The neighbour search: eight boids of one row, one to a lane, meet their candidates one by one.
//!
//! Each lane adds its own neighbours in sorted order, so no sum runs across lanes.

use std::ops::Range;

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::grid::Grid;
use super::index::Index;
use super::lanes::Vectors;
use super::sieve::{SIFTED, Sieve};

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
            Vectors::load(simd, &index.boids.positions, slots.clone());
        Self {
            simd,
            position,
            motion: Vectors::load(simd, &index.boids.motions, slots.clone()),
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
        self.fold(
            radius,
            (),
            #[inline(always)]
            |(), other| visit(other),
        );
    }

    /// The same with a running total, which then stays in registers.
    #[inline(always)]
    pub(crate) fn fold<T: Copy>(
        &self,
        radius: f32,
        mut total: T,
        mut add: impl FnMut(&mut T, Candidate<S, D>),
    ) -> T {
        let reach = radius * (1.0 + 16.0 * f32::EPSILON) + self.index.grid.slack;
        if D == 2 {
            self.search_plane(
                reach,
                #[inline(always)]
                |other| add(&mut total, other),
            );
            return total;
        }
        // In space half of the boids in the runs are out of every lane's reach, so they are sifted first.
        let (mut sieve, mut slots) = (Sieve::new(self.index, self.bounds, reach), [0; SIFTED]);
        loop {
            let (count, is_last) = apart(
                self.simd,
                #[inline(always)]
                || sieve.sift(self.simd, &mut slots),
            );
            total = apart(
                self.simd,
                #[inline(always)]
                || match sieve.wraps {
                    false => self.fold_slots::<false, T>(&slots[..count], total, &mut add),
                    true => self.fold_slots::<true, T>(&slots[..count], total, &mut add),
                },
            );
            if is_last {
                return total;
            }
        }
    }

    #[inline(always)]
    fn search_plane(&self, reach: f32, mut visit: impl FnMut(Candidate<S, D>)) {
        let Grid {
            rows,
            columns,
            slack,
            ..
        } = self.index.grid;
        let [[left, right], heights @ [top, bottom], _] = self.bounds;
        let is_direct = columns.is_direct_within(right - left + reach)
            && rows.is_direct_within(bottom - top + reach);
        if is_direct
            && columns.is_inside(left - reach, right + reach)
            && rows.is_inside(top - reach, bottom + reach)
        {
            return self.search_direct(reach, visit);
        }
        let mut spans = columns.spans(left - reach, right + reach);
        for (rows_side, rows_span) in rows
            .spans(top - reach, bottom + reach)
            .into_iter()
            .enumerate()
        {
            for row in rows_span {
                // A circle is narrower in rows that are further off, if any are far enough to matter.
                if reach > 1.5 * rows.cell_size {
                    let chord = rows.chord(row, heights, reach, slack);
                    spans = columns.spans(left - chord, right + chord);
                }
                for (columns_side, span) in spans.iter().enumerate() {
                    if span.is_empty() {
                        continue;
                    }
                    let run = self.index.run(row, span.clone());
                    if is_direct && rows_side == 0 && columns_side == 0 {
                        self.visit_run::<false>(run, &mut visit);
                    } else {
                        self.visit_run::<true>(run, &mut visit);
                    }
                }
            }
        }
    }

    /// Where no edge is crossed, the runs of eight rows are found at once.
    #[inline(always)]
    fn search_direct(&self, reach: f32, mut visit: impl FnMut(Candidate<S, D>)) {
        let Grid {
            rows,
            columns,
            slack,
            ..
        } = self.index.grid;
        let [[left, right], heights @ [top, bottom], _] = self.bounds;
        let (mut row, last) = (rows.cell(top - reach), rows.cell(bottom + reach));
        while row <= last {
            let chords = rows.chords(self.simd, row, heights, reach, slack);
            let from = columns.cells_of(left - chords).to_array();
            let to = columns.cells_of(right + chords).to_array();
            for (from, to) in from.into_iter().zip(to).take(last + 1 - row) {
                let run = self.index.run(row, from as usize..to as usize + 1);
                self.visit_run::<false>(run, &mut visit);
                row += 1;
            }
        }
    }

    #[inline(always)]
    fn visit_run<const WRAP: bool>(
        &self,
        run: Range<usize>,
        visit: &mut impl FnMut(Candidate<S, D>),
    ) {
        let ([x, y, _], [u, v, _]) = (&self.index.boids.positions, &self.index.boids.motions);
        let (x, y, u, v) = (
            &x[run.clone()],
            &y[run.clone()],
            &u[run.clone()],
            &v[run.clone()],
        );
        for at in 0..x.len() {
            visit(self.candidate::<WRAP>(run.start + at, [x[at], y[at], 0.0], [u[at], v[at], 0.0]));
        }
    }

    #[inline(always)]
    fn fold_slots<const WRAP: bool, T>(
        &self,
        slots: &[i32],
        mut total: T,
        add: &mut impl FnMut(&mut T, Candidate<S, D>),
    ) -> T {
        let ([x, y, z], [u, v, w]) = (&self.index.boids.positions, &self.index.boids.motions);
        // One length for all lets one check of a slot serve for all.
        let all = ..x.len();
        let (y, z, u, v, w) = (&y[all], &z[all], &u[all], &v[all], &w[all]);
        for &slot in slots {
            let at = slot as u32 as usize;
            add(
                &mut total,
                self.candidate::<WRAP>(at, [x[at], y[at], z[at]], [u[at], v[at], w[at]]),
            );
        }
        total
    }

    #[inline(always)]
    fn candidate<const WRAP: bool>(
        &self,
        slot: usize,
        position: [f32; 3],
        motion: [f32; 3],
    ) -> Candidate<S, D> {
        let offset = Vectors::splat(self.simd, position) - self.position;
        let offset = if WRAP {
            offset.shortest(self.index.world.size)
        } else {
            offset
        };
        Candidate {
            slot,
            offset,
            distance_squared: offset.length_squared(),
            motion: Vectors::splat(self.simd, motion),
        }
    }
}

/// In a call of its own, a loop has all the registers to itself.
#[inline(never)]
fn apart<S: Simd, T>(simd: S, work: impl FnOnce() -> T) -> T {
    simd.vectorize(work)
}
