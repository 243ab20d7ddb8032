//! Lists the boids that lie near the box around a batch in space, testing eight at a time.

use std::ops::Range;

use fearless_simd::i32x8;
use fearless_simd::prelude::*;

use super::grid::Grid;
use super::index::Index;
use super::lanes::{LANES, Vectors, load};

/// How many are listed at a time.
pub(super) const SIFTED: usize = 256;

/// For each byte, the places of its set bits.
static PLACES: [[i32; LANES]; 256] = {
    let (mut table, mut byte) = ([[0; LANES]; 256], 0_usize);
    while byte < 256 {
        let (mut bits, mut found) = (byte, 0);
        while bits != 0 {
            table[byte][found] = bits.trailing_zeros() as i32;
            (bits, found) = (bits & (bits - 1), found + 1);
        }
        byte += 1;
    }
    table
};

pub(super) struct Sieve<'a> {
    index: &'a Index,
    bounds: [[f32; 2]; 3],
    reach: f32,
    /// The columns, the rows and the layers to go through. The second range of each lies across a wrapped edge.
    spans: [[Range<usize>; 2]; 3],
    /// Whether the shortest way to any of them may cross an edge.
    pub(super) wraps: bool,
    /// How many layers, and then rows and sides of a row, are done, and the slot that is next.
    resume: [usize; 4],
}

impl<'a> Sieve<'a> {
    #[inline(always)]
    pub(super) fn new(index: &'a Index, bounds: [[f32; 2]; 3], reach: f32) -> Self {
        let Grid {
            columns,
            rows,
            layers,
            ..
        } = &index.grid;
        let (mut spans, mut wraps) = <([[Range<usize>; 2]; 3], bool)>::default();
        for ((axis, [low, high]), span) in [columns, rows, layers]
            .into_iter()
            .zip(bounds)
            .zip(&mut spans)
        {
            *span = axis.spans(low - reach, high + reach);
            wraps |= !span[1].is_empty() || !axis.is_direct_within(high - low + reach);
        }
        Self {
            index,
            bounds,
            reach,
            spans,
            wraps,
            resume: [0; 4],
        }
    }

    /// Lists the next of them, and returns their count and whether they are the last.
    #[inline(always)]
    pub(super) fn sift<S: Simd>(&mut self, simd: S, slots: &mut [i32; SIFTED]) -> (usize, bool) {
        let (
            Grid {
                columns,
                rows,
                layers,
                slack,
            },
            [[left, right], heights, depths],
        ) = (self.index.grid, self.bounds);
        let (mut resume, mut count, reach) = (self.resume, 0, self.reach);
        let nth =
            |[near, far]: &[Range<usize>; 2], place: usize| match place.checked_sub(near.len()) {
                None => near.start + place,
                Some(rest) => far.start + rest,
            };
        let length = |[near, far]: &[Range<usize>; 2]| near.len() + far.len();
        let mut spans = self.spans[0].clone();
        let (boids, [x, y, z], wraps) = (&self.index.boids, self.bounds, self.wraps);
        let middle = Vectors::splat(
            simd,
            [
                0.5 * (x[0] + x[1]),
                0.5 * (y[0] + y[1]),
                0.5 * (z[0] + z[1]),
            ],
        );
        let half = Vectors::splat(
            simd,
            [
                0.5 * (x[1] - x[0]),
                0.5 * (y[1] - y[0]),
                0.5 * (z[1] - z[0]),
            ],
        );
        let [x, y, z] = &boids.positions;
        let (x, y, z, size) = (&x[..], &y[..x.len()], &z[..x.len()], self.index.world.size);
        // A ball is narrower in rows that are further off, if any are far enough to matter.
        let narrows = reach > 1.5 * rows.cell_size;
        for layer_place in resume[0]..length(&self.spans[2]) {
            let layer = nth(&self.spans[2], layer_place);
            let circle = if narrows {
                layers.chord(layer, depths, reach, slack) + slack
            } else {
                reach
            };
            for row_place in std::mem::take(&mut resume[1])..length(&self.spans[1]) {
                let row = nth(&self.spans[1], row_place);
                if narrows {
                    let chord = rows.chord(row, heights, circle, slack);
                    spans = columns.spans(left - chord, right + chord);
                }
                let sides = 1 + usize::from(!spans[1].is_empty());
                for (side, span) in spans[..sides]
                    .iter()
                    .enumerate()
                    .skip(std::mem::take(&mut resume[2]))
                {
                    let run = self.index.run(layer * rows.cells + row, span.clone());
                    let mut first = run.start.max(std::mem::take(&mut resume[3]));
                    while first < run.end {
                        let Some(room) = slots[count..].first_chunk_mut::<LANES>() else {
                            self.resume = [layer_place, row_place, side, first];
                            return (count, false);
                        };
                        let offset = Vectors {
                            x: load(simd, &x[first..]),
                            y: load(simd, &y[first..]),
                            z: load(simd, &z[first..]),
                        } - middle;
                        let offset = if wraps { offset.shortest(size) } else { offset };
                        let near = within(offset, half, reach)
                            & !(usize::MAX << LANES.min(run.end - first));
                        *room =
                            (i32x8::load_array_ref(simd, &PLACES[near]) + first as i32).to_array();
                        (count, first) = (count + near.count_ones() as usize, first + LANES);
                    }
                }
            }
        }
        (count, true)
    }
}

/// One bit for each offset, set if it is within `reach` of a box that spans `half` to each side.
#[inline(always)]
fn within<S: Simd>(offset: Vectors<S, 3>, half: Vectors<S, 3>, reach: f32) -> usize {
    let gap = Vectors::<S, 3> {
        x: (offset.x.abs() - half.x).max(0.0),
        y: (offset.y.abs() - half.y).max(0.0),
        z: (offset.z.abs() - half.z).max(0.0),
    };
    gap.length_squared().simd_le(reach * reach).to_bitmask() as u8 as usize
}
