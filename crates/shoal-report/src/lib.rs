//! From votes or epidemic runs to one [`Analysis`], and from that to each [`Format`].
//!
//! Internal to Shoal: nothing here is a stable interface.
//!
//! An analysis is a list of parts. Each part holds its statistics, and words them as JSON and as
//! the findings, tables and charts of a format-neutral `document`. The renderers only lay that out.

mod alpha;
mod analysis;
mod conclusion;
mod document;
mod epidemic;
mod estimate;
mod input;
mod json;
pub mod power;
pub mod published;
mod render;
mod votes;

pub use analysis::{Analysis, Options};
pub use input::{analyse, analyse_sheet};
pub use power::power_summary;
pub use render::{Format, Layout, charts, render, render_with, word_document};
pub use shoal_tables::ColumnRole;
pub use votes::preregistration::preregistration;
