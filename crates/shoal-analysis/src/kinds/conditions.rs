//! Compares a block's conditions, for any kind of trial.

use std::borrow::Cow;
use std::collections::BTreeSet;

use rayon::prelude::*;
use shoal_stats::Test;
use shoal_stats::participants::LevelFit;

use super::KindAnalysis;
use crate::blocks::{Answer, Block, Trial, participants};
use crate::context::Context;
use crate::contrast::{By, Contrast, Side, Unit};

/// Splits a trial's answers among the named sides. `side_of` leaves some out with `None`.
pub(crate) fn sides<K: KindAnalysis>(
    trial: &Trial,
    names: &[String],
    side_of: impl Fn(&Answer) -> Option<usize>,
    context: &Context<'_>,
) -> Vec<Side> {
    let mut answers = vec![Vec::new(); names.len()];
    for answer in &trial.answers {
        if let Some(side) = side_of(answer) {
            answers[side].push(*answer);
        }
    }
    let side = |(name, answers): (&String, &Vec<Answer>)| Side {
        name: name.clone(),
        condition: None,
        has_single_clip: BTreeSet::from_iter(answers.iter().filter_map(|answer| answer.clip)).len()
            == 1,
        participants: Some(participants(answers)),
        estimates: K::estimates(trial, answers, context),
        threshold: K::threshold_of(trial, answers, context),
    };
    names
        .par_iter()
        .zip(&answers)
        .filter(|(_, answers)| !answers.is_empty())
        .map(side)
        .collect()
}

/// A condition's name in the JSON.
pub(super) fn side_name(trial: &Trial) -> String {
    let stated = (trial.name.condition.as_ref()).filter(|condition| !condition.text().is_empty());
    stated
        .map_or("no condition", |condition| condition.text())
        .to_owned()
}

/// A contrast by the keys in which the block's conditions differ.
pub(super) fn untested(block: &Block, pooled: &Trial, mut sides: Vec<Side>) -> Contrast {
    for (side, trial) in sides.iter_mut().zip(&block.trials) {
        side.condition = Some(trial.name.clone());
    }
    let keys = block.crossed_keys().into_iter().map(str::to_owned);
    Contrast::new(&pooled.name, block.kind, By::Keys(keys.collect())).with_sides(pooled, sides)
}

/// A control only shows whether people looked, so it has no say in whether conditions differ.
fn without_control<'a, K: KindAnalysis>(trial: &'a Trial, context: &Context<'_>) -> Cow<'a, Trial> {
    let control = trial
        .levels
        .iter()
        .position(|level| Some(level) == context.control);
    let mut rest = Cow::Borrowed(trial);
    if let Some(control) = control.filter(|_| K::KIND.asks_which_is_real()) {
        rest.to_mut()
            .answers
            .retain(|answer| usize::from(answer.level) != control);
    }
    rest
}

/// The test is within participants where the same people met the conditions, and else between them.
pub(super) fn contrast<K: KindAnalysis>(block: &Block, context: &Context<'_>) -> Option<Contrast> {
    let pooled = &*without_control::<K>(block.pooled.as_ref()?, context);
    let names = Vec::from_iter(block.trials.iter().map(side_name));
    let sides = sides::<K>(
        pooled,
        &names,
        |answer| Some(answer.condition.into()),
        context,
    );
    // Conditions that are linked by someone who met both get one number.
    let (mut set_of, mut met_two): (Vec<usize>, _) = ((0..block.trials.len()).collect(), false);
    for [a, b] in (pooled.answers.array_windows()).filter(|[a, b]| a.participant == b.participant) {
        let [kept, joined] = [a, b].map(|answer| set_of[usize::from(answer.condition)]);
        if kept != joined {
            for set in set_of.iter_mut().filter(|set| **set == joined) {
                *set = kept;
            }
            met_two = true;
        }
    }
    let within = || K::condition_test(pooled, block.trials.len(), context);
    let between = || {
        let first =
            |who| pooled.answers[pooled.answers.partition_point(|answer| answer.who() < who)];
        K::group_test(
            pooled,
            &|who| set_of[usize::from(first(who).condition)],
            context,
        )
    };
    let (test, unit) = if !met_two {
        (between(), Unit::BetweenParticipants)
    } else if set_of.iter().any(|set| *set != set_of[0])
        && let Ok(between) = between()
    {
        (within().map(|within| within.either(between)), Unit::Mixed)
    } else {
        (within(), Unit::WithinParticipants)
    };
    let side_of = |answer: &Answer| Some(answer.condition.into());
    let test = test
        .ok()
        .map(|test| over_clips::<K>(test, pooled, block.trials.len(), side_of));
    Some(Contrast {
        pools_other_keys: block.pools_other_keys,
        ..untested(block, pooled, sides).with_test(test, unit, context.alpha)
    })
}

/// A difference between so many sides must also hold for new clips, where people share some.
pub(crate) fn over_clips<K: KindAnalysis>(
    over_people: Test,
    trial: &Trial,
    sides: usize,
    side_of: impl Fn(&Answer) -> Option<usize>,
) -> Test {
    if !trial.shares_clips {
        return over_people;
    }
    let cells = super::all_scores::<K>(trial).filter_map(|(answer, level, score)| {
        Some((answer.source(), level * sides + side_of(&answer)?, score))
    });
    let fit = LevelFit::of_means(trial.levels.len() * sides, cells).ok();
    let p = fit.and_then(|fit| K::test_of_sides(trial, &fit, sides));
    p.map_or(over_people, |p| over_people.no_surer_than(p))
}
