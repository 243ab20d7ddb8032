//! Finds each block's scale, and the ratings that are not on it.

use std::collections::BTreeMap;

use shoal_analysis::table::{IndexedVote, VoteTable};
use shoal_base::Problem;
use shoal_base::text::count;
use shoal_tables::is_code_for_no_answer;

fn range(ratings: impl Iterator<Item = f64>) -> (f64, f64) {
    ratings.fold((f64::MAX, f64::MIN), |(low, high), rating| {
        (low.min(rating), high.max(rating))
    })
}

/// The ends of a scale of so many points that starts at 1 or 0, or is centred on 0, whichever holds most ratings.
fn scale_of(points: f64, ratings: &[f64]) -> (f64, f64) {
    let half = (points / 2.0).floor();
    let off = |&(low, high): &(f64, f64)| {
        ratings
            .iter()
            .filter(|rating| !(low..=high).contains(rating))
            .count()
    };
    [
        (1.0, points),
        (0.0, points - 1.0),
        (0.0, points),
        (-half, half),
    ]
    .into_iter()
    .min_by_key(off)
    .unwrap_or((1.0, points))
}

/// The highest of some sorted ratings on a short scale, if three points below it went unused: a 9 above 1 to 5.
fn lone_top(ratings: &[f64]) -> Option<f64> {
    let top = *ratings.last()?;
    let below = *ratings.iter().rfind(|&&rating| rating < top)?;
    (top <= 11.0 && top - below > 3.0).then_some(top)
}

/// A code far off the scale is left out, and named. Any other rating off a stated scale is refused.
/// It returns a notice for each thing that it did.
pub(super) fn settle_scales(
    table: &mut VoteTable,
    sources: &[String],
    warnings: &mut Vec<Problem>,
) -> Result<Vec<String>, Problem> {
    let mut notices = Vec::new();
    let place = |vote: &IndexedVote| format!("{}, row {}", sources[vote.source as usize], vote.row);
    let mut blocks: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (index, vote) in table
        .votes
        .iter()
        .enumerate()
        .filter(|(_, vote)| vote.rating.is_some())
    {
        blocks
            .entry(table.trials[vote.trial as usize].block.clone())
            .or_default()
            .push(index);
    }
    let mut is_code_at = vec![false; table.votes.len()];
    for (block, own) in blocks {
        let rating = |index: &usize| table.votes[*index].rating.unwrap_or_default();
        let mut ordinary: Vec<f64> = own
            .iter()
            .map(rating)
            .filter(|&rating| !is_code_for_no_answer(rating))
            .collect();
        ordinary.sort_by(f64::total_cmp);
        let points = table.trials[table.votes[own[0]].trial as usize].scale_points;
        let scale = points.map(|points| scale_of(points.into(), &ordinary));
        // With no scale stated, the bulk of the ratings stands for it.
        let (low, high) = scale.unwrap_or_else(|| {
            let tenth = ordinary
                .len()
                .div_ceil(10)
                .min(ordinary.len().saturating_sub(1) / 2);
            let (low, high) = range(ordinary[tenth..ordinary.len() - tenth].iter().copied());
            let margin = 3.0 * (high - low).max(3.0).max(high.abs());
            if low <= high {
                (
                    low - margin.min(low.abs() + 3.0 * (high - low).max(1.0)),
                    high + margin,
                )
            } else {
                (f64::MIN, f64::MAX)
            }
        });
        // On a slider that reaches near it, such a number is a rating.
        let reach = ordinary
            .last()
            .filter(|_| scale.is_none())
            .map_or(0.0, |most| 1.5 * most);
        let is_code =
            |rating: f64| is_code_for_no_answer(rating) && (rating < 0.0 || rating > reach);
        let apart = lone_top(&ordinary).filter(|_| scale.is_none());
        let is_off = |rating: f64| !(low..=high).contains(&rating) || Some(rating) == apart;
        let off = own.iter().filter(|index| is_off(rating(index)));
        let (codes, others): (Vec<&usize>, Vec<_>) = off.partition(|index| is_code(rating(index)));
        if let Some(first) = others.first() {
            let (place, value) = (place(&table.votes[**first]), rating(first));
            let next_step = "Correct it, or empty the cell if it stands for no answer.";
            if scale.is_some() {
                return Err(Problem::new(
                    place,
                    format!("`rating` is `{value}`, which is not on a scale from {low} to {high}"),
                    next_step,
                ));
            }
            let cause = format!(
                "the rating {value} lies far from the others, and is counted as it is ({} in all)",
                others.len()
            );
            notices.push(format!("At {place}, {cause}."));
            warnings.push(Problem::new(place, cause, next_step));
        }
        if let Some(first) = codes.first() {
            let (place, value) = (place(&table.votes[**first]), rating(first));
            let cause = format!(
                "the rating {value} is off the scale and is a usual code for no answer, so it is left out ({} in all)",
                count(codes.len(), "rating")
            );
            notices.push(format!("At {place}, {cause}."));
            warnings.push(Problem::new(
                place,
                cause,
                "If it is a real rating, give the scale's length with --scale-points.",
            ));
        }
        table.skipped += codes.len();
        codes
            .into_iter()
            .for_each(|&index| is_code_at[index] = true);
        (table.trials.iter_mut().filter(|trial| trial.block == block))
            .for_each(|trial| trial.scale = scale);
    }
    let mut is_code = is_code_at.into_iter();
    table.votes.retain(|_| is_code.next() != Some(true));
    Ok(notices)
}
