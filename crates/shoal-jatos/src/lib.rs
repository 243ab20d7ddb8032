//! Packs a study for a JATOS server, and imports the results that it collects.
//!
//! Internal to Shoal: nothing here is a stable interface.

mod archive;
mod export;
mod import;
mod pack;
mod packed;
mod packer;
mod sent;
mod summary;

pub use import::import;
pub use pack::{Pack, check_fitness, pack};
pub use summary::{Import, Tally};
