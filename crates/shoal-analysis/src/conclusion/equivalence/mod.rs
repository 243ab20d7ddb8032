//! Whether every difference that a question is about is smaller than the margin.

mod objections;
mod of_groups;

use rayon::prelude::*;
use serde::Serialize;
use shoal_stats::Interval;
use shoal_votes::{Level, Plan};

use super::{Conclusion, Conclusions, Inquiry, Topic};
use crate::alpha::Alpha;
use crate::blocks::{Answer, Block, Trial};
use crate::context::{Context, FEWEST_PEOPLE};
use crate::estimate::furthest;
use crate::kinds::KindAnalysis;
use crate::name::Name;
use crate::with_analysis;

#[derive(Clone, Serialize)]
pub struct Equivalence {
    block: String,
    pub of: Between,
    pub margin: f64,
    /// Of the intervals that must lie within the margin.
    pub alpha: Alpha,
    /// The largest that the intervals allow under any condition, as a share.
    pub largest_difference: Option<f64>,
    /// Why it does not hold, if it does not.
    #[serde(rename = "withheld_because")]
    pub obstacle: Option<Obstacle>,
    #[serde(rename = "equivalent")]
    pub holds: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Between {
    Groups,
    Levels,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "snake_case", tag = "reason", content = "of")]
pub enum Obstacle {
    TooFewPeople,
    /// The ends of the rating scale are unknown, so a share of it is too.
    NoScale,
    /// A group's best value in a search is unclear, fits badly or may lie beyond its range.
    NoBestValue,
    Confounded,
    /// An interval reaches beyond the margin.
    Interval,
    /// It does so only under this condition, or under others too.
    Condition(#[serde(serialize_with = "Name::serialize_condition")] Box<Name>),
    /// This clip clearly differs on its own.
    Clip(String),
    /// These two levels clearly differ when they meet, though the scale puts them level.
    Pair(Level, Level),
    /// People's scores vary more than guessers' would.
    Spread,
    /// The control was not clearly spotted, or has no answers.
    Control,
    /// Most votes went to one place on screen.
    Position,
    /// It does not hold without so many people who do not seem to have looked.
    NotLooking(usize),
}

/// Gives each main question that has a margin its test, and each detection.
pub(crate) fn test_all(all: &mut Conclusions, inquiry: &Inquiry<'_>) {
    let (alpha, stated) = (inquiry.context.alpha, inquiry.context.margin);
    let questions = all.main.len().max(1) as f64;
    // In a study with groups, the margin is for the difference between them.
    let has_groups = all.main.iter().any(|found| found.topic.by().is_some());
    let test = |found: &Conclusion, is_main: bool| {
        // Each of the two one-sided tests gets its share of alpha.
        let level = (2.0 * alpha.level / questions).min(0.5);
        let (margin, level) = match found.topic {
            Topic::Detection {
                is_control: true, ..
            } => return None,
            Topic::Detection { .. } => (
                stated.unwrap_or(Plan::DEFAULT_MARGIN),
                if is_main {
                    level.min(alpha.level)
                } else {
                    alpha.level
                },
            ),
            _ if is_main && has_groups == found.topic.by().is_some() => (stated?, level),
            _ => return None,
        };
        let context = &Context {
            alpha: Alpha { level },
            ..*inquiry.context
        };
        Test {
            found,
            all,
            margin,
            inquiry,
            context,
        }
        .run()
    };
    let tests: Vec<_> = (all.main.par_iter().map(|found| test(found, true)))
        .chain(all.exploratory.par_iter().map(|found| test(found, false)))
        .collect();
    for (found, test) in all.main.iter_mut().chain(&mut all.exploratory).zip(tests) {
        found.equivalence = test;
    }
}

struct Test<'a> {
    found: &'a Conclusion,
    all: &'a Conclusions,
    margin: f64,
    inquiry: &'a Inquiry<'a>,
    /// With the level of the intervals.
    context: &'a Context<'a>,
}

/// The largest difference that the intervals allow, or why there is none.
type Bound = Result<f64, Obstacle>;

