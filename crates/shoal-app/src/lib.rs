//! Shoal's window, on Bevy and egui.
//!
//! Internal to Shoal: nothing here is a stable interface.

mod browser;
mod editor;
pub mod explore;
mod files;
mod flow;
mod home;
mod job;
mod live;
pub mod outbreak;
mod preferences;
pub mod replay;
mod report;
pub mod session;
mod share;
pub mod shell;
mod theme;
mod ui;
mod waiting;
mod window;

pub use window::{BACKEND_VARIABLE, check_display, next_backend};
