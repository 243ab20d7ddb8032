//! One sparse row of numbers for each participant.

use crate::Error;
use crate::error::{enough, valid};
use crate::numeric::matrix::Matrix;
use crate::resampling::Random;

pub(super) const MAX_LEVELS: usize = 1_000;

/// A column and its value.
pub(super) type Cell = (usize, f64);

/// Rows are in order of participant and cells in order of column, whatever the order of the input.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Profiles {
    pub(super) columns: usize,
    pub(super) participants: Vec<usize>,
    ends: Vec<usize>,
    cells: Vec<Cell>,
}

pub(super) fn check_levels(levels: usize) -> Result<(), Error> {
    enough(levels >= 2, "at least two levels are needed")?;
    valid(levels <= MAX_LEVELS, "there may be at most 1000 levels")
}

impl Profiles {
    /// From participant, column and value. `combine` turns the sum and count of a cell into its value.
    pub(super) fn new(
        columns: usize,
        entries: impl IntoIterator<Item = (usize, usize, f64)>,
        combine: fn(f64, f64) -> f64,
    ) -> Result<Self, Error> {
        let mut entries: Vec<_> = entries.into_iter().collect();
        enough(!entries.is_empty(), "at least one answer is needed")?;
        valid(
            entries.iter().all(|entry| entry.1 < columns),
            "a level is out of range",
        )?;
        entries.sort_unstable_by(|a, b| (a.0, a.1).cmp(&(b.0, b.1)).then(a.2.total_cmp(&b.2)));
        let mut profiles = Self::empty(columns);
        for row in entries.chunk_by(|a, b| a.0 == b.0) {
            let cells = row.chunk_by(|a, b| a.1 == b.1).map(|same| {
                let sum = same.iter().map(|&(.., value)| value).sum();
                (same[0].1, combine(sum, same.len() as f64))
            });
            profiles.push(row[0].0, cells);
        }
        Ok(profiles)
    }

    fn empty(columns: usize) -> Self {
        Self {
            columns,
            participants: Vec::new(),
            ends: vec![0],
            cells: Vec::new(),
        }
    }

    fn push(&mut self, participant: usize, cells: impl IntoIterator<Item = Cell>) {
        self.cells.extend(cells);
        self.participants.push(participant);
        self.ends.push(self.cells.len());
    }

    /// The same participants, with each row rewritten.
    pub(super) fn map(&self, columns: usize, rewrite: impl Fn(&[Cell]) -> Vec<Cell>) -> Self {
        let mut profiles = Self::empty(columns);
        for (&id, row) in self.participants.iter().zip(self.rows()) {
            profiles.push(id, rewrite(row));
        }
        profiles
    }

    pub(super) fn len(&self) -> usize {
        self.participants.len()
    }

    pub(super) fn cell_count(&self) -> usize {
        self.cells.len()
    }

    fn row(&self, index: usize) -> &[Cell] {
        &self.cells[self.ends[index]..self.ends[index + 1]]
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = &[Cell]> {
        (0..self.len()).map(|index| self.row(index))
    }

    pub(super) fn totals(&self) -> Vec<f64> {
        let mut totals = vec![0.0; self.columns];
        add(&mut totals, &self.cells, 1.0);
        totals
    }

    /// The sum of each row's outer product with itself.
    pub(super) fn cross_products(&self) -> Matrix {
        let mut products = Matrix::zeros(self.columns);
        self.rows().for_each(|row| products.add_outer(row, 1.0));
        products
    }

    /// The totals of as many participants, drawn with replacement.
    pub(super) fn bootstrap(&self, random: &mut Random, totals: &mut [f64]) {
        totals.fill(0.0);
        for _ in 0..self.len() {
            add(totals, self.row(random.below(self.len())), 1.0);
        }
    }

    /// The same rows, each scaled to sum to 1.
    pub(super) fn shares(&self) -> Self {
        self.map(self.columns, |row| {
            let sum = row_sum(row);
            row.iter().map(|cell| (cell.0, cell.1 / sum)).collect()
        })
    }
}

pub(super) fn add(totals: &mut [f64], row: &[Cell], weight: f64) {
    row.iter()
        .for_each(|&(column, value)| totals[column] += weight * value);
}

pub(super) fn row_sum(row: &[Cell]) -> f64 {
    row.iter().map(|cell| cell.1).sum()
}

/// A cell for every column.
pub(super) fn dense(values: &[f64]) -> Vec<Cell> {
    values.iter().copied().enumerate().collect()
}
