//! How each kind of trial turns a `[[trial]]` block into screens.

mod choice;
pub(super) mod detect;
mod pair;
pub(super) mod rating;
pub(super) mod search;
mod watch;
mod yes_no;

use std::ops::RangeInclusive;

use shoal_base::Problem;
use shoal_files::toml_reader::Section;
use shoal_session::{Kind, Response};

use super::keys;

/// A trial has one digit key for each panel.
const MAX_PANELS: usize = 9;

/// What one panel shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shown {
    /// The level with this index.
    Level(usize),
    /// What the block's `real` names.
    Real,
}

impl Shown {
    /// A trial for each of so many levels.
    fn each_alone(levels: usize) -> Vec<Vec<Self>> {
        (0..levels).map(|level| vec![Self::Level(level)]).collect()
    }

    /// One trial with all of them.
    fn all_at_once(levels: usize) -> Vec<Vec<Self>> {
        vec![(0..levels).map(Self::Level).collect()]
    }
}

/// The trials of a block that has the key `together`.
fn alone_or_together(block: &Section<'_>, levels: usize) -> Result<Vec<Vec<Shown>>, Problem> {
    match block.get(keys::TOGETHER.name) {
        Some(item) if item.flag()? && levels > MAX_PANELS => Err(item.problem(
            format!(
                "one screen holds up to {MAX_PANELS} panels, and this block has {levels} levels"
            ),
            "Use fewer levels, or show them one at a time.",
        )),
        Some(item) if item.flag()? => Ok(Shown::all_at_once(levels)),
        _ => Ok(Shown::each_alone(levels)),
    }
}

/// The trials that a kind makes of one condition.
pub(super) struct Screens {
    /// For each trial, its panels.
    pub(super) shown: Vec<Vec<Shown>>,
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
    /// Reads its settings, given what a participant would call each level.
    pub(super) screens: fn(&Section<'_>, &[String]) -> Result<Screens, Problem>,
}

pub(super) fn block_rules(kind: Kind) -> &'static BlockRules {
    match kind {
        Kind::Choice => &choice::RULES,
        Kind::Rating => &rating::RULES,
        Kind::Pair => &pair::RULES,
        Kind::Detect => &detect::RULES,
        Kind::Search => &search::RULES,
        Kind::YesNo => &yes_no::RULES,
        Kind::RealOrNot => &yes_no::RULES_WITH_REAL,
        Kind::Watch => &watch::RULES,
    }
}

/// The keys that this kind of trial has besides those of every block.
pub fn keys_of_kind(kind: Kind) -> &'static [&'static str] {
    block_rules(kind).settings
}

/// Only English labels can be checked in this way, so `check` also prints how each is counted.
fn has_word(label: &str, word: &str) -> bool {
    let mut words = label.split(|letter: char| !letter.is_alphabetic());
    words.any(|other| other.eq_ignore_ascii_case(word))
}
