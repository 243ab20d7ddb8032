//! Studies from file to schedule.
#![expect(clippy::unwrap_used, reason = "a failed step should fail its test")]

mod answers;
mod checks;
mod experiment;
mod groups;
mod idle;
mod matching;
mod media;
mod plan;
mod recordings;
mod schedule;
mod search;
mod stimuli;
mod support;
