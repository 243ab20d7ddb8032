//! Votes, totals and runs as plain data, with the rules and the plan that they are held against.
//! Sessions and readers make them, and the analysis takes them.
//!
//! Internal to Shoal: nothing here is a stable interface.

mod browser;
mod counts;
mod exclusions;
mod kind;
pub mod label;
mod plan;
mod question;
mod ranges;
mod runs;
mod vote;

pub use browser::{Browser, Device, Family, Medium, Tanks, Venue};
pub use counts::{CountTable, CountedTrial};
pub use exclusions::Exclusions;
pub use kind::Kind;
pub use label::{Condition, Level, STIMULUS, folded};
pub use plan::{BlockPlan, ChangedQuestion, Declared, Plan};
pub use question::{Form, MAX_ANSWER_CHARACTERS, Question, SEPARATOR, When, typed_number};
pub use ranges::{Range, panel_shares, panel_values};
pub use runs::{Curve, Outcome, Run, RunTable};
pub use vote::{
    Conduct, Exclusion, LOW_FRAME_RATE, Role, Screening, SessionStatus, Vote, YesOrNo,
    preference_of_point, spell_hash,
};
