//! Choice trials: goodness of fit, the preferred value, and whether it depends on the condition.

mod advice;
mod dependence;
mod findings;
mod peak_table;
mod table;
mod tally;

use rayon::prelude::*;
use serde_json::{Value, json};
use shoal_stats::Error;
use shoal_stats::participants::Choices;

use self::dependence::Dependence;
use self::tally::Tally;
use super::Context;
use super::blocks::{Answer, Block, Trial};
use super::contrast::Measure;
use super::contrast::Unit::{BetweenParticipants, IndependentVotes, WithinParticipants};
use super::holm::Holm;
use crate::alpha::Alpha;
use crate::analysis::Part;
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
}

struct ChoiceBlocks {
    alpha: Alpha,
    blocks: Vec<ChoiceBlock>,
}

pub(super) fn analyse(blocks: &[&Block], context: &Context<'_>) -> Box<dyn Part> {
    let analyse_block = |block: &&Block| {
        // The readers let through only tables with two levels and a vote, which cannot fail.
        let tallies: Vec<Tally> = block
            .all()
            .into_par_iter()
            .filter_map(|trial| Tally::new(trial, context).ok())
            .collect();
        ChoiceBlock {
            dependence: Dependence::new(block, &tallies, context),
            tallies,
        }
    };
    let mut blocks: Vec<ChoiceBlock> = blocks.par_iter().map(analyse_block).collect();
    Holm::adjust(
        unpooled(&mut blocks).map(|tally| (tally.fit.pearson().p, &mut tally.pearson_holm)),
    );
    Holm::adjust(unpooled(&mut blocks).map(|tally| (tally.deciding_p(), &mut tally.verdict_holm)));
    let dependences = blocks.iter_mut().flat_map(|block| &mut block.dependence);
    Holm::adjust(
        dependences.filter_map(|found| Some((found.deciding_p()?, &mut found.contrast.holm))),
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
    fn json(&self, report: &mut Object) {
        json::extend(
            report,
            json!({
                "tables": self.tallies().map(Tally::json).collect::<Value>(),
                "dependence": self.blocks.iter().flat_map(|block| &block.dependence).map(Dependence::json).collect::<Value>(),
            }),
        );
    }

    fn write(&self, document: &mut Document) {
        for block in &self.blocks {
            findings::write(&block.tallies, self.alpha, document);
            document.results.extend(
                block
                    .tallies
                    .iter()
                    .map(|tally| table::of(tally, self.alpha).into()),
            );
            if let Some(dependence) = &block.dependence {
                dependence.write(self.alpha, document);
            }
            document
                .further
                .extend(peak_table::of(&block.tallies, self.alpha).map(Into::into));
        }
        if !self.blocks.is_empty() {
            document.methods.push(self.methods());
        }
    }
}

impl ChoiceBlocks {
    fn methods(&self) -> String {
        let any = |holds: fn(&Tally) -> bool| self.tallies().any(holds);
        let tested = |unit| {
            self.blocks
                .iter()
                .flat_map(|block| &block.dependence)
                .any(|dependence| dependence.contrast.unit == unit)
        };
        let against = if any(|tally| tally.is_weighted) {
            "the expected"
        } else {
            "equal"
        };
        let first = format!(
            "Choices were tested against {against} shares with Pearson's chi-square test at the {} level, beside the exact multinomial test and the G-test, with Cohen's w as the effect size. The exact test decided where an expected count was below 5. Shares have Wilson intervals, and Goodman's simultaneous intervals.",
            self.alpha.percent()
        );

        let sentences = [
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
                "Where one person gave several votes, the verdict came from a permutation test that relabelled the levels within each participant, and the intervals used each share's effective sample size from a bootstrap over participants.",
            ),
            (
                any(|tally| tally.advice.peak.is_some()),
                "The preferred value is the peak of a multinomial logit model that is quadratic in the level, with a bootstrap percentile interval, widened for the sample size (the delta method in large samples).",
            ),
            (
                any(|tally| tally.advice.lead.is_some()),
                "The winner was compared with the runner-up by a two-sided sign test over participants.",
            ),
            (
                tested(WithinParticipants),
                "Dependence on the condition, of any kind and as a linear trend, was tested by permuting the conditions within each participant.",
            ),
            (
                tested(BetweenParticipants),
                "Where each person met one condition, whole participants were permuted between conditions.",
            ),
            (
                tested(IndependentVotes),
                "Dependence on the condition was tested with Pearson's test of independence, the Fisher-Freeman-Halton test and the linear-by-linear test, which all assume independent votes.",
            ),
            (
                any(|tally| !tally.is_significant),
                "For a result that was not significant, the largest w compatible with it is the one-sided upper confidence limit from the noncentral chi-square distribution.",
            ),
        ];
        sentences
            .iter()
            .filter(|sentence| sentence.0)
            .map(|sentence| sentence.1)
            .collect::<Vec<_>>()
            .join(" ")
    }
}
