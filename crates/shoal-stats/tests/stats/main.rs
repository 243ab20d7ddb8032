//! The statistics against outside references, naive implementations and simulation.
#![expect(clippy::unwrap_used, reason = "a failed step should fail its test")]

mod edges;
mod naive;
mod reference;
mod simulation;
