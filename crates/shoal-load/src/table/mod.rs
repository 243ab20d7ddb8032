//! Gathers votes from any inputs into one table, and checks them against each other.

mod builder;
mod checks;
mod clips;
mod people;
mod ratings;
mod study;
mod trials;

pub(crate) use builder::Builder;

/// Which votes to take.
#[derive(Clone, Debug, Default)]
pub(crate) struct Selection {
    /// The background question that the report is split by.
    pub(crate) question: Option<String>,
    /// Keeps only the designs whose fingerprint starts with this.
    pub(crate) design: Option<String>,
    /// Allows several designs.
    pub(crate) pool_designs: bool,
    /// Whether the first input is a results folder, which knows better than its earlier exports.
    pub(crate) begins_with_folder: bool,
    /// The tokens of the sessions whose rows are left out.
    pub(crate) withdrawn_sessions: Vec<String>,
    /// The ids of those who have withdrawn. A row with one of them must have a token to be told by.
    pub(crate) withdrawn_ids: Vec<String>,
    /// Those of the ids whose token is not on record.
    pub(crate) withdrawn_without_token: Vec<String>,
}
