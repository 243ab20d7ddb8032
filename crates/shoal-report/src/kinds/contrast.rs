//! A comparison of conditions or groups, in words, a table and a chart.

use shoal_analysis::conclusion::{Claim, Conclusion};
use shoal_analysis::contrast::{Contrast, Score, Side, Unit};
use shoal_analysis::kinds::{BlockResults, KindAnalysis};
use shoal_analysis::{Alpha, Estimate, estimate};
use shoal_document::chart::{MAX_SERIES, Mark, Value};
use shoal_document::{Chart, Rows, Table, capitalised, series};

use super::Words;
use crate::apa::{self, AlphaWords};
use crate::figure::plotted;
use crate::names::NameWords;
use crate::number::{self, significant};
use crate::prose;

/// More columns than this do not fit a page, so the table is turned.
const MAX_COLUMNS: usize = 5;

/// How conditions were compared.
pub(crate) fn methods<K: KindAnalysis>(blocks: &[BlockResults<K>]) -> Vec<String> {
    let units: Vec<Unit> = blocks
        .iter()
        .flat_map(BlockResults::contrasts)
        .filter(|contrast| contrast.test.is_some())
        .map(|contrast| contrast.unit)
        .collect();
    prose::those_that_hold(&[
        (
            units.contains(&Unit::WithinParticipants),
            "Conditions were compared by a permutation test within participants.",
        ),
        (
            units.contains(&Unit::BetweenParticipants),
            "Where each person met one condition, conditions were compared by a permutation test between participants.",
        ),
        (
            units.contains(&Unit::Mixed),
            "Where each group met several conditions, they were permuted within participants, and whole participants between groups, with Bonferroni's correction for the two tests.",
        ),
        (
            units.contains(&Unit::IndependentVotes),
            "Conditions were compared by the chi-square test of independence, or by Fisher's exact test where an expected count was below 5. Both assume independent votes.",
        ),
    ])
}

pub(crate) fn show(words: &Words, value: f64) -> String {
    number::fixed(value * words.factor, words.decimals)
}

pub(super) fn side_title(side: &Side) -> String {
    (side.condition.as_ref()).map_or(side.name.clone(), NameWords::condition_title)
}

fn test_name(unit: Unit) -> &'static str {
    match unit {
        Unit::WithinParticipants => "permutation test within participants",
        Unit::BetweenParticipants => "permutation test between participants",
        Unit::IndependentVotes => "test of independence",
        Unit::Mixed => "pair of permutation tests, within and between participants",
        Unit::Trend => "test of a linear trend",
    }
}

/// Each side's threshold, if any has one.
fn thresholds(contrast: &Contrast) -> Option<String> {
    contrast.sides.iter().find_map(|side| side.threshold)?;
    let own = |side: &Side| {
        let value = side
            .threshold
            .map(|at| number::as_precise_as(at)(at.estimate));
        format!(
            "{} for {}",
            value.as_deref().unwrap_or("not found"),
            side_title(side)
        )
    };
    Some(format!(
        "the threshold was {}",
        series(contrast.sides.iter().map(own))
    ))
}

/// Names each side's threshold or highest level, or gives its estimate for the only one.
fn leaders(contrast: &Contrast, words: &Words) -> String {
    if let Some(thresholds) = thresholds(contrast) {
        return thresholds;
    }
    if contrast.levels.len() == 1 {
        let own = |side: &Side| {
            let value = number::value(side.estimates[0], |value| show(words, value));
            format!("{value} for {}", side_title(side))
        };
        let each = series(contrast.sides.iter().map(own));
        return format!("the {} was {each}", words.measure);
    }
    let leader = |side: &Side| {
        format!(
            "{} for {}",
            estimate::highest(&side.estimates)
                .iter()
                .map(|&level| contrast.levels[level].to_string())
                .collect::<Vec<_>>()
                .join(" or "),
            side_title(side)
        )
    };
    format!(
        "the highest level was {}",
        series(contrast.sides.iter().map(leader))
    )
}

