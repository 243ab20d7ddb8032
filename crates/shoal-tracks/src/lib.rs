//! Where animals were, frame by frame: reading trackers' text, and measuring the motion.
//! It knows no file, thread or clock.
//!
//! Internal to Shoal: nothing here is a stable interface.

mod flaws;
mod measure;
pub mod read;
mod tank;
mod tracks;

pub use flaws::Flaws;
pub use measure::{Measures, SAMPLES_PER_SECOND, Samples};
pub use tank::Tank;
pub use tracks::{MAX_BRIDGED_SECONDS, MISSING, Point, Track, Tracks, is_known};
