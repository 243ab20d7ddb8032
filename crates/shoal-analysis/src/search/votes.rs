//! One search's votes, as choices among points within its ranges.

use std::collections::BTreeSet;

use shoal_stats::search::Choice;
use shoal_votes::{Condition, Range, panel_shares, panel_values};

use super::optimum::Optimum;
use crate::context::Context;
use crate::table::{IndexedVote, VoteTable};

pub(super) struct Votes<'a> {
    pub(super) table: &'a VoteTable,
    /// Indices of the table's trials, by condition.
    pub(super) trials: Vec<usize>,
    pub(super) ranges: Vec<Range>,
    all: Vec<(&'a IndexedVote, Choice)>,
}

impl<'a> Votes<'a> {
    /// None unless the block is a search with a vote left.
    pub(super) fn of(table: &'a VoteTable, block: &str) -> Option<Self> {
        table
            .trials
            .iter()
            .find(|trial| trial.block == block && trial.kind.draws_its_levels())?;
        let is_own = |vote: &&IndexedVote| table.trials[vote.trial as usize].block == block;
        let votes: Vec<_> = table.votes.iter().filter(is_own).collect();
        let mut trials = Vec::from_iter(
            votes
                .iter()
                .map(|vote| vote.trial as usize)
                .collect::<BTreeSet<_>>(),
        );
        trials.sort_by_key(|&trial| &table.trials[trial].condition);
        let panels = |vote: &IndexedVote| {
            table.layouts[vote.layout as usize]
                .iter()
                .map(|&level| table.levels[level as usize].to_string())
        };
        let factor = table.trials[*trials.first()?].factor.to_lowercase();
        let shown: Vec<_> = votes
            .iter()
            .flat_map(|vote| panels(vote))
            .filter_map(|panel| panel_values(&panel, factor.split_whitespace()))
            .collect();
        let stated: Vec<Range> = trials
            .iter()
            .flat_map(|&trial| Range::parse_all(&table.trials[trial].ranges))
            .flatten()
            .collect();
        // As stated, and wide enough for all that was shown.
        let range = |(index, key): (usize, &str)| {
            let ends = stated
                .iter()
                .filter(|range| range.key == key)
                .flat_map(|range| [range.low, range.high]);
            let (low, high) = shown
                .iter()
                .map(|values| values[index])
                .chain(ends)
                .fold((f64::MAX, f64::MIN), |(low, high), value| {
                    (low.min(value), high.max(value))
                });
            Range {
                key: key.to_owned(),
                low,
                high,
            }
        };
        let ranges: Vec<Range> = factor.split_whitespace().enumerate().map(range).collect();
        let choice = |vote: &'a IndexedVote| {
            let shares = panels(vote)
                .map(|panel| panel_shares(&panel, &ranges))
                .collect::<Option<_>>()?;
            Some((
                vote,
                Choice::new(vote.participant as usize, shares, vote.position.into()),
            ))
        };
        Some(Self {
            all: votes.into_iter().map(choice).collect::<Option<_>>()?,
            table,
            trials,
            ranges,
        })
    }

    pub(super) fn condition(&self, vote: &IndexedVote) -> &Condition {
        &self.table.trial_of(vote).condition
    }

    /// From the votes that `is_kept`. With no `condition`, they are pooled.
    pub(super) fn optimum(
        &self,
        condition: Option<Condition>,
        is_kept: impl Fn(&IndexedVote) -> bool,
        context: &Context<'_>,
    ) -> Option<Optimum> {
        let kept = self.all.iter().filter(|(vote, _)| is_kept(vote));
        let trials: BTreeSet<_> = kept.clone().map(|(vote, _)| vote.trial as usize).collect();
        let mut constants = self.table.trials[*trials.first()?].constants.clone();
        constants.retain(|setting| {
            trials
                .iter()
                .all(|&trial| self.table.trials[trial].constants.contains(setting))
        });
        Optimum::new(
            self.table
                .name(&self.table.trials[self.trials[0]], condition),
            &self.ranges,
            kept.map(|(_, choice)| choice.clone()).collect(),
            constants,
            context.alpha,
        )
    }
}
