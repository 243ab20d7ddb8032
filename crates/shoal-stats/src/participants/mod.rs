//! Methods for data in which one person answered several times.
//!
//! Such answers are not independent, and a test that counts them as if they were rejects far too
//! often. Here the participant is the unit, and each weighs the same: tests permute within or
//! between participants, and intervals are over whole participants. Above the size set in [`Resampling`](crate::Resampling),
//! each method gives way to its large-sample form, and the result's [`Method`](crate::Method) says so.
//!
//! Participants are any numbers that tell them apart. Levels are numbered from 0, and there may be
//! at most 1,000.

mod choices;
mod comparisons;
mod conditions;
mod covariate;
mod detection;
mod groups;
mod level_fit;
mod profiles;
mod psychometric;
mod ratings;
mod reversal;
mod sensitivity;
mod trend;

pub use choices::{Choices, Shares};
pub use comparisons::{Comparisons, ScaleIntervals};
pub use conditions::{condition_score_test, condition_test};
pub use covariate::{CovariateTrend, covariate_trend};
pub use detection::Detection;
pub use level_fit::{GradedAnswer, GradedScale, LevelFit, Source};
pub use psychometric::{Crossing, PsychometricCurve, is_geometric};
pub use ratings::{AdjustedMean, Ratings};
pub use reversal::smallest_reversal_p;
pub use sensitivity::{Sensitivity, sensitivity_spread_test};
pub use trend::{Trend, trend_test};
