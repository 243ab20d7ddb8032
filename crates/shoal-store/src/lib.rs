//! The results folder: journals, slots, backups, withdrawal, export, and the pilot that fills one.
//!
//! Internal to Shoal: nothing here is a stable interface.

pub mod clock;
pub mod collection;
pub mod export;
pub mod folder;
pub mod lab;
pub mod online;
pub mod output;
pub mod pilot;
pub mod replay;
pub mod results;
