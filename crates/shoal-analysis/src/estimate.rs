//! An estimate that may have no interval.

use serde::{Serialize, Serializer};
use serde_json::json;
use shoal_stats::participants::LevelFit;
use shoal_stats::{Interval, interval};

use crate::alpha::Alpha;

/// A value, with limits when there is enough data for them.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub value: f64,
    pub interval: Option<Interval>,
}

impl From<Interval> for Estimate {
    fn from(interval: Interval) -> Self {
        Self {
            value: interval.estimate,
            interval: Some(interval),
        }
    }
}

impl From<f64> for Estimate {
    fn from(value: f64) -> Self {
        Self {
            value,
            interval: None,
        }
    }
}

impl Serialize for Estimate {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let limits = self.interval.map(|interval| (interval.low, interval.high));
        let (low, high) = limits.unzip();
        json!({ "estimate": self.value, "low": low, "high": high }).serialize(out)
    }
}

impl Estimate {
    /// The mean and its t interval, kept within what is possible.
    pub(crate) fn mean(values: &[f64], alpha: Alpha, (least, most): (f64, f64)) -> Option<Self> {
        // People who all agree do not show that everyone would.
        let interval = interval::mean(values, alpha.confidence())
            .ok()
            .filter(|limits| limits.high - limits.low > 1e-10 * limits.estimate.abs());
        (!values.is_empty()).then(|| Self {
            value: values.iter().sum::<f64>() / values.len() as f64,
            interval: interval.map(|interval| interval.map(|limit| limit.max(least).min(most))),
        })
    }

    /// A level's value in a fit, with limits that are kept within what is possible.
    pub(crate) fn of_fit(
        fit: &LevelFit,
        level: usize,
        alpha: Alpha,
        (least, most): (f64, f64),
    ) -> Self {
        let whole = Self {
            value: fit.values()[level],
            interval: fit.interval(level, alpha.confidence()).ok(),
        };
        whole.map(|value| value.clamp(least, most))
    }

    /// How far one level lies above another in a fit.
    pub(crate) fn of_difference(fit: &LevelFit, level: usize, rival: usize, alpha: Alpha) -> Self {
        Self {
            value: fit.values()[level] - fit.values()[rival],
            interval: fit.difference(level, rival, alpha.confidence()).ok(),
        }
    }

    /// Through a rising or falling function.
    pub fn map(self, monotone: impl Fn(f64) -> f64) -> Self {
        let interval = self.interval.map(|interval| interval.map(&monotone));
        Self {
            value: monotone(self.value),
            interval: interval.filter(|interval| interval.high.is_finite()),
        }
    }
}

/// The indices of the estimates that exist, highest first.
pub fn ranking(estimates: &[Option<Estimate>]) -> Vec<usize> {
    let mut ranked: Vec<(usize, f64)> = estimates
        .iter()
        .enumerate()
        .filter_map(|(index, estimate)| Some((index, (*estimate)?.value)))
        .collect();
    ranked.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    ranked.into_iter().map(|(index, _)| index).collect()
}

/// The indices that tie for the highest estimate.
pub fn highest(estimates: &[Option<Estimate>]) -> Vec<usize> {
    let value = |index: usize| estimates[index].map_or(0.0, |estimate| estimate.value);
    let ranked = ranking(estimates);
    ranked
        .iter()
        .copied()
        .take_while(|&index| value(ranked[0]) - value(index) < 1e-9)
        .collect()
}

/// The largest difference that the intervals of independent estimates allow. None if one has no
/// interval, since that could lie anywhere.
pub(crate) fn widest_gap(means: &[Option<Estimate>]) -> Option<f64> {
    let intervals: Vec<_> = means
        .iter()
        .flatten()
        .map(|mean| mean.interval)
        .collect::<Option<_>>()?;
    let others = |a: usize| {
        (0..intervals.len())
            .filter(move |&b| b != a)
            .map(move |b| (a, b))
    };
    (0..intervals.len())
        .flat_map(others)
        .map(|(a, b)| intervals[a].minus(intervals[b]).high)
        .reduce(f64::max)
}

/// It interpolates linearly.
pub(crate) fn quantile(sorted: &[f64], share: f64) -> f64 {
    let place = share * (sorted.len() - 1) as f64;
    let (below, above) = (
        sorted[place.floor() as usize],
        sorted[place.ceil() as usize],
    );
    below + (above - below) * place.fract()
}

/// Each level's value in a fit, within the `possible` ones. None for a level that nobody judged.
pub(crate) fn all_of_fit(
    fit: &LevelFit,
    alpha: Alpha,
    possible: (f64, f64),
) -> Vec<Option<Estimate>> {
    let estimate =
        |level| (fit.is_judged(level)).then(|| Estimate::of_fit(fit, level, alpha, possible));
    (0..fit.values().len()).map(estimate).collect()
}

/// How far from zero any of the intervals reaches. None if there are none.
pub(crate) fn furthest<'a>(intervals: impl IntoIterator<Item = &'a Interval>) -> Option<f64> {
    let reach = |interval: &Interval| interval.high.max(-interval.low);
    intervals.into_iter().map(reach).reduce(f64::max)
}
