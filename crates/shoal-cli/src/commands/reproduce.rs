//! `shoal reproduce`.

use shoal_study::published::{ESSAY_RUNS, THESIS_COUNTS};

use super::model_args::Format;
use crate::console::{self, Outcome};

/// Recompute the thesis' and the essay's results, and compare them with the published ones
///
/// Covers figures 7.1 to 7.8 of the thesis, and the essay's 15 mean times and 15 rates. Exits 1 on any mismatch.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  shoal reproduce\n  shoal reproduce --format json")]
pub(crate) struct Args {
    /// The output's format
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

pub(crate) fn run(args: Args) -> Outcome {
    let reproduction = shoal_load::reproduce(THESIS_COUNTS, ESSAY_RUNS)?;
    console::print(&match args.format {
        Format::Text => reproduction.text(),
        Format::Json => reproduction.json(),
    })?;
    console::fail_unless(reproduction.mismatches == 0)
}
