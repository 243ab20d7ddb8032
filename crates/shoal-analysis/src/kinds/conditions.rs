//! Compares a block's conditions, for any kind of trial.

use rayon::prelude::*;

use super::KindAnalysis;
use crate::blocks::{Answer, Block, Trial, participants};
use crate::conclusion::By;
use crate::context::Context;
use crate::contrast::{Contrast, Side, Unit};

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
        participants: Some(participants(answers)),
        estimates: K::estimates(trial, answers, context),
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

/// The test is within participants where the same people met the conditions, and else between them.
pub(super) fn contrast<K: KindAnalysis>(block: &Block, context: &Context<'_>) -> Option<Contrast> {
    let pooled = block.pooled.as_ref()?;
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
    Some(Contrast {
        pools_other_keys: block.pools_other_keys,
        ..untested(block, pooled, sides).with_test(test.ok(), unit, context.alpha)
    })
}

/// The lowest and the highest limit of all the levels' intervals, if each has one.
pub(super) fn outermost_limits<K: KindAnalysis>(
    trial: &Trial,
    context: &Context<'_>,
) -> Option<(f64, f64)> {
    let mut estimates = K::estimates(trial, &trial.answers, context).into_iter();
    estimates.try_fold((f64::MAX, f64::MIN), |(low, high), estimate| {
        let interval = estimate?.interval?;
        Some((low.min(interval.low), high.max(interval.high)))
    })
}
