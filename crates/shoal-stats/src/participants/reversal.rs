//! Tests that reverse each participant's answers as a whole.

use super::profiles::{Profiles, add};
use crate::numeric::{ROUNDING, sum_of_squares, tails};
use crate::{Method, PValue, Resampling};

/// Up to this many people, every way to reverse them is listed.
const MAX_LISTED: usize = 13;

/// The smallest p-value that reversing this many participants can give.
///
/// That is the floor of the tests of pairs, of repeated choices, and of a winner against the
/// runner-up. Six people are the fewest who can reach 0.05.
pub fn smallest_reversal_p(participants: usize) -> f64 {
    0.5f64.powf(participants.saturating_sub(1) as f64)
}

/// How often the `size` of the rows' total is reached when each row gets a random sign.
pub(super) fn of_rows(
    rows: &Profiles,
    size: impl Fn(&[f64]) -> f64 + Sync,
    resampling: &Resampling,
) -> PValue {
    let mut totals = rows.totals();
    let observed = size(&totals);
    let signed = |totals: &mut [f64], is_reversed: &mut dyn FnMut(usize) -> usize| {
        totals.fill(0.0);
        for (index, row) in rows.rows().enumerate() {
            add(totals, row, [1.0, -1.0][is_reversed(index)]);
        }
        size(totals)
    };
    if rows.len() > MAX_LISTED {
        return resampling.p_value(observed, totals, |totals, random| {
            let mut bits = 0;
            signed(totals, &mut |index| {
                if index % 16 == 0 {
                    bits = random.below(1 << 16);
                }
                bits >> (index % 16) & 1
            })
        });
    }
    // Reversing everyone changes nothing, so the last row keeps its sign.
    let ways = 1usize << rows.len().saturating_sub(1);
    let threshold = observed - 1e-9 * observed.max(1e-9);
    let extreme = (0..ways)
        .filter(|way| signed(&mut totals, &mut |index| way >> index & 1) >= threshold)
        .count();
    PValue::new(extreme as f64 / ways as f64, Method::Exact)
}

/// Two-sided: do the participants' leads of one level over another sum to zero? `size` is that of the
/// terms of a lead. Where those cancel, rounding leaves everyone the same tiny lead, which is none.
pub(super) fn of_leads(
    leads: impl Iterator<Item = f64>,
    size: f64,
    resampling: &Resampling,
) -> PValue {
    let leads: Vec<f64> = leads.filter(|lead| lead.abs() > ROUNDING * size).collect();
    let spread = sum_of_squares(&leads).sqrt();
    // On the scale of a z statistic.
    let entries = (leads.iter().enumerate()).map(|(who, lead)| (who, 0, lead / spread));
    let Ok(rows) = Profiles::new(1, entries, |sum, _| sum) else {
        return PValue::new(1.0, Method::Exact);
    };
    if resampling.is_large(rows.len()) {
        return tails::chi_square(sum_of_squares(&rows.totals()), 1.0);
    }
    of_rows(&rows, sum_of_squares, resampling)
}
