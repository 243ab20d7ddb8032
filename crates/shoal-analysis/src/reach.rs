//! Tests that cannot be significant, because there are too few people.

use serde::Serialize;
use shoal_stats::participants::smallest_reversal_p;

use crate::alpha::Alpha;

/// The smallest p-value that a test can give these people, where that is not significant.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct OutOfReach {
    pub participants: usize,
    pub smallest_p: f64,
}

impl OutOfReach {
    pub(crate) fn of(participants: usize, smallest_p: f64, alpha: Alpha) -> Option<Self> {
        (!alpha.rejects_value(smallest_p)).then_some(Self {
            participants,
            smallest_p: smallest_p.min(1.0),
        })
    }

    /// For a test that reverses each participant's answers.
    pub(crate) fn of_reversals(participants: usize, alpha: Alpha) -> Option<Self> {
        Self::of(participants, smallest_reversal_p(participants), alpha)
    }

    /// For a test that permutes so many items within each participant.
    pub(crate) fn of_orders(participants: usize, items: usize, alpha: Alpha) -> Option<Self> {
        let orders: f64 = (1..=items.min(100)).map(|item| item as f64).product();
        Self::of(participants, orders.powf(1.0 - participants as f64), alpha)
    }

    /// For a test that permutes whole participants between groups of these sizes.
    pub(crate) fn of_groups(sizes: &[usize], alpha: Alpha) -> Option<Self> {
        let ln_factorial = |n: usize| (2..=n).map(|k| (k as f64).ln()).sum::<f64>();
        // Groups of one size can change places.
        let alike_so_far = |at: usize| {
            sizes[..=at]
                .iter()
                .filter(|&&size| size == sizes[at])
                .count() as f64
        };
        let swaps: f64 = (0..sizes.len()).map(alike_so_far).product();
        let all = sizes.iter().sum();
        let within: f64 = sizes.iter().map(|&size| ln_factorial(size)).sum();
        Self::of(all, swaps * (within - ln_factorial(all)).exp(), alpha)
    }
}
