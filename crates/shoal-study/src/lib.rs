//! Study files, schedules, sessions, the results store, data tables and epidemic sweeps.
//!
//! Internal to Shoal: nothing here is a stable interface.

pub mod clock;
pub mod experiment;
pub mod export;
pub mod kinds;
pub mod lab;
pub mod output;
pub mod pilot;
pub mod published;
pub mod replay;
pub mod results;
pub mod schedule;
pub mod session;
pub mod store;
pub mod tables;
