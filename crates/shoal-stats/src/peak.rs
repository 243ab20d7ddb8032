//! A choice model whose log-odds are quadratic in the level.

use crate::error::{self, enough, valid};
use crate::{Error, Interval, Method, Test};

/// The most preferred value of a numeric factor. See [`Choices::peak`](crate::participants::Choices::peak).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Peak {
    /// Where the fitted curve is highest within the tested range. The limits stay in that range too.
    pub location: Interval,
    /// Whether the curve turns over inside the range. If not, the location is one of its ends.
    pub is_inside: bool,
    /// The share that the curve gives each level.
    pub fitted_shares: Vec<f64>,
    /// The G-test of the votes against those shares, divided by the design effect. A small p-value
    /// says that the curve describes them badly. Needs four levels.
    pub lack_of_fit: Option<Test>,
    /// How the interval was obtained.
    pub method: Method,
}

/// The tested values, rescaled to run from -1 to 1.
pub(crate) struct Curve<'a> {
    values: &'a [f64],
    scaled: Vec<f64>,
}

pub(crate) struct Fit {
    pub(crate) location: f64,
    pub(crate) shares: Vec<f64>,
    /// Where votes on one or two neighbouring levels put the peak. They fix no curve.
    pub(crate) bracket: Option<(f64, f64)>,
}

impl<'a> Curve<'a> {
    pub(crate) fn new(values: &'a [f64]) -> Result<Self, Error> {
        enough(values.len() >= 3, "a peak needs at least three levels")?;
        error::finite(values)?;
        valid(values.is_sorted_by(|a, b| a < b), "the levels must rise")?;
        let (low, high) = (values[0], values[values.len() - 1]);
        let scaled = values
            .iter()
            .map(|value| 2.0 * (value - low) / (high - low) - 1.0)
            .collect();
        Ok(Self { values, scaled })
    }

    pub(crate) fn range(&self) -> (f64, f64) {
        (self.values[0], self.values[self.values.len() - 1])
    }

    /// The maximum-likelihood curve, or its limit where none exists.
    pub(crate) fn fit(&self, counts: &[f64]) -> Fit {
        let total: f64 = counts.iter().sum();
        let mut shares: Vec<f64> = counts.iter().map(|count| count / total).collect();
        let end = counts.len() - 1;
        let first = counts.iter().position(|&count| count > 0.0).unwrap_or(0);
        let last = counts.iter().rposition(|&count| count > 0.0).unwrap_or(end);
        let (low, high) = self.range();
        let values = self.values;
        if first == last {
            let halfway = |other: usize| values[first].midpoint(values[other]);
            let bracket = Some((
                halfway(first.saturating_sub(1)),
                halfway((first + 1).min(end)),
            ));
            return Fit {
                location: values[first],
                shares,
                bracket,
            };
        }
        if last == first + 1 {
            // An end that leads its only rival shows no turning point.
            let location = match (
                first == 0 && counts[0] >= counts[1],
                last == end && counts[end] >= counts[first],
            ) {
                (true, _) => low,
                (_, true) => high,
                _ => values[first] * shares[first] + values[last] * shares[last],
            };
            return Fit {
                location,
                shares,
                bracket: Some((values[first], values[last])),
            };
        }
        if counts[1..end].iter().all(|&count| count == 0.0) {
            let location = if counts[end] > counts[0] { high } else { low };
            return Fit {
                location,
                shares,
                bracket: None,
            };
        }
        let (slope, bend) = self.maximise_likelihood(&mut shares);
        let top = -slope / (2.0 * bend);
        let location = if bend < -1e-9 && top.abs() < 1.0 {
            low + (top + 1.0) / 2.0 * (high - low)
        } else if slope > 0.0 {
            high
        } else {
            low
        };
        Fit {
            location,
            shares,
            bracket: None,
        }
    }

    /// Newton's method with step halving. Replaces the observed `shares` with the fitted ones.
    fn maximise_likelihood(&self, shares: &mut [f64]) -> (f64, f64) {
        let moment = |shares: &[f64], of: &dyn Fn(f64) -> f64| -> f64 {
            shares
                .iter()
                .zip(&self.scaled)
                .map(|(share, &x)| share * of(x))
                .sum()
        };
        let target = (moment(shares, &|x| x), moment(shares, &|x| x * x));
        let log_likelihood = |(slope, bend): (f64, f64), shares: &mut [f64]| {
            let log_odds = |x: f64| slope * x + bend * x * x;
            let top = self
                .scaled
                .iter()
                .map(|&x| log_odds(x))
                .fold(f64::MIN, f64::max);
            shares
                .iter_mut()
                .zip(&self.scaled)
                .for_each(|(share, &x)| *share = (log_odds(x) - top).exp());
            let sum: f64 = shares.iter().sum();
            shares.iter_mut().for_each(|share| *share /= sum);
            slope * target.0 + bend * target.1 - top - sum.ln()
        };
        let mut at = (0.0, 0.0);
        let mut height = log_likelihood(at, shares);
        for _ in 0..100 {
            let (m1, m2) = (moment(shares, &|x| x), moment(shares, &|x| x * x));
            let v11 = moment(shares, &|x| (x - m1).powi(2));
            let v12 = moment(shares, &|x| (x - m1) * (x * x - m2));
            let v22 = moment(shares, &|x| (x * x - m2).powi(2));
            let gradient = (target.0 - m1, target.1 - m2);
            let determinant = v11 * v22 - v12 * v12;
            let mut step = (
                (v22 * gradient.0 - v12 * gradient.1) / determinant,
                (v11 * gradient.1 - v12 * gradient.0) / determinant,
            );
            let gain = step.0 * gradient.0 + step.1 * gradient.1;
            if !gain.is_finite() || gain < 1e-22 {
                break;
            }
            for _ in 0..40 {
                let next = (at.0 + step.0, at.1 + step.1);
                let next_height = log_likelihood(next, shares);
                if next_height >= height - 1e-13 {
                    (at, height) = (next, next_height);
                    break;
                }
                step = (step.0 / 2.0, step.1 / 2.0);
            }
        }
        at
    }
}
