//! Ratings under crossed settings: the best combination of all, and each setting's own effect.

use std::collections::BTreeMap;

use serde::Serialize;
use shoal_stats::participants::Source;
use shoal_votes::Level;

use super::ranking::{Ranking, Scores};
use crate::blocks::{Block, Trial, participants};
use crate::context::Context;
use crate::estimate::Estimate;
use crate::holm::Holm;
use crate::json::AnyTest;
use crate::lead::{Lead, Ranked};
use crate::name::Name;

/// Fitting more takes seconds.
const MAX_CELLS: usize = 400;

#[derive(Clone, Serialize)]
pub struct Cells {
    block: String,
    pub combinations: usize,
    pub best: Cell,
    /// Its mean, with an interval that allows for its having been picked from among the others.
    pub best_mean: Option<Estimate>,
    pub runner_up: Option<Cell>,
    pub rival: Option<Cell>,
    pub lead: Option<Lead>,
    pub effects: Vec<Effect>,
}

/// One level under one condition.
#[derive(Clone, Serialize)]
pub struct Cell {
    #[serde(rename = "condition", serialize_with = "Name::serialize_condition")]
    pub name: Name,
    pub level: Level,
    pub mean: Option<Estimate>,
}

/// The ratings at each value of one crossed setting, the rest being equal.
#[derive(Clone, Serialize)]
pub struct Effect {
    pub key: String,
    pub values: Vec<Level>,
    pub means: Vec<Option<Estimate>>,
    pub test: Option<AnyTest>,
    #[serde(flatten)]
    pub holm: Holm,
}

/// The source of a rating, the index of its cell, and the rating.
type Score = (Source, usize, f64);

impl Cells {
    pub(super) fn new(block: &Block, context: &Context<'_>) -> Option<Self> {
        let (mut levels, mut names, mut scores) = (Vec::new(), Vec::new(), Vec::<Score>::new());
        for trial in &block.trials {
            let first = levels.len();
            scores.extend((trial.answers.iter()).map(|answer| {
                (
                    answer.source(),
                    first + usize::from(answer.level),
                    answer.rating,
                )
            }));
            levels.extend_from_slice(&trial.levels);
            names.resize(levels.len(), &trial.name);
        }
        let pooled = block
            .pooled
            .as_ref()
            .filter(|_| levels.len() <= MAX_CELLS)?;
        let of_cells = Scores::new(
            levels.len(),
            scores.iter().copied(),
            pooled.scale,
            pooled.shares_clips,
        )
        .ok()?;
        let people = participants(&pooled.answers);
        let ranking = Ranking::new(&of_cells, &levels, Some(people), context);
        let keys = (block.crossed_keys().into_iter()).filter(|_| block.is_fully_crossed());
        let effect = |key| Effect::new(key, &levels, &names, &scores, pooled, context);
        let mut effects: Vec<Effect> = keys.filter_map(effect).collect();
        Holm::adjust(
            (effects.iter_mut()).filter_map(|effect| Some((effect.test?.p, &mut effect.holm))),
        );
        let cell = |ranked: &Ranked| Cell {
            name: names[ranked.index].clone(),
            level: ranked.level.clone(),
            mean: ranking.means[ranked.index],
        };
        Some(Self {
            block: block.id().to_owned(),
            combinations: levels.len(),
            best: cell(&ranking.top),
            best_mean: ranking.top_mean,
            runner_up: ranking.lead.as_ref().map(|lead| cell(&lead.runner_up)),
            rival: ranking.lead.as_ref().map(|lead| cell(&lead.rival)),
            lead: ranking.lead,
            effects,
        })
    }
}

impl Effect {
    /// `levels` and `names` have one entry for each cell.
    fn new(
        key: &str,
        levels: &[Level],
        names: &[&Name],
        scores: &[Score],
        pooled: &Trial,
        context: &Context<'_>,
    ) -> Option<Self> {
        let (mut of_cell, mut rests) = (Vec::new(), Vec::new());
        for (level, name) in levels.iter().zip(names) {
            let condition = name.condition.as_ref()?;
            let others = condition
                .settings()
                .iter()
                .filter(|(other, _)| other != key);
            of_cell.push(condition.value(key)?.clone());
            rests.push((level, Vec::from_iter(others)));
        }
        let mut values = of_cell.clone();
        values.sort();
        values.dedup();
        // What the level and the other settings add is taken out, since some ratings may be missing.
        let mut sums: BTreeMap<_, (f64, f64)> = BTreeMap::new();
        for &(_, cell, rating) in scores {
            let (sum, count) = sums.entry(&rests[cell]).or_default();
            (*sum, *count) = (*sum + rating, *count + 1.0);
        }
        let overall = scores.iter().map(|(.., rating)| rating).sum::<f64>() / scores.len() as f64;
        let equalised = scores.iter().map(|&(source, cell, rating)| {
            let (sum, count) = sums[&rests[cell]];
            let rating = rating - sum / count + overall;
            (
                source,
                values.partition_point(|value| *value < of_cell[cell]),
                rating,
            )
        });
        let scores =
            Scores::new(values.len(), equalised, pooled.scale, pooled.shares_clips).ok()?;
        Some(Self {
            key: key.to_owned(),
            means: scores.adjusted_means(context.alpha),
            test: scores.test(),
            holm: Holm::default(),
            values,
        })
    }
}
