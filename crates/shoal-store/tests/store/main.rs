//! Sessions from consent to stored votes, with no window.
#![expect(clippy::unwrap_used, reason = "a failed step should fail its test")]

mod backups;
mod crashes;
mod damage;
mod desk;
mod online;
mod outputs;
mod parts;
mod questions;
mod restoring;
mod search;
mod sequences;
mod session;
mod stations;
mod support;
mod withdrawal;
