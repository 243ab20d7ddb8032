//! Yes-no trials with a real level: whether each simulation could be told from it.
//!
//! Someone who says "real" more readily is not thereby better, so conditions and groups are compared
//! by the share correct with real and simulated trials weighing the same.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::ser::SerializeMap;
use shoal_stats::participants::{
    LevelFit, Ratings, Sensitivity, condition_score_test, sensitivity_spread_test,
};
use shoal_stats::{Error, Interval, PValue, Test};
use shoal_votes::{Kind, Level, Plan};

use super::detect::Detections;
use super::yes_no::YesShares;
use super::{AllBlocks, BlockResults, Blocks, KindAnalysis};
use crate::alpha::Alpha;
use crate::blocks::{Answer, Block, Trial};
use crate::context::Context;
use crate::contrast::{Score, Scores};
use crate::estimate::Estimate;
use crate::json::AnyTest;
use crate::name::Name;
use crate::table::IndexedVote;

/// The answers under one condition, or under all.
#[derive(Serialize)]
pub struct Sensitivities {
    /// How often each level was called real.
    #[serde(flatten)]
    pub shares: YesShares,
    pub real: Option<Level>,
    #[serde(rename = "stand_in")]
    pub has_stand_in: bool,
    /// How near a half a share correct must be shown to lie.
    pub margin: f64,
    /// Of all the simulations together, less the control.
    #[serde(flatten)]
    pub overall: Measures,
    pub simulations: Vec<Simulation>,
}

/// Each is None unless two people have answered.
#[derive(Clone, Copy, Serialize)]
pub struct Measures {
    pub correct: Option<Interval>,
    pub d_prime: Option<Interval>,
    pub criterion: Option<Interval>,
}

/// One simulation against the real level.
#[derive(Serialize)]
pub struct Simulation {
    pub level: Level,
    #[serde(flatten)]
    pub measures: Measures,
    pub test: Option<AnyTest>,
    pub spread: Option<Test>,
}

impl Measures {
    fn new(trial: &Trial, fit: &LevelFit, simulated: &[usize], alpha: Alpha) -> Self {
        let of_real =
            |real| Sensitivity::new(fit, &trial.totals, real, simulated, alpha.confidence()).ok();
        let found = trial.real_level().and_then(of_real);
        Self {
            correct: found.map(|found| found.correct),
            d_prime: found.map(|found| found.d_prime),
            criterion: found.map(|found| found.criterion),
        }
    }
}

/// One person's answers about one simulation and the real level, on one side of a comparison.
struct Tally {
    who: usize,
    side: usize,
    /// Its place among the simulated levels.
    simulation: usize,
    /// The yes answers and all the answers, for the real level and then the simulation.
    counts: [(u64, u64); 2],
}

impl Tally {
    fn all(trial: &Trial, side_of: impl Fn(&Answer) -> usize) -> Vec<Self> {
        let mut cells: BTreeMap<(usize, usize), Vec<(u64, u64)>> = BTreeMap::new();
        for answer in &trial.answers {
            let own = cells.entry((answer.who(), side_of(answer)));
            let (yes, all) = &mut own.or_insert_with(|| vec![(0, 0); trial.levels.len()])
                [usize::from(answer.level)];
            (*yes, *all) = (*yes + answer.rating as u64, *all + 1);
        }
        let mut tallies = Vec::new();
        for ((who, side), by_level) in cells {
            let real = trial.real_level().map_or((0, 0), |real| by_level[real]);
            for (simulation, level) in trial.simulated_levels().enumerate() {
                let counts = [real, by_level[level]];
                let is_whole = counts.iter().all(|&(_, all)| all > 0);
                tallies.extend(is_whole.then_some(Self {
                    who,
                    side,
                    simulation,
                    counts,
                }));
            }
        }
        tallies
    }

    fn correct(&self) -> f64 {
        let [hits, alarms] = self.counts.map(|(yes, all)| yes as f64 / all as f64);
        0.5 + (hits - alarms) / 2.0
    }
}

