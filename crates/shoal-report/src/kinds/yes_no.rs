//! Shares of yes, and thresholds, in words, a table and a chart.

use shoal_analysis::clips::ClipResult;
use shoal_analysis::conclusion::{Claim, Conclusion, Threshold};
use shoal_analysis::kinds::BlockResults;
use shoal_analysis::kinds::yes_no::{Curve, NoThreshold, YesShares};
use shoal_analysis::{Alpha, Estimate, estimate};
use shoal_document::chart::Mark;
use shoal_document::{Chart, Rows, Table};

use super::{KindWords, Words, contrast};
use crate::apa::{self, AlphaWords};
use crate::figure::LevelAxis;
use crate::names::NameWords;
use crate::number::{self, as_precise_as, counted, or_none, significant, whole_percent};
use crate::paper::Paper;
use crate::prose;
use crate::references::{References, Source};

impl KindWords for YesShares {
    const WORDS: Words = Words {
        measure: "share of yes (%)",
        unit: "percentage points",
        factor: 100.0,
        decimals: 0,
        score: "the percentage of yes for",
        clip_measure: "share of yes",
        show: whole_percent,
        show_gap: number::signed_points,
        margin_unit: " percentage points",
        margin_from: "",
        won: |level| format!("people said yes most often to {level}"),
        beat: |level, rival| format!("people said yes more often to {level} than to {rival}"),
        differed: "people said yes more often to some levels than to others",
        standing: |share, _, alpha| number::in_words(share, alpha, whole_percent, " yes"),
        gap: |level, rival, gap, alpha| {
            let gap = number::in_words(gap, alpha, number::signed_points, " percentage points");
            format!("the share of yes for {level} minus that for {rival} was {gap}")
        },
    };

    fn details(&self, found: &Conclusion, alpha: Alpha) -> Vec<String> {
        let test = format!("{} of equal shares", apa::t_or_f_test(found));
        let mut sentences = Vec::from_iter(apa::gave(&test, found));
        let is_effect = found.claim == Claim::Effect;
        match (&self.curve, &self.lead) {
            (Some(curve), _) if is_effect && curve.threshold.is_some() => {
                let setting = prose::setting(&self.name.factor);
                sentences.push(match curve.slope {
                    Some(slope) => format!(
                        "At the threshold, the share of yes changed by {} for each unit of {setting}.",
                        number::in_words(slope.into(), alpha, slope_in_points, " percentage points")
                    ),
                    None => "The change was too sudden for these levels to show its slope, so the threshold's interval reaches to the levels on both sides. Closer levels would narrow it.".into(),
                });
                let [bottom, top] = curve.lapses.map(whole_percent);
                sentences.push(format!(
                    "The curve allows for slips: {bottom} of answers at its bottom, and {top} at its top."
                ));
            }
            (None, Some(lead)) if is_effect && self.levels.len() > 2 => {
                sentences.push(format!(
                    "{} {}",
                    prose::the_level(&lead.winner.level),
                    apa::lead(lead, prose::ranked, alpha)
                ));
            }
            _ => {}
        }
        sentences
    }

    fn panel(&self, clips: &[ClipResult]) -> Chart {
        panel(self, "Answered yes (%)", clips)
    }

    fn marks(shown: &[&Self]) -> String {
        match shown.iter().any(|shares| shares.curve.as_ref().is_some_and(|curve| curve.threshold.is_some())) {
            true => " The line is the fitted curve, and the shading is the interval of the threshold, where it passes 50%.".into(),
            false => String::new(),
        }
    }

    fn write_tables(block: &BlockResults<Self>, _overall: &Self, paper: &mut Paper) {
        let alpha = paper.alpha;
        let each = Vec::from_iter(&block.each);
        paper.tables.push(table(&each, "Yes", alpha).into());
        paper
            .tables
            .extend(table_of_thresholds(&each, alpha).map(Into::into));
        (paper.further).extend(
            block
                .contrasts()
                .map(|contrast| contrast::table(contrast, &Self::WORDS, alpha).into()),
        );
    }

