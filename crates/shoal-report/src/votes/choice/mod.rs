//! Choice trials: goodness of fit, the preferred value, and whether it depends on the condition.

mod advice;
mod dependence;
mod findings;
mod peak_table;
mod summary;
mod table;
mod tally;

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde_json::{Value, json};
use shoal_stats::Error;
use shoal_stats::participants::Choices;

use self::advice::Obstacle;
use self::dependence::Dependence;
use self::tally::Tally;
use super::Context;
use super::blocks::{Answer, Block, Trial};
use super::contrast::{self, Measure, Unit};
use super::holm::Holm;
use super::lead::Lead;
use super::prose;
use crate::alpha::Alpha;
use crate::analysis::Part;
use crate::conclusion::{Conclusion, Outcome, Topic};
use crate::document::Document;
use crate::json::{self, Object};

pub(super) static MEASURE: Measure = Measure {
    name: "share of votes (%)",
    unit: "percentage points",
    factor: 100.0,
    decimals: 0,
    estimates: |trial, answers, context| {
        let shares = choices(trial, answers)
            .and_then(|choices| choices.shares(context.alpha.confidence(), &context.resampling));
        shares.map_or(vec![None; trial.levels.len()], |shares| {
            shares
                .each
                .into_iter()
                .map(|share| Some(share.into()))
                .collect()
        })
    },
    group_test: |trial, answers, group_of, context| {
        choices(trial, answers)?.group_test(group_of, &context.resampling)
    },
};

fn choices(trial: &Trial, answers: &[Answer]) -> Result<Choices, Error> {
    Choices::new(
        trial.levels.len(),
        answers
            .iter()
            .map(|answer| (answer.who(), answer.level.into())),
    )
}

struct ChoiceBlock {
    /// Each condition's, then the pooled one.
    tallies: Vec<Tally>,
    dependence: Option<Dependence>,
    /// Where several settings are crossed, on each of them.
    by_setting: Vec<Dependence>,
    conditions_disagree: bool,
}

impl ChoiceBlock {
    fn new(block: &Block, context: &Context<'_>) -> Self {
        // The readers let through only tables with two levels and a vote, which cannot fail.
        let tally = |trial| Tally::new(trial, context).ok();
        let mut tallies: Vec<Tally> = block.all().into_par_iter().filter_map(tally).collect();
        let dependence = Dependence::new(block, &tallies, context);
        let differs = (dependence.as_ref().and_then(Dependence::deciding_p))
            .is_some_and(|p| context.alpha.rejects(p));
        let mut conditions_disagree = false;
        if let Some((pooled, conditions)) = tallies
            .split_last_mut()
            .filter(|(last, _)| last.name.is_pooled())
        {
            let winners: BTreeSet<_> = conditions
                .iter()
                .filter_map(|one| Some(one.advice.lead?.winner))
                .collect();
            let is_outside = |value: f64| {
                conditions
                    .iter()
                    .filter_map(|one| one.advice.recommended())
                    .any(|peak| !(peak.location.low..=peak.location.high).contains(&value))
            };
            let suits_not_all = pooled
                .advice
                .recommended()
                .is_some_and(|peak| is_outside(peak.location.estimate));
            conditions_disagree = differs && (winners.len() > 1 || suits_not_all);
            if conditions_disagree {
                pooled.advice.obstacle = Some(Obstacle::ConditionsDisagree);
            }
        }
        // Votes that go to another place under another condition are not a habit of place.
        let places: BTreeSet<_> = tallies
            .iter()
            .filter(|one| !one.name.is_pooled())
            .filter_map(|one| one.advice.fixed_place)
            .collect();
        if !conditions_disagree || places.len() < 2 {
            for tally in tallies
                .iter_mut()
                .filter(|one| one.advice.fixed_place.is_some())
            {
                tally.advice.obstacle = Some(Obstacle::Confounded);
            }
        }
        let by_setting = block
            .by_each_key()
            .into_iter()
            .filter_map(|one| Self::new(&one, context).dependence);
        Self {
            by_setting: by_setting.collect(),
            tallies,
            dependence,
            conditions_disagree,
        }
    }

