//! Who took part, and in what.

use std::collections::BTreeMap;

use serde::Serialize;
use shoal_votes::{Condition, Kind, Level};

use crate::blocks::Block;
use crate::context::Context;
use crate::kinds::KindAnalysis;
use crate::name::Name;
use crate::questions::Questions;
use crate::table::VoteTable;
use crate::with_analysis;

#[derive(Default, Serialize)]
pub struct Sample {
    /// It is `counts` where it is unknown who voted, and else `votes`.
    input: &'static str,
    pub votes: u64,
    /// Unknown for totals.
    pub participants: Option<usize>,
    pub unanalysed_rows: usize,
    /// The practice trials and attention checks among them.
    #[serde(skip)]
    pub warm_ups: usize,
    /// Whether any of those rows has no `role`, and so may be an ordinary trial.
    #[serde(skip)]
    pub has_rows_of_unknown_role: bool,
    pub skipped: usize,
    #[serde(skip)]
    pub studies: Vec<String>,
    pub designs: Vec<String>,
    /// The participants who are left out because they had another design.
    pub of_other_designs: usize,
    pub between: Vec<Group>,
    #[serde(flatten)]
    pub questions: Questions,
    #[serde(skip)]
    pub blocks: Vec<Layout>,
}

/// One group of `[between]`.
#[derive(Serialize)]
pub struct Group {
    pub group: Condition,
    pub participants: usize,
}

/// A block's design, as far as its votes show it.
pub struct Layout {
    pub kind: Kind,
    pub name: Name,
    pub levels: Vec<Level>,
    pub conditions: Vec<Name>,
    pub is_pooled: bool,
    /// The crossed keys, if gaps in their crossing keep any of them from being tested alone.
    pub untested_keys: Option<Vec<String>>,
}

impl Layout {
    fn of(block: &Block) -> Self {
        let (overall, keys) = (&block.overall()[0], block.crossed_keys());
        let tests_each =
            keys.len() > 1 || with_analysis!(block.kind, K => K::TESTS_EACH_SETTING) == Some(true);
        let has_gaps = block.pooled.is_some() && !block.is_fully_crossed();
        Self {
            kind: block.kind,
            name: overall.name.clone(),
            levels: overall.levels.clone(),
            conditions: Vec::from_iter(block.trials.iter().map(|trial| trial.name.clone())),
            is_pooled: block.pooled.is_some(),
            untested_keys: (has_gaps && tests_each)
                .then(|| keys.into_iter().map(str::to_owned).collect()),
        }
    }
}

impl Sample {
    pub(crate) fn of_counts(blocks: &[Block]) -> Self {
        let trials = blocks.iter().flat_map(|block| &block.trials);
        Self {
            input: "counts",
            votes: trials.flat_map(|trial| &trial.totals).sum(),
            blocks: blocks.iter().map(Layout::of).collect(),
            ..Self::default()
        }
    }

    pub(crate) fn of_votes(table: &VoteTable, blocks: &[Block], context: &Context<'_>) -> Self {
        let mut groups = BTreeMap::new();
        for person in table
            .voters()
            .filter(|person| !person.group.text().is_empty())
        {
            *groups.entry(&person.group).or_default() += 1;
        }
        Self {
            input: if table.has_people { "votes" } else { "counts" },
            votes: table.votes.len() as u64,
            participants: table.has_people.then(|| table.voters().count()),
            unanalysed_rows: table.unanalysed_rows,
            warm_ups: table.warm_ups,
            has_rows_of_unknown_role: table.has_rows_of_unknown_role,
            skipped: table.skipped,
            studies: table.studies.clone(),
            designs: table.designs.clone(),
            of_other_designs: table.of_other_designs,
            between: Vec::from_iter(groups.into_iter().map(|(group, participants)| Group {
                group: group.clone(),
                participants,
            })),
            questions: Questions::of(table, context),
            blocks: blocks.iter().map(Layout::of).collect(),
        }
    }
}
