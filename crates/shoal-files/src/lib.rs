//! Reading and writing files, with errors that name their place.
//!
//! Internal to Shoal: nothing here is a stable interface.

pub mod disk;
pub mod encoding;
pub mod memo;
pub mod mishaps;
pub mod paths;
pub mod read;
pub mod toml_reader;
