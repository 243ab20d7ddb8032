//! HTTP in front of a results folder: the participant's page, its requests, and the experimenter's page.
//!
//! Internal to Shoal: nothing here is a stable interface.

mod api;
mod assets;
mod bursts;
mod dashboard;
mod invitation;
mod limits;
mod listener;
mod log;
pub mod pilot;
mod routes;
mod site;

pub use listener::Server;
pub use log::Message;
