//! The statistics against outside references, naive implementations and simulation.
#![expect(clippy::unwrap_used, reason = "a failed step should fail its test")]

mod answers;
mod edges;
mod level_fit;
mod naive;
mod reference;
mod simulation;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(2017),
        failure_persistence: None,
        ..Config::default()
    }
}
