//! Whether the preference depends on the condition.

use std::collections::BTreeSet;

use shoal_stats::Contingency;
use shoal_stats::participants::trend_test;

use super::advice::mean_value;
use super::tally::{SMALL_EXPECTED, Tally};
use crate::blocks::{Answer, Block, Trial};
use crate::context::Context;
use crate::contrast::{ChoiceContrast, Contrast, MeanChoice, Side, Trend, Unit};
use crate::kinds::{KindAnalysis, conditions};

/// `tallies` are each condition's, and then the pooled one. A block that pools its other keys has none.
pub(super) fn of(block: &Block, tallies: &[Tally], context: &Context<'_>) -> Option<Contrast> {
    // Where the expected shares differ between conditions, so should the votes.
    let expected = block.trials[0].expected_shares();
    let is_alike = |trial: &Trial| {
        (trial.expected_shares().iter().zip(&expected)).all(|(a, b)| (a - b).abs() < 1e-9)
    };
    let pooled = (block.pooled.as_ref()).filter(|_| block.trials.iter().all(is_alike))?;
    let mean_choice = |(index, trial): (usize, &Trial)| match tallies.get(index) {
        Some(tally) => Some(MeanChoice {
            value: tally.advice.mean_choice?,
            peak: tally.advice.peak.as_ref().map(|peak| peak.location),
        }),
        None => mean_choice_alone(trial, context),
    };
    let mean_choices = Vec::from_iter(block.trials.iter().enumerate().map(mean_choice));
    let is_counts = pooled.answers.is_empty();
    let table = Contingency::new(&Vec::from_iter(
        block.trials.iter().map(|trial| &trial.totals),
    ))
    .ok();
    let table = table.as_ref();
    let pearson = table.map(Contingency::pearson);
    let contrast = if is_counts {
        let side = |trial: &Trial| Side {
            name: conditions::side_name(trial),
            condition: None,
            has_single_clip: false,
            threshold: None,
            participants: None,
            estimates: Tally::estimates(trial, &[], context),
        };
        let sides = block.trials.iter().map(side).collect();
        conditions::untested(block, pooled, sides).with_test(
            pearson,
            Unit::IndependentVotes,
            context.alpha,
        )
    } else {
        conditions::contrast::<Tally>(block, context)?
    };
    let trend = |(key, scores): (String, Vec<f64>)| {
        let values = pooled.values()?;
        let (slope, interval, p) = if is_counts {
            let p = table?.trend(&scores, &values).ok()?.p;
            (
                slope_of_means(&scores, &mean_choices, &block.trials)?,
                None,
                p,
            )
        } else {
            let answers = scored_answers(pooled, &scores, &values, contrast.unit);
            let found =
                trend_test(answers, context.alpha.confidence(), &context.resampling).ok()?;
            (found.slope, found.interval, found.p)
        };
        let (low, high) = interval
            .map(|interval| (interval.low, interval.high))
            .unzip();
        Some(Trend {
            key,
            slope,
            low,
            high,
            p,
        })
    };
    let keys = (numeric_keys(block).into_iter()).filter(|_| block.is_fully_crossed());
    let winners_share_a_place = || {
        let place = |(index, trial): (usize, &Trial)| match tallies.get(index) {
            Some(tally) => tally.advice.fixed_place,
            None => Tally::new(trial, context).ok()?.advice.fixed_place,
        };
        BTreeSet::from_iter(block.trials.iter().enumerate().filter_map(place)).len() == 1
    };
    let choices = ChoiceContrast {
        pearson,
        n: pooled.totals.iter().sum(),
        cramers_v: table.map(Contingency::cramers_v),
        fisher: (table.filter(|_| is_counts)).map(|table| table.fisher(&context.resampling)),
        is_sparse: table.is_some_and(|table| table.min_expected() < SMALL_EXPECTED),
        trends: keys.filter_map(trend).collect(),
        mean_choices: mean_choices.into_iter().flatten().collect(),
        is_confounded: block.has_layouts_that_differ() && winners_share_a_place(),
    };
    Some(Contrast {
        choices: Some(choices),
        ..contrast
    })
}

/// That of a tally's advice, without the tests that the rest of it needs.
fn mean_choice_alone(trial: &Trial, context: &Context<'_>) -> Option<MeanChoice> {
    let values = trial.values().filter(|_| trial.weights.is_none())?;
    let choices = super::choices(trial, &trial.answers).ok()?;
    let fit = trial
        .needs_fit()
        .then(|| Tally::fit(trial, &trial.answers).ok())
        .flatten();
    let shares = fit.map_or_else(|| choices.mean_shares(), |fit| fit.values().to_vec());
    let peak = choices.peak(&values, context.alpha.confidence(), &context.resampling);
    Some(MeanChoice {
        value: mean_value(&values, &shares),
        peak: peak.ok().map(|peak| peak.location),
    })
}

/// Each key that is a number under every condition, with those numbers.
fn numeric_keys(block: &Block) -> Vec<(String, Vec<f64>)> {
    let settings = (block.conditions().take(1)).flat_map(|condition| condition.settings());
    let scores = |key: &str| -> Option<Vec<f64>> {
        (block.conditions())
            .map(|condition| condition.value(key)?.number())
            .collect()
    };
    settings
        .filter_map(|(key, _)| Some((key.clone(), scores(key)?)))
        .collect()
}

/// Each person's mean choice at each score, to permute within that person or else among everyone.
fn scored_answers(
    pooled: &Trial,
    scores: &[f64],
    values: &[f64],
    unit: Unit,
) -> Vec<(usize, f64, f64)> {
    let score = |answer: &Answer| scores[usize::from(answer.condition)];
    let mut answers = pooled.answers.clone();
    answers.sort_by(|a, b| a.who().cmp(&b.who()).then(score(a).total_cmp(&score(b))));
    let average = |same: &[Answer]| {
        let stratum = if unit == Unit::BetweenParticipants {
            0
        } else {
            same[0].who()
        };
        let chosen = same.iter().map(|answer| values[usize::from(answer.level)]);
        (
            stratum,
            score(&same[0]),
            chosen.sum::<f64>() / same.len() as f64,
        )
    };
    let groups = answers.chunk_by(|a, b| (a.who(), score(a)) == (b.who(), score(b)));
    groups.map(average).collect()
}

/// The least-squares slope of the chosen value, from each condition's mean and size.
fn slope_of_means(scores: &[f64], means: &[Option<MeanChoice>], trials: &[Trial]) -> Option<f64> {
    let points = || {
        (scores.iter().zip(means).zip(trials)).map(|((&x, mean), trial)| {
            (
                x,
                mean.as_ref().map(|mean| mean.value),
                trial.people() as f64,
            )
        })
    };
    let centre =
        points().map(|(x, _, n)| x * n).sum::<f64>() / points().map(|(.., n)| n).sum::<f64>();
    let product: Option<f64> = points().map(|(x, y, n)| Some(n * (x - centre) * y?)).sum();
    Some(
        product?
            / points()
                .map(|(x, _, n)| n * (x - centre).powi(2))
                .sum::<f64>(),
    )
}
