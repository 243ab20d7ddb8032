//! A table of choices as one panel of a figure.

use shoal_analysis::Estimate;
use shoal_analysis::clips::ClipResult;
use shoal_analysis::kinds::choice::{Obstacle, Tally};
use shoal_document::Chart;
use shoal_document::chart::Mark;

use crate::figure::LevelAxis;

fn percentages(tally: &Tally) -> Vec<Option<Estimate>> {
    (tally.shares.iter())
        .map(|share| Some(share.map(|share| 100.0 * share).into()))
        .collect()
}

/// A bell would mislead through two camps, through votes that may be even, and where it shoots off the chart.
fn has_curve(tally: &Tally) -> bool {
    let Some(peak) = &tally.advice.peak else {
        return false;
    };
    match tally.advice.obstacle {
        None => true,
        Some(Obstacle::AtAnEnd | Obstacle::Plateau) => {
            let steps = LevelAxis::new(&tally.levels).steps();
            steps
                .iter()
                .all(|&(_, value)| peak.curve.share(value) <= 1.0)
        }
        Some(_) => false,
    }
}

pub(super) fn of(tally: &Tally, clips: &[ClipResult]) -> Chart {
    let axis = LevelAxis::new(&tally.levels);
    let mut chart = axis
        .panel(&tally.name, "Share of votes (%)")
        .covering((0.0, 10.0));
    if !tally.is_weighted {
        chart = chart.with_values("Chance", Mark::Level, [100.0 / tally.levels.len() as f64]);
    }
    if let Some(peak) = tally.advice.peak.as_ref().filter(|_| has_curve(tally)) {
        let curve = axis
            .steps()
            .into_iter()
            .map(|(x, value)| (x, (100.0 * peak.curve.share(value)).min(100.0).into()));
        chart = chart.with_points("Fitted curve", Mark::Fit, curve);
    }
    let chart = axis.points(chart, "Observed", percentages(tally));
    axis.clips(chart, &tally.name, clips, 100.0)
}
