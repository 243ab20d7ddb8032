//! Whether every difference that a question is about is smaller than the margin.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde::Serialize;
use shoal_stats::participants::smallest_reversal_p;
use shoal_stats::{Interval, interval};
use shoal_votes::{Condition, Level, Plan};

use super::{Claim, Conclusion, Conclusions, Inquiry, Topic};
use crate::alpha::Alpha;
use crate::blocks::{Answer, Block, Trial};
use crate::clips::ClipResult;
use crate::context::{Context, FEWEST_PEOPLE};
use crate::estimate::{Estimate, furthest, widest_gap};
use crate::kinds::KindAnalysis;
use crate::name::Name;
use crate::{search, with_analysis};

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
            return vec![(None, self.of_groups::<K>(block.conditions().zip(&trials)))];
        }
        let own = (block.all().into_iter()).filter(|trial| self.found.is_of(&trial.name));
        let conditions = block.trials.iter().filter(|_| self.found.name.is_pooled());
        let trials = (own.map(|trial| (None, trial)))
            .chain(conditions.map(|trial| (Some(trial.name.clone()), trial)));
        let bound = |(name, trial): (_, &Trial)| {
            let trial = &trial.only(keep);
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
                let fit = K::fit_between(trial, level, rival);
                Vec::from_iter(fit.and_then(|fit| {
                    fit.difference(level, rival, context.alpha.confidence())
                        .ok()
                }))
            }
            Topic::Detection { .. } => {
                let share = K::estimates(trial, &trial.answers, context)
                    [index(self.found.level.as_ref()?)?];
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

    /// What the tests of the spread, the control and the places say against it.
    fn of_other_tests(&self) -> Option<Obstacle> {
        let alpha = self.inquiry.context.alpha;
        let is_control = |other: &Conclusion| {
            matches!(
                other.topic,
                Topic::Detection {
                    is_control: true,
                    ..
                }
            )
        };
        if self.context.control.is_some() && !self.all.exploratory.iter().any(is_control) {
            return Some(Obstacle::Control);
        }
        self.all
            .exploratory
            .iter()
            .find_map(|other| match other.topic {
                Topic::Spread
                    if other.is_of(&self.found.name)
                        && other.level == self.found.level
                        && matches!(self.found.topic, Topic::Detection { .. }) =>
                {
                    other
                        .p
                        .is_some_and(|p| alpha.rejects_value(p))
                        .then_some(Obstacle::Spread)
                }
                Topic::Detection {
                    is_control: true, ..
                } if other.is_of(&self.found.name) => {
                    let limits = other.estimate.and_then(|share| share.interval);
                    limits
                        .is_none_or(|share| share.low <= 0.5 + self.margin)
                        .then_some(Obstacle::Control)
                }
                Topic::Position(ref places) if other.claim == Claim::Effect => {
                    // Half the people would give this share if they always picked that place.
                    let limit = 0.5 + 0.5 / places.panels as f64;
                    places
                        .shares
                        .iter()
                        .any(|&share| share > limit)
                        .then_some(Obstacle::Position)
                }
                _ => None,
            })
    }

    /// A clip on which a level lies beyond the margin from what it is set against, and clearly so even among so many clips.
    fn disagreeing_clip<K: KindAnalysis>(&self, trial: &Trial) -> Option<Obstacle> {
        let (found, is_sampled) = (
            self.found,
            trial.shares_clips && self.found.topic.by().is_none(),
        );
        let all = self
            .inquiry
            .clips
            .iter()
            .filter(|own| is_sampled && found.is_of(&own.name));
        let mut by_clip: BTreeMap<&str, Vec<&ClipResult>> = BTreeMap::new();
        all.clone()
            .for_each(|own| by_clip.entry(&own.clip).or_default().push(own));
        let mut overall: BTreeMap<&Level, Vec<f64>> = BTreeMap::new();
        for answer in &trial.answers {
            for (level, score) in K::scores_of(*answer, trial.levels.len()) {
                overall
                    .entry(&trial.levels[usize::from(level)])
                    .or_default()
                    .push(score);
            }
        }
        let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
        let overall = Vec::from_iter(overall.iter().map(|(&level, scores)| (level, mean(scores))));
        let (chance, two) = match (&found.topic, &found.level) {
            (Topic::Against(rival), Some(level)) => (None, Some([level, rival])),
            _ => (K::chance(trial.levels.len()), None),
        };
        let is_asked = |level: &Level| match found.topic {
            Topic::Detection { .. } => found.level.as_ref() == Some(level),
            _ => two.is_none_or(|two| two.contains(&level)),
        };
        let asked = Vec::from_iter(all.filter(|own| is_asked(&own.level)));
        let confidence = 1.0 - self.inquiry.context.alpha.level / asked.len() as f64;
        let span = trial.scale.map_or(1.0, |(low, high)| high - low);
        let differs = |own: &&&ClipResult| {
            // Another level counts with its result for the same clip, where it has one.
            let others = overall
                .iter()
                .filter(|&&(level, _)| *level != own.level && is_asked(level));
            let here = |&(level, mean): &(&Level, f64)| {
                by_clip[own.clip.as_str()]
                    .iter()
                    .find(|other| other.level == *level)
                    .map_or(mean, |other| other.estimate)
            };
            let expected = chance.unwrap_or_else(|| mean(&Vec::from_iter(others.map(here))));
            (own.estimate - expected).abs() > self.margin * span
                // People who all agree have no variance, so they must be too many to do so by chance.
                && 1.0 - smallest_reversal_p(own.participants) > confidence
                && interval::mean(&own.scores, confidence).is_ok_and(|limits| !(limits.low..=limits.high).contains(&expected))
        };
        asked
            .iter()
            .find(differs)
            .map(|own| Obstacle::Clip(own.clip.clone()))
    }

    /// Preferences that go round in a circle cancel on the scale.
    fn disagreeing_pair<K: KindAnalysis>(&self, trial: &Trial) -> Option<Obstacle> {
        let levels = &trial.levels;
        let is_asked = |&(a, b): &(usize, usize)| match &self.found.topic {
            Topic::Against(rival) => {
                levels[b] == *rival && self.found.level.as_ref() == Some(&levels[a])
            }
            topic => a < b && matches!(topic, Topic::Preference(_)),
        };
        let pairs = Vec::from_iter(
            (0..levels.len())
                .flat_map(|a| (0..levels.len()).map(move |b| (a, b)))
                .filter(is_asked),
        );
        let confidence = 1.0 - self.inquiry.context.alpha.level / pairs.len() as f64;
        pairs
            .into_iter()
            .filter(|_| !trial.models_places)
            .find_map(|(a, b)| {
                let [won, lost] = K::meetings(trial, a, b)?;
                let share = interval::wilson(won, won + lost, confidence).ok()?;
                let differs = (share.estimate - 0.5).abs() > self.margin
                    && !(share.low..=share.high).contains(&0.5);
                differs.then(|| Obstacle::Pair(levels[a].clone(), levels[b].clone()))
            })
    }

    fn groups(&self) -> BTreeSet<&Condition> {
        self.inquiry
            .table
            .voters()
            .map(|person| &person.group)
            .collect()
    }

    fn of_groups<'t, K: KindAnalysis>(
        &self,
        trials: impl Iterator<Item = (&'t Condition, &'t Trial)>,
    ) -> Bound {
        let groups = self.groups();
        let bound = |cells: Vec<&Trial>| {
            let is_whole = cells.len() == groups.len()
                && (cells.iter())
                    .all(|cell| cell.levels == cells[0].levels && cell.people() >= FEWEST_PEOPLE);
            let sides = cells
                .iter()
                .map(|cell| K::estimates(cell, &cell.answers, self.context));
            let largest = is_whole.then(|| widest(&Vec::from_iter(sides))).flatten();
            K::as_share(cells[0], largest.ok_or(Obstacle::TooFewPeople)?).ok_or(Obstacle::NoScale)
        };
        side_by_side(trials, &groups).try_fold(0.0, |most: f64, cells| Ok(most.max(bound(cells)?)))
    }

    fn of_search(&self) -> Bound {
        let (groups, alpha) = (self.groups(), self.inquiry.context.alpha);
        let bound = |cells: Vec<Option<Vec<Option<Estimate>>>>| {
            let sides: Option<Vec<_>> = cells.into_iter().collect();
            let sides = sides.ok_or(Obstacle::NoBestValue)?;
            (widest(&sides).filter(|_| sides.len() == groups.len())).ok_or(Obstacle::TooFewPeople)
        };
        let optima = search::sound_optima(
            self.inquiry.table,
            &self.found.name.block,
            alpha,
            self.context,
        );
        side_by_side(optima.into_iter(), &groups)
            .try_fold(0.0, |most: f64, cells| Ok(most.max(bound(cells)?)))
    }
}

/// For each condition that all groups share, what each of them has under it.
fn side_by_side<'a, T>(
    cells: impl Iterator<Item = (&'a Condition, T)>,
    groups: &BTreeSet<&Condition>,
) -> impl Iterator<Item = Vec<T>> {
    let is_of_groups = |key: &str| groups.iter().any(|group| group.value(key).is_some());
    let mut by_condition: BTreeMap<Vec<_>, Vec<T>> = BTreeMap::new();
    for (condition, cell) in cells {
        let shared = condition
            .settings()
            .iter()
            .filter(|(key, _)| !is_of_groups(key));
        by_condition.entry(shared.collect()).or_default().push(cell);
    }
    by_condition.into_values()
}

/// The largest difference between any two sides, at any level that all have an interval for.
fn widest(sides: &[Vec<Option<Estimate>>]) -> Option<f64> {
    let at = |level: usize| {
        let estimates: Vec<_> = sides.iter().map(|side| side[level]).collect();
        widest_gap(&estimates).filter(|_| estimates.iter().all(Option::is_some))
    };
    (0..sides.first()?.len())
        .map(at)
        .collect::<Option<Vec<_>>>()?
        .into_iter()
        .reduce(f64::max)
}
