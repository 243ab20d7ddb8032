//! `shoal render`.

use crate::console::Outcome;

#[derive(clap::Args)]
pub(crate) struct Args {}

pub(crate) fn run(_args: Args) -> Outcome {
    Err(crate::console::Failure::Reported)
}
