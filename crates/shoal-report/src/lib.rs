//! Words the results of an analysis and the study that they come from, as a [`Report`].
//! It computes no statistic: `shoal-analysis` does that, and `shoal-document` draws each format.
//!
//! Internal to Shoal: nothing here is a stable interface.

mod adherence;
mod apa;
mod conclusion;
mod epidemic;
pub mod exclusions;
mod figure;
mod flow;
mod format;
mod groups;
mod json;
mod json_text;
mod kinds;
mod names;
mod number;
mod overview;
mod paper;
mod planned_analysis;
pub mod power;
mod preregistration;
mod prose;
pub mod published;
mod quality;
mod questions;
mod r_script;
mod references;
mod report;
mod sample;
mod search;
pub mod study;
mod venues;
mod votes;

pub use format::{Format, Layout, charts, render, render_with, word_document};
pub use preregistration::preregistration;
pub use r_script::{RVotes, r_cells, r_script};
pub use report::Report;
