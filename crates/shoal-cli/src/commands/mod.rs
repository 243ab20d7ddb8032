//! One file for each command: its arguments and its `run`.

pub(crate) mod epidemic;
pub(crate) mod explore;
pub(crate) mod power;
pub(crate) mod render;
pub(crate) mod report;
pub(crate) mod reproduce;
pub(crate) mod simulate;
