//! The same question answered under several conditions, or by several groups.

mod wording;

use rayon::prelude::*;
use serde_json::{Value, json};
use shoal_stats::participants::condition_score_test;
use shoal_stats::{Error, Test};
use shoal_tables::{Condition, Level};

pub(super) use self::wording::methods;
use super::Context;
use super::blocks::{Answer, Block, Trial, participants};
use super::holm::Holm;
use super::name::Name;
use crate::alpha::Alpha;
use crate::conclusion::{Conclusion, Topic};
use crate::document::list;
use crate::estimate::{self, Estimate};
use crate::json;

/// What a kind of answer says about each level.
pub(super) struct Measure {
    /// As in "share of votes (%)".
    pub(super) name: &'static str,
    /// What a difference is counted in.
    pub(super) unit: &'static str,
    /// Turns an estimate into that unit.
    pub(super) factor: f64,
    pub(super) decimals: usize,
    /// For each level of the trial, from some of its answers.
    pub(super) estimates: fn(&Trial, &[Answer], &Context<'_>) -> Vec<Option<Estimate>>,
    /// Permutes whole participants between groups.
    pub(super) group_test: GroupTest,
}

type GroupTest =
    fn(&Trial, &[Answer], &dyn Fn(usize) -> usize, &Context<'_>) -> Result<Test, Error>;

/// One condition or group.
pub(super) struct Side {
    pub(super) name: String,
    /// The same in prose.
    pub(super) title: String,
    /// Unknown for a count table.
    pub(super) participants: Option<usize>,
    pub(super) estimates: Vec<Option<Estimate>>,
}

/// What was permuted for the test.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unit {
    WithinParticipants,
    BetweenParticipants,
    /// From counts.
    IndependentVotes,
    /// Each group of people met several conditions of its own.
    Mixed,
}

pub(super) struct Contrast {
    pub(super) name: Name,
    levels: Vec<Level>,
    measure: &'static Measure,
    /// What the sides differ in: a crossed key or a background question.
    by: String,
    /// The same in prose.
    pub(super) by_title: String,
    pub(super) sides: Vec<Side>,
    /// None when the data holds no comparison.
    pub(super) test: Option<Test>,
    pub(super) unit: Unit,
    pub(super) holm: Holm,
    /// The largest difference at any level that the intervals allow.
    difference_ruled_out: Option<f64>,
    pools_other_keys: bool,
}

impl Contrast {
    pub(super) fn new(
        trial: &Trial,
        measure: &'static Measure,
        by: String,
        sides: Vec<Side>,
        test: Option<Test>,
        unit: Unit,
    ) -> Self {
        let widest = |level: usize| {
            estimate::widest_gap(
                &sides
                    .iter()
                    .map(|side| side.estimates[level])
                    .collect::<Vec<_>>(),
            )
        };
        let is_bounded = (sides.iter().flat_map(|side| &side.estimates).flatten())
            .all(|estimate| estimate.interval.is_some());
        let difference_ruled_out = (0..trial.levels.len())
            .filter_map(widest)
            .reduce(f64::max)
            .filter(|_| is_bounded);
        Self {
            name: trial.name.clone(),
            levels: trial.levels.clone(),
            measure,
            // One test of several keys does not show that each of them matters.
            by_title: by.replace(" and ", " or ").replace('_', " "),
            by,
            sides,
            test,
            unit,
            holm: Holm::default(),
            difference_ruled_out,
            pools_other_keys: false,
        }
    }

    /// Corrects the tests for their number.
    pub(super) fn adjust<'a>(family: impl Iterator<Item = &'a mut Self>) {
        Holm::adjust(family.filter_map(|contrast| Some((contrast.test?.p, &mut contrast.holm))));
    }

