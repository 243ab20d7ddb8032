//! The totals of a count table.

use crate::{Condition, Level};

/// Totals, with no record of who voted.
#[derive(Clone, Debug)]
pub struct CountTable {
    /// Whether a `simulated` column says so.
    pub simulated: bool,
    /// Blocks in the order first met, and their conditions ascending.
    pub trials: Vec<CountedTrial>,
}

/// The totals of one block under one condition.
#[derive(Clone, Debug)]
pub struct CountedTrial {
    /// The block's id; by default its factor.
    pub block: String,
    /// The varied key.
    pub factor: String,
    /// The crossed keys.
    pub condition: Condition,
    /// Two or more, ascending.
    pub levels: Vec<Level>,
    /// One count for each level; not all zero.
    pub votes: Vec<u64>,
    /// The expected shares, in proportion, where the table gives them.
    pub weights: Option<Vec<f64>>,
}
