//! What a significance test returns.

use crate::PValue;
use crate::numeric::tails;

/// A test statistic and its p-value.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Test {
    /// The statistic, as the function that returns it describes.
    pub statistic: f64,
    /// Degrees of freedom of its large-sample distribution. At 0 the data holds no comparison.
    pub df: usize,
    /// The p-value.
    #[serde(flatten)]
    pub p: PValue,
}

impl Test {
    pub(crate) fn chi_square(statistic: f64, df: usize) -> Self {
        // Rounding can leave a perfect fit a hair below zero.
        let statistic = statistic.max(0.0);
        Self {
            statistic,
            df,
            p: tails::chi_square(statistic, df as f64),
        }
    }

    /// A test that either of two hypotheses is false: the stronger one, with Bonferroni's correction.
    pub fn either(self, other: Self) -> Self {
        let stronger = if other.p.log10() < self.p.log10() {
            other
        } else {
            self
        };
        stronger.judged_by(stronger.p.among(2))
    }

    /// The same test, with this p-value if it is the more cautious one.
    pub fn no_surer_than(self, p: PValue) -> Self {
        self.judged_by(self.p.larger(p))
    }

    /// The same statistic, judged another way.
    pub(crate) fn judged_by(self, p: PValue) -> Self {
        Self { p, ..self }
    }
}

/// An F statistic and its p-value.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct FTest {
    /// The ratio of mean squares.
    pub f: f64,
    /// Degrees of freedom of the numerator.
    pub df1: f64,
    /// Degrees of freedom of the denominator.
    pub df2: f64,
    /// The p-value.
    #[serde(flatten)]
    pub p: PValue,
}

impl FTest {
    /// A test that either of two hypotheses is false: the stronger one, with Bonferroni's correction.
    pub fn either(self, other: Self) -> Self {
        let stronger = if other.p.log10() < self.p.log10() {
            other
        } else {
            self
        };
        Self {
            p: stronger.p.among(2),
            ..stronger
        }
    }

    pub(crate) fn new(f: f64, df1: f64, df2: f64) -> Self {
        Self {
            f,
            df1,
            df2,
            p: tails::f(f, df1, df2),
        }
    }
}
