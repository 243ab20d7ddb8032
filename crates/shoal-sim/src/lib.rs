//! Deterministic models of schools and epidemics, in 2D and 3D, with an exact SIMD neighbour search.
//!
//! A model's state is a pure function of ([`School::VERSION`], parameters, seed, tick): the same
//! bits on any thread count, instruction set and build profile. Nothing here does I/O or reads
//! a clock.
//!
//! ```
//! use shoal_sim::{Flock, FlockParams, Value};
//!
//! let mut params = FlockParams::default();
//! params.set("separation", &Value::Number(40.0))?;
//! let mut flock = Flock::new(params, 2017);
//! for _ in 0..480 {
//!     flock.step();
//! }
//! assert!(flock.metrics().polarisation > 0.5);
//! # Ok::<(), shoal_sim::ParamError>(())
//! ```
//!
//! Large flocks share each step among the threads of the current `rayon` pool.
#![warn(missing_docs)]

mod boid;
mod burst_coast;
mod epidemic;
mod flock;
mod hash;
mod idle;
mod metrics;
mod model;
mod random;
mod setting;
mod space;
#[cfg(test)]
mod testing;
mod vector;
mod zones;

pub use boid::Boid;
pub use burst_coast::{BurstCoast, BurstCoastParams};
pub use epidemic::{Census, Epidemic, EpidemicParams, Health, Outcome};
pub use flock::{Flock, FlockParams, FlockWarning, Forces, Predator};
pub use hash::combine_hashes;
pub use idle::Idle;
pub use metrics::Metrics;
#[doc(hidden)]
pub use metrics::unwrapper;
pub use model::{About, Dimensions, FitRange, FitTarget, Methods, Model, School};
pub use setting::{ParamError, Setting, SettingKind, Value};
pub use zones::{Zones, ZonesParams};

// This is the one list of models. A study shows the first unless it names another.
model::models!(Flock, BurstCoast, Zones);

/// Ticks in one second of simulated time.
pub const TICKS_PER_SECOND: u32 = 60;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
