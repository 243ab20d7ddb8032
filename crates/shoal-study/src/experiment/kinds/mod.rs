//! How each kind of trial turns a `[[trial]]` block into screens.

mod choice;
pub(super) mod detect;
mod pair;
pub(super) mod rating;
pub(super) mod search;

use std::ops::RangeInclusive;

use shoal_base::Problem;
use shoal_files::toml_reader::Section;
use shoal_session::{Kind, Response};

/// The trials that a kind makes of one condition.
pub(super) struct Screens {
    /// For each trial, which of the block's levels it shows.
    pub(super) levels: Vec<Vec<usize>>,
    pub(super) response: Response,
}

/// How the panels of a block differ.
pub(super) enum Varies {
    /// By the levels in `vary`, of which there may be this many.
    Levels(RangeInclusive<usize>),
    /// By points within the ranges in `search`.
    Ranges,
}

/// What a kind of trial declares about its blocks.
pub(super) struct BlockRules {
    /// Its own keys in a `[[trial]]` block.
    pub(super) settings: &'static [&'static str],
    pub(super) varies: Varies,
    /// Whether the recording that `real` names stands beside each of its levels.
    pub(super) shows_real: bool,
    /// Reads its settings, given the number of levels.
    pub(super) screens: fn(&Section<'_>, usize) -> Result<Screens, Problem>,
}

pub(super) fn block_rules(kind: Kind) -> &'static BlockRules {
    match kind {
        Kind::Choice => &choice::RULES,
        Kind::Rating => &rating::RULES,
        Kind::Pair => &pair::RULES,
        Kind::Detect => &detect::RULES,
        Kind::Search => &search::RULES,
    }
}

/// The keys that only this kind of trial has.
pub fn keys_of_kind(kind: Kind) -> &'static [&'static str] {
    block_rules(kind).settings
}
