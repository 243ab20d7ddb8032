//! `--by` in a search.

use rayon::prelude::*;
use serde::Serialize;
use shoal_votes::{Condition, Kind};

use super::comparison::Comparison;
use super::votes::Votes;
use crate::context::Context;
use crate::contrast::{By, Contrast, Score};
use crate::split::Split;
use crate::table::VoteTable;

#[derive(Serialize)]
#[serde(untagged)]
pub enum ByQuestion {
    Groups(Box<Comparison>),
    Trend(Box<Contrast>),
}

impl ByQuestion {
    /// None unless the block is a search.
    pub(crate) fn new(
        table: &VoteTable,
        block: &str,
        split: &Split,
        context: &Context<'_>,
    ) -> Option<Self> {
        let votes = Votes::of(table, block)?;
        let overall = votes.optimum(None, |_| true, context)?;
        if let Some(numbers) = &split.numbers {
            let answers = overall
                .estimates
                .pseudo_values
                .iter()
                .flat_map(|(who, shares)| {
                    (shares.iter().enumerate())
                        .map(|(setting, share)| (*who, setting, 100.0 * share))
                });
            let scores = (votes.ranges.iter()).map(|range| Score::BestValue(range.key.clone()));
            let contrast = Contrast::new(
                &overall.name,
                Kind::Search,
                By::Question(split.question.clone()),
            );
            let trend =
                contrast.with_trend((scores.collect(), answers.collect()), numbers, context);
            return Some(Self::Trend(trend.into()));
        }
        let side = |(group, answer): (usize, &String)| {
            let condition = Some(Condition::plain(answer));
            let mut side = votes.optimum(
                condition,
                |vote| split.group_of[vote.participant as usize] == Some(group),
                context,
            )?;
            side.name.answer = Some(answer.clone());
            Some(side)
        };
        let sides = split.names.par_iter().enumerate().filter_map(side);
        let by = By::KeyOfSearch(split.question.clone());
        Some(Self::Groups(
            Comparison::new(&overall, by, sides.collect()).into(),
        ))
    }
}
