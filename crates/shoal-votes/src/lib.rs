//! Votes, totals and runs as plain data. Sessions and readers make them, and the analysis takes them.
//!
//! Internal to Shoal: nothing here is a stable interface.

mod counts;
pub mod label;
pub mod number;
mod runs;

pub use counts::{CountTable, CountedTrial};
pub use label::{Condition, Level, folded};
pub use runs::{Curve, Outcome, Run, RunTable};
