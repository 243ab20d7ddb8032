//! Boids counting-sorted by grid cell.

use std::ops::Range;

use super::World;
use super::columns::{Columns, bounds};
use super::grid::Grid;

#[derive(Clone, Debug)]
pub(crate) struct Index {
    pub(crate) boids: Columns,
    pub(super) world: World,
    pub(super) grid: Grid,
    /// The first slot of each cell, and then the number of boids.
    starts: Vec<u32>,
    /// Scratch: the cell of each unsorted boid.
    cells: Vec<u32>,
}

impl Index {
    /// Room for `boids`, which are not sorted yet.
    pub(super) fn new(boids: &Columns, world: World) -> Self {
        Self {
            boids: boids.clone(),
            world,
            grid: Grid::default(),
            starts: vec![0; boids.len() + 2],
            cells: vec![0; boids.len()],
        }
    }

    /// The sort is stable, so the order of summation follows from the state alone.
    #[inline(always)]
    pub(super) fn sort(&mut self, from: &Columns, reach: f32) {
        let ((left, right), (top, bottom)) = (bounds(&from.x), bounds(&from.y));
        let grid = Grid::fit([left, top], [right, bottom], from.len(), reach, self.world);
        self.grid = grid;
        for ((cell, &x), &y) in self.cells.iter_mut().zip(&from.x).zip(&from.y) {
            *cell = grid.cell(x, y);
        }
        let next = &mut self.starts[1..=grid.cells()];
        next.fill(0);
        for &cell in &self.cells {
            next[cell as usize] += 1;
        }
        let mut total = 0;
        for count in next.iter_mut() {
            total += std::mem::replace(count, total);
        }
        let to = self.boids.as_mut();
        let [x, y, motion_x, motion_y] = to.numbers;
        for (source, &cell) in self.cells.iter().enumerate() {
            let slot = next[cell as usize] as usize;
            next[cell as usize] += 1;
            [x[slot], y[slot]] = from.position(source);
            [motion_x[slot], motion_y[slot]] = from.motion(source);
            to.id[slot] = from.id[source];
        }
    }

    /// The slots of the boids in some columns of one row.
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