    fn reported_dependences(&self, alpha: Alpha) -> impl Iterator<Item = &Dependence> {
        let is_found =
            |dependence: &Dependence| dependence.deciding_p().is_some_and(|p| alpha.rejects(p));
        // Settings may matter only in combination.
        let overall = self.dependence.as_ref().filter(|overall| {
            self.by_setting.is_empty() || is_found(overall) && !self.by_setting.iter().any(is_found)
        });
        overall.into_iter().chain(&self.by_setting)
    }

    fn conclusions(&self, alpha: Alpha) -> Vec<Conclusion> {
        let mut conclusions = Vec::new();
        let tallies = match self.tallies.split_last() {
            Some((pooled, conditions)) if self.conditions_disagree => {
                conclusions.push(
                    pooled
                        .name
                        .conclude(Topic::Preference, Outcome::ConditionsDisagree),
                );
                conditions
            }
            Some((pooled, _)) if pooled.name.is_pooled() => std::slice::from_ref(pooled),
            _ => &self.tallies,
        };
        for tally in tallies {
            let main = tally.verdict_holm.outcome(Some(tally.deciding_p()), alpha);
            let outcome = match tally.advice.obstacle {
                Some(Obstacle::Confounded) => Outcome::Confounded,
                _ => Lead::outcome(tally.advice.lead, main, &tally.levels, alpha),
            };
            conclusions.push(tally.name.conclude(Topic::Preference, outcome));
            conclusions.extend(tally.advice.recommended().map(|peak| {
                tally
                    .name
                    .conclude(Topic::RecommendedValue, Outcome::Value(peak.location))
            }));
        }
        let dependences = self.reported_dependences(alpha);
        conclusions.extend(dependences.map(|dependence| dependence.conclusion(alpha)));
        conclusions
    }

    fn write(&self, alpha: Alpha, document: &mut Document) {
        findings::write(&self.tallies, self.conditions_disagree, alpha, document);
        summary::write(&self.tallies, alpha, document);
        document.chi_square_tables.extend(
            self.tallies
                .iter()
                .map(|tally| table::of(tally, alpha).into()),
        );
        for dependence in self.reported_dependences(alpha) {
            dependence.find(alpha, document);
        }
        let tables = self
            .dependence
            .iter()
            .chain(&self.by_setting)
            .map(|one| one.table(alpha));
        document.further.extend(
            tables
                .chain(peak_table::of(&self.tallies, alpha))
                .map(Into::into),
        );
    }
}

struct ChoiceBlocks {
    alpha: Alpha,
    blocks: Vec<ChoiceBlock>,
}

pub(super) fn analyse(blocks: &[&Block], context: &Context<'_>) -> Box<dyn Part> {
    let mut blocks: Vec<_> = blocks
        .par_iter()
        .map(|block| ChoiceBlock::new(block, context))
        .collect();
    Holm::adjust(
        unpooled(&mut blocks).map(|tally| (tally.fit.pearson().p, &mut tally.pearson_holm)),
    );
    Holm::adjust(unpooled(&mut blocks).map(|tally| (tally.deciding_p(), &mut tally.verdict_holm)));
    let dependences = blocks.iter_mut().flat_map(|block| &mut block.dependence);
    Holm::adjust(
        dependences.filter_map(|found| Some((found.deciding_p()?, &mut found.contrast.holm))),
    );
    let settings = blocks.iter_mut().flat_map(|block| &mut block.by_setting);
    Holm::adjust(
        settings.filter_map(|found| Some((found.deciding_p()?, &mut found.contrast.holm))),
    );
    Box::new(ChoiceBlocks {
        alpha: context.alpha,
        blocks,
    })
}

