//! Ratings of levels that did not meet the conditions, or the scenes, equally often.
//!
//! A level that was mostly shown under a flattering condition would win. So what each condition or
//! scene adds to every level is estimated from those that several levels share, and taken out.

use std::collections::BTreeMap;

use shoal_stats::Contingency;

use crate::blocks::{Answer, Trial};

/// Each round brings the estimates nearer to those of least squares.
const ROUNDS: usize = 200;

pub(super) fn even_out(trial: &mut Trial) {
    let by_condition = even_out_by(trial, |answer| Some(answer.condition.into()));
    trial.is_evened = by_condition | even_out_by(trial, |answer| answer.clip);
}

/// Returns whether the levels were uneven over what `setting_of` gives.
fn even_out_by(trial: &mut Trial, setting_of: fn(&Answer) -> Option<u32>) -> bool {
    let levels = trial.levels.len();
    let mut cells: BTreeMap<u32, (Vec<u64>, Vec<f64>)> = BTreeMap::new();
    for answer in &trial.answers {
        let Some(setting) = setting_of(answer) else {
            continue;
        };
        let (counts, sums) = cells
            .entry(setting)
            .or_insert_with(|| (vec![0; levels], vec![0.0; levels]));
        counts[usize::from(answer.level)] += 1;
        sums[usize::from(answer.level)] += answer.score();
    }
    let is_shared = |counts: &[u64]| counts.iter().filter(|&&count| count > 0).count() > 1;
    let table = Contingency::new(&Vec::from_iter(cells.values().map(|(counts, _)| counts)));
    let is_uneven = table.is_ok_and(|table| table.pearson().p.value() <= 0.05);
    // Where most answers are about clips of one level alone, the clips are that level's own sample.
    let answers = |is_counted: &dyn Fn(&[u64]) -> bool| {
        cells
            .values()
            .filter(|(counts, _)| is_counted(counts))
            .flat_map(|(counts, _)| counts)
            .sum::<u64>()
    };
    if !is_uneven || 4 * answers(&is_shared) < answers(&|_| true) {
        return false;
    }
    let mut of_levels = vec![0.0; levels];
    let mut heights: BTreeMap<u32, f64> = BTreeMap::new();
    for _ in 0..ROUNDS {
        let (mut left, mut all) = (vec![0.0; levels], vec![0.0; levels]);
        for (&setting, (counts, sums)) in &cells {
            let explained = counts
                .iter()
                .zip(&of_levels)
                .map(|(&count, effect)| count as f64 * effect);
            let height = (sums.iter().sum::<f64>() - explained.sum::<f64>())
                / counts.iter().sum::<u64>() as f64;
            heights.insert(setting, height);
            for level in 0..levels {
                left[level] += sums[level] - counts[level] as f64 * height;
                all[level] += counts[level] as f64;
            }
        }
        of_levels = Vec::from_iter(
            left.iter()
                .zip(all)
                .map(|(left, all)| left / f64::max(all, 1.0)),
        );
    }
    let middle = heights.values().sum::<f64>() / heights.len() as f64;
    for answer in &mut trial.answers {
        answer.offset += setting_of(answer).map_or(0.0, |setting| heights[&setting] - middle);
    }
    true
}
