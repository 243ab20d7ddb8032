//! The results folder: journals, slots, backups, withdrawal, export, and the pilot that fills one.
//!
//! Internal to Shoal: nothing here is a stable interface.

pub mod clock;
pub mod copies;
pub mod export;
pub mod folder;
pub mod lab;
pub mod online;
pub mod origin;
pub mod output;
pub mod pilot;
mod reconcile;
pub mod replay;
pub mod results;
pub mod standing;
