//! Turns votes, totals or epidemic runs into one [`Results`].
//!
//! It reads no file and writes no sentence. `shoal-load` gathers its input, and `shoal-report` words
//! its results. The report's JSON is these types as serde writes them, so a field's name is a promise
//! to users' scripts. A number that a sentence gives must be in it, and a figure's points need not be.
//!
//! Internal to Shoal: nothing here is a stable interface.

pub mod adherence;
mod alpha;
pub mod blocks;
pub mod clips;
pub mod conclusion;
mod context;
pub mod contrast;
pub mod epidemic;
pub mod estimate;
pub mod exclusions;
pub mod flow;
mod groups;
mod holm;
mod json;
pub mod kinds;
mod lead;
pub mod looking;
mod name;
pub mod power;
pub mod quality;
pub mod questions;
mod reach;
pub mod sample;
pub mod search;
mod split;
mod study;
pub mod table;
pub mod venues;
pub mod votes;

pub use alpha::Alpha;
pub use context::{FEWEST_PEOPLE, Options};
pub use estimate::Estimate;
pub use holm::Holm;
pub use json::{AnyTest, Keyed};
pub use lead::{Lead, Ranked};
pub use name::Name;
pub use reach::OutOfReach;
use serde::Serialize;
pub use shoal_votes::Kind;
use shoal_votes::{CountTable, RunTable};
pub use study::{Folder, Replacement, Study};

use self::table::VoteTable;

/// All that an analysis finds.
#[derive(Serialize)]
pub struct Results {
    pub simulated: bool,
    pub alpha: Alpha,
    #[serde(flatten)]
    pub of: Analysed,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Analysed {
    Votes(Box<votes::VoteResults>),
    Runs(Box<epidemic::SweepResults>),
}

impl Results {
    /// Analyses each participant's votes.
    pub fn of_votes(
        table: VoteTable,
        study: &Study,
        options: &Options,
    ) -> Result<Self, votes::Refusal> {
        Ok(Self {
            simulated: table.simulated,
            alpha: options.alpha,
            of: Analysed::Votes(Box::new(votes::analyse(table, study, options)?)),
        })
    }

    /// Analyses totals.
    pub fn of_counts(table: CountTable, options: &Options) -> Self {
        Self {
            simulated: table.simulated,
            alpha: options.alpha,
            of: Analysed::Votes(Box::new(votes::analyse_counts(table, options))),
        }
    }

    /// Analyses an epidemic sweep.
    pub fn of_runs(table: &RunTable, alpha: Alpha) -> Self {
        Self {
            simulated: false,
            alpha,
            of: Analysed::Runs(epidemic::SweepResults::new(table, alpha).into()),
        }
    }
}
