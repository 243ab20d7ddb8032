//! From files to reports.
#![expect(clippy::unwrap_used, reason = "a failed step should fail its test")]

mod answers;
mod choices;
mod claims;
mod conclusions;
mod detection;
mod dialects;
mod epidemic;
mod exclusions;
mod exports;
mod formats;
mod kinds;
mod methods;
mod mutations;
mod numbers;
mod other_tables;
mod published;
mod rates;
mod refusals;
mod simulation;
mod support;
mod typed_answers;
