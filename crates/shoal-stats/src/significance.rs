//! What a significance test returns.

use std::f64::consts::LN_10;

use crate::numeric::tails;

/// How a p-value or an interval was obtained.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// By summing over every possible outcome.
    Exact,
    /// From this many seeded resamples. A p-value is then never below 1 / (resamples + 1).
    MonteCarlo(u32),
    /// From a chi-square, normal, t or F distribution.
    LargeSample,
}

/// A p-value that stays meaningful below the smallest `f64`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PValue {
    value: f64,
    ln: f64,
    method: Method,
}

impl PValue {
    pub(crate) fn new(value: f64, method: Method) -> Self {
        let value = value.min(1.0);
        Self {
            value,
            ln: value.ln(),
            method,
        }
    }

    pub(crate) fn from_ln(ln: f64, method: Method) -> Self {
        let ln = ln.min(0.0);
        Self {
            value: ln.exp(),
            ln,
            method,
        }
    }

    /// The more cautious of two.
    pub(crate) fn larger(self, other: Self) -> Self {
        if other.ln > self.ln { other } else { self }
    }

    /// The probability. It is 0 below about 1e-323, where [`log10`](Self::log10) still holds.
    pub fn value(self) -> f64 {
        self.value
    }

    /// The base-10 logarithm.
    pub fn log10(self) -> f64 {
        self.ln / LN_10
    }

    /// How it was obtained.
    pub fn method(self) -> Method {
        self.method
    }
}

/// A test statistic and its p-value.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Test {
    /// The statistic, as the function that returns it describes.
    pub statistic: f64,
    /// Degrees of freedom of its large-sample distribution. At 0 the data holds no comparison.
    pub df: usize,
    /// The p-value.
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

    /// The same statistic, judged another way.
    pub(crate) fn judged_by(self, p: PValue) -> Self {
        Self { p, ..self }
    }
}

/// An F statistic and its p-value.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FTest {
    /// The ratio of mean squares.
    pub f: f64,
    /// Degrees of freedom of the numerator.
    pub df1: f64,
    /// Degrees of freedom of the denominator.
    pub df2: f64,
    /// The p-value.
    pub p: PValue,
}

impl FTest {
    pub(crate) fn new(f: f64, df1: f64, df2: f64) -> Self {
        Self {
            f,
            df1,
            df2,
            p: tails::f(f, df1, df2),
        }
    }
}
