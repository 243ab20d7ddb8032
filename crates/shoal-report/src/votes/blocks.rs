//! Votes arranged for analysis: blocks of trials, each with its levels in order.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde_json::{Value, json};
use shoal_session::Kind;
use shoal_tables::{Condition, CountTable, Level};

use super::dataset::{IndexedVote, VoteTable};

/// One factor, asked about in one way.
pub(super) struct Block {
    pub(super) kind: Kind,
    /// One for each condition, ascending.
    pub(super) trials: Vec<Trial>,
    /// All the conditions together, if there are several and they can be added up.
    pub(super) pooled: Option<Trial>,
}

/// The answers under one condition, or under all.
pub(super) struct Trial {
    pub(super) name: Name,
    /// Ascending.
    pub(super) levels: Vec<Level>,
    pub(super) scale_points: Option<u8>,
    /// In order of participant. Empty for a count table.
    pub(super) answers: Vec<Answer>,
    /// How often each level was chosen or rated.
    pub(super) totals: Vec<u64>,
    /// Expected shares other than equal ones, in proportion.
    pub(super) weights: Option<Vec<f64>>,
}

#[derive(Clone, Debug)]
pub(super) struct Name {
    pub(super) block: String,
    pub(super) factor: String,
    /// None when pooled.
    pub(super) condition: Option<Condition>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Answer {
    pub(super) participant: u32,
    /// An index of the block's trials.
    pub(super) condition: u16,
    /// The level chosen or rated.
    pub(super) level: u8,
    /// Of two levels, the one passed over.
    pub(super) rival: u8,
    pub(super) rating: u8,
}

impl Answer {
    pub(super) fn who(&self) -> usize {
        self.participant as usize
    }
}

/// The number of people among answers that are in order of participant.
pub(super) fn participants(answers: &[Answer]) -> usize {
    answers
        .chunk_by(|a, b| a.participant == b.participant)
        .count()
}

impl Name {
    pub(super) fn is_pooled(&self) -> bool {
        self.condition.is_none()
    }

    pub(super) fn is_of_stimuli(&self) -> bool {
        self.factor == shoal_study::experiment::STIMULUS
    }

    /// `separation`, or `part-two (separation)`.
    pub(super) fn block_title(&self) -> String {
        if self.block == self.factor {
            self.factor.clone()
        } else {
            format!("{} ({})", self.block, self.factor)
        }
    }

    /// `separation, amount=50`, or `separation, pooled`.
    pub(super) fn title(&self) -> String {
        match self.condition.as_ref().map_or("pooled", Condition::text) {
            "" => self.block_title(),
            condition => format!("{}, {condition}", self.block_title()),
        }
    }

    /// What a finding starts with.
    pub(super) fn subject(&self) -> String {
        if self.is_pooled() {
            self.block_title()
        } else {
            self.title()
        }
    }

    /// The factor with its unit, for an axis.
    pub(super) fn axis(&self) -> String {
        if is_length(&self.factor) {
            format!("{} (world units)", self.factor)
        } else {
            self.factor.clone()
        }
    }

    pub(super) fn json(&self) -> Value {
        json!({ "block": self.block, "factor": self.factor, "condition": self.condition.as_ref().map(Condition::text), "pooled": self.is_pooled() })
    }
}

/// Whether a flock setting is measured in world units.
pub(super) fn is_length(factor: &str) -> bool {
    [
        "separation",
        "cohesion",
        "alignment",
        "wall_margin",
        "start_spacing",
        "predator_distance",
        "predator_strike",
    ]
    .iter()
    .any(|key| key.eq_ignore_ascii_case(factor))
}

impl Trial {
    /// The levels' values, if all are numbers.
    pub(super) fn values(&self) -> Option<Vec<f64>> {
        self.levels.iter().map(Level::number).collect()
    }
}

impl Block {
    /// Each condition's trial, then the pooled one.
    pub(super) fn all(&self) -> Vec<&Trial> {
        self.trials.iter().chain(&self.pooled).collect()
    }

    /// The trials that conclusions are drawn from: the pooled one, or else each.
    pub(super) fn overall(&self) -> &[Trial] {
        self.pooled
            .as_ref()
            .map_or(&self.trials, std::slice::from_ref)
    }

    pub(super) fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.trials
            .iter()
            .filter_map(|trial| trial.name.condition.as_ref())
    }

    fn new(kind: Kind, trials: Vec<Trial>) -> Self {
        // A choice among other options is another question.
        let adds_up = kind.identified_by_options()
            || trials.iter().all(|trial| trial.levels == trials[0].levels);
        Self {
            kind,
            pooled: (trials.len() > 1 && adds_up).then(|| pool(&trials)),
            trials,
        }
    }
}

