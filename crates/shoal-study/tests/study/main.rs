//! Studies from file to schedule.
#![expect(clippy::unwrap_used, reason = "a failed step should fail its test")]

mod experiment;
mod idle;
mod matching;
mod schedule;
mod support;
