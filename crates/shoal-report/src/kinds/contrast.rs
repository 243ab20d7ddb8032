//! A comparison of conditions or groups, in words, a table and a chart.

use shoal_analysis::contrast::{Contrast, Score, Side, Unit};
use shoal_analysis::kinds::{BlockResults, KindAnalysis};
use shoal_analysis::{Alpha, Estimate, estimate};
use shoal_document::chart::{MAX_SERIES, Mark};
use shoal_document::{Chart, Rows, Table, series};

use super::Words;
use crate::apa::{self, AlphaWords, HolmWords};
use crate::figure::plotted;
use crate::names::NameWords;
use crate::number::{self, significant};
use crate::paper::Paper;
use crate::prose;

/// More columns than this do not fit a page, so the table is turned.
const MAX_COLUMNS: usize = 5;

/// How conditions were compared. `within` says it for those that the same people met.
pub(crate) fn methods<K: KindAnalysis>(
    blocks: &[BlockResults<K>],
    within: Option<&str>,
) -> Vec<String> {
    let units: Vec<Unit> = blocks
        .iter()
        .flat_map(BlockResults::contrasts)
        .filter(|contrast| contrast.test.is_some())
        .map(|contrast| contrast.unit)
        .collect();
    prose::those_that_hold(&[
        (
            units.contains(&Unit::WithinParticipants),
            within.unwrap_or("Conditions were compared by permuting them within each participant."),
        ),
        (
            units.contains(&Unit::BetweenParticipants),
            "Where each person met one condition, whole participants were permuted between conditions.",
        ),
        (
            units.contains(&Unit::Mixed),
            "Where each group met several conditions, they were permuted within participants, and whole participants between groups, with Bonferroni's correction for the two tests.",
        ),
    ])
}

fn show(words: &Words, value: f64) -> String {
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

/// `permutation test within participants, p = .013`.
pub(super) fn evidence(contrast: &Contrast) -> Option<String> {
    Some(format!(
        "{}, {}",
        test_name(contrast.unit),
        apa::p(contrast.test?.p)
    ))
}

/// Names each side's highest level, or gives its estimate for the only one.
pub(crate) fn leaders(contrast: &Contrast, words: &Words) -> String {
    if contrast.levels.len() == 1 {
        let own = |side: &Side| {
            let value = number::value(side.estimates[0], |value| show(words, value));
            format!("{value} for {}", side_title(side))
        };
        let each = series(contrast.sides.iter().map(own));
        return format!("The {} was {each}.", words.measure);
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
        "The highest level was {}.",
        series(contrast.sides.iter().map(leader))
    )
}

/// What a null result leaves open.
pub(crate) fn limit(contrast: &Contrast, words: &Words) -> String {
    if let Some(floor) = contrast.out_of_reach {
        return apa::out_of_reach(floor);
    }
    let mut sizes: Vec<usize> = contrast
        .sides
        .iter()
        .filter_map(|side| side.participants)
        .collect();
    sizes.sort_unstable();
    if let (Unit::BetweenParticipants, [.., second @ ..=4, _]) = (contrast.unit, &sizes[..]) {
        return format!(
            "With only {} on one side, a difference cannot be told from their own noise, so this test can hardly find one.",
            number::counted(*second, "participant")
        );
    }
    match contrast.difference_ruled_out {
        // Shares cannot differ by more than 100 points anyway.
        Some(gap) if gap * words.factor >= 99.5 => {
            "There are too few participants to rule out a difference of any size.".into()
        }
        Some(gap) => format!(
            "The data rules out only differences above {} {} at any one level{}.",
            show(words, gap),
            words.unit,
            if contrast.pools_other_keys {
                ", on average over the other conditions"
            } else {
                ""
            }
        ),
        None => prose::UNBOUNDED.into(),
    }
}

/// Says that the conditions have different winners.
pub(super) fn find_disagreement(contrast: &Contrast, words: &Words, paper: &mut Paper) {
    let differed =
        evidence(contrast).map(|evidence| format!("The conditions differed ({evidence})."));
    let (subject, by) = (contrast.name.subject(), prose::by(&contrast.by));
    paper.find_dependence(
        &contrast.by,
        format!(
            "{subject}: which level is best depends on {by}, so none is named for all conditions."
        ),
        &Vec::from_iter(differed.into_iter().chain([leaders(contrast, words)])),
    );
}

/// "depend", or "may depend" where Holm's correction undoes the test.
pub(super) fn depend(contrast: &Contrast, alpha: Alpha) -> &'static str {
    match contrast.holm.survives(alpha) {
        Some(false) => "may depend",
        _ => "depend",
    }
}

