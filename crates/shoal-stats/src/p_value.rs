//! A p-value, and how it was obtained.

use std::f64::consts::LN_10;

use serde::ser::{Serialize, SerializeMap, Serializer};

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

impl Method {
    /// `exact`, `monte_carlo` or `large_sample`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::MonteCarlo(_) => "monte_carlo",
            Self::LargeSample => "large_sample",
        }
    }

    /// How many resamples it took, if any.
    pub fn resamples(self) -> Option<u32> {
        match self {
            Self::MonteCarlo(resamples) => Some(resamples),
            Self::Exact | Self::LargeSample => None,
        }
    }
}

/// A p-value that stays meaningful below the smallest `f64`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PValue {
    value: f64,
    ln: f64,
    method: Method,
}

impl PValue {
    /// Of data that give no evidence at all.
    pub const ONE: Self = Self {
        value: 1.0,
        ln: 0.0,
        method: Method::Exact,
    };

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
    pub fn among(self, tests: usize) -> Self {
        Self {
            value: (self.value * tests as f64).min(1.0),
            ..Self::from_ln(self.ln + (tests as f64).ln(), self.method)
        }
    }

    /// The probability. It is 0 below about 1e-323, where [`log10`](Self::log10) still holds.
    pub fn value(self) -> f64 {
        self.value
    }

    /// The probability, or the bound 1e-300 where it is too small for an `f64`. It is never 0.
    pub fn value_or_bound(self) -> f64 {
        if self.value.is_normal() {
            self.value
        } else {
            1e-300
        }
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

impl Serialize for PValue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("p", &self.value_or_bound())?;
        map.serialize_entry("log10_p", &self.log10())?;
        map.serialize_entry("method", self.method.name())?;
        map.serialize_entry("resamples", &self.method.resamples())?;
        map.end()
    }
}
