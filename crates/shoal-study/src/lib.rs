//! From an experiment file to a checked study, and from that to one participant's schedule.
//!
//! Internal to Shoal: nothing here is a stable interface.

pub mod experiment;
pub mod legibility;
pub mod media;
pub mod outline;
pub mod published;
pub mod recordings;
pub mod schedule;
mod stand_in_videos;