    fn methods(blocks: &[BlockResults<Self>], references: &References) -> Vec<String> {
        let opening = "Each participant's share of yes answers to each level was averaged. The levels were compared by t and F tests with standard errors clustered by participant.";
        let each = blocks.iter().flat_map(|block| &block.each);
        std::iter::once(opening.into())
            .chain(method_of_curves(each, references))
            .collect()
    }
}

pub(super) fn method_of_curves<'a>(
    each: impl Iterator<Item = &'a YesShares>,
    references: &References,
) -> Option<String> {
    let curves = Vec::from_iter(each.flat_map(|shares| &shares.curve));
    curves.first()?;
    let axis = match curves.iter().any(|curve| curve.is_logarithmic) {
        true => ", on a log scale where the levels were spaced by factors",
        false => "",
    };
    Some(format!(
        "Over numeric levels, a cumulative normal curve with a lapse rate at each end was fitted to the mean shares{axis}. Each lapse rate had the prior Beta(1, 10) ({}). The threshold is the level at which the curve gives 50% yes. Its interval follows from the shares' clustered standard errors, by the delta method.",
        references.cite(&[Source::Schuett2016])
    ))
}

fn slope_in_points(slope: f64) -> String {
    significant(100.0 * slope, 2)
}

/// Says how the share of yes changed with the level, and where it passed a half.
pub(crate) fn threshold(found: &Conclusion, own: &Threshold, alpha: Alpha) -> String {
    let setting = prose::setting(&found.name.factor);
    let yes = match &own.yes_label {
        Some(label) if !label.eq_ignore_ascii_case("yes") => format!("“{label}”"),
        _ if found.kind.asks_which_is_real() => "“real”".into(),
        _ => "yes".into(),
    };
    let share_at = |(level, share): &(_, Option<Estimate>)| {
        format!("{} at {level}", number::value(*share, whole_percent))
    };
    let [first, last] = [&own.shares[0], &own.shares[own.shares.len() - 1]].map(share_at);
    let Curve {
        threshold,
        obstacle,
        is_rising,
        ..
    } = own.curve;
    let intervals = || {
        own.shares
            .iter()
            .map(|(_, share)| share.and_then(|share| share.interval))
    };
    let is_on_one_side = intervals().all(|share| share.is_some_and(|share| share.high < 0.5))
        || intervals().all(|share| share.is_some_and(|share| share.low > 0.5));
    let clause = match (found.claim, threshold, obstacle) {
        (Claim::Equivalent, ..) => {
            return prose::equivalent(found, "the levels", " percentage points");
        }
        (Claim::Undecided, ..) if found.out_of_reach.is_some() || found.p.is_none() => {
            return "there are too few people to compare the levels".into();
        }
        (Claim::Undecided, ..) => {
            return format!(
                "the share of {yes} did not clearly change with {setting}; it was {first}, and {last}{}",
                if is_on_one_side {
                    ", so any threshold lies beyond these levels"
                } else {
                    ""
                }
            );
        }
        (_, Some(threshold), _) => {
            let level = number::in_words(threshold.into(), alpha, as_precise_as(threshold), "");
            let side = if is_rising { "above" } else { "below" };
            format!("people mostly answered {yes} when {setting} was {side} {level}")
        }
        (_, None, Some(NoThreshold::OutOfRange)) => {
            let shares = Vec::from_iter(own.shares.iter().map(|(_, share)| *share));
            let ranking = estimate::ranking(&shares);
            let [highest, lowest] = [ranking.first(), ranking.last()]
                .map(|level| share_at(&own.shares[level.copied().unwrap_or(0)]));
            format!(
                "the share of {yes} ran from {lowest} to {highest}, and did not clearly pass 50%, so these levels show no threshold"
            )
        }
        (_, None, _) => {
            let shares = Vec::from_iter(own.shares.iter().map(|(_, share)| *share));
            let (level, share) =
                &own.shares[estimate::highest(&shares).first().copied().unwrap_or(0)];
            let share = share.map(|share| number::in_words(share, alpha, whole_percent, ""));
            format!(
                "the share of {yes} depended on {setting}, but did not rise or fall steadily, so there is no one threshold; it was highest at {level}, with {}",
                share.unwrap_or_default()
            )
        }
    };
    match found.conditions_disagree {
        true => format!("on average over conditions that differed, {clause}"),
        false => clause,
    }
}

