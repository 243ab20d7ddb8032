//! Whether every difference in the primary block is smaller than the margin: between its groups, or else its levels.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use shoal_votes::{Condition, Kind};

use crate::alpha::Alpha;
use crate::blocks::{Block, Trial, participants};
use crate::conclusion::{Conclusion, Outcome, Topic};
use crate::context::{Context, FEWEST_PEOPLE};
use crate::estimate::{Estimate, widest_gap};
use crate::kinds::KindAnalysis;
use crate::name::Name;
use crate::table::VoteTable;
use crate::{search, with_analysis};

#[derive(Serialize)]
pub struct Equivalence {
    block: String,
    #[serde(skip)]
    pub name: Name,
    #[serde(skip)]
    pub kind: Kind,
    pub of: Between,
    pub margin: f64,
    /// It is twice the report's, as two one-sided tests have it.
    pub alpha: Alpha,
    /// The largest that the intervals allow, as a share.
    pub largest_difference: Option<f64>,
    /// Why there is no largest difference, if there is none.
    #[serde(skip)]
    pub unbounded: Option<Unbounded>,
    #[serde(rename = "equivalent")]
    pub holds: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Between {
    Groups,
    Levels,
}

#[derive(Clone, Copy)]
pub enum Unbounded {
    TooFewPeople,
    /// A group's best value in a search is unclear, fits badly or may lie beyond its range.
    NoBestValue,
}

/// The largest difference under one condition.
type Bound = Result<f64, Unbounded>;

impl Equivalence {
    /// None where the block leaves nothing to compare.
    pub(crate) fn new(
        id: &str,
        blocks: &[Block],
        table: &VoteTable,
        margin: f64,
        context: &Context<'_>,
    ) -> Option<Self> {
        let alpha = context.alpha;
        let level = (2.0 * alpha.level).min(0.5);
        let context = &Context {
            alpha: Alpha { level },
            ..*context
        };
        let groups = table.voters().map(|person| &person.group);
        let groups: BTreeSet<_> = groups.filter(|group| !group.text().is_empty()).collect();
        let block = blocks.iter().find(|block| block.id() == id);
        // Pooled, opposite preferences would cancel. So it must hold under each condition.
        let (name, kind, bounds) = match block {
            Some(block) => {
                let bounds =
                    with_analysis!(block.kind, K => of_block::<K>(block, &groups, context))?;
                (block.trials[0].name.pooled(), block.kind, bounds)
            }
            None => {
                let name = Name {
                    block: id.to_owned(),
                    factor: id.to_owned(),
                    ..Name::default()
                };
                (
                    name,
                    Kind::Search,
                    of_search(id, table, &groups, alpha, context),
                )
            }
        };
        let largest = (bounds.into_iter()).reduce(|most, bound| Ok(most?.max(bound?)))?;
        Some(Self {
            block: id.to_owned(),
            name,
            kind,
            of: if groups.len() > 1 {
                Between::Groups
            } else {
                Between::Levels
            },
            margin,
            alpha: context.alpha,
            largest_difference: largest.ok(),
            unbounded: largest.err(),
            holds: largest.is_ok_and(|largest| largest < margin),
        })
    }

    pub(crate) fn conclusion(&self) -> Conclusion {
        let outcome = if self.holds {
            Outcome::Equivalent
        } else {
            Outcome::Undecided
        };
        Conclusion::new(&self.name, Topic::Equivalence, outcome)
    }
}

fn of_block<K: KindAnalysis>(
    block: &Block,
    groups: &BTreeSet<&Condition>,
    context: &Context<'_>,
) -> Vec<Bound> {
    let has_enough = |trial: &Trial| participants(&trial.answers) >= FEWEST_PEOPLE;
    let as_bound = |trial: &Trial, largest: Option<f64>| {
        (largest.and_then(|largest| K::as_share(trial, largest))).ok_or(Unbounded::TooFewPeople)
    };
    if groups.len() <= 1 {
        let trials = (block.trials.iter())
            .filter(|trial| trial.levels.len() > 1 && !K::HAS_OWN_VERDICT_ON_MARGIN);
        let largest = |trial| K::largest_difference(trial, context).filter(|_| has_enough(trial));
        return trials
            .map(|trial| as_bound(trial, largest(trial)))
            .collect();
    }
    let of_groups = |cells: Vec<&Trial>| {
        let is_whole = cells.len() == groups.len()
            && cells
                .iter()
                .all(|cell| cell.levels == cells[0].levels && has_enough(cell));
        let sides = cells
            .iter()
            .map(|cell| K::estimates(cell, &cell.answers, context));
        as_bound(
            cells[0],
            is_whole.then(|| widest(&Vec::from_iter(sides))).flatten(),
        )
    };
    side_by_side(block.conditions().zip(&block.trials), groups)
        .map(of_groups)
        .collect()
}

/// `alpha` is the level at which a best value must be clear.
fn of_search(
    id: &str,
    table: &VoteTable,
    groups: &BTreeSet<&Condition>,
    alpha: Alpha,
    context: &Context<'_>,
) -> Vec<Bound> {
    if groups.len() <= 1 {
        return Vec::new();
    }
    let of_groups = |cells: Vec<Option<Vec<Option<Estimate>>>>| {
        let sides: Option<Vec<_>> = cells.into_iter().collect();
        let sides = sides.ok_or(Unbounded::NoBestValue)?;
        (widest(&sides).filter(|_| sides.len() == groups.len())).ok_or(Unbounded::TooFewPeople)
    };
    let optima = search::sound_optima(table, id, alpha, context);
    side_by_side(optima.into_iter(), groups)
        .map(of_groups)
        .collect()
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
