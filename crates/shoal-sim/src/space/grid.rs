//! The grid that boids are sorted by. It is fitted to them afresh on every tick.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};

use super::World;
use super::lanes::LANES;

/// Rows thinner than this share of the reach cost more to visit than they save: in a plane, and in space.
const MAX_ROWS_IN_REACH: [f32; 2] = [8.0, 3.0];
/// Keeps a grid's area above zero when all boids are in line.
const MIN_EXTENT: f32 = 1e-3;

/// The columns, the rows or the layers.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Axis {
    origin: f32,
    pub(super) cell_size: f32,
    cells_per_length: f32,
    pub(super) cells: usize,
    /// The world's side, when distances wrap.
    period: Option<f32>,
}

impl Axis {
    fn new(origin: f32, cell_size: f32, cells: usize, period: Option<f32>) -> Self {
        Self {
            origin,
            cell_size,
            cells_per_length: 1.0 / cell_size,
            cells,
            period,
        }
    }

    /// Never falls as `at` rises, which is all that an exact search needs of it.
    #[inline(always)]
    pub(super) fn cell(&self, at: f32) -> usize {
        (((at - self.origin) * self.cells_per_length) as i32).clamp(0, self.cells as i32 - 1)
            as usize
    }

    /// [`Self::cell`] for eight places.
    #[inline(always)]
    pub(super) fn cells_of<S: Simd>(&self, at: f32x8<S>) -> i32x8<S> {
        let cells = (at - self.origin) * self.cells_per_length;
        // Instruction sets disagree about a number that is too large for an integer.
        let cells: i32x8<S> = cells.max(0.0).min(1e9).to_int();
        cells.min(self.cells as i32 - 1)
    }

    /// Whether `from..=to` crosses no wrapped edge.
    #[inline(always)]
    pub(super) fn is_inside(&self, from: f32, to: f32) -> bool {
        self.period.is_none_or(|side| from >= 0.0 && to < side)
    }

    /// [`Self::chord`] for eight cells from `first` on, where no edge is crossed.
    #[inline(always)]
    pub(super) fn chords<S: Simd>(
        &self,
        simd: S,
        first: usize,
        [from, to]: [f32; 2],
        reach: f32,
        slack: f32,
    ) -> f32x8<S> {
        let middles = f32x8::load_array(simd, [0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5]);
        let middles = (middles + first as i32 as f32) * self.cell_size + self.origin;
        let distance = (middles - 0.5 * (from + to)).abs();
        let gap = (distance - (0.5 * (to - from + self.cell_size) + slack)).max(0.0);
        (reach * reach - gap * gap).max(0.0).sqrt()
    }

    /// Whether the straight way is the shortest to all in the cells up to `distance` off.
    #[inline(always)]
    pub(super) fn is_direct_within(&self, distance: f32) -> bool {
        self.period
            .is_none_or(|side| distance + self.cell_size < 0.49 * side)
    }

    /// The cells that cover `from..=to`, each once. The second range lies across a wrapped edge.
    #[inline(always)]
    pub(super) fn spans(&self, from: f32, to: f32) -> [Range<usize>; 2] {
        let near = self.cell(from)..self.cell(to) + 1;
        match self.period {
            Some(side) if from < 0.0 && to < side => {
                let far = self.cell(from + side).max(near.end)..self.cells;
                [near, far]
            }
            Some(side) if from >= 0.0 && to >= side => {
                let far = 0..(self.cell(to - side) + 1).min(near.start);
                [near, far]
            }
            _ => [near, 0..0],
        }
    }

    /// The radius in which `cell` cuts the balls or circles of radius `reach` around `from..=to`.
    #[inline(always)]
    pub(super) fn chord(&self, cell: usize, [from, to]: [f32; 2], reach: f32, slack: f32) -> f32 {
        let direct = (self.origin + (cell as f32 + 0.5) * self.cell_size - 0.5 * (from + to)).abs();
        let distance = match self.period {
            Some(side) if direct > 0.5 * side => (side - direct).abs(),
            _ => direct,
        };
        let gap = (distance - (0.5 * (to - from + self.cell_size) + slack)).max(0.0);
        (reach * reach - gap * gap).max(0.0).sqrt()
    }
}

/// At most one cell for each boid, numbered row by row and layer by layer, so that a stretch of a
/// row is one run of sorted boids.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Grid {
    pub(super) columns: Axis,
    pub(super) rows: Axis,
    /// A plane has one.
    pub(super) layers: Axis,
    /// More than rounding can move any coordinate. Searches are widened by it.
    pub(super) slack: f32,
}

impl Grid {
    /// Covers `boids` boids between `min` and `max`, for searches out to about `reach`.
    pub(super) fn fit(
        min: [f32; 3],
        max: [f32; 3],
        boids: usize,
        reach: f32,
        world: World,
    ) -> Self {
        let [width, height, depth] = [0, 1, 2].map(|axis| (max[axis] - min[axis]).max(MIN_EXTENT));
        // A batch has the fewest candidates when its own boids fill a square or a cube, and when a
        // whole number of rows spans the reach.
        let batch_area = width * height * LANES as f32 / boids as f32;
        let batch_side = match world.has_depth() && depth * depth > batch_area {
            true => libm::cbrtf(batch_area * depth),
            false => batch_area.sqrt(),
        };
        let rows_in_reach = (reach / batch_side)
            .round()
            .min(MAX_ROWS_IN_REACH[usize::from(world.has_depth())]);
        let side = if rows_in_reach >= 1.0 {
            reach / rows_in_reach
        } else {
            batch_side
        };
        let period = |axis: usize| world.wraps_distances.then_some(world.size[axis]);
        let divide = |axis: usize, extent: f32, most: usize| {
            let size = side.max(extent / most as f32);
            Axis::new(
                min[axis],
                size,
                ((extent / size).ceil() as usize).clamp(1, most),
                period(axis),
            )
        };
        let layers = divide(2, depth, if world.has_depth() { boids } else { 1 });
        let rows = divide(1, height, boids / layers.cells);
        let columns = boids / (layers.cells * rows.cells);
        let furthest = [min, max, world.size]
            .as_flattened()
            .iter()
            .fold(reach, |most, at| most.max(at.abs()));
        Self {
            columns: Axis::new(min[0], width / columns as f32, columns, period(0)),
            rows,
            layers,
            slack: furthest * 16.0 * f32::EPSILON,
        }
    }

    /// Of all layers together.
    pub(super) fn row_count(&self) -> usize {
        self.layers.cells * self.rows.cells
    }

    pub(super) fn cells(&self) -> usize {
        self.row_count() * self.columns.cells
    }
}
