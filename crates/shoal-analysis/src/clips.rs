//! Each clip's own result.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use shoal_votes::{Kind, Level};

use crate::blocks::{Block, Trial};
use crate::kinds::KindAnalysis;
use crate::name::Name;
use crate::with_analysis;

/// One level with one clip.
#[derive(Serialize)]
pub struct ClipResult {
    #[serde(flatten)]
    pub name: Name,
    #[serde(skip)]
    pub kind: Kind,
    pub level: Level,
    pub clip: String,
    pub n: usize,
    pub participants: usize,
    /// The level's share of the votes or of the wins, its mean rating, or the share correct.
    pub estimate: f64,
}

/// `names` are the clips', by their index.
pub(crate) fn results(blocks: &[Block], names: &[String]) -> Vec<ClipResult> {
    let trials =
        (blocks.iter()).flat_map(|block| block.overall().iter().map(|trial| (block.kind, trial)));
    let of_trial = |(kind, trial)| with_analysis!(kind, K => of_trial::<K>(trial, names));
    trials.filter_map(of_trial).flatten().collect()
}

fn of_trial<K: KindAnalysis>(trial: &Trial, names: &[String]) -> Vec<ClipResult> {
    let mut cells: BTreeMap<(u8, u32), (f64, usize, BTreeSet<u32>)> = BTreeMap::new();
    for answer in &trial.answers {
        let Some(clip) = answer.clip else { continue };
        for (level, score) in K::scores_of(*answer, trial.levels.len()) {
            let (sum, count, people) = cells.entry((level, clip)).or_default();
            (*sum, *count) = (*sum + score, *count + 1);
            people.insert(answer.participant);
        }
    }
    let result =
        |((level, clip), (sum, n, people)): ((u8, u32), (f64, usize, BTreeSet<u32>))| ClipResult {
            name: trial.name.clone(),
            kind: K::KIND,
            level: trial.levels[usize::from(level)].clone(),
            clip: names[clip as usize].clone(),
            n,
            participants: people.len(),
            estimate: sum / n as f64,
        };
    cells.into_iter().map(result).collect()
}
