//! Small numerical tools that the methods share.

pub(crate) mod matrix;
pub(crate) mod tails;

use std::f64::consts::TAU;

use statrs::function::factorial::ln_factorial;

/// A result below this share of what it was computed from is taken as rounding error.
pub(crate) const ROUNDING: f64 = 1e-10;

pub(crate) fn largest<'a>(values: impl IntoIterator<Item = &'a f64>) -> f64 {
    (values.into_iter()).fold(0.0, |most, value| value.abs().max(most))
}

pub(crate) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The sum of squared deviations from the mean: exactly zero for equal values.
pub(crate) fn squared_deviations(values: &[f64]) -> f64 {
    if values.iter().all(|&value| value == values[0]) {
        return 0.0;
    }
    let mean = mean(values);
    values.iter().map(|value| (value - mean).powi(2)).sum()
}

/// The variance over `draws` of the value that each has at `index`.
pub(crate) fn variance_at(draws: &[Vec<f64>], index: usize) -> f64 {
    let values: Vec<f64> = draws.iter().map(|draw| draw[index]).collect();
    squared_deviations(&values) / values.len() as f64
}

pub(crate) fn sum_of_squares(values: &[f64]) -> f64 {
    values.iter().map(|value| value * value).sum()
}

/// Ranks from 1, with tied values sharing the mean of their ranks.
pub(crate) fn mid_ranks(values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_unstable_by(|&a, &b| values[a].total_cmp(&values[b]));
    let mut ranks = vec![0.0; values.len()];
    let mut below = 0;
    for tied in order.chunk_by(|&a, &b| values[a] == values[b]) {
        for &index in tied {
            ranks[index] = below as f64 + (tied.len() + 1) as f64 / 2.0;
        }
        below += tied.len();
    }
    ranks
}

/// The point between `low` and `high` where `is_past` turns true.
pub(crate) fn bisect(mut low: f64, mut high: f64, is_past: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..200 {
        let middle = low.midpoint(high);
        if high - low <= 1e-15 * high.abs() {
            break;
        }
        if is_past(middle) {
            high = middle;
        } else {
            low = middle;
        }
    }
    low.midpoint(high)
}

/// The positive number where `is_past` turns true.
pub(crate) fn search_upwards(is_past: impl Fn(f64) -> bool) -> f64 {
    let mut high = 1.0;
    while !is_past(high) && high < 1e150 {
        high *= 2.0;
    }
    bisect(0.0, high, is_past)
}

/// `count ln(count / mean) + mean - count`, without cancellation when the two are close.
pub(crate) fn deviance(count: f64, mean: f64) -> f64 {
    if count == 0.0 {
        return mean;
    }
    let gap = count - mean;
    let ratio = gap / (count + mean);
    if ratio.abs() >= 0.1 {
        return count * (count / mean).ln() - gap;
    }
    let series = (1..=8).rev().fold(0.0, |rest, term| {
        ratio * ratio * (1.0 / f64::from(2 * term + 1) + rest)
    });
    gap * ratio + 2.0 * count * ratio * series
}

/// The log Poisson probability in saddle-point form, which stays accurate for huge counts.
pub(crate) fn ln_poisson(count: f64, mean: f64) -> f64 {
    if count < 50.0 {
        return count * mean.ln() - mean - ln_factorial(count as u64);
    }
    let square = count * count;
    let stirling = (1.0 / 12.0 - (1.0 / 360.0 - 1.0 / (1260.0 * square)) / square) / count;
    -stirling - deviance(count, mean) - 0.5 * (TAU * count).ln()
}