    /// Splits a trial's answers among the named sides. `side_of` leaves some out with `None`.
    pub(super) fn sides(
        trial: &Trial,
        measure: &Measure,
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
            title: name.clone(),
            participants: Some(participants(answers)),
            estimates: (measure.estimates)(trial, answers, context),
        };
        names
            .par_iter()
            .zip(&answers)
            .filter(|side| !side.1.is_empty())
            .map(side)
            .collect()
    }

    /// Compares a block's conditions: by `within` where the same people met them, and else between people.
    pub(super) fn of_conditions(
        block: &Block,
        measure: &'static Measure,
        context: &Context<'_>,
        within: impl FnOnce(&Trial) -> Result<Test, Error>,
    ) -> Option<Self> {
        let pooled = block.pooled.as_ref()?;
        let mut sides = Self::sides(
            pooled,
            measure,
            &condition_names(block),
            |answer| Some(answer.condition.into()),
            context,
        );
        for (side, trial) in sides.iter_mut().zip(&block.trials) {
            side.title = trial.name.condition_title();
        }
        // Conditions that are linked by someone who met both get one number.
        let (mut set_of, mut met_two): (Vec<usize>, _) = ((0..block.trials.len()).collect(), false);
        for [a, b] in pooled
            .answers
            .array_windows()
            .filter(|[a, b]| a.participant == b.participant)
        {
            let [kept, joined] = [a, b].map(|answer| set_of[usize::from(answer.condition)]);
            if kept != joined {
                set_of
                    .iter_mut()
                    .filter(|set| **set == joined)
                    .for_each(|set| *set = kept);
                met_two = true;
            }
        }
        let between = || {
            let first =
                |who| pooled.answers[pooled.answers.partition_point(|answer| answer.who() < who)];
            (measure.group_test)(
                pooled,
                &pooled.answers,
                &|who| set_of[usize::from(first(who).condition)],
                context,
            )
        };
        let (test, unit) = if !met_two {
            (between(), Unit::BetweenParticipants)
        } else if set_of.iter().any(|set| *set != set_of[0])
            && let Ok(between) = between()
        {
            (
                within(pooled).map(|within| within.either(between)),
                Unit::Mixed,
            )
        } else {
            (within(pooled), Unit::WithinParticipants)
        };
        Some(Self {
            pools_other_keys: block.pools_other_keys,
            ..Self::new(pooled, measure, crossed_keys(block), sides, test.ok(), unit)
        })
    }

    /// The same, where each answer is a score for one level.
    pub(super) fn of_scores(
        block: &Block,
        measure: &'static Measure,
        context: &Context<'_>,
    ) -> Option<Self> {
        Self::of_conditions(block, measure, context, |pooled| {
            let scores = pooled.answers.iter().map(|answer| {
                (
                    answer.who(),
                    answer.condition.into(),
                    answer.level.into(),
                    answer.rating,
                )
            });
            condition_score_test(
                block.trials.len(),
                pooled.levels.len(),
                scores,
                &context.resampling,
            )
        })
    }

    /// The smallest p-value that permuting these people can give, and their number.
    fn floor(&self) -> Option<(usize, f64)> {
        let sizes: Vec<usize> = self
            .sides
            .iter()
            .map(|side| side.participants)
            .collect::<Option<_>>()?;
        let (all, most) = (sizes.iter().sum::<usize>(), sizes.iter().copied().max()?);
        let ln_factorial = |n: usize| (2..=n).map(|k| (k as f64).ln()).sum::<f64>();
        Some(match self.unit {
            Unit::Mixed => return None,
            Unit::WithinParticipants => (most, super::prose::same_order(most, sizes.len())),
            _ => {
                // Groups of one size can change places.
                let swaps: f64 = (0..sizes.len())
                    .map(|at| {
                        sizes[..=at]
                            .iter()
                            .filter(|&&size| size == sizes[at])
                            .count() as f64
                    })
                    .product();
                (
                    all,
                    swaps
                        * (sizes.iter().map(|&size| ln_factorial(size)).sum::<f64>()
                            - ln_factorial(all))
                        .exp(),
                )
            }
        })
    }

    pub(super) fn conclusion(&self, alpha: Alpha) -> Conclusion {
        let outcome = self.holm.outcome(self.test.map(|test| test.p), alpha);
        self.name
            .conclude(Topic::Dependence(self.by_title.clone()), outcome)
    }

    pub(super) fn json(&self) -> Value {
        let side = |side: &Side| json!({ "name": side.name, "participants": side.participants, "estimates": estimate::json_list(&side.estimates) });
        let unit = [
            "within_participants",
            "between_participants",
            "independent_votes",
            "within_and_between_participants",
        ][self.unit as usize];
        json::merged([
            self.name.json(),
            json!({
                "by": self.by,
                "levels": self.levels,
                "groups": self.sides.iter().map(side).collect::<Value>(),
                "test": self.test.map(json::test),
                "p_holm": self.holm.json(),
                "tested": unit,
                "difference_ruled_out": self.difference_ruled_out,
            }),
        ])
    }
}

pub(super) fn condition_names(block: &Block) -> Vec<String> {
    let name = |condition: &Condition| {
        if condition.text().is_empty() {
            "no condition"
        } else {
            condition.text()
        }
        .to_owned()
    };
    block.conditions().map(name).collect()
}

/// A crossed key, as the JSON has it.
fn key_name(key: &str) -> &str {
    match key {
        "amount" => "flock size",
        "" => "condition",
        _ => key,
    }
}

/// The keys in which a block's conditions differ.
pub(super) fn crossed_keys(block: &Block) -> String {
    list(
        block
            .crossed_keys()
            .into_iter()
            .map(key_name)
            .collect::<std::collections::BTreeSet<_>>(),
    )
}
