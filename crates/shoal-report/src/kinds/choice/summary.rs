//! A block of choices as it goes into a paper: its figure, and its rows of the table of results.

use shoal_analysis::kinds::choice::{Basis, Obstacle, Tally};
use shoal_analysis::{Alpha, Estimate, estimate};
use shoal_document::Chart;
use shoal_document::chart::Mark;

use super::peak_table::value_format;
use crate::apa::{self, AlphaWords};
use crate::figure::{self, LevelAxis};
use crate::number::{self, grouped, two_places};
use crate::paper::Paper;
use crate::summary::SummaryRow;

pub(super) fn write(tallies: &[Tally], alpha: Alpha, paper: &mut Paper) {
    let mut caption = format!("Each level's share of the votes, with {}.", alpha.ci());
    if tallies.iter().any(has_curve) {
        caption += " The line is the fitted choice curve.";
    }
    if tallies
        .iter()
        .any(|tally| tally.advice.recommended().is_some())
    {
        caption += &format!(
            " The band is the {} of its peak, where a value is recommended.",
            alpha.ci()
        );
    }
    paper
        .results
        .extend(figure::of_block(tallies, panel, &caption).map(Into::into));
    paper.summary_rows.extend(tallies.iter().map(row));
}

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

fn panel(tally: &Tally) -> Chart {
    let axis = LevelAxis::new(&tally.levels);
    let mut chart = axis
        .panel(&tally.name, "Share of votes (%)")
        .covering((0.0, 10.0));
    if let Some(peak) = tally.advice.recommended() {
        let ends = [peak.location.low, peak.location.high].map(|value| (axis.x(value), 0.0.into()));
        chart = chart.with_points("Peak", Mark::Band, ends);
    }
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
    axis.points(chart, "Observed", percentages(tally))
}

fn row(tally: &Tally) -> SummaryRow {
    let (shares, pearson) = (percentages(tally), tally.pearson);
    let highest = estimate::highest(&shares);
    let w = apa::equals("w", two_places(tally.w));
    SummaryRow {
        answers: grouped(tally.n),
        highest: highest
            .iter()
            .map(|&level| tally.levels[level].to_string())
            .collect(),
        estimate: number::with_limits(shares[highest[0]], |share| number::fixed(share, 0) + "%"),
        statistic: if tally.is_reweighted {
            w
        } else {
            format!(
                "χ²({}) = {}, {w}",
                pearson.df,
                two_places(pearson.statistic)
            )
        },
        p: Some(tally.deciding_p()),
        test: match tally.basis {
            Basis::Pearson => "Pearson's test",
            Basis::Exact => "the exact multinomial test",
            Basis::Participants => "a permutation test over participants",
        },
        peak: (tally.advice.recommended())
            .map(|peak| number::with_limits(Some(peak.location.into()), value_format(tally))),
        ..SummaryRow::named(&tally.name)
    }
}
