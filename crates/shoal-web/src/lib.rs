//! The participant's page. Its rules run as wasm, and `page/` has the HTML, CSS and script that draw them.
//!
//! Internal to Shoal: nothing here is a stable interface.

// The code that ts-rs derives names paths.
#![cfg_attr(test, allow(clippy::disallowed_types))]

mod client;
mod clips;
#[cfg(target_arch = "wasm32")]
mod exports;
#[cfg(not(target_arch = "wasm32"))]
pub mod files;
#[cfg(not(target_arch = "wasm32"))]
pub mod jatos;
mod owner;
mod pages;
mod panels;
pub mod protocol;
mod refresh;
mod room;
#[cfg(test)]
mod typescript;
mod view;
mod visit;

pub use client::{Client, Outcome, Outgoing, ReelOrder};
pub use view::View;
pub use visit::{Input, Visit};
