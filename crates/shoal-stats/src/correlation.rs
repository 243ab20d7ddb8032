//! Correlation of paired measurements.
//!
//! ```
//! let found = shoal_stats::correlation::spearman(&[1.0, 2.0, 3.0, 4.0], &[1.0, 9.0, 4.0, 16.0])?;
//! assert!((found.r - 0.8).abs() < 1e-12);
//! # Ok::<(), shoal_stats::Error>(())
//! ```

use crate::error::{self, enough, probability, valid, varies};
use crate::numeric::{mean, mid_ranks, squared_deviations, tails};
use crate::{Error, Interval, PValue};

/// A correlation coefficient and its test.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Correlation {
    /// The coefficient.
    pub r: f64,
    /// The number of pairs.
    pub n: usize,
    /// Two-sided, from Student's t on `n - 2` degrees of freedom.
    #[serde(flatten)]
    pub p: PValue,
}

impl Correlation {
    /// Fisher's z interval. Needs four pairs.
    pub fn interval(&self, confidence: f64) -> Result<Interval, Error> {
        probability(confidence)?;
        enough(self.n >= 4, "at least four pairs are needed")?;
        let margin = tails::normal_critical(1.0 - confidence) / (self.n as f64 - 3.0).sqrt();
        Ok(Interval::around(self.r.atanh(), margin).map(f64::tanh))
    }
}

/// Pearson's r. Needs three pairs, and both sides must vary.
pub fn pearson(x: &[f64], y: &[f64]) -> Result<Correlation, Error> {
    valid(x.len() == y.len(), "each x needs one y")?;
    enough(x.len() >= 3, "at least three pairs are needed")?;
    error::finite(x.iter().chain(y))?;
    let spread = squared_deviations(x).sqrt() * squared_deviations(y).sqrt();
    varies(spread)?;
    let (mean_x, mean_y) = (mean(x), mean(y));
    let pairs = x.iter().zip(y);
    let products: f64 = pairs.map(|(x, y)| (x - mean_x) * (y - mean_y)).sum();
    let r = (products / spread).clamp(-1.0, 1.0);
    let df = (x.len() - 2) as f64;
    Ok(Correlation {
        r,
        n: x.len(),
        p: tails::f(df * r * r / (1.0 - r * r), 1.0, df),
    })
}

/// Spearman's rho: Pearson's r of mid-ranks. Its p-value is rough for few pairs.
pub fn spearman(x: &[f64], y: &[f64]) -> Result<Correlation, Error> {
    error::finite(x.iter().chain(y))?;
    pearson(&mid_ranks(x), &mid_ranks(y))
}
