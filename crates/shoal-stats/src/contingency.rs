//! Two-way tables of counts.

use crate::error::{self, enough, valid, varies};
use crate::exact::contingency::p_value;
use crate::numeric::deviance;
use crate::{Error, PValue, Resampling, Test};

/// A table of independent observations, tested for independence of its rows and columns.
///
/// Rows and columns that hold nothing are left out of the degrees of freedom.
///
/// ```
/// use shoal_stats::{Contingency, Resampling};
///
/// let table = Contingency::new(&[[3, 1], [1, 3]])?;
/// assert!((table.fisher(&Resampling::default()).value() - 34.0 / 70.0).abs() < 1e-12);
/// # Ok::<(), shoal_stats::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contingency {
    counts: Vec<u64>,
    rows: Margin,
    columns: Margin,
    n: u64,
}

/// The rows, or the columns, that hold something.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Margin {
    given: usize,
    kept: Vec<usize>,
    totals: Vec<u64>,
}

impl Margin {
    fn new(given: usize, total: impl Fn(usize) -> u64) -> Self {
        let (kept, totals) = (0..given)
            .map(|index| (index, total(index)))
            .filter(|&(_, sum)| sum > 0)
            .unzip();
        Self {
            given,
            kept,
            totals,
        }
    }

    /// Scores with mean 0 and variance 1 over the observations.
    fn standardise(&self, scores: &[f64], n: f64) -> Result<Vec<f64>, Error> {
        valid(
            scores.len() == self.given,
            "each row and column needs one score",
        )?;
        error::finite(scores)?;
        let first = scores[self.kept[0]];
        let scores = Vec::from_iter(self.kept.iter().map(|&index| scores[index] - first));
        let average = |of: &dyn Fn(f64) -> f64| -> f64 {
            let part = |(&score, &count): (&f64, &u64)| of(score) * count as f64 / n;
            scores.iter().zip(&self.totals).map(part).sum()
        };
        let mean = average(&|score| score);
        let spread = average(&|score| (score - mean).powi(2)).sqrt();
        varies(spread)?;
        Ok(scores.iter().map(|score| (score - mean) / spread).collect())
    }
}

impl Contingency {
    /// From rows of equal length. Two rows and two columns must hold something.
    pub fn new(table: &[impl AsRef<[u64]>]) -> Result<Self, Error> {
        let table: Vec<&[u64]> = table.iter().map(AsRef::as_ref).collect();
        let n = error::total(table.iter().copied().flatten())?;
        let width = table[0].len();
        valid(
            table.iter().all(|row| row.len() == width),
            "rows must be of equal length",
        )?;
        let rows = Margin::new(table.len(), |row| table[row].iter().sum());
        let columns = Margin::new(width, |column| table.iter().map(|row| row[column]).sum());
        enough(
            rows.kept.len() >= 2 && columns.kept.len() >= 2,
            "two rows and two columns must hold something",
        )?;
        let counts = rows.kept.iter().flat_map(|&row| {
            let row = table[row];
            columns.kept.iter().map(move |&column| row[column])
        });
        Ok(Self {
            counts: counts.collect(),
            rows,
            columns,
            n,
        })
    }

    /// The number of observations.
    pub fn n(&self) -> u64 {
        self.n
    }

    /// Pearson's chi-square test. It is rough when an expected count is below 5.
    pub fn pearson(&self) -> Test {
        self.sum_over_cells(|count, mean| (count - mean).powi(2) / mean)
    }

    /// The likelihood-ratio test.
    pub fn g_test(&self) -> Test {
        self.sum_over_cells(|count, mean| 2.0 * deviance(count, mean))
    }

    /// The Fisher-Freeman-Halton test, which orders the tables with these margins by probability.
    ///
    /// With too many tables to sum it is a Monte-Carlo estimate, and in a large sample the G-test.
    pub fn fisher(&self, resampling: &Resampling) -> PValue {
        p_value(
            [&self.rows.totals, &self.columns.totals],
            self.cells().map(|(_, _, count)| count),
            self.min_expected(),
            resampling,
        )
        .unwrap_or_else(|| self.g_test().p)
    }

    /// The linear-by-linear test of a trend, `(N - 1) r²` on one degree of freedom.
    pub fn trend(&self, row_scores: &[f64], column_scores: &[f64]) -> Result<Test, Error> {
        let n = self.n as f64;
        let x = self.rows.standardise(row_scores, n)?;
        let y = self.columns.standardise(column_scores, n)?;
        let r: f64 = self
            .cells()
            .map(|(row, column, count)| x[row] * y[column] * count as f64 / n)
            .sum();
        Ok(Test::chi_square((n - 1.0) * r * r, 1))
    }

    /// Cramér's V, with no bias correction.
    pub fn cramers_v(&self) -> f64 {
        let smaller_side = self.rows.kept.len().min(self.columns.kept.len());
        (self.pearson().statistic / (self.n as f64 * (smaller_side - 1) as f64)).sqrt()
    }

    /// The smallest expected count.
    pub fn min_expected(&self) -> f64 {
        self.cells()
            .map(|(row, column, _)| self.expected(row, column))
            .fold(f64::INFINITY, f64::min)
    }

    /// Row, column and count.
    fn cells(&self) -> impl Iterator<Item = (usize, usize, u64)> {
        let width = self.columns.kept.len();
        self.counts
            .iter()
            .enumerate()
            .map(move |(index, &count)| (index / width, index % width, count))
    }

    fn expected(&self, row: usize, column: usize) -> f64 {
        self.rows.totals[row] as f64 * self.columns.totals[column] as f64 / self.n as f64
    }

    fn sum_over_cells(&self, term: impl Fn(f64, f64) -> f64) -> Test {
        let statistic = self
            .cells()
            .map(|(row, column, count)| term(count as f64, self.expected(row, column)))
            .sum();
        let df = (self.rows.kept.len() - 1) * (self.columns.kept.len() - 1);
        Test::chi_square(statistic, df)
    }
}
