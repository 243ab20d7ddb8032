//! The ratings of a block's levels under one condition, or under all.

use shoal_analysis::kinds::rating::Rated;
use shoal_analysis::{Alpha, Estimate, FEWEST_PEOPLE, estimate};
use shoal_document::chart::Mark;
use shoal_document::{Chart, Rows, Table};

use crate::apa::{self, AlphaWords, HolmWords};
use crate::figure::LevelAxis;
use crate::names::NameWords;
use crate::number::{self, counted, two_places};
use crate::paper::Paper;
use crate::prose;
use crate::summary::SummaryRow;

/// A longer scale gets no column or colour for each point.
const MAX_POINTS_SHOWN: usize = 11;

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

pub(super) fn mean_on_scale(rated: &Rated, mean: Estimate, alpha: Alpha) -> String {
    let scale = rated.scale.map(|_| {
        format!(
            " on the scale from {} to {}",
            point_name(rated, 0),
            point_name(rated, rated.points.len() - 1)
        )
    });
    format!(
        "{}{}{}",
        apa::equals("M", two_places(mean.value)),
        apa::and_interval(mean, alpha, two_places),
        scale.unwrap_or_default()
    )
}

/// Whether the best is good in itself.
pub(super) fn against_midpoint(rated: &Rated, best: Option<Estimate>) -> Option<String> {
    let middle = rated.midpoint?;
    if rated.participants < FEWEST_PEOPLE {
        return Some("There are too few people to compare that with the scale's midpoint.".into());
    }
    let interval = best?.interval?;
    Some(if interval.low > middle {
        format!(
            "Its mean is clearly above the scale's midpoint of {middle}, so it was judged well in itself."
        )
    } else if interval.high < middle {
        format!(
            "Its mean is clearly below the scale's midpoint of {middle}, so even the best level was judged poorly."
        )
    } else {
        format!(
            "Its mean is not clearly above the scale's midpoint of {middle}, so it may be only the best of those shown."
        )
    })
}

fn statistic(rated: &Rated) -> Option<String> {
    let test = rated.test?;
    let size = rated
        .kendall_w
        .map(|w| format!(", Kendall's {}", apa::equals("W", apa::bounded(w, 2))));
    let name = if rated.is_between {
        "Kruskal-Wallis"
    } else {
        "Friedman's"
    };
    Some(format!(
        "{name} {}{}",
        apa::chi_square(test, rated.participants as u64),
        size.unwrap_or_default()
    ))
}

pub(super) fn find(rated: &Rated, alpha: Alpha, paper: &mut Paper) {
    let Some(mean) = rated.ranking.means[rated.ranking.top.index] else {
        return;
    };
    let (top, lead) = (&rated.ranking.top.level, rated.ranking.lead.as_ref());
    let name = prose::level(top);
    let out_of_reach = rated.out_of_reach.map(apa::out_of_reach);
    let (mut sentences, mut race) = (Vec::new(), None);
    let headline = match rated.test.zip(statistic(rated)) {
        Some((test, statistic)) if alpha.rejects(test.p) => {
            sentences.push(format!(
                "The ratings differed between the levels, {statistic}, {}.",
                apa::p(test.p)
            ));
            let caution = rated.holm.caution(alpha);
            let is_sure = caution.is_none();
            sentences.extend(caution);
            race = lead.filter(|_| rated.levels.len() > 2);
            match lead.is_some_and(|lead| alpha.rejects(lead.p)) {
                _ if !is_sure => format!("the ratings may differ, with {name} in the lead"),
                true => format!("{name} was rated highest"),
                false => "the ratings differed, with no clear winner".into(),
            }
        }
        Some(_) if out_of_reach.is_some() => {
            sentences.extend(out_of_reach);
            "there are too few people to compare the levels' ratings".into()
        }
        Some((test, statistic)) => {
            sentences.push(format!(
                "The ratings did not differ significantly, {statistic}, {}.",
                apa::p(test.p)
            ));
            sentences.push(match rated.difference_ruled_out.filter(|&gap| gap > 0.0) {
                Some(gap) => format!(
                    "The data rules out only differences above {} scale points between two levels.",
                    two_places(gap)
                ),
                None => prose::UNBOUNDED.into(),
            });
            "no clear difference between the levels' ratings".into()
        }
        None if rated.levels.len() > 1 => "the levels' ratings cannot be compared".into(),
        None => format!("{name} was rated {}", two_places(mean.value)),
    };
    let highest = if rated.levels.len() > 1 {
        "the highest mean, "
    } else {
        ""
    };
    sentences.push(format!(
        "{} had {highest}{}.",
        prose::the_level(top),
        mean_on_scale(rated, mean, alpha)
    ));
    sentences.extend(race.map(|lead| format!("It {}", apa::lead(lead, prose::ranked, alpha))));
    // Over several conditions, it is the best combination that is set against the midpoint.
    if !rated.name.is_pooled() {
        sentences.extend(against_midpoint(rated, rated.ranking.top_mean));
    }
    if is_adjusted(rated) {
        sentences.push("Some ratings are missing, so the means are adjusted for how generous each level's raters were.".into());
    }
    let over = if rated.name.is_pooled() {
        "averaged over the conditions, "
    } else {
        ""
    };
    paper.find(
        format!("{}: {over}{headline}.", rated.name.subject()),
        &sentences,
    );
}

pub(super) fn table(rated: &Rated, alpha: Alpha) -> Table {
    let (title, holm) = (rated.name.title(), rated.holm.suffix());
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
    let Some((test, statistic)) = rated.test.zip(statistic(rated)) else {
        return table;
    };
    table
        .note(format!("{statistic}, {}{holm}.", apa::p_and_method(test.p)))
        .note(format!("{}.", apa::verdict(alpha.rejects(test.p), alpha)))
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

pub(super) fn panel(rated: &Rated) -> Chart {
    let axis = LevelAxis::new(&rated.levels);
    let mut chart = axis.panel(&rated.name, "Mean rating").covering(rated.scale);
    if let Some(midpoint) = rated.midpoint {
        chart = chart.with_values("Midpoint of the scale", Mark::Level, [midpoint]);
    }
    axis.points(chart, "Mean", rated.ranking.means.iter().copied())
}

pub(super) fn summary_row(rated: &Rated) -> SummaryRow {
    let highest = estimate::highest(&rated.ranking.means).into_iter();
    SummaryRow {
        answers: number::grouped(rated.n),
        highest: highest
            .map(|level| rated.levels[level].to_string())
            .collect(),
        estimate: apa::equals(
            "M",
            number::with_limits(rated.ranking.means[rated.ranking.top.index], two_places),
        ),
        statistic: number::or_none(rated.test, |test| {
            format!("χ²({}) = {}", test.df, two_places(test.statistic))
        }),
        p: rated.test.map(|test| test.p),
        test: if rated.is_between {
            "the Kruskal-Wallis test"
        } else {
            "Friedman's test"
        },
        ..SummaryRow::named(&rated.name)
    }
}
