//! The ratings of a block's levels under one condition, or under all.

use shoal_analysis::clips::ClipResult;
use shoal_analysis::conclusion::{Claim, Conclusion};
use shoal_analysis::kinds::rating::Rated;
use shoal_analysis::{Alpha, FEWEST_PEOPLE};
use shoal_document::chart::Mark;
use shoal_document::{Chart, Rows, Table};

use crate::apa::{self, AlphaWords};
use crate::figure::LevelAxis;
use crate::kinds::MAX_POINTS_SHOWN;
use crate::names::NameWords;
use crate::number::{self, counted, two_places};
use crate::prose;

/// `4 (Very)`.
fn point_name(rated: &Rated, index: usize) -> String {
    match rated.labels.get(index).filter(|label| !label.is_empty()) {
        Some(label) => format!("{} ({label})", rated.points[index]),
        None => rated.points[index].to_string(),
    }
}

/// Whether missing ratings make the adjusted means differ from the plain ones.
pub(super) fn is_adjusted(rated: &Rated) -> bool {
    let pairs = rated.means.iter().zip(&rated.ranking.means);
    pairs
        .filter_map(|(plain, adjusted)| plain.zip(*adjusted))
        .any(|(plain, adjusted)| (plain.value - adjusted.value).abs() > 1e-6)
}

/// Whether the best is good in itself.
fn against_midpoint(rated: &Rated) -> Option<String> {
    let middle = rated
        .midpoint
        .filter(|_| rated.participants >= FEWEST_PEOPLE)?;
    let interval = rated.ranking.top_mean?.interval?;
    let place = if interval.low > middle {
        "clearly above"
    } else if interval.high < middle {
        "clearly below"
    } else {
        "not clearly above or below"
    };
    let which = if rated.levels.len() > 1 {
        "best"
    } else {
        "level's"
    };
    Some(format!(
        "The {which} mean is {place} the middle of the scale, which is {middle}."
    ))
}

pub(super) fn details(rated: &Rated, found: &Conclusion, alpha: Alpha) -> Vec<String> {
    let test = if rated.levels.len() == 2 {
        "A t test"
    } else {
        "An analysis of variance"
    };
    let mut sentences = Vec::from_iter(apa::gave(test, found));
    if let Some((lead, gap)) = rated
        .ranking
        .lead
        .as_ref()
        .zip(rated.lead_by)
        .filter(|_| found.level.is_some())
    {
        let gap = number::in_words(gap, alpha, two_places, " points");
        sentences.push(format!(
            "{} lay {gap} above {}.",
            prose::the_level(&lead.winner.level),
            prose::ranked(&lead.runner_up)
        ));
    }
    if found.claim == Claim::Effect {
        let lead = rated
            .ranking
            .lead
            .as_ref()
            .filter(|_| rated.levels.len() > 2 && found.level.is_some());
        sentences.extend(lead.map(|lead| {
            format!(
                "{} {}",
                prose::the_level(&lead.winner.level),
                apa::lead(lead, prose::ranked, alpha)
            )
        }));
    } else if rated.levels.len() > 1 {
        sentences.push(match rated.difference_ruled_out {
            Some(gap) => format!(
                "That does not rule out a difference of up to {} scale points between two levels.",
                two_places(gap)
            ),
            None => prose::UNBOUNDED.into(),
        });
    }
    if let Some(last) = rated.labels.len().checked_sub(1) {
        sentences.push(format!(
            "The scale ran from {} to {}.",
            point_name(rated, 0),
            point_name(rated, last)
        ));
    }
    sentences.extend(against_midpoint(rated));
    if is_adjusted(rated) {
        sentences.push("Some ratings are missing, so the means are adjusted for how generous each level's raters were.".into());
    }
    sentences
}

pub(super) fn table(rated: &Rated, alpha: Alpha) -> Table {
    let title = rated.name.title();
    let ratings = number::from_people(counted(rated.n, "rating"), Some(rated.participants));
    let mut rows = Rows::new(format!("{title}: {ratings}"), 0..rated.levels.len());
    rows.words("Level", |level| &rated.levels[level]);
    let is_short = rated.points.len() <= MAX_POINTS_SHOWN;
    for (index, point) in rated.points.iter().enumerate().filter(|_| is_short) {
        let heading = format!("Rated {point}");
        rows.numbers(heading, |level| rated.distribution[level][index]);
    }
    let means = &rated.means;
    rows.numbers("People", |level| rated.raters[level]);
    rows.numbers("Mean", |level| number::value(means[level], two_places));
    rows.numbers(alpha.ci(), |level| number::limits(means[level], two_places));
    if is_adjusted(rated) {
        let mean = |level: usize| number::with_limits(rated.ranking.means[level], two_places);
        rows.numbers("Adjusted for the rater", mean);
    }
    let table = (rows.table()).with_chart(is_short.then(|| chart_of_distribution(rated)));
    table.note(rated.test.map(|test| {
        let statistic =
            apa::f_or_t(test, rated.levels.len() == 2).map(|statistic| statistic + ", ");
        format!(
            "Any difference: {}{}, before any correction.",
            statistic.unwrap_or_default(),
            apa::p(test.p)
        )
    }))
}

fn chart_of_distribution(rated: &Rated) -> Chart {
    let chart = Chart::new(
        rated.name.title(),
        rated.name.axis(),
        "Share of ratings (%)",
    )
    .over(&rated.levels)
    .covering((0.0, 100.0));
    let add = |chart: Chart, point: usize| {
        let shares = rated
            .distribution
            .iter()
            .map(|counts| 100.0 * counts[point] as f64 / counts.iter().sum::<u64>().max(1) as f64);
        chart.with_values(point_name(rated, point), Mark::Stacked, shares)
    };
    (0..rated.points.len())
        .fold(chart, add)
        .captioned("How each level was rated. Darker is higher on the scale.")
}

pub(super) fn panel(rated: &Rated, clips: &[ClipResult]) -> Chart {
    let axis = LevelAxis::new(&rated.levels);
    let mut chart = axis.panel(&rated.name, "Mean rating").covering(rated.scale);
    if let Some(midpoint) = rated.midpoint {
        chart = chart.with_values("Midpoint of the scale", Mark::Level, [midpoint]);
    }
    let chart = axis.points(chart, "Mean", rated.ranking.means.iter().copied());
    axis.clips(chart, &rated.name, clips, 1.0)
}
