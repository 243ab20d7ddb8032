//! Search trials: the best combination of settings, and whether it depends on anything.

mod by_question;
mod comparison;
mod optimum;
mod votes;

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use shoal_votes::{Condition, Level};

pub use self::by_question::ByQuestion;
pub use self::comparison::{Comparison, Difference};
pub use self::optimum::{Edge, Optimum, Setting, Step, TradeOff};
use self::votes::Votes;
use crate::alpha::Alpha;
use crate::context::Context;
use crate::contrast::By;
use crate::estimate::Estimate;
use crate::table::VoteTable;

#[derive(Serialize)]
pub struct Search {
    #[serde(flatten)]
    pub overall: Optimum,
    pub conditions_disagree: bool,
    pub settling: Vec<Step>,
    /// The optimum under each condition, where there are several.
    #[serde(skip)]
    pub conditions: Vec<Optimum>,
    #[serde(skip)]
    pub by_setting: Vec<Comparison>,
}

impl Search {
    fn new(votes: &Votes<'_>, context: &Context<'_>) -> Option<Self> {
        let all = Vec::from_iter(
            votes
                .trials
                .iter()
                .map(|&trial| &votes.table.trials[trial].condition),
        );
        let overall = votes.optimum((all.len() == 1).then(|| all[0].clone()), |_| true, context)?;
        let mut crossed: BTreeMap<&String, BTreeSet<&Level>> = BTreeMap::new();
        for (key, value) in all.iter().flat_map(|condition| condition.settings()) {
            crossed.entry(key).or_default().insert(value);
        }
        crossed.retain(|_, values| values.len() > 1);
        let by_key = |(&key, values): (&&String, &BTreeSet<&Level>)| {
            let side = |&value: &&Level| {
                let condition = Some(Condition::of_one(key, value));
                votes.optimum(
                    condition,
                    |vote| votes.condition(vote).value(key) == Some(value),
                    context,
                )
            };
            let sides = values.par_iter().filter_map(side).collect();
            Comparison::new(&overall, By::KeyOfSearch(key.clone()), sides)
        };
        let of_condition = |&condition: &&Condition| {
            votes.optimum(
                Some(condition.clone()),
                |vote| votes.condition(vote) == condition,
                context,
            )
        };
        let conditions: Vec<_> = (all.par_iter().filter(|_| all.len() > 1))
            .filter_map(of_condition)
            .collect();
        let mut by_setting: Vec<_> = crossed.iter().map(by_key).collect();
        // Two keys can undo each other, so that neither shows with the other pooled.
        if by_setting.len() > 1 {
            let by = By::Combination(crossed.into_keys().cloned().collect());
            by_setting.push(Comparison::new(&overall, by, conditions.clone()));
        }
        Some(Self {
            conditions_disagree: (by_setting.iter())
                .any(|comparison| comparison.differing(context.alpha).next().is_some()),
            settling: overall.settling(|who| votes.table.participants[who].first_time),
            overall,
            conditions,
            by_setting,
        })
    }
}

#[derive(Default)]
pub struct Searches {
    pub list: Vec<Search>,
}

impl Searches {
    pub(crate) fn new(table: &VoteTable, context: &Context<'_>) -> Self {
        let search = |block| Search::new(&Votes::of(table, block)?, context);
        Self {
            list: table.blocks().into_par_iter().filter_map(search).collect(),
        }
    }

    pub fn comparisons(&self) -> Vec<&Comparison> {
        self.list
            .iter()
            .flat_map(|search| &search.by_setting)
            .collect()
    }
}

impl Serialize for Searches {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        /// In the JSON, each search is followed by its conditions.
        #[derive(Serialize)]
        #[serde(untagged)]
        enum Entry<'a> {
            Search(&'a Search),
            Condition(&'a Optimum),
        }
        let entries = self.list.iter().flat_map(|search| {
            std::iter::once(Entry::Search(search))
                .chain(search.conditions.iter().map(Entry::Condition))
        });
        let mut json = out.serialize_map(None)?;
        json.serialize_entry("searches", &Vec::from_iter(entries))?;
        json.serialize_entry("searches_dependence", &self.comparisons())?;
        json.end()
    }
}

/// Under each condition, each setting's optimum as a share of its range, where tests at `alpha` let it be trusted.
pub(crate) fn sound_optima<'a>(
    table: &'a VoteTable,
    block: &str,
    alpha: Alpha,
    context: &Context<'_>,
) -> Vec<(&'a Condition, Option<Vec<Option<Estimate>>>)> {
    let Some(votes) = Votes::of(table, block) else {
        return Vec::new();
    };
    let share = |setting: &Setting| {
        let is_sound = setting.holm.survives(alpha) == Some(true)
            && setting.edge.is_none()
            && setting.misfit_holm.survives(alpha) == Some(false);
        is_sound.then(|| Some(setting.share.into()))
    };
    let of_trial = |&trial: &usize| {
        let optimum = votes.optimum(None, |vote| vote.trial as usize == trial, context);
        let shares = optimum.and_then(|best| best.settings.values().map(share).collect());
        (&table.trials[trial].condition, shares)
    };
    votes.trials.iter().map(of_trial).collect()
}