/// Says whether the answers depend on what the sides differ in.
pub(crate) fn find(contrast: &Contrast, words: &Words, paper: &mut Paper) {
    let (alpha, by) = (paper.alpha, prose::by(&contrast.by));
    let (headline, sentences) = match evidence(contrast) {
        None => (
            format!("the answers cannot be compared by {by}"),
            vec!["There are too few participants on two sides of it.".into()],
        ),
        Some(evidence) if contrast.differs(alpha) => {
            let mut sentences = vec![
                format!("They differed ({evidence})."),
                leaders(contrast, words),
            ];
            sentences.extend(contrast.holm.caution(alpha));
            (
                format!("the answers {} on {by}", depend(contrast, alpha)),
                sentences,
            )
        }
        Some(evidence) => (
            format!("no clear difference by {by}"),
            vec![
                format!("The difference was not significant ({evidence})."),
                limit(contrast, words),
            ],
        ),
    };
    let headline = format!("{}: {headline}.", contrast.name.subject());
    paper.find_dependence(&contrast.by, headline, &sentences);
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
pub(crate) fn find_trend(contrast: &Contrast, paper: &mut Paper) {
    let (alpha, subject) = (paper.alpha, contrast.name.subject());
    let by = prose::by(&contrast.by);
    let (Some(found), Some(all)) = (contrast.test, &contrast.slopes) else {
        return paper.find(
            format!("{subject}: no trend with {by} can be tested."),
            &["That takes three participants, and two different numbers.".into()],
        );
    };
    let slopes = (all.iter()).filter_map(|slope| Some((score(contrast, &slope.of), slope.slope?)));
    let clearest = slopes.max_by(|(_, a), (_, b)| {
        (a.estimate.abs() / (a.high - a.low)).total_cmp(&(b.estimate.abs() / (b.high - b.low)))
    });
    let mut sentences = vec![format!(
        "The test of a linear trend gave {}.",
        apa::p(found.p)
    )];
    sentences.extend(clearest.map(|(score, slope)| {
        let show = |value| significant(value, 2);
        let opening = if all.len() > 1 {
            format!("Of {} slopes, this was the clearest: for", all.len())
        } else {
            "For".into()
        };
        format!(
            "{opening} each unit of {by}, {score} changed by {}{}.",
            show(slope.estimate),
            apa::and_interval(slope, alpha, show)
        )
    }));
    let headline = match (alpha.rejects(found.p), contrast.holm.caution(alpha)) {
        (false, _) => "no clear trend with",
        (true, None) => "the answers show a trend with",
        (true, caution) => {
            sentences.extend(caution);
            "the answers may show a trend with"
        }
    };
    paper.find(format!("{subject}: {headline} {by}."), &sentences);
}

pub(crate) fn trend_method(by: &str) -> String {
    format!(
        "The answers to {by} were taken as numbers. Each participant was reduced to their mean scores, which were regressed on that number, with intervals that allow for unequal noise. The p-value is the largest from permuting the numbers and from the slopes' own tests, with Bonferroni's correction. Bands of {by} are only shown."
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
    let (name, holm) = (test_name(contrast.unit), contrast.holm.suffix());
    let p = (contrast.test.filter(|_| is_noted)).map(|test| apa::p_and_method(test.p));
    table
        .note(p.map(|p| format!("Any difference, by a {name}: {p}{holm}.")))
        .with_chart(chart(contrast, words, alpha))
}

fn chart(contrast: &Contrast, words: &Words, alpha: Alpha) -> Option<Chart> {
    let (subject, by) = (contrast.name.subject(), prose::by(&contrast.by));
    let (measure, ci) = (words.measure, alpha.ci());
    let mut chart = Chart::new(format!("{subject} by {by}"), contrast.name.axis(), measure)
        .over(&contrast.levels)
        .captioned(format!("Each level's {measure}, by {by}, with {ci}."));
    let is_numeric = contrast.levels.iter().all(|level| level.number().is_some());
    let mark = if is_numeric { Mark::Line } else { Mark::Point };
    let point = |estimate: Estimate| plotted(estimate.map(|value| value * words.factor));
    for side in &contrast.sides {
        let points = side.estimates.iter().map(|estimate| estimate.map(point));
        chart = chart.with(side_title(side), mark, points);
    }
    (contrast.sides.len() <= MAX_SERIES).then_some(chart)
}
