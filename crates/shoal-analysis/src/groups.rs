//! `--by`: whether people with another background answer differently.

use rayon::prelude::*;

use crate::blocks::{Answer, Block, Trial};
use crate::context::Context;
use crate::contrast::{By, Contrast, Unit};
use crate::kinds::{self, KindAnalysis};
use crate::split::Split;
use crate::with_analysis;

pub(crate) fn compare(blocks: &[Block], split: &Split, context: &Context<'_>) -> Vec<Contrast> {
    let trials = (blocks.par_iter())
        .flat_map(|block| block.overall().par_iter().map(|trial| (block.kind, trial)));
    let compare = |(kind, trial)| with_analysis!(kind, K => contrast::<K>(trial, split, context));
    let mut contrasts: Vec<_> = trials.filter_map(compare).collect();
    Contrast::adjust(contrasts.iter_mut());
    contrasts
}

fn contrast<K: KindAnalysis>(trial: &Trial, split: &Split, context: &Context<'_>) -> Contrast {
    let sides = kinds::sides::<K>(
        trial,
        &split.names,
        |answer| split.group_of[answer.who()],
        context,
    );
    let contrast = Contrast {
        unanswered: Some(split.unanswered),
        ..Contrast::new(&trial.name, K::KIND, By::Question(split.question.clone()))
            .with_sides(trial, sides)
    };
    if let Some(numbers) = &split.numbers {
        return contrast.with_trend(K::scores(trial), numbers, context);
    }
    let mut answered = trial.clone();
    (answered.answers).retain(|answer| split.group_of[answer.who()].is_some());
    let test = K::group_test(&answered, &|who| split.group_of[who].unwrap_or(0), context);
    let side_of = |answer: &Answer| split.group_of[answer.who()];
    let test =
        (test.ok()).map(|test| kinds::over_clips::<K>(test, trial, split.names.len(), side_of));
    contrast.with_test(test, Unit::BetweenParticipants, context.alpha)
}
