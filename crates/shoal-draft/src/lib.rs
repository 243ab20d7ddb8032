//! A study as it is being edited: changes that keep the file's comments, undo, saving, and each problem with its field.
//!
//! Internal to Shoal: nothing here is a stable interface.

mod address;
mod bring;
mod draft;
mod edit;
mod file;
mod locate;
mod parcel;
mod review;
mod source;
mod task;
mod unused_name;

pub use address::Address;
pub use bring::Delivery;
pub use draft::{Draft, Snapshot};
pub use edit::{Edit, defaults_for, example_levels, usual_setting};
pub use parcel::{FileSort, Parcel};
pub use review::{Finding, Review, Reviewer};
pub use source::Source;
pub use task::Task;
pub use toml_edit::Value;
