//! HTTP in front of a results folder: the participant's page, its requests, and the experimenter's page.
//! Also the same page for one session on this computer, which the window opens to show videos.
//!
//! Internal to Shoal: nothing here is a stable interface.

mod api;
mod assets;
mod bursts;
mod clips;
mod dashboard;
mod limits;
mod listener;
pub mod local;
mod log;
pub mod pilot;
mod routes;
pub mod shared;
mod site;

pub use listener::Server;
pub use log::Message;
