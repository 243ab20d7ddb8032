//! Small symmetric matrices.

use std::ops::{Index, IndexMut};

/// A pivot that has shrunk to this share of its first size is taken as zero.
const SINGULAR: f64 = 1e-9;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Matrix {
    size: usize,
    cells: Vec<f64>,
}

impl Matrix {
    /// From its cells, row by row.
    pub(crate) fn new(size: usize, cells: Vec<f64>) -> Self {
        Self { size, cells }
    }

    pub(crate) fn zeros(size: usize) -> Self {
        Self::new(size, vec![0.0; size * size])
    }

    /// It takes each set's mean from its members, and turns all other entries to zero.
    pub(crate) fn centring(size: usize, sets: &[&[usize]]) -> Self {
        let mut centring = Self::zeros(size);
        for set in sets {
            let members = Vec::from_iter(set.iter().map(|&member| (member, 1.0)));
            centring.add_outer(&members, -1.0 / set.len() as f64);
            set.iter()
                .for_each(|&member| centring[(member, member)] += 1.0);
        }
        centring
    }

    /// The product with the symmetric `by` on both sides.
    pub(crate) fn transformed(&self, by: &Self) -> Self {
        let product = |a: &Self, b: &Self| {
            let mut product = Self::zeros(a.size);
            for (row, weights) in product.cells.chunks_mut(a.size).zip(a.rows()) {
                let terms = b.rows().zip(weights).filter(|&(_, &weight)| weight != 0.0);
                terms.for_each(|(other, &weight)| add_scaled(row, other, weight));
            }
            product
        };
        product(&product(by, self), by)
    }

    /// The first so many rows and columns.
    pub(crate) fn corner(&self, size: usize) -> Self {
        let cells = self.rows().take(size).flat_map(|row| &row[..size]);
        Self::new(size, cells.copied().collect())
    }

    pub(crate) fn trace(&self) -> f64 {
        (0..self.size).map(|index| self[(index, index)]).sum()
    }

    pub(crate) fn size(&self) -> usize {
        self.size
    }

    pub(crate) fn cells(&self) -> &[f64] {
        &self.cells
    }

    /// Adds `weight` times the outer product of a sparse vector with itself.
    pub(crate) fn add_outer(&mut self, vector: &[(usize, f64)], weight: f64) {
        for &(row, a) in vector {
            for &(column, b) in vector {
                self[(row, column)] += weight * a * b;
            }
        }
    }

    /// The same for a dense vector.
    pub(crate) fn add_dense_outer(&mut self, vector: &[f64], weight: f64) {
        for (row, a) in self.cells.chunks_mut(self.size).zip(vector) {
            add_scaled(row, vector, weight * a);
        }
    }

    pub(crate) fn add_scaled(&mut self, other: &Self, weight: f64) {
        add_scaled(&mut self.cells, &other.cells, weight);
    }

    /// The lower triangle whose product with its transpose is this positive definite matrix.
    pub(crate) fn cholesky(&self) -> Self {
        let mut root = Self::zeros(self.size);
        for (row, column) in
            (0..self.size).flat_map(|row| (0..=row).map(move |column| (row, column)))
        {
            let known = (0..column).map(|k| root[(row, k)] * root[(column, k)]);
            let rest = self[(row, column)] - known.sum::<f64>();
            root[(row, column)] = if row == column {
                rest.max(1e-12).sqrt()
            } else {
                rest / root[(column, column)]
            };
        }
        root
    }

    pub(crate) fn times(&self, vector: &[f64]) -> Vec<f64> {
        self.rows().map(|row| dot(row, vector)).collect()
    }

    pub(crate) fn quadratic_form(&self, vector: &[f64]) -> f64 {
        self.rows()
            .zip(vector)
            .map(|(row, weight)| weight * dot(row, vector))
            .sum()
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &[f64]> {
        self.cells.chunks(self.size.max(1))
    }

    /// A generalised inverse of a positive semi-definite matrix, and its rank, by sweeping.
    pub(crate) fn generalised_inverse(mut self) -> (Self, usize) {
        let size = self.size;
        let diagonal: Vec<f64> = (0..size).map(|index| self[(index, index)]).collect();
        let negligible = 1e-14 * diagonal.iter().copied().fold(0.0, f64::max);
        let mut pivot_row = vec![0.0; size];
        let mut rank = 0;
        for (pivot, first_size) in diagonal.into_iter().enumerate() {
            let divisor = self[(pivot, pivot)];
            if divisor <= (SINGULAR * first_size).max(negligible) {
                for other in 0..size {
                    self[(pivot, other)] = 0.0;
                    self[(other, pivot)] = 0.0;
                }
                continue;
            }
            rank += 1;
            self[(pivot, pivot)] = 1.0;
            for (column, cell) in pivot_row.iter_mut().enumerate() {
                *cell = self[(pivot, column)] / divisor;
            }
            for (index, row) in self.cells.chunks_mut(size).enumerate() {
                if index == pivot {
                    row.copy_from_slice(&pivot_row);
                    continue;
                }
                let factor = std::mem::take(&mut row[pivot]);
                add_scaled(row, &pivot_row, -factor);
            }
        }
        (self, rank)
    }
}

pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub(crate) fn add_scaled(totals: &mut [f64], parts: &[f64], weight: f64) {
    for (total, part) in totals.iter_mut().zip(parts) {
        *total += weight * part;
    }
}

impl Index<(usize, usize)> for Matrix {
    type Output = f64;

    fn index(&self, (row, column): (usize, usize)) -> &f64 {
        &self.cells[row * self.size + column]
    }
}

impl IndexMut<(usize, usize)> for Matrix {
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut f64 {
        &mut self.cells[row * self.size + column]
    }
}
