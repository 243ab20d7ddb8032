//! What every other crate says things with: problems, text, names and checksums. No I/O.
//!
//! Internal to Shoal: nothing here is a stable interface.

pub mod digest;
pub mod name;
pub mod problem;
pub mod sheet;
pub mod text;

pub use problem::{Cause, Place, Problem, Remedy};
