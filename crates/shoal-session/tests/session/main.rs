//! A session with no study, store or window around it.
#![expect(clippy::unwrap_used, reason = "a failed step should fail its test")]

mod answers;
mod columns;
mod machine;
mod pages;
mod progress;
mod questions;
mod support;
