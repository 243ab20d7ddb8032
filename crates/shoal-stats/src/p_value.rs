//! A p-value, and how it was obtained.

use std::f64::consts::LN_10;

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

    /// With Bonferroni's correction for this many tests.
    pub(crate) fn among(self, tests: usize) -> Self {
        Self {
            value: (self.value * tests as f64).min(1.0),
            ..Self::from_ln(self.ln + (tests as f64).ln(), self.method)
        }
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
