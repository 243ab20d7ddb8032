//! Observed counts against expected shares.

use crate::error::{self, enough, valid};
use crate::exact::multinomial;
use crate::numeric::deviance;
use crate::{Error, PValue, Resampling, Test};

/// Counts of independent votes, against the shares that a null hypothesis expects.
///
/// ```
/// let fit = shoal_stats::GoodnessOfFit::weighted(&[14, 17], &[3.0, 1.0])?;
/// assert_eq!(fit.expected(), [23.25, 7.75]);
/// assert!(fit.pearson().p.value() < 0.001);
/// # Ok::<(), shoal_stats::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct GoodnessOfFit {
    counts: Vec<u64>,
    expected: Vec<f64>,
    n: u64,
}

impl GoodnessOfFit {
    /// Against equal shares. Needs two levels and one vote.
    pub fn uniform(counts: &[u64]) -> Result<Self, Error> {
        Self::weighted(counts, &vec![1.0; counts.len()])
    }

    /// Against shares in proportion to `weights`, which must be positive.
    pub fn weighted(counts: &[u64], weights: &[f64]) -> Result<Self, Error> {
        enough(counts.len() >= 2, "at least two levels are needed")?;
        valid(counts.len() == weights.len(), "each count needs one weight")?;
        error::finite(weights)?;
        let n = error::total(counts)?;
        let sum: f64 = weights.iter().sum();
        let is_positive = |&weight: &f64| weight > 0.0 && weight / sum > 1e-100;
        valid(
            weights.iter().all(is_positive),
            "weights must be above zero",
        )?;
        let expected = Vec::from_iter(weights.iter().map(|weight| n as f64 * weight / sum));
        Ok(Self {
            counts: counts.to_vec(),
            expected,
            n,
        })
    }

    /// The number of votes.
    pub fn n(&self) -> u64 {
        self.n
    }

    /// The expected count of each level.
    pub fn expected(&self) -> &[f64] {
        &self.expected
    }

    /// Pearson's chi-square test. It is rough when an expected count is below 5.
    pub fn pearson(&self) -> Test {
        self.sum_over_levels(|count, mean| (count - mean).powi(2) / mean)
    }

    /// The likelihood-ratio test, `G = 2 Σ O ln(O / E)`.
    pub fn g_test(&self) -> Test {
        self.sum_over_levels(|count, mean| 2.0 * deviance(count, mean))
    }

    /// The exact multinomial test: the probability of all outcomes no likelier than this one.
    ///
    /// With too many outcomes to sum it is a Monte-Carlo estimate, and in a large sample it is the
    /// G-test, to which it converges. [`PValue::method`] says which.
    pub fn exact(&self, resampling: &Resampling) -> PValue {
        multinomial::enumerate(&self.counts, &self.expected)
            .or_else(|| multinomial::simulate(&self.counts, &self.expected, resampling))
            .unwrap_or_else(|| self.g_test().p)
    }

    /// Pearson residuals, `(O - E) / √E`. Their squares sum to chi-square.
    pub fn residuals(&self) -> Vec<f64> {
        self.levels()
            .map(|(count, mean)| (count - mean) / mean.sqrt())
            .collect()
    }

    /// Cohen's w, `√(χ² / N)`. By convention 0.1 is small, 0.3 medium and 0.5 large.
    pub fn cohen_w(&self) -> f64 {
        (self.pearson().statistic / self.n as f64).sqrt()
    }

    fn levels(&self) -> impl Iterator<Item = (f64, f64)> {
        let counts = self.counts.iter().map(|&count| count as f64);
        counts.zip(self.expected.iter().copied())
    }

    fn sum_over_levels(&self, term: impl Fn(f64, f64) -> f64) -> Test {
        let statistic = self.levels().map(|(count, mean)| term(count, mean)).sum();
        Test::chi_square(statistic, self.counts.len() - 1)
    }
}
