//! Study files, schedules, sessions, the results store, data tables and epidemic sweeps.
//!
//! Internal to Shoal: nothing here is a stable interface.

pub mod clock;
mod digest;
pub mod disk;
pub mod experiment;
pub mod export;
pub mod kinds;
pub mod lab;
mod located;
pub mod output;
pub mod paths;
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
