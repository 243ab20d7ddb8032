//! Pair trials: Bradley-Terry and Thurstone scales.

use serde::Serialize;
use serde::ser::SerializeMap;
use shoal_stats::participants::{Comparisons, ScaleIntervals};
use shoal_stats::scaling::Model;
use shoal_stats::{Error, Method, Test};
use shoal_votes::{Kind, Level};

use super::{
    AllBlocks, BlockResults, Blocks, KindAnalysis, conditions, has_other_winner, unpooled,
};
use crate::alpha::Alpha;
use crate::blocks::{Answer, Block, Trial, participants};
use crate::conclusion::{Conclusion, Outcome, Topic};
use crate::context::Context;
use crate::estimate::{self, Estimate};
use crate::holm::Holm;
use crate::json;
use crate::lead::Lead;
use crate::name::Name;
use crate::reach::OutOfReach;

/// The comparisons under one condition, or under all.
#[derive(Serialize)]
pub struct Scaled {
    #[serde(flatten)]
    pub name: Name,
    pub n: u64,
    /// Unknown for totals.
    pub participants: Option<usize>,
    pub levels: Vec<Level>,
    pub wins: Vec<Vec<u64>>,
    pub bradley_terry: Scale,
    pub thurstone: Scale,
    /// For each level, the number of the set that pairs link it to.
    pub components: Vec<usize>,
    /// Whether half a win was added to each side, since no finite scale fits best.
    #[serde(rename = "smoothed")]
    pub is_smoothed: bool,
    highest: Option<Level>,
    /// It needs one chain of pairs that links all the levels. Each person weighs the same in it.
    pub lead: Option<Lead>,
    /// Whether the winner hardly ever changed sides.
    #[serde(skip)]
    pub is_confounded: bool,
    pub test: Test,
    #[serde(flatten)]
    pub holm: Holm,
    pub out_of_reach: Option<OutOfReach>,
    /// The levels of each linked set, highest first.
    #[serde(skip)]
    pub rankings: Vec<Vec<usize>>,
    /// For each level, the chance that the highest of its set is preferred to it.
    pub chances: Vec<f64>,
    /// The largest chance of one level over another that the intervals allow.
    pub chance_ruled_out: Option<f64>,
}

#[derive(Serialize)]
pub struct Scale {
    values: Vec<f64>,
    standard_errors: Vec<f64>,
    log_likelihood: f64,
    /// None for a level that was never shown.
    pub intervals: Vec<Option<Estimate>>,
    #[serde(flatten, serialize_with = "json::interval_method")]
    pub method: Option<Method>,
}

impl From<ScaleIntervals> for Scale {
    fn from(fitted: ScaleIntervals) -> Self {
        Self {
            intervals: estimates(&fitted),
            values: fitted.scale.values,
            standard_errors: fitted.scale.standard_errors,
            log_likelihood: fitted.scale.log_likelihood,
            method: fitted.method,
        }
    }
}

fn comparisons(trial: &Trial, answers: &[Answer]) -> Result<Comparisons, Error> {
    Comparisons::new(
        trial.levels.len(),
        answers
            .iter()
            .map(|answer| (answer.who(), answer.level.into(), answer.rival.into())),
    )
}

/// None for a level that was never shown.
fn estimates(fitted: &ScaleIntervals) -> Vec<Option<Estimate>> {
    let components = &fitted.scale.components;
    let was_shown = |level: usize| {
        components
            .iter()
            .filter(|&&other| other == components[level])
            .count()
            > 1
    };
    let estimate = |(level, &value)| {
        was_shown(level).then(|| Estimate {
            value,
            interval: fitted.intervals.get(level).copied(),
        })
    };
    fitted
        .scale
        .values
        .iter()
        .enumerate()
        .map(estimate)
        .collect()
}

impl KindAnalysis for Scaled {
    const KIND: Kind = Kind::Pair;
    const JSON_PREFIX: &str = "pairs_";
    const SCORE_FACTOR: f64 = 100.0;
    type OfBlock = ();

    fn blocks(all: &AllBlocks) -> &Blocks<Self> {
        &all.pairs
    }

