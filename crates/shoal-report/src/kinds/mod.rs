//! How each kind of trial is worded.

pub(crate) mod choice;
pub(crate) mod contrast;
mod detect;
mod pair;
mod rating;

use shoal_analysis::kinds::{AllBlocks, BlockResults, KindAnalysis};
use shoal_analysis::{Alpha, Kind, with_analysis};

use crate::paper::Paper;

pub(crate) trait KindWords: KindAnalysis {
    const WORDS: Words;

    /// Adds a block's findings, tables and figures. `overall` is its pooled results, or else its last.
    fn write_block(block: &BlockResults<Self>, overall: &Self, paper: &mut Paper);

    /// The sentences that say how these blocks were analysed.
    fn methods(blocks: &[BlockResults<Self>], alpha: Alpha) -> Vec<String>;
}

/// What the parts of a report that serve every kind need to say about one.
pub(crate) struct Words {
    /// What it estimates of each level, as in "share of votes (%)".
    pub(crate) measure: &'static str,
    /// What a difference in that is counted in.
    pub(crate) unit: &'static str,
    /// It turns an estimate into that unit.
    pub(crate) factor: f64,
    pub(crate) decimals: usize,
    /// It goes before a level to name that level's score in a trend.
    pub(crate) score: &'static str,
    /// These two go on from "The largest difference".
    pub(crate) between_groups: &'static str,
    pub(crate) between_levels: &'static str,
}

/// None for a search.
pub(crate) fn words(kind: Kind) -> Option<Words> {
    with_analysis!(kind, K => K::WORDS)
}

/// Writes the primary block, or else all the others.
pub(crate) fn write(blocks: &AllBlocks, is_primary: bool, paper: &mut Paper) {
    for kind in Kind::ALL {
        with_analysis!(kind, K => write_family(K::blocks(blocks).family(is_primary), paper));
    }
}

fn write_family<K: KindWords>(blocks: &[BlockResults<K>], paper: &mut Paper) {
    for block in blocks {
        if let Some(overall) = block.each.last() {
            K::write_block(block, overall, paper);
        }
    }
    if !blocks.is_empty() {
        paper.methods.push(K::methods(blocks, paper.alpha));
    }
}
