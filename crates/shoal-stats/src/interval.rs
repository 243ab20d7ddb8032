//! Two-sided confidence intervals for shares and means.
//!
//! ```
//! let share = shoal_stats::interval::wilson(14, 31, 0.95)?;
//! assert_eq!(format!("{:.2} to {:.2}", share.low, share.high), "0.29 to 0.62");
//! # Ok::<(), shoal_stats::Error>(())
//! ```

use crate::Error;
use crate::error::{self, enough, probability, valid};
use crate::numeric::{self, bisect, tails};

/// An estimate with its confidence limits.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Interval {
    /// The point estimate.
    pub estimate: f64,
    /// The lower limit.
    pub low: f64,
    /// The upper limit.
    pub high: f64,
}

impl Interval {
    pub(crate) fn around(estimate: f64, margin: f64) -> Self {
        Self {
            estimate,
            low: estimate - margin,
            high: estimate + margin,
        }
    }

    /// The interval of the difference from an independent estimate, by Newcombe's square-and-add.
    #[must_use]
    #[inline]
    pub fn minus(self, other: Self) -> Self {
        let estimate = self.estimate - other.estimate;
        // `hypot` is many times slower, and a table of 100 levels has 9,900 differences.
        let combined = |one: f64, other: f64| (one * one + other * other).sqrt();
        Self {
            estimate,
            low: estimate - combined(self.estimate - self.low, other.high - other.estimate),
            high: estimate + combined(self.high - self.estimate, other.estimate - other.low),
        }
    }

    /// The interval of a rising or falling function of the estimate.
    #[must_use]
    pub fn map(self, monotone: impl Fn(f64) -> f64) -> Self {
        let (a, b) = (monotone(self.low), monotone(self.high));
        Self {
            estimate: monotone(self.estimate),
            low: a.min(b),
            high: a.max(b),
        }
    }
}

/// Wilson's score interval for `successes` out of `trials`.
pub fn wilson(successes: u64, trials: u64, confidence: f64) -> Result<Interval, Error> {
    let share = share(successes, trials, confidence)?;
    Ok(score_interval(share, trials as f64, 1.0 - confidence))
}

/// The Clopper-Pearson interval, whose coverage is never below `confidence`.
pub fn clopper_pearson(successes: u64, trials: u64, confidence: f64) -> Result<Interval, Error> {
    let estimate = share(successes, trials, confidence)?;
    let ln_tail = ((1.0 - confidence) / 2.0).ln();
    let lower_limit = |hits: u64| match hits {
        0 => 0.0,
        _ => bisect(0.0, 1.0, |share| {
            tails::ln_beta_cdf(hits as f64, (trials - hits) as f64 + 1.0, share) >= ln_tail
        }),
    };
    Ok(Interval {
        estimate,
        low: lower_limit(successes),
        high: 1.0 - lower_limit(trials - successes),
    })
}

/// Goodman's simultaneous intervals, which hold all the levels' shares at once.
pub fn goodman(counts: &[u64], confidence: f64) -> Result<Vec<Interval>, Error> {
    probability(confidence)?;
    let n = error::total(counts)? as f64;
    let alpha = (1.0 - confidence) / counts.len() as f64;
    Ok(counts
        .iter()
        .map(|&count| score_interval(count as f64 / n, n, alpha))
        .collect())
}

/// Student's t interval for the mean of at least two values.
pub fn mean(values: &[f64], confidence: f64) -> Result<Interval, Error> {
    probability(confidence)?;
    let n = values.len() as f64;
    let standard_error = standard_deviation(values)? / n.sqrt();
    let margin = tails::t_critical(1.0 - confidence, n - 1.0) * standard_error;
    Ok(Interval::around(numeric::mean(values), margin))
}

/// The sample standard deviation of at least two values, dividing by `n - 1`.
pub fn standard_deviation(values: &[f64]) -> Result<f64, Error> {
    enough(values.len() >= 2, "at least two values are needed")?;
    error::finite(values)?;
    Ok((numeric::squared_deviations(values) / (values.len() - 1) as f64).sqrt())
}

fn share(successes: u64, trials: u64, confidence: f64) -> Result<f64, Error> {
    probability(confidence)?;
    error::total(&[trials])?;
    valid(successes <= trials, "successes cannot outnumber trials")?;
    Ok(successes as f64 / trials as f64)
}

/// Wilson's interval at a sample size that need not be whole.
pub(crate) fn score_interval(share: f64, n: f64, alpha: f64) -> Interval {
    let pull = tails::normal_critical(alpha).powi(2) / n;
    let centre = (share + pull / 2.0) / (1.0 + pull);
    let margin = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt() / (1.0 + pull);
    Interval {
        estimate: share,
        low: (centre - margin).clamp(0.0, share),
        high: (centre + margin).clamp(share, 1.0),
    }
}