/// Both kinds of yes-no block are in the same two lists of the JSON.
pub(super) fn serialize_yes_no<M: SerializeMap>(
    all: &AllBlocks,
    json: &mut M,
) -> Result<(), M::Error> {
    #[derive(Serialize)]
    #[serde(untagged)]
    enum Either<'a> {
        Plain(&'a YesShares),
        Scored(&'a Sensitivities),
    }
    let plain = (all.yes_shares.list.iter())
        .map(|block| Vec::from_iter(block.each.iter().map(Either::Plain)));
    let scored = (all.sensitivities.list.iter())
        .map(|block| Vec::from_iter(block.each.iter().map(Either::Scored)));
    let mut blocks = Vec::from_iter(plain.chain(scored));
    json.serialize_entry(
        "yes_no",
        &Vec::from_iter(blocks.iter_mut().filter_map(Vec::pop)),
    )?;
    json.serialize_entry(
        "yes_no_by_condition",
        &Vec::from_iter(blocks.iter().flatten()),
    )
}

impl KindAnalysis for Sensitivities {
    const KIND: Kind = Kind::RealOrNot;
    const JSON_PREFIX: &str = "yes_no_correct_";
    const SCORE_FACTOR: f64 = 100.0;
    type OfBlock = ();

    fn blocks(all: &AllBlocks) -> &Blocks<Self> {
        &all.sensitivities
    }

    fn new(trial: &Trial, context: &Context<'_>) -> Result<Self, Error> {
        let (fit, real) = (Self::fit(trial, &trial.answers)?, trial.real_level());
        let tallies = Tally::all(trial, |_| 0);
        let simulation = |(index, level): (usize, usize)| {
            let own = tallies.iter().filter(|tally| tally.simulation == index);
            let test = real.and_then(|real| fit.test_sum(&[(real, 1.0), (level, -1.0)], 0.0).ok());
            Simulation {
                level: trial.levels[level].clone(),
                measures: Measures::new(trial, &fit, &[level], context.alpha),
                test: test.map(Into::into),
                spread: sensitivity_spread_test(own.map(|tally| tally.counts)).ok(),
            }
        };
        let is_tested = |&level: &usize| Some(&trial.levels[level]) != context.control;
        let tested = Vec::from_iter(trial.simulated_levels().filter(is_tested));
        Ok(Self {
            shares: YesShares::new(trial, context)?,
            real: real.map(|real| trial.levels[real].clone()),
            has_stand_in: trial.has_stand_in,
            margin: context.margin.unwrap_or(Plan::DEFAULT_MARGIN),
            overall: Measures::new(trial, &fit, &tested, context.alpha),
            simulations: trial
                .simulated_levels()
                .enumerate()
                .map(simulation)
                .collect(),
        })
    }

    fn name(&self) -> &Name {
        &self.shares.name
    }

    fn conditions_disagree(_: &[Self], _: Alpha) -> bool {
        false
    }

    fn of_block(_: &Block, _: &mut [Self], _: bool, _: &Context<'_>) {}

    fn correct(_: &mut [BlockResults<Self>]) {}

    fn estimates(
        trial: &Trial,
        answers: &[Answer],
        context: &Context<'_>,
    ) -> Vec<Option<Estimate>> {
        let fit = Self::fit(trial, answers).ok();
        let correct = |level| {
            Some(
                Measures::new(trial, fit.as_ref()?, &[level], context.alpha)
                    .correct?
                    .into(),
            )
        };
        trial.simulated_levels().map(correct).collect()
    }

    fn group_test(
        trial: &Trial,
        group_of: &dyn Fn(usize) -> usize,
        context: &Context<'_>,
    ) -> Result<Test, Error> {
        let scores = Tally::all(trial, |_| 0).into_iter();
        let scores = scores.map(|tally| (tally.who, tally.simulation, tally.correct()));
        Ratings::new(trial.simulated_levels().count(), scores)?
            .group_test(group_of, &context.resampling)
    }

    fn condition_test(
        pooled: &Trial,
        conditions: usize,
        context: &Context<'_>,
    ) -> Result<Test, Error> {
        let scores = Tally::all(pooled, |answer| answer.condition.into()).into_iter();
        let scores = scores.map(|tally| (tally.who, tally.side, tally.simulation, tally.correct()));
        condition_score_test(
            conditions,
            pooled.simulated_levels().count(),
            scores,
            &context.resampling,
        )
    }

    /// Each simulation's hits less false alarms, for every two sides, with Bonferroni's correction.
    fn test_of_sides(trial: &Trial, fit: &LevelFit, sides: usize) -> Option<PValue> {
        let real = trial.real_level()?;
        let pairs = (0..sides).flat_map(|side| (0..side).map(move |other| (side, other)));
        let test = |level: usize, (side, other): (usize, usize)| {
            let signs = [
                (real, side, 1.0),
                (level, side, -1.0),
                (real, other, -1.0),
                (level, other, 1.0),
            ];
            fit.test_sum(
                &signs.map(|(level, side, sign)| (level * sides + side, sign)),
                0.0,
            )
            .ok()
        };
        let tests = (trial.simulated_levels())
            .flat_map(|level| pairs.clone().filter_map(move |pair| test(level, pair)));
        let p_values = Vec::from_iter(tests.map(|test| test.p));
        let smallest = p_values
            .iter()
            .min_by(|a, b| a.log10().total_cmp(&b.log10()))?;
        Some(smallest.among(p_values.len()))
    }

    fn scores(trial: &Trial) -> Scores {
        let levels =
            (trial.simulated_levels()).map(|level| Score::Level(trial.levels[level].clone()));
        let scores = Tally::all(trial, |_| 0).into_iter();
        let scores = scores.map(|tally| {
            (
                tally.who,
                tally.simulation,
                Self::SCORE_FACTOR * tally.correct(),
            )
        });
        (levels.collect(), scores.collect())
    }

    fn scores_of(answer: Answer, levels: usize) -> impl IntoIterator<Item = (u8, f64)> {
        YesShares::scores_of(answer, levels)
    }

    fn chance(_levels: usize) -> Option<f64> {
        None
    }

    fn as_share(_trial: &Trial, difference: f64) -> Option<f64> {
        Some(difference)
    }

    fn outcome_of_vote(chosen: Level, vote: &IndexedVote) -> Option<Level> {
        Detections::outcome_of_vote(chosen, vote)
    }
}
