//! Finds each block's scale, and the ratings that are not on it.

use shoal_analysis::table::{IndexedVote, VoteTable};
use shoal_base::Problem;
use shoal_base::text::count;
use shoal_sheet::{Reading, grouped};
use shoal_tables::{Scale, is_far_code};

/// The ends that a scale of so many points may have, given its sorted ratings: it starts at 1 or 0, or is centred on 0.
fn possible_ends(points: f64, ratings: &[f64]) -> Vec<(f64, f64)> {
    let half = (points / 2.0).floor();
    let holds_all =
        |&(low, high): &(f64, f64)| ratings.iter().all(|rating| (low..=high).contains(rating));
    // Nobody numbers a slider from 1 to 101.
    if points == 101.0 && holds_all(&(0.0, 100.0)) {
        return vec![(0.0, 100.0)];
    }
    let usual = Vec::from_iter(
        [(1.0, points), (0.0, points - 1.0)]
            .into_iter()
            .filter(holds_all),
    );
    let other = [(0.0, points), (-half, half)].into_iter().find(holds_all);
    if usual.is_empty() {
        vec![other.unwrap_or((1.0, points))]
    } else {
        usual
    }
}

/// One of some sorted ratings that stands apart: a -1 below 1 to 5, or a 9 or a 44 above.
fn stray(ratings: &[f64]) -> Option<f64> {
    let points = Vec::from_iter(ratings.chunk_by(f64::eq).map(|same| same[0]));
    let [low, next, .., high] = points[..] else {
        return None;
    };
    let is_rare =
        |from: f64| 4 * ratings.iter().filter(|&&rating| rating >= from).count() <= ratings.len();
    let is_apart = |&&[below, above]: &&[f64; 2]| {
        let gap = above - below;
        gap > 3.0
            && (above == high && high <= 11.0 || gap > 3.0 * (below - low).max(3.0))
            && is_rare(above)
    };
    let is_code = low <= -1.0
        && low.fract() == 0.0
        && next >= 0.0
        && (high > -2.0 * low || next > 0.0 && high > -low);
    is_code.then_some(low).or(points
        .array_windows()
        .find(is_apart)
        .map(|&[_, above]| above))
}

/// A usual code far off the scale is left out, and named. Any other rating that may be off it stops the report.
/// It returns a notice for each thing that it did.
pub(super) fn settle_scales(
    table: &mut VoteTable,
    sources: &[String],
    stated: Option<&Scale>,
    warnings: &mut Vec<Problem>,
) -> Result<Vec<String>, Problem> {
    let (flags, mut notices, mut is_code_at) = (
        Reading::default(),
        Vec::new(),
        vec![false; table.votes.len()],
    );
    let as_scale = |(low, high): (f64, f64)| {
        (
            format!("the scale runs from {low} to {high}"),
            flags.spell("scale", &format!("{low}..{high}")),
        )
    };
    let rated = table.votes.iter().enumerate().filter_map(|(index, vote)| {
        Some((
            table.trials[vote.trial as usize].block.as_str(),
            (index, vote.rating?),
        ))
    });
    let blocks = Vec::from_iter(
        grouped(rated)
            .into_iter()
            .map(|(block, own)| (block.to_owned(), own)),
    );
    for (block, own) in blocks {
        let place = |rating: f64| {
            let vote: &IndexedVote = &table.votes[own
                .iter()
                .find(|(_, other)| *other == rating)
                .unwrap_or(&own[0])
                .0];
            format!("{}, row {}", sources[vote.source as usize], vote.row)
        };
        let mut ratings = Vec::from_iter(own.iter().map(|&(_, rating)| rating));
        ratings.sort_by(f64::total_cmp);
        let points = table.trials[table.votes[own[0].0].trial as usize]
            .scale_points
            .map(f64::from);
        let widest = stated
            .and_then(Scale::ends)
            .or(points.map(|points| (-points / 2.0, points)));
        let mut codes = Vec::from_iter(ratings.chunk_by(f64::eq).map(|same| same[0]));
        codes.retain(|&code| match widest {
            Some((low, high)) => !(low..=high).contains(&code) && is_far_code(code, &[0.0]),
            None => is_far_code(code, &ratings),
        });
        ratings.retain(|rating| !codes.contains(rating));
        let scale = match (
            stated,
            points
                .map(|points| possible_ends(points, &ratings))
                .as_deref(),
        ) {
            (Some(Scale::Points(points)), Some(&[first, second])) => {
                let cause =
                    format!("the ratings do not show where the scale of {points} points starts");
                return Err(Problem::new(
                    sources.join(", "),
                    cause,
                    format!(
                        "Leave out --scale-points.\n  {}",
                        flags.ways([first, second].map(as_scale))
                    ),
                ));
            }
            (_, possible) => stated
                .and_then(Scale::ends)
                .or(possible.map(|ends| ends[0])),
        };
        let as_missing = |rating: f64| {
            (
                "it stands for no answer".to_owned(),
                flags.spell("missing", &rating.to_string()),
            )
        };
        if let Some((low, high)) = scale
            && let Some(&rating) = ratings.iter().find(|rating| !(low..=high).contains(rating))
        {
            let cause =
                format!("`rating` is `{rating}`, which is not on a scale from {low} to {high}");
            return Err(Problem::new(
                place(rating),
                cause,
                format!(
                    "Correct it, or the scale.\n  {}",
                    flags.ways([as_missing(rating)])
                ),
            ));
        }
        if let Some(rating) = stray(&ratings).filter(|_| scale.is_none()) {
            let ways = flags.ways([
                as_missing(rating),
                as_scale((ratings[0], ratings[ratings.len() - 1])),
            ]);
            return Err(Problem::new(
                place(rating),
                format!("the rating {rating} lies apart from the others"),
                ways,
            ));
        }
        if let Some(&code) = codes.first() {
            let all = count(own.len() - ratings.len(), "rating");
            let cause = format!(
                "the rating {code} is off the scale and is a usual code for no answer, so it is left out ({all} in all)"
            );
            notices.push(format!("At {}, {cause}.", place(code)));
            warnings.push(Problem::new(
                place(code),
                cause,
                "If it is a real rating, give the scale's ends, as in: --scale 0..100",
            ));
        }
        table.skipped += own.len() - ratings.len();
        own.iter()
            .for_each(|(index, rating)| is_code_at[*index] = codes.contains(rating));
        (table.trials.iter_mut().filter(|trial| trial.block == block))
            .for_each(|trial| trial.scale = scale);
    }
    let mut is_code = is_code_at.into_iter();
    table.votes.retain(|_| is_code.next() != Some(true));
    Ok(notices)
}
