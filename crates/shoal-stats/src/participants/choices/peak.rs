//! The preferred value, with an interval over participants.

use super::Choices;
use crate::error::{probability, valid};
use crate::numeric::{deviance, tails};
use crate::participants::profiles::Cell;
use crate::peak::Curve;
use crate::{Error, Interval, Method, Peak, Resampling, Test};

impl Choices {
    /// The peak of a choice model whose log-odds are quadratic in the level's value, with a
    /// percentile interval from a bootstrap over participants, or the delta method in a large sample.
    ///
    /// `values` must rise, and there must be three or more. Votes on just one or two neighbouring
    /// levels fix no curve: the peak is then their mean, and the interval spans the gap around it.
    pub fn peak(
        &self,
        values: &[f64],
        confidence: f64,
        resampling: &Resampling,
    ) -> Result<Peak, Error> {
        probability(confidence)?;
        valid(
            values.len() == self.totals.len(),
            "each level needs one value",
        )?;
        let curve = Curve::new(values)?;
        let counts = self.counts();
        let fit = curve.fit(&counts);
        let (first, last) = curve.range();
        let (mut low, mut high, method) = if self.is_large(resampling) {
            let error = self.delta_error(|counts| curve.fit(counts).location);
            let around = Interval::around(
                fit.location,
                tails::normal_critical(1.0 - confidence) * error,
            );
            (around.low, around.high, Method::LargeSample)
        } else {
            let mut peaks = resampling.draw(counts.clone(), |totals, random| {
                match self.repeat_voters() {
                    Some(voters) => voters.bootstrap(random, totals),
                    None => random.multinomial(self.n(), &counts, totals),
                }
                curve.fit(totals).location
            });
            peaks.sort_unstable_by(f64::total_cmp);
            let beyond =
                (expanded_tail(confidence, self.participants()) * peaks.len() as f64) as usize;
            (
                peaks[beyond],
                peaks[peaks.len() - 1 - beyond],
                resampling.method(),
            )
        };
        if let Some(bracket) = fit.bracket {
            (low, high) = (low.min(bracket.0), high.max(bracket.1));
        }
        if self.participants() < 2 {
            (low, high) = (first, last);
        }
        let estimate = fit.location.clamp(first, last);
        Ok(Peak {
            location: Interval {
                estimate,
                low: low.max(first).min(estimate),
                high: high.min(last).max(estimate),
            },
            is_inside: first < estimate && estimate < last,
            lack_of_fit: self.lack_of_fit(&fit.shares),
            fitted_shares: fit.shares,
            method,
        })
    }

    fn lack_of_fit(&self, shares: &[f64]) -> Option<Test> {
        let n = self.n() as f64;
        let g: f64 = self
            .counts()
            .iter()
            .zip(shares)
            .map(|(&count, share)| 2.0 * deviance(count, (n * share).max(1e-200)))
            .sum();
        (shares.len() > 3)
            .then(|| Test::chi_square(g / self.design_effect().max(1.0), shares.len() - 3))
    }

    /// The standard error over participants of a function of the shares.
    fn delta_error(&self, statistic: impl Fn(&[f64]) -> f64) -> f64 {
        let counts = self.counts();
        let slope = |level: usize| {
            let nudge = counts[level] * 1e-3;
            let at = |by: f64| {
                let mut nudged = counts.clone();
                nudged[level] += by;
                statistic(&nudged)
            };
            if nudge > 0.0 {
                (at(nudge) - at(-nudge)) / (2.0 * nudge)
            } else {
                0.0
            }
        };
        let slopes: Vec<f64> = (0..counts.len()).map(slope).collect();
        let influence = |row: &[Cell]| {
            row.iter()
                .map(|&(level, count)| slopes[level] * count)
                .sum::<f64>()
        };
        let variance: f64 = match self.repeat_voters() {
            Some(voters) => voters.rows().map(|row| influence(row).powi(2)).sum(),
            None => counts
                .iter()
                .zip(&slopes)
                .map(|(count, slope)| count * slope * slope)
                .sum(),
        };
        variance.sqrt()
    }
}

/// The share of resamples to leave beyond each limit. Plain percentiles are too narrow in a small
/// sample, so the tail is shrunk until a normal bootstrap would give Student's t interval.
fn expanded_tail(confidence: f64, participants: u64) -> f64 {
    let n = participants.max(2) as f64;
    tails::normal_cdf(-tails::t_critical(1.0 - confidence, n - 1.0) * (n / (n - 1.0)).sqrt())
        .min(0.499)
}
