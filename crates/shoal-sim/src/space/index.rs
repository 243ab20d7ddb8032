//! Boids counting-sorted by grid cell.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};

use super::World;
use super::columns::{Columns, ColumnsMut};
use super::grid::Grid;
use super::lanes::{LANES, load, store};

/// Every band of a shared sort reads all the cell numbers, so more bands than this gain nothing.
const MAX_BANDS: usize = 4;

#[derive(Clone, Debug)]
pub(crate) struct Index {
    pub(crate) boids: Columns,
    pub(super) world: World,
    pub(super) grid: Grid,
    /// The first slot of each cell, and then the number of boids.
    starts: Vec<u32>,
    /// Scratch: the cell of each unsorted boid.
    cells: Vec<i32>,
}

impl Index {
    /// Room for `boids`, which are not sorted yet.
    pub(super) fn new(boids: &Columns, world: World) -> Self {
        Self {
            boids: boids.clone(),
            world,
            grid: Grid::default(),
            starts: vec![0; boids.len() + 1],
            cells: vec![0; boids.len()],
        }
    }

    /// The sort is stable, so the order of summation follows from the state alone.
    pub(super) fn sort(&mut self, from: &Columns, reach: f32, level: Level, threads: usize) {
        let bounds_of = |axis: usize| dispatch!(level, simd => bounds(simd, &from.positions[axis]));
        let (x, y) = both(threads, || bounds_of(0), || bounds_of(1));
        let z = if self.world.has_depth() {
            bounds_of(2)
        } else {
            (0.0, 0.0)
        };
        let grid = Grid::fit(
            [x.0, y.0, z.0],
            [x.1, y.1, z.1],
            from.len(),
            reach,
            self.world,
        );
        self.grid = grid;

        let locate_from =
            |first, cells| dispatch!(level, simd => locate(simd, &grid, from, first, cells));
        let half = from.len() / 2;
        let (front, back) = self.cells.split_at_mut(half);
        both(
            threads,
            || locate_from(0, front),
            || locate_from(half, back),
        );

        let band = Band {
            first_cell: 0,
            first_slot: 0,
            ends: &mut self.starts[1..=grid.cells()],
            boids: self.boids.as_mut(),
        };
        band.share(from, &self.cells, threads.min(MAX_BANDS));
    }

    /// The slots of the boids in some columns of one row, counted through all layers.
    #[inline(always)]
    pub(super) fn run(&self, row: usize, columns: Range<usize>) -> Range<usize> {
        let first = row * self.grid.columns.cells;
        self.starts[first + columns.start] as usize..self.starts[first + columns.end] as usize
    }

    #[inline(always)]
    pub(super) fn row(&self, row: usize) -> Range<usize> {
        self.run(row, 0..self.grid.columns.cells)
    }
}

/// Consecutive cells and their boids: one thread's share of the sort.
struct Band<'a> {
    first_cell: i32,
    first_slot: u32,
    ends: &'a mut [u32],
    boids: ColumnsMut<'a>,
}

impl Band<'_> {
    fn share(self, from: &Columns, cells: &[i32], bands: usize) {
        if bands < 2 {
            return self.fill(from, cells);
        }
        let (upper_ends, lower_ends) = self.ends.split_at_mut(self.ends.len() / 2);
        let upper_cells = self.first_cell..self.first_cell + upper_ends.len() as i32;
        let upper_slots: u32 = cells
            .iter()
            .map(|cell| u32::from(upper_cells.contains(cell)))
            .sum();
        let (upper_boids, lower_boids) = self.boids.split_at(upper_slots as usize);
        let upper = Band {
            ends: upper_ends,
            boids: upper_boids,
            ..self
        };
        let lower = Band {
            first_cell: upper_cells.end,
            first_slot: self.first_slot + upper_slots,
            ends: lower_ends,
            boids: lower_boids,
        };
        both(
            bands,
            || upper.share(from, cells, bands / 2),
            || lower.share(from, cells, bands / 2),
        );
    }

    fn fill(self, from: &Columns, cells: &[i32]) {
        // A cell of another band falls outside `next`.
        let (next, place) = (self.ends, |cell: i32| {
            cell.wrapping_sub(self.first_cell) as usize
        });
        next.fill(0);
        for &cell in cells {
            if let Some(count) = next.get_mut(place(cell)) {
                *count += 1;
            }
        }
        let mut total = self.first_slot;
        for count in next.iter_mut() {
            total += std::mem::replace(count, total);
        }
        // The ids' column first holds where each boid comes from.
        let sources = self.boids.id;
        for (source, &cell) in cells.iter().enumerate() {
            if let Some(slot) = next.get_mut(place(cell)) {
                sources[(*slot - self.first_slot) as usize] = source as u32;
                *slot += 1;
            }
        }

        for (sorted, unsorted) in self.boids.numbers.into_iter().zip(from.numbers()) {
            for (value, &source) in sorted.iter_mut().zip(&*sources) {
                *value = unsorted[source as usize];
            }
        }
        for source in sources {
            *source = from.id[*source as usize];
        }
    }
}

fn both<T: Send>(
    threads: usize,
    one: impl FnOnce() -> T + Send,
    other: impl FnOnce() -> T + Send,
) -> (T, T) {
    if super::HAS_THREADS && threads > 1 {
        rayon::join(one, other)
    } else {
        (one(), other())
    }
}

/// The least and the greatest of `values`.
#[inline(always)]
fn bounds<S: Simd>(simd: S, values: &[f32]) -> (f32, f32) {
    let mut least = f32x8::splat(simd, values[0]);
    let mut most = least;
    for chunk in values.chunks(LANES) {
        let lanes = load(simd, chunk);
        (least, most) = (least.min(lanes), most.max(lanes));
    }
    (least.reduce_min(), most.reduce_max())
}

/// Finds the cells of the boids from slot `first` on.
#[inline(always)]
fn locate<S: Simd>(simd: S, grid: &Grid, boids: &Columns, first: usize, cells: &mut [i32]) {
    let [x, y, z] = &boids.positions;
    for (cells, slot) in cells.chunks_mut(LANES).zip((first..).step_by(LANES)) {
        let mut row = grid.rows.cells_of(load(simd, &y[slot..]));
        if grid.layers.cells > 1 {
            row += grid.layers.cells_of(load(simd, &z[slot..])) * grid.rows.cells as i32;
        }
        let column = grid.columns.cells_of(load(simd, &x[slot..]));
        store((row * grid.columns.cells as i32 + column).to_array(), cells);
    }
}
