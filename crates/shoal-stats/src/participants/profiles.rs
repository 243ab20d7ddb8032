//! One sparse row of numbers for each participant.

use std::collections::BTreeMap;

use crate::error::{enough, valid};
use crate::numeric::matrix::Matrix;
use crate::numeric::sum_of_squares;
use crate::resampling::Random;
use crate::{Error, Resampling, Test};

pub(super) const MAX_LEVELS: usize = 1_000;

/// A column and its value.
pub(super) type Cell = (usize, f64);

/// Rows are in order of participant and cells in order of column, whatever the order of the input.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Profiles {
    pub(super) columns: usize,
    participants: Vec<usize>,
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
                (
                    same[0].1,
                    combine(same.iter().map(|entry| entry.2).sum(), same.len() as f64),
                )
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
        self.participants
            .iter()
            .zip(self.rows())
            .for_each(|(&id, row)| profiles.push(id, rewrite(row)));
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

    /// Whether the rows differ between groups, by permuting the groups among the participants.
    ///
    /// The statistic is `(n - 1)` times Pillai's trace, which is chi-square in a large sample. The
    /// permutations use the sum of squares between groups, which holds up with few participants.
    pub(super) fn group_test(
        &self,
        group_of: impl Fn(usize) -> usize,
        resampling: &Resampling,
    ) -> Result<Test, Error> {
        let mut numbers = BTreeMap::new();
        let number = |&participant: &usize| {
            let next = numbers.len();
            *numbers.entry(group_of(participant)).or_insert(next)
        };
        let groups: Vec<usize> = self.participants.iter().map(number).collect();
        check_levels(numbers.len())?;
        let mut sizes = vec![0.0; numbers.len()];
        groups.iter().for_each(|&group| sizes[group] += 1.0);

        let n = self.len() as f64;
        let totals: Vec<Cell> = self.totals().into_iter().enumerate().collect();
        let between =
            |groups: &[usize], sums: &mut [f64], size_of: &dyn Fn(&[f64]) -> f64| -> f64 {
                sums.fill(0.0);
                self.rows()
                    .zip(groups)
                    .for_each(|(row, group)| add(&mut sums[group * self.columns..], row, 1.0));
                let each = sums
                    .chunks_mut(self.columns)
                    .zip(&sizes)
                    .map(|(sum, size)| {
                        add(sum, &totals, -size / n);
                        size_of(sum) / size
                    });
                each.sum()
            };
        let mut spread = self.cross_products();
        let scale = (0..self.columns)
            .map(|column| spread[(column, column)])
            .fold(0.0, f64::max);
        spread.add_outer(&totals, -1.0 / n);
        if (0..self.columns).all(|column| spread[(column, column)] <= 1e-10 * scale) {
            return Ok(Test::chi_square(0.0, 0));
        }
        let (inverse, rank) = spread.generalised_inverse();
        let mut sums = vec![0.0; sizes.len() * self.columns];
        let trace = between(&groups, &mut sums, &|sum| inverse.quadratic_form(sum));
        let test = Test::chi_square((n - 1.0) * trace, (sizes.len() - 1) * rank);
        // One tiny group spoils the approximation, however large the others are.
        let is_large = sizes
            .iter()
            .all(|&size| resampling.is_large(10 * size as usize))
            || resampling.is_large(self.len() / 10);
        if resampling.is_large(self.len()) && is_large {
            return Ok(test);
        }
        let observed = between(&groups, &mut sums, &sum_of_squares);
        Ok(test.judged_by(resampling.p_value(
            observed,
            (groups, sums),
            |(groups, sums), random| {
                random.shuffle(groups);
                between(groups, sums, &sum_of_squares)
            },
        )))
    }
}

pub(super) fn add(totals: &mut [f64], row: &[Cell], weight: f64) {
    row.iter()
        .for_each(|&(column, value)| totals[column] += weight * value);
}

pub(super) fn row_sum(row: &[Cell]) -> f64 {
    row.iter().map(|cell| cell.1).sum()
}