fn unpooled(blocks: &mut [ChoiceBlock]) -> impl Iterator<Item = &mut Tally> {
    blocks
        .iter_mut()
        .flat_map(|block| &mut block.tallies)
        .filter(|tally| !tally.name.is_pooled())
}

impl ChoiceBlocks {
    fn tallies(&self) -> impl Iterator<Item = &Tally> {
        self.blocks.iter().flat_map(|block| &block.tallies)
    }
}

impl Part for ChoiceBlocks {
    fn conclusions(&self) -> Vec<Conclusion> {
        self.blocks
            .iter()
            .flat_map(|block| block.conclusions(self.alpha))
            .collect()
    }

    fn json(&self, report: &mut Object) {
        json::extend(
            report,
            json!({
                "tables": self.tallies().map(Tally::json).collect::<Value>(),
                "dependence": self.blocks.iter().flat_map(|block| &block.dependence).map(Dependence::json).collect::<Value>(),
                "dependence_by_setting": self.blocks.iter().flat_map(|block| &block.by_setting).map(Dependence::json).collect::<Value>(),
            }),
        );
    }

    fn write(&self, document: &mut Document) {
        for block in &self.blocks {
            block.write(self.alpha, document);
        }
        if !self.blocks.is_empty() {
            document.methods.push(self.methods());
        }
    }
}

impl ChoiceBlocks {
    fn methods(&self) -> String {
        let any = |holds: fn(&Tally) -> bool| self.tallies().any(holds);
        let contrasts = || {
            self.blocks
                .iter()
                .flat_map(|block| block.dependence.iter().chain(&block.by_setting))
                .map(|dependence| &dependence.contrast)
        };
        let against = if any(|tally| tally.is_weighted) {
            "the expected"
        } else {
            "equal"
        };
        let first = format!(
            "Choices were tested against {against} shares with Pearson's chi-square test at the {} level, with Cohen's w as the effect size. The exact multinomial test decided instead where an expected count was below 5, or there were two levels. Shares have Wilson intervals, and Goodman's simultaneous intervals.",
            self.alpha.percent()
        );

        prose::those_that_hold(&[
            (true, &*first),
            (
                self.tallies()
                    .filter(|tally| !tally.name.is_pooled())
                    .count()
                    > 1,
                "Holm's method corrected for the number of trials.",
            ),
            (
                any(Tally::has_repeats),
                "Where one person gave several votes, each person weighed the same, and the verdict came from the larger p-value of two permutation tests: one relabelled the levels within each participant, and one reversed each participant's departure from equal shares. The intervals used each share's effective sample size from a bootstrap over participants.",
            ),
            (
                any(|tally| tally.advice.peak.is_some()),
                "The preferred value is the peak of a bell-shaped choice curve, over the level or its logarithm, of which one side may be up to three times as wide as the other. Its profile-likelihood interval covers all those shapes, at the votes' effective sample size.",
            ),
            (
                any(|tally| tally.advice.lead.is_some() && !tally.has_repeats()),
                "With one vote each, the winner was compared with each other level by the two-sided binomial test.",
            ),
            (
                any(|tally| tally.advice.lead.is_some() && tally.has_repeats()),
                "With several votes each, the winner was compared with each other level by a two-sided test that swaps the two within each participant.",
            ),
            (
                true,
                &contrast::methods(
                    contrasts(),
                    Some(
                        "Dependence on the condition, of any kind and as a linear trend, was tested by permuting the conditions within each participant.",
                    ),
                ),
            ),
            (
                contrasts().any(|one| one.unit == Unit::IndependentVotes),
                "Dependence on the condition was tested with Pearson's test of independence, the Fisher-Freeman-Halton test and the linear-by-linear test, which all assume independent votes.",
            ),
            (
                any(|tally| !tally.is_significant),
                "For a result that was not significant, the largest w compatible with it is the one-sided upper confidence limit from the noncentral chi-square distribution.",
            ),
        ])
    }
}
