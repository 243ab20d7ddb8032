//! The real binary, run as a user runs it.
#![expect(clippy::unwrap_used, reason = "a failed step should fail its test")]

mod support;

mod answers;
mod architecture;
mod backups;
mod clips;
mod depth;
mod epidemic;
mod erasure;
mod explore;
mod export;
mod groups;
mod jatos;
mod manners;
mod manual;
mod media;
#[cfg(feature = "server")]
mod online;
mod other_answers;
mod other_tracks;
mod outputs;
mod plan;
mod power;
mod r_script;
mod recordings;
mod render;
mod report;
mod reproduce;
mod results;
mod rules;
#[cfg(feature = "server")]
mod safeguards;
mod search;
mod simulate;
mod snapshots;
mod stimuli;
mod stored_formats;
mod study;
#[cfg(all(feature = "gui", target_os = "linux"))]
mod window;
mod withdrawal;