/// What a null result leaves open.
fn limit(contrast: &Contrast, words: &Words) -> String {
    let mut sizes = Vec::from_iter(contrast.sides.iter().filter_map(|side| side.participants));
    sizes.sort_unstable();
    if let (Unit::BetweenParticipants, [.., second @ ..=4, _]) = (contrast.unit, &sizes[..]) {
        return format!(
            "with only {} on one side, the test can hardly find one",
            number::counted(*second, "participant")
        );
    }
    // Shares cannot differ by more than 100 points anyway.
    match contrast
        .difference_ruled_out
        .filter(|gap| gap * words.factor < 99.5)
    {
        Some(gap) => format!(
            "a difference of up to {} {} is still possible",
            show(words, gap),
            words.unit
        ),
        None => "a difference of any size is still possible".into(),
    }
}

/// Says whether the answers depend on what the sides differ in.
pub(crate) fn clause(found: &Conclusion, contrast: &Contrast, alpha: Alpha) -> String {
    let by = prose::by(&contrast.by);
    let Some(words) = super::words(contrast.kind).filter(|_| contrast.unit != Unit::Trend) else {
        return trend(found, contrast, alpha);
    };
    let gap = contrast.largest_gap().map(|gap| {
        let size = number::in_words(gap.size.into(), alpha, |size| show(&words, size), &format!(" {}", words.unit));
        let (higher, lower) = (side_title(gap.higher), side_title(gap.lower));
        format!("the largest difference was in the {} for {}, which was higher for {higher} than for {lower} by {size}", words.measure.trim_end_matches(" (%)"), prose::level(gap.level))
    });
    let gap = (thresholds(contrast).or(gap)).unwrap_or_else(|| leaders(contrast, &words));
    match found.claim {
        _ if found.p.is_none() => {
            format!("there are too few people to compare the answers by {by}")
        }
        _ if found.is_confounded => format!(
            "the layout changed together with {by}, so an effect of it cannot be told from a liking for a place"
        ),
        Claim::Effect => format!("the answers depended on {by}; {gap}"),
        Claim::Equivalent => format!(
            "{}; {gap}",
            prose::equivalent(found, &format!("the groups by {by}"), words.margin_unit)
        ),
        Claim::Undecided => format!(
            "there was no clear difference by {by}; {}",
            limit(contrast, &words)
        ),
    }
}

pub(crate) fn details(found: &Conclusion, contrast: &Contrast) -> Vec<String> {
    let name = format!(
        "For {}, a {}",
        prose::by(&contrast.by),
        test_name(contrast.unit)
    );
    let words = super::words(contrast.kind)
        .filter(|_| contrast.unit != Unit::Trend && !contrast.sides.is_empty());
    let leaders = words.map(|words| capitalised(leaders(contrast, &words)) + ".");
    apa::gave(&name, found).into_iter().chain(leaders).collect()
}

/// What a slope is of, as in "the chosen separation".
pub(crate) fn score(contrast: &Contrast, score: &Score) -> String {
    match score {
        Score::ChosenValue => format!("the chosen {}", prose::setting(&contrast.name.factor)),
        Score::Level(level) => {
            let what = super::words(contrast.kind).map_or("", |words| words.score);
            format!("{what} {}", prose::level(level))
        }
        Score::BestValue(key) => format!(
            "the best {} (as a percentage of its range)",
            prose::setting(key)
        ),
    }
}

/// Says whether the answers change with a question's numeric answer.
fn trend(found: &Conclusion, contrast: &Contrast, alpha: Alpha) -> String {
    let by = prose::by(&contrast.by);
    let Some(all) = contrast.slopes.as_ref().filter(|_| found.p.is_some()) else {
        return format!(
            "no trend with {by} can be tested, since that takes three participants and two different numbers"
        );
    };
    let slopes = (all.iter()).filter_map(|slope| Some((score(contrast, &slope.of), slope.slope?)));
    let clearest = slopes.max_by(|(_, a), (_, b)| {
        (a.estimate.abs() / (a.high - a.low)).total_cmp(&(b.estimate.abs() / (b.high - b.low)))
    });
    let slope = clearest.map(|(score, slope)| {
        let which = if all.len() > 1 {
            format!(", which was the clearest of {} slopes", all.len())
        } else {
            String::new()
        };
        let size = number::in_words(slope.into(), alpha, |value| significant(value, 2), "");
        format!("; for each unit of {by}, {score} changed by {size}{which}")
    });
    let verdict = if found.claim == Claim::Effect {
        "a"
    } else {
        "no clear"
    };
    format!(
        "the answers showed {verdict} trend with {by}{}",
        slope.unwrap_or_default()
    )
}

