//! Study files, schedules, sessions, the results store, data tables and epidemic sweeps.
//!
//! Internal to Shoal: nothing here is a stable interface.

mod digest;
pub mod experiment;
pub mod export;
pub mod files;
pub mod kinds;
pub mod lab;
mod located;
pub mod pilot;
pub mod problem;
pub mod replay;
pub mod results;
pub mod schedule;
pub mod session;
pub mod sheet;
pub mod store;
pub mod sweep;
pub mod tables;
pub mod text;

pub use problem::Problem;
