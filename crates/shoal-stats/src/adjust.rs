//! P-values adjusted for the number of tests, returned in the order given.
//!
//! ```
//! assert_eq!(shoal_stats::adjust::holm(&[0.04, 0.01])?, [0.04, 0.02]);
//! # Ok::<(), shoal_stats::Error>(())
//! ```

use crate::Error;
use crate::error::valid;

/// Holm's step-down method, which bounds the chance of any false rejection.
pub fn holm(p_values: &[f64]) -> Result<Vec<f64>, Error> {
    let mut adjusted = p_values.to_vec();
    let mut floor = 0.0f64;
    for (rank, index) in ascending(p_values)?.into_iter().enumerate() {
        floor = floor.max(p_values[index] * (p_values.len() - rank) as f64);
        adjusted[index] = floor.min(1.0);
    }
    Ok(adjusted)
}

/// The Benjamini-Hochberg method, which bounds the expected share of false rejections.
pub fn benjamini_hochberg(p_values: &[f64]) -> Result<Vec<f64>, Error> {
    let mut adjusted = p_values.to_vec();
    let mut ceiling = 1.0f64;
    for (rank, index) in ascending(p_values)?.into_iter().enumerate().rev() {
        ceiling = ceiling.min(p_values[index] * (p_values.len() as f64 / (rank + 1) as f64));
        adjusted[index] = ceiling;
    }
    Ok(adjusted)
}

fn ascending(p_values: &[f64]) -> Result<Vec<usize>, Error> {
    valid(
        p_values.iter().all(|p| (0.0..=1.0).contains(p)),
        "p-values lie between 0 and 1",
    )?;
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    Ok(order)
}