impl Test<'_> {
    /// None where the question has no difference to bound.
    fn run(&self) -> Option<Equivalence> {
        let (id, is_of_groups) = (&self.found.name.block, self.found.topic.by().is_some());
        let (largest, obstacle) = match self.inquiry.blocks.iter().find(|block| block.id() == id) {
            Some(block)
                if block.overall()[0].levels.len() < 2
                    && matches!(self.found.topic, Topic::Preference(_)) =>
            {
                return None;
            }
            Some(block) => with_analysis!(block.kind, K => self.of_block::<K>(block))?,
            None if is_of_groups => {
                let largest = self.of_search();
                (largest.clone().ok(), self.exceeds(largest))
            }
            None => return None,
        };
        Some(Equivalence {
            block: id.clone(),
            of: if is_of_groups {
                Between::Groups
            } else {
                Between::Levels
            },
            margin: self.margin,
            alpha: self.context.alpha,
            largest_difference: largest,
            holds: obstacle.is_none(),
            obstacle,
        })
    }

    fn exceeds(&self, bound: Bound) -> Option<Obstacle> {
        bound.map_or_else(Some, |largest| {
            (largest >= self.margin).then_some(Obstacle::Interval)
        })
    }

    fn of_block<K: KindAnalysis>(&self, block: &Block) -> (Option<f64>, Option<Obstacle>) {
        let own = (block.all().into_iter()).find(|trial| self.found.is_of(&trial.name));
        let bounds = self.bounds::<K>(block, &|_| true);
        let largest = bounds.iter().try_fold(0.0, |most: f64, (_, bound)| {
            Some(most.max(*bound.as_ref().ok()?))
        });
        let first_beyond = |bounds: Vec<(Option<Name>, Bound)>| {
            bounds.into_iter().find_map(|(condition, bound)| {
                let obstacle = self.exceeds(bound)?;
                Some(condition.map_or(obstacle, |name| Obstacle::Condition(name.into())))
            })
        };
        let not_looking = self.inquiry.not_looking;
        let without_them = || {
            let bounds =
                self.bounds::<K>(block, &|answer| !not_looking.contains(&answer.participant));
            first_beyond(bounds).map(|_| Obstacle::NotLooking(not_looking.len()))
        };
        // Habits of place that cancel would look like no preference.
        let is_among_all = matches!(self.found.topic, Topic::Preference(_));
        let is_fixed = |trial: &Trial| {
            is_among_all && (0..trial.levels.len()).all(|level| trial.is_confounded(level))
        };
        let is_confounded = self.found.is_confounded || own.is_some_and(is_fixed);
        let obstacle = (is_confounded.then_some(Obstacle::Confounded))
            .or_else(|| first_beyond(bounds))
            .or_else(|| (!not_looking.is_empty()).then(without_them)?)
            .or_else(|| self.of_other_tests())
            .or_else(|| self.disagreeing_clip::<K>(own?))
            .or_else(|| self.disagreeing_pair::<K>(own?));
        (largest, obstacle)
    }

    /// Over all conditions, and then under each, since opposite results cancel when they are pooled.
    fn bounds<K: KindAnalysis>(
        &self,
        block: &Block,
        keep: &dyn Fn(&Answer) -> bool,
    ) -> Vec<(Option<Name>, Bound)> {
        if self.found.topic.by().is_some() {
            let trials = Vec::from_iter(block.trials.iter().map(|trial| trial.only(keep)));
            return vec![(
                None,
                self.of_groups::<K>(block.conditions().zip(trials.iter().map(AsRef::as_ref))),
            )];
        }
        let own = (block.all().into_iter()).filter(|trial| self.found.is_of(&trial.name));
        let conditions = block.trials.iter().filter(|_| self.found.name.is_pooled());
        let trials = (own.map(|trial| (None, trial)))
            .chain(conditions.map(|trial| (Some(trial.name.clone()), trial)));
        let bound = |(name, trial): (_, &Trial)| {
            let trial = &*trial.only(keep);
            let largest = match self.departures::<K>(trial, self.context)? {
                _ if K::as_share(trial, 0.0).is_none() => Err(Obstacle::NoScale),
                _ if trial.people() < FEWEST_PEOPLE => Err(Obstacle::TooFewPeople),
                departures => furthest(&departures).ok_or(Obstacle::TooFewPeople),
            };
            Some((name, largest))
        };
        trials.filter_map(bound).collect()
    }

    /// The differences that the question is about, as shares. There are none if one has no interval.
    /// It is `None` if the trial lacks the levels.
    fn departures<K: KindAnalysis>(
        &self,
        trial: &Trial,
        context: &Context<'_>,
    ) -> Option<Vec<Interval>> {
        let index = |level: &Level| trial.levels.iter().position(|own| own == level);
        let intervals = match &self.found.topic {
            Topic::Against(rival) => {
                let (level, rival) = (index(self.found.level.as_ref()?)?, index(rival)?);
                Vec::from_iter(K::fits(trial).between(level, rival).and_then(|fit| {
                    fit.difference(level, rival, context.alpha.confidence())
                        .ok()
                }))
            }
            Topic::Detection { .. } => {
                let level = index(self.found.level.as_ref()?)?;
                let place = trial.simulated_levels().position(|own| own == level)?;
                let share = K::estimates(trial, &trial.answers, context)[place];
                Vec::from_iter(
                    share.and_then(|share| Some(share.interval?.map(|share| share - 0.5))),
                )
            }
            _ if trial.levels.len() < 2 => return None,
            _ => K::departures(trial, context).unwrap_or_default(),
        };
        let as_share = |interval: Interval| {
            interval.map(|limit| K::as_share(trial, limit).unwrap_or(f64::NAN))
        };
        Some(intervals.into_iter().map(as_share).collect())
    }
}
