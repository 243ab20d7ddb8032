//! Search trials: the best combination of settings, and whether it depends on anything.

mod by_question;
mod charts;
mod comparison;
mod optimum;
mod votes;
mod wording;

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde_json::{Value, json};
use shoal_tables::{Condition, Level};

pub(super) use self::by_question::compare;
use self::comparison::Comparison;
use self::optimum::Optimum;
use self::votes::Votes;
use super::dataset::VoteTable;
use super::{Context, prose};
use crate::alpha::Alpha;
use crate::analysis::Part;
use crate::conclusion::{Conclusion, Outcome, Topic};
use crate::document::{Document, list};
use crate::estimate::Estimate;
use crate::json::{self, Object};

/// With more conditions that disagree, only the table has them.
const MAX_FINDINGS: usize = 8;

struct SearchBlock {
    overall: Optimum,
    /// Where there are several.
    conditions: Vec<Optimum>,
    by_setting: Vec<Comparison>,
    /// The optimum after the first so many participants, as shares of the ranges.
    settling: Vec<(usize, Vec<f64>)>,
}

impl SearchBlock {
    fn new(votes: &Votes<'_>, context: &Context<'_>) -> Option<Self> {
        let all: Vec<&Condition> = votes
            .trials
            .iter()
            .map(|&trial| &votes.table.trials[trial].condition)
            .collect();
        let overall = votes.optimum((all.len() == 1).then(|| all[0].clone()), |_| true, context)?;
        let mut crossed: BTreeMap<&str, BTreeSet<&(String, Level)>> = BTreeMap::new();
        for setting in all.iter().flat_map(|one| one.settings()) {
            crossed.entry(&setting.0).or_default().insert(setting);
        }
        let by_setting = |(key, values): (&str, BTreeSet<&(String, Level)>)| {
            let side = |setting: &(String, Level)| {
                let condition =
                    Condition::plain(format!("{key}={}", setting.1).trim_start_matches('='));
                votes.optimum(
                    Some(condition),
                    |vote| votes.condition(vote).settings().contains(setting),
                    context,
                )
            };
            (values.len() > 1)
                .then(|| Comparison::new(key, values.into_par_iter().filter_map(side).collect()))
        };
        let of_condition = |&condition: &&Condition| {
            votes.optimum(
                Some(condition.clone()),
                |vote| votes.condition(vote) == condition,
                context,
            )
        };
        let conditions: Vec<_> = all
            .par_iter()
            .filter(|_| all.len() > 1)
            .filter_map(of_condition)
            .collect();
        let keys = list(
            crossed
                .iter()
                .filter(|one| one.1.len() > 1)
                .map(|one| prose::setting(one.0)),
        );
        let mut by_setting: Vec<_> = crossed.into_iter().filter_map(by_setting).collect();
        // Two keys can undo each other, so that neither shows with the other pooled.
        if by_setting.len() > 1 {
            by_setting.push(Comparison::new(
                &format!("the combination of {keys}"),
                conditions.clone(),
            ));
        }
        Some(Self {
            conditions,
            by_setting,
            settling: overall.settling(|who| votes.table.participants[who].first_time),
            overall,
        })
    }

    fn conditions_disagree(&self, alpha: Alpha) -> bool {
        self.by_setting
            .iter()
            .any(|one| one.differing(alpha).next().is_some())
    }

    fn write(&self, alpha: Alpha, document: &mut Document) {
        let overall = &self.overall;
        if self.conditions_disagree(alpha) {
            self.by_setting
                .iter()
                .for_each(|one| one.write(overall, alpha, document));
            self.conditions
                .iter()
                .take(MAX_FINDINGS)
                .for_each(|one| one.write(alpha, document));
        } else {
            overall.write(alpha, document);
            self.by_setting
                .iter()
                .for_each(|one| one.write(overall, alpha, document));
        }
        document.results.extend(
            (self.settling.len() > 1).then(|| overall.chart_of_settling(&self.settling).into()),
        );
    }
}

struct Searches {
    alpha: Alpha,
    blocks: Vec<SearchBlock>,
}

/// Of those of these blocks that are searches.
pub(super) fn analyse(table: &VoteTable, blocks: &[&str], context: &Context<'_>) -> Box<dyn Part> {
    let analyse_block = |block: &&str| SearchBlock::new(&Votes::of(table, block)?, context);
    Box::new(Searches {
        alpha: context.alpha,
        blocks: blocks.par_iter().filter_map(analyse_block).collect(),
    })
}

/// Under each condition, each setting's optimum as a share of its range, where tests at `alpha` let it be trusted.
pub(super) fn sound_optima(
    table: &VoteTable,
    block: &str,
    alpha: Alpha,
    context: &Context<'_>,
) -> Vec<(Condition, Option<Vec<Option<Estimate>>>)> {
    let Some(votes) = Votes::of(table, block) else {
        return Vec::new();
    };
    let of_trial = |&trial: &usize| {
        let optimum = votes.optimum(None, |vote| vote.trial as usize == trial, context);
        let share = |best: &Optimum, setting: usize| {
            let is_sound = best.effects[setting].survives(alpha) == Some(true)
                && best.edge(setting).is_none()
                && best.misfits[setting].survives(alpha) == Some(false);
            is_sound.then(|| Some(best.share(setting).into()))
        };
        let shares = optimum.and_then(|best| {
            (0..votes.ranges.len())
                .map(|setting| share(&best, setting))
                .collect()
        });
        (table.trials[trial].condition.clone(), shares)
    };
    votes.trials.iter().map(of_trial).collect()
}

impl Part for Searches {
    fn conclusions(&self) -> Vec<Conclusion> {
        let mut conclusions = Vec::new();
        for block in &self.blocks {
            let overall = &block.overall;
            if block.conditions_disagree(self.alpha) {
                conclusions.push(
                    overall
                        .name
                        .conclude(Topic::BestCombination, Outcome::ConditionsDisagree),
                );
                conclusions.extend(block.conditions.iter().flat_map(Optimum::conclusions));
            } else {
                conclusions.extend(overall.conclusions());
            }
            let comparisons = block.by_setting.iter();
            conclusions
                .extend(comparisons.map(|comparison| comparison.conclusion(overall, self.alpha)));
        }
        conclusions
    }

    fn json(&self, report: &mut Object) {
        let (mut searches, mut comparisons) = (Vec::new(), Vec::new());
        for block in &self.blocks {
            let step = |(people, shares): &(usize, Vec<f64>)| {
                let values = block
                    .overall
                    .ranges
                    .iter()
                    .zip(shares)
                    .map(|(range, &share)| (range.key.clone(), range.value(share)));
                json!({ "participants": people, "optimum": values.collect::<Value>() })
            };
            let rest = json!({ "conditions_disagree": block.conditions_disagree(self.alpha), "settling": block.settling.iter().map(step).collect::<Value>() });
            searches.push(json::merged([block.overall.json(), rest]));
            searches.extend(block.conditions.iter().map(Optimum::json));
            comparisons.extend(block.by_setting.iter().map(|one| one.json(&block.overall)));
        }
        json::extend(
            report,
            json!({ "searches": searches, "searches_dependence": comparisons }),
        );
    }

    fn write(&self, document: &mut Document) {
        self.blocks
            .iter()
            .for_each(|block| block.write(self.alpha, document));
        if !self.blocks.is_empty() {
            document.methods.push(wording::methods(
                self.blocks.iter().flat_map(|block| &block.overall.ranges),
                self.blocks.iter().any(|block| !block.by_setting.is_empty()),
            ));
        }
    }
}