pub(super) fn panel(shares: &YesShares, y_label: &str, clips: &[ClipResult]) -> Chart {
    let axis = LevelAxis::new(&shares.levels);
    let mut chart = axis.panel(&shares.name, y_label).covering((0.0, 100.0));
    let steps = axis.steps();
    if let Some(curve) = shares.curve.as_ref().filter(|_| !steps.is_empty())
        && let Some(threshold) = curve.threshold
    {
        let (first, last) = (steps[0].1, steps[steps.len() - 1].1);
        let ends =
            [threshold.low, threshold.high].map(|end| (axis.x(end.clamp(first, last)), 0.0.into()));
        let fitted = (steps.iter()).map(|&(x, value)| (x, (100.0 * curve.fitted.at(value)).into()));
        chart = (chart.with_points("Threshold", Mark::Band, ends))
            .with_values("Half", Mark::Level, [50.0])
            .with_points("Fitted", Mark::Fit, fitted);
    }
    let percents =
        (shares.shares.iter()).map(|share| share.map(|share| share.map(|share| 100.0 * share)));
    axis.clips(
        axis.points(chart, "Observed", percents),
        &shares.name,
        clips,
        100.0,
    )
}

/// `heading` says what a yes means.
pub(super) fn table(each: &[&YesShares], heading: &str, alpha: Alpha) -> Table {
    let overall = each[each.len() - 1];
    let answers = number::from_people(counted(overall.n, "answer"), Some(overall.participants));
    let cells = (each.iter())
        .flat_map(|&shares| (0..shares.levels.len()).map(move |level| (shares, level)));
    let mut rows = Rows::new(format!("{}: {answers}", overall.name.block_title()), cells);
    rows.words("Level", |(shares, level)| &shares.levels[level]);
    if each.len() > 1 {
        rows.words("Condition", |(shares, _)| shares.name.condition_title());
    }
    rows.numbers("Answers", |(shares, level)| {
        number::grouped(shares.answers[level])
    });
    rows.numbers(format!("{heading} [{}]", alpha.ci()), |(shares, level)| {
        number::with_limits(shares.shares[level], whole_percent)
    });
    rows.table()
}

pub(super) fn table_of_thresholds(each: &[&YesShares], alpha: Alpha) -> Option<Table> {
    let curves = Vec::from_iter(
        each.iter()
            .filter_map(|shares| Some((&shares.name, shares.curve.as_ref()?))),
    );
    let (name, _) = curves.iter().find(|(_, curve)| curve.threshold.is_some())?;
    let (title, setting, ci) = (name.block_title(), prose::setting(&name.factor), alpha.ci());
    let mut rows = Rows::new(format!("{title}: the threshold"), curves.iter().copied());
    rows.words("Condition", |(name, _)| {
        if each.len() > 1 {
            name.condition_title()
        } else {
            "All".into()
        }
    });
    rows.numbers(format!("Threshold [{ci}]"), |(_, curve)| {
        or_none(curve.threshold, |threshold| {
            number::with_limits(Some(threshold.into()), as_precise_as(threshold))
        })
    });
    rows.numbers(format!("Slope [{ci}]"), |(_, curve)| {
        number::with_limits(curve.slope.map(Into::into), slope_in_points)
    });
    Some(rows.table().note(format!(
        "The threshold is the {setting} at which half the answers are yes. The slope is the change there, in percentage points for each unit of {setting}."
    )))
}
