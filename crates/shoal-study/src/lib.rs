//! Study files, schedules, sessions, the results store, data tables and epidemic sweeps.
//!
//! Internal to Shoal: nothing here is a stable interface.

pub mod files;
pub mod kinds;
pub mod problem;
pub mod sheet;
pub mod sweep;
pub mod tables;
pub mod text;

pub use problem::Problem;
