//! Power of a chi-square test, from the noncentral chi-square distribution.
//!
//! Effects are given as Cohen's w. [`Study`] also covers repeats, ratings, pairs, groups and clips.
//!
//! ```
//! use shoal_stats::power::ChiSquareTest;
//!
//! // Three options, tested at the 5% level, and w = 0.3.
//! let test = ChiSquareTest::new(2, 0.05)?;
//! assert_eq!(test.required_n(0.3, 0.8)?, 108);
//! assert!((test.power(0.3, 31.0)? - 0.301).abs() < 0.001);
//! # Ok::<(), shoal_stats::Error>(())
//! ```

mod spread;
mod study;

pub use study::{Answers, Comparison, Study};

use crate::Error;
use crate::error::{self, enough, probability, valid};
use crate::numeric::{search_upwards, tails};

/// A chi-square test of given degrees of freedom and significance level.
///
/// Sample sizes are `f64`, so that an effective sample size can be given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ChiSquareTest {
    df: f64,
    alpha: f64,
    critical: f64,
}

impl ChiSquareTest {
    /// Needs 1 to a million degrees of freedom.
    pub fn new(df: usize, alpha: f64) -> Result<Self, Error> {
        valid(
            (1..=1_000_000).contains(&df),
            "degrees of freedom lie between 1 and a million",
        )?;
        probability(alpha)?;
        let df = df as f64;
        Ok(Self {
            df,
            alpha,
            critical: tails::chi_square_critical(alpha, df),
        })
    }

    /// The chance of rejecting, with `n` observations and a true effect `w`.
    pub fn power(&self, w: f64, n: f64) -> Result<f64, Error> {
        not_negative(w)?;
        sample_size(n)?;
        Ok(self.power_at(n * w * w))
    }

    /// The fewest observations that reach `power` for a true effect `w`.
    pub fn required_n(&self, w: f64, power: f64) -> Result<u64, Error> {
        not_negative(w)?;
        let n = (self.noncentrality_for(power)? / (w * w)).ceil();
        valid(n < 1e15, "the effect is too small for any sample to detect")?;
        Ok(n.max(1.0) as u64)
    }

    /// The smallest effect that `n` observations detect with `power`.
    pub fn detectable_w(&self, n: f64, power: f64) -> Result<f64, Error> {
        sample_size(n)?;
        Ok((self.noncentrality_for(power)? / n).sqrt())
    }

    /// The one-sided upper confidence limit of w, at `1 - alpha`: larger effects are ruled out.
    ///
    /// Inverting the test gives a limit of zero for a nearly perfect fit, which no sample can show.
    /// The limit is therefore kept at or above `z / √n`, for the one-sided normal critical value `z`.
    pub fn w_ruled_out(&self, statistic: f64, n: f64) -> Result<f64, Error> {
        not_negative(statistic)?;
        sample_size(n)?;
        let limit = search_upwards(|noncentrality| {
            tails::noncentral_chi_square(statistic, self.df, noncentrality) >= 1.0 - self.alpha
        });
        let floor = tails::normal_critical((2.0 * self.alpha).min(1.0)).powi(2);
        Ok((limit.max(floor) / n).sqrt())
    }

    fn power_at(&self, noncentrality: f64) -> f64 {
        tails::noncentral_chi_square(self.critical, self.df, noncentrality)
    }

    fn noncentrality_for(&self, power: f64) -> Result<f64, Error> {
        probability(power)?;
        valid(
            power > self.alpha,
            "the power sought must exceed the significance level",
        )?;
        Ok(search_upwards(|noncentrality| {
            self.power_at(noncentrality) >= power
        }))
    }
}

/// Cohen's w of `shares` against equal shares. They are scaled to sum to 1 first.
pub fn cohen_w(shares: &[f64]) -> Result<f64, Error> {
    enough(shares.len() >= 2, "at least two shares are needed")?;
    shares.iter().copied().try_for_each(not_negative)?;
    let sum: f64 = shares.iter().sum();
    valid(sum > 0.0, "one share must be above zero")?;
    Ok((shares.len() as f64 * crate::numeric::squared_deviations(shares)).sqrt() / sum)
}

fn not_negative(value: f64) -> Result<(), Error> {
    error::finite(&[value])?;
    valid(
        value >= 0.0,
        "an effect size, share or statistic cannot be negative",
    )
}

fn sample_size(n: f64) -> Result<(), Error> {
    error::finite(&[n])?;
    enough(n > 0.0, "the sample size must be above zero")
}
