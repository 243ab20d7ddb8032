//! Sorts a table's votes or totals into blocks.

use std::collections::{BTreeMap, BTreeSet};

use shoal_votes::{Condition, CountTable, Kind};

use super::{Answer, Block, Trial};
use crate::name::Name;
use crate::table::{IndexedVote, VoteTable};

pub(crate) fn of_counts(table: CountTable) -> Vec<Block> {
    let blocks = table
        .trials
        .chunk_by(|a, b| a.block == b.block)
        .map(|counted| {
            let trials = counted.iter().cloned().map(|trial| Trial {
                name: Name {
                    block: trial.block,
                    factor: trial.factor,
                    condition: Some(trial.condition),
                    ..Name::default()
                },
                levels: trial.levels,
                totals: trial.votes,
                weights: trial
                    .weights
                    .filter(|weights| weights.iter().any(|&weight| weight != weights[0])),
                ..Trial::default()
            });
            Block::new(Kind::Choice, trials.collect())
        });
    blocks.collect()
}

/// The blocks in the table's order of blocks. A trial with no votes left is not among them, nor a search, which has no levels.
pub(crate) fn of_votes(table: &VoteTable) -> Vec<Block> {
    let mut votes: Vec<Vec<&IndexedVote>> = vec![Vec::new(); table.trials.len()];
    table
        .votes
        .iter()
        .for_each(|vote| votes[vote.trial as usize].push(vote));
    let places: BTreeMap<&str, usize> = table.blocks().into_iter().zip(0..).collect();
    let mut order: Vec<(usize, &Condition, usize)> = Vec::new();
    for (index, trial) in table.trials.iter().enumerate() {
        let block = places[trial.block.as_str()];
        if !votes[index].is_empty() && !trial.kind.draws_its_levels() {
            order.push((block, &trial.condition, index));
        }
    }
    order.sort();
    let blocks = order.chunk_by(|(a, ..), (b, ..)| a == b).map(|members| {
        let trials = members
            .iter()
            .zip(0..)
            .map(|(&(.., index), condition)| trial(table, index, condition, &votes[index]));
        let (.., first) = members[0];
        Block::new(table.trials[first].kind, trials.collect())
    });
    blocks.collect()
}

fn trial(table: &VoteTable, index: usize, condition: u16, votes: &[&IndexedVote]) -> Trial {
    // Each with how often it is known to have been the order on screen.
    let mut layouts: BTreeMap<u32, u64> = BTreeMap::new();
    for vote in votes {
        *layouts.entry(vote.layout).or_default() += u64::from(vote.has_place);
    }
    // A right answer passes over the simulated level, and a wrong one picks it.
    let kind = table.trials[index].kind;
    let position = |vote: &IndexedVote| {
        usize::from(vote.position ^ u8::from(kind == Kind::Detect && vote.correct == Some(true)))
    };
    let shown: BTreeSet<u32> = match kind {
        Kind::Detect => votes
            .iter()
            .map(|vote| table.layouts[vote.layout as usize][position(vote)])
            .collect(),
        Kind::Choice
        | Kind::Pair
        | Kind::Rating
        | Kind::Search
        | Kind::YesNo
        | Kind::RealOrNot
        | Kind::Watch => layouts
            .keys()
            .flat_map(|&layout| &table.layouts[layout as usize])
            .copied()
            .collect(),
    };
    let mut ascending: Vec<u32> = shown.into_iter().collect();
    ascending.sort_by_key(|&level| &table.levels[level as usize]);
    let places: BTreeMap<u32, u8> = ascending.iter().copied().zip(0..).collect();
    let mut on_screen = vec![BTreeMap::new(); ascending.len()];
    for (&layout, times) in &layouts {
        for (place, level) in table.layouts[layout as usize].iter().enumerate() {
            if let Some(&level) = places.get(level) {
                *on_screen[usize::from(level)].entry(place).or_default() += times;
            }
        }
    }
    let mut totals = vec![0; ascending.len()];
    let answers = votes.iter().map(|vote| {
        let (layout, position) = (&table.layouts[vote.layout as usize], position(vote));
        let level = places[&layout[position]];
        totals[usize::from(level)] += 1;
        let rival = if layout.len() == 2 && vote.correct.is_none() {
            places[&layout[1 - position]]
        } else {
            level
        };
        Answer {
            participant: vote.participant,
            condition,
            level,
            rival,
            rating: match kind == Kind::Pair {
                true => vote.point().map_or(1.0, f64::abs),
                false => vote.point().or(vote.correct.map(f64::from)).unwrap_or(0.0),
            },
            offset: 0.0,
            clip: vote.clip,
            layout: vote.layout,
            has_place: vote.has_place,
        }
    });
    let answers = answers.collect();
    let trial = &table.trials[index];
    let name = table.name(trial, Some(trial.condition.clone()));
    let level = |&index: &u32| match name.is_of_stimuli() {
        true => table.labelled(&table.levels[index as usize]),
        false => table.levels[index as usize].clone(),
    };
    let indices = |&layout: &u32| {
        let shown = table.layouts[layout as usize].iter();
        (
            layout,
            Vec::from_iter(shown.map(|level| places.get(level).copied())),
        )
    };
    let mut found = Trial {
        layouts: layouts.keys().map(indices).collect(),
        levels: ascending.iter().map(level).collect(),
        name,
        scale_points: trial.scale_points,
        scale: trial.scale,
        real: trial.real.clone(),
        has_stand_in: trial.has_stand_in,
        is_graded: votes.iter().any(|vote| vote.preference.is_some()),
        places: on_screen,
        answers,
        totals,
        ..Trial::default()
    };
    found.shares_clips = found.has_shared_clips();
    found
}
