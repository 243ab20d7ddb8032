//! The results folder: journals, slots, backups and withdrawal.
//!
//! Internal to Shoal: nothing here is a stable interface.

pub mod clock;
pub mod copies;
pub mod folder;
pub mod jatos;
pub mod lab;
pub mod online;
pub mod origin;
pub mod output;
mod reconcile;
pub mod replay;
pub mod results;
pub mod standing;