pub(crate) fn trend_method(by: &str) -> String {
    format!(
        "Each participant's mean scores were regressed on their answer to {by}, with heteroscedasticity-consistent standard errors, which allow some people to be noisier than others. The p-value is the larger of that of a permutation test and that of the slopes' own tests, with Bonferroni's correction."
    )
}

pub(crate) fn table(contrast: &Contrast, words: &Words, alpha: Alpha) -> Table {
    let cell = |side: &Side, level: usize| {
        number::with_limits(side.estimates[level], |value| show(words, value))
    };
    let heading = |side: &Side| match side.participants {
        Some(count) => format!("{} ({})", side_title(side), apa::equals("n", count)),
        None => side_title(side),
    };
    let (subject, by) = (contrast.name.subject(), prose::by(&contrast.by));
    let caption = format!("{subject} by {by}: {}, with {}", words.measure, alpha.ci());
    let (levels, sides) = (&contrast.levels, &contrast.sides);
    let table = if sides.len() <= MAX_COLUMNS.max(levels.len()) {
        let mut rows = Rows::new(caption, 0..levels.len());
        let factor = prose::setting(&contrast.name.factor);
        rows.words(factor, |level| &levels[level]);
        for side in sides {
            rows.numbers(heading(side), |level| cell(side, level));
        }
        rows.table()
    } else {
        let mut rows = Rows::new(caption, sides);
        rows.words(by, heading);
        for (index, level) in levels.iter().enumerate() {
            rows.numbers(level, |side| cell(side, index));
        }
        rows.table()
    };
    let is_noted = !matches!(contrast.unit, Unit::IndependentVotes | Unit::Trend);
    let name = test_name(contrast.unit);
    let p = (contrast.test.filter(|_| is_noted)).map(|test| apa::p_and_method(test.p));
    table
        .note(p.map(|p| format!("Any difference, by a {name}: {p}, before any correction.")))
        .with_chart(chart(contrast, words, None, alpha))
}

/// `margin` is that for the difference between the sides, if there is one.
pub(crate) fn chart(
    contrast: &Contrast,
    words: &Words,
    margin: Option<f64>,
    alpha: Alpha,
) -> Option<Chart> {
    let (subject, by) = (contrast.name.subject(), prose::by(&contrast.by));
    let (measure, ci) = (words.measure, alpha.ci());
    let mut chart = Chart::new(format!("{subject} by {by}"), contrast.name.axis(), measure)
        .over(&contrast.levels)
        .captioned(format!("Each level's {measure}, by {by}, with {ci}."));
    if let Some(chance) = contrast.chance {
        chart = chart.with_values("Chance", Mark::Level, [chance * words.factor]);
    }
    if let Some(width) = margin.and_then(|margin| contrast.width_of(margin)) {
        let around_sides = |level: usize| {
            let values = || {
                contrast
                    .sides
                    .iter()
                    .filter_map(|side| Some(side.estimates[level]?.value))
            };
            let middle = values()
                .reduce(f64::min)?
                .midpoint(values().reduce(f64::max)?);
            // A share has no room below zero, so its box moves up.
            let least = if contrast.chance.is_some_and(|chance| chance > 0.0) {
                0.0
            } else {
                f64::MIN
            };
            let bottom = (middle - width / 2.0).max(least);
            let ends = [bottom, bottom + width].map(|end| end * words.factor);
            Some(Value {
                value: middle * words.factor,
                limits: Some(ends),
            })
        };
        chart = chart.with(
            "Margin",
            Mark::MarginBox,
            (0..contrast.levels.len()).map(around_sides),
        );
        chart.caption += " Each box is as tall as the margin, so groups whose points lie inside it differed by less.";
    }
    let is_numeric = contrast.levels.iter().all(|level| level.number().is_some());
    let mark = if is_numeric { Mark::Line } else { Mark::Point };
    let point = |estimate: Estimate| plotted(estimate.map(|value| value * words.factor));
    for side in &contrast.sides {
        let points = side.estimates.iter().map(|estimate| estimate.map(point));
        chart = chart.with(side_title(side), mark, points);
    }
    (contrast.sides.len() <= MAX_SERIES).then_some(chart)
}