    fn new(trial: &Trial, context: &Context<'_>) -> Result<Self, Error> {
        let comparisons = comparisons(trial, &trial.answers)?;
        let scale =
            |model| comparisons.scale(model, context.alpha.confidence(), &context.resampling);
        let bradley_terry = scale(Model::BradleyTerry)?;
        let (values, components, intervals) = (
            &bradley_terry.scale.values,
            &bradley_terry.scale.components,
            &bradley_terry.intervals,
        );
        let mut rankings = vec![Vec::new(); components.iter().max().map_or(0, |last| last + 1)];
        estimate::ranking(&estimates(&bradley_terry))
            .into_iter()
            .for_each(|level| rankings[components[level]].push(level));
        let chance = |level: usize| {
            rankings[components[level]].first().map_or(0.5, |&top| {
                Model::BradleyTerry.chance(values[top] - values[level])
            })
        };
        let pairs = (0..intervals.len()).flat_map(|a| (0..intervals.len()).map(move |b| (a, b)));
        let widest = pairs
            .filter(|&(a, b)| a != b && components[a] == components[b])
            .map(|(a, b)| intervals[a].high - intervals[b].low)
            .reduce(f64::max);
        let (test, by_participant) = (
            comparisons.preference_test(&context.resampling),
            comparisons.values_by_participant(),
        );
        let mut ranked = if rankings.len() == 1 {
            rankings[0].clone()
        } else {
            Vec::new()
        };
        ranked.sort_by(|&a, &b| by_participant[b].total_cmp(&by_participant[a]));
        let participants = context.has_people.then(|| participants(&trial.answers));
        let lead = Lead::of(
            &trial.levels,
            &ranked,
            participants,
            context.alpha,
            |level, rival| comparisons.lead_test(level, rival, &context.resampling),
        );
        Ok(Self {
            name: trial.name.clone(),
            n: trial.answers.len() as u64,
            participants,
            levels: trial.levels.clone(),
            wins: comparisons.wins(),
            components: components.clone(),
            is_smoothed: bradley_terry.scale.is_smoothed,
            highest: lead.as_ref().map(|lead| lead.winner.level.clone()),
            is_confounded: (lead.as_ref())
                .is_some_and(|lead| trial.fixed_place(lead.winner.index).is_some()),
            lead: lead.map(|lead| lead.or_main_test(values.len(), test.p)),
            test,
            holm: Holm::default(),
            out_of_reach: participants
                .and_then(|people| OutOfReach::of_reversals(people, context.alpha)),
            chances: (0..values.len()).map(chance).collect(),
            chance_ruled_out: widest.map(|gap| Model::BradleyTerry.chance(gap)),
            rankings,
            thurstone: scale(Model::Thurstone)?.into(),
            bradley_terry: bradley_terry.into(),
        })
    }

    fn name(&self) -> &Name {
        &self.name
    }

    fn conditions_disagree(each: &[Self], alpha: Alpha) -> bool {
        let leader = each.last().and_then(|pooled| pooled.highest.as_ref());
        has_other_winner(each.iter().flat_map(|scaled| &scaled.lead), leader, alpha)
    }

    fn of_block(_: &Block, _: &mut [Self], _: bool, _: &Context<'_>) {}

    fn correct(family: &mut [BlockResults<Self>]) {
        Holm::adjust(unpooled(family).map(|scaled| (scaled.test.p, &mut scaled.holm)));
    }

    fn conclusions(&self, alpha: Alpha) -> Vec<Conclusion> {
        let outcome = match Outcome::of_test(Some(self.test.p), self.holm, alpha) {
            Outcome::Effect | Outcome::Tentative if self.is_confounded => Outcome::Confounded,
            main => main.with_lead(self.lead.as_ref(), alpha),
        };
        vec![Conclusion::new(&self.name, Topic::Preference, outcome)]
    }

    fn serialize_lists<M: SerializeMap>(
        blocks: &Blocks<Self>,
        json: &mut M,
    ) -> Result<(), M::Error> {
        json.serialize_entry("pairs", &blocks.each())
    }

    fn estimates(
        trial: &Trial,
        answers: &[Answer],
        context: &Context<'_>,
    ) -> Vec<Option<Estimate>> {
        let scale = comparisons(trial, answers).and_then(|found| {
            found.scale(
                Model::BradleyTerry,
                context.alpha.confidence(),
                &context.resampling,
            )
        });
        scale.map_or(vec![None; trial.levels.len()], |scale| estimates(&scale))
    }

    fn group_test(
        trial: &Trial,
        group_of: &dyn Fn(usize) -> usize,
        context: &Context<'_>,
    ) -> Result<Test, Error> {
        comparisons(trial, &trial.answers)?.group_test(group_of, &context.resampling)
    }

    fn scores_of(answer: Answer, _: usize) -> impl IntoIterator<Item = (u8, f64)> {
        [(answer.level, 1.0), (answer.rival, 0.0)]
    }

    fn largest_difference(trial: &Trial, context: &Context<'_>) -> Option<f64> {
        conditions::outermost_limits::<Self>(trial, context).map(|(low, high)| high - low)
    }

    fn as_share(_trial: &Trial, difference: f64) -> Option<f64> {
        Some(Model::BradleyTerry.chance(difference) - 0.5)
    }
}