fn pool(trials: &[Trial]) -> Trial {
    let levels: Vec<Level> = trials
        .iter()
        .flat_map(|trial| &trial.levels)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .cloned()
        .collect();
    let mut totals = vec![0; levels.len()];
    let mut expected = vec![0.0; levels.len()];
    let mut answers = Vec::with_capacity(trials.iter().map(|trial| trial.answers.len()).sum());
    for trial in trials {
        let place: Vec<usize> = trial
            .levels
            .iter()
            .map(|level| levels.partition_point(|other| other < level))
            .collect();
        let weights = trial
            .weights
            .clone()
            .unwrap_or_else(|| vec![1.0; place.len()]);
        let votes_per_weight =
            trial.totals.iter().sum::<u64>() as f64 / weights.iter().sum::<f64>();
        for (index, &place) in place.iter().enumerate() {
            totals[place] += trial.totals[index];
            expected[place] += votes_per_weight * weights[index];
        }
        let moved = |level: u8| place[usize::from(level)] as u8;
        answers.extend(trial.answers.iter().map(|answer| Answer {
            level: moved(answer.level),
            rival: moved(answer.rival),
            ..*answer
        }));
    }
    answers.sort_by_key(|answer| answer.participant);
    Trial {
        name: Name {
            condition: None,
            ..trials[0].name.clone()
        },
        levels,
        scale_points: trials[0].scale_points,
        answers,
        totals,
        weights: trials
            .iter()
            .any(|trial| trial.weights.is_some())
            .then_some(expected),
    }
}

pub(super) fn of_counts(table: CountTable) -> Vec<Block> {
    let blocks = table
        .trials
        .chunk_by(|a, b| a.block == b.block)
        .map(|counted| {
            let trials = counted.iter().cloned().map(|trial| Trial {
                name: Name {
                    block: trial.block,
                    factor: trial.factor,
                    condition: Some(trial.condition),
                },
                levels: trial.levels,
                scale_points: None,
                answers: Vec::new(),
                totals: trial.votes,
                weights: trial
                    .weights
                    .filter(|weights| weights.iter().any(|&weight| weight != weights[0])),
            });
            Block::new(Kind::Choice, trials.collect())
        });
    blocks.collect()
}

/// Blocks in the order first met. A trial with no votes left is not among them.
pub(super) fn of_votes(table: &VoteTable) -> Vec<Block> {
    let mut votes: Vec<Vec<&IndexedVote>> = vec![Vec::new(); table.trials.len()];
    table
        .votes
        .iter()
        .for_each(|vote| votes[vote.trial as usize].push(vote));
    let mut first_met = BTreeMap::new();
    let mut order: Vec<(usize, &Condition, usize)> = Vec::new();
    for (index, trial) in table.trials.iter().enumerate() {
        let block = *first_met.entry(&trial.block).or_insert(index);
        if !votes[index].is_empty() {
            order.push((block, &trial.condition, index));
        }
    }
    order.sort();
    let blocks = order.chunk_by(|a, b| a.0 == b.0).map(|members| {
        let trials = members
            .iter()
            .zip(0..)
            .map(|(&(.., index), condition)| trial(table, index, condition, &votes[index]));
        Block::new(table.trials[members[0].0].kind, trials.collect())
    });
    blocks.collect()
}

fn trial(table: &VoteTable, index: usize, condition: u16, votes: &[&IndexedVote]) -> Trial {
    let layouts: HashSet<u32> = votes.iter().map(|vote| vote.layout).collect();
    let shown: BTreeSet<u32> = layouts
        .iter()
        .flat_map(|&layout| &table.layouts[layout as usize])
        .copied()
        .collect();
    let mut ascending: Vec<u32> = shown.into_iter().collect();
    ascending.sort_by_key(|&level| &table.levels[level as usize]);
    let places: BTreeMap<u32, u8> = ascending.iter().copied().zip(0..).collect();
    let mut totals = vec![0; ascending.len()];
    let answers = votes.iter().map(|vote| {
        let (layout, position) = (
            &table.layouts[vote.layout as usize],
            usize::from(vote.position),
        );
        let level = places[&layout[position]];
        totals[usize::from(level)] += 1;
        let rival = if layout.len() == 2 {
            places[&layout[1 - position]]
        } else {
            level
        };
        Answer {
            participant: vote.participant,
            condition,
            level,
            rival,
            rating: vote.rating.unwrap_or(0.0) as u8,
        }
    });
    let answers = answers.collect();
    let trial = &table.trials[index];
    Trial {
        name: Name {
            block: trial.block.clone(),
            factor: trial.factor.clone(),
            condition: Some(trial.condition.clone()),
        },
        levels: ascending
            .iter()
            .map(|&level| table.levels[level as usize].clone())
            .collect(),
        scale_points: trial.scale_points,
        answers,
        totals,
        weights: None,
    }
}
