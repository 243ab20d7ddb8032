//! Shoal's window, on Bevy and egui.
//!
//! Internal to Shoal: nothing here is a stable interface.

pub mod explore;
mod live;
pub mod outbreak;
pub mod replay;
pub mod session;
mod theme;
mod ui;
mod window;

pub use window::check_display;
