//! `shoal plan`.

use std::path::{Path, PathBuf};

use shoal_store::clock;
use shoal_store::origin::Origin;
use shoal_store::results::sessions_so_far;
use shoal_study::experiment::Experiment;

use super::report::{self, FormatName};
use crate::console::{Failure, Outcome, misuse};

/// Write a study's preregistration, from its experiment file
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  shoal plan\n  shoal plan -o preregistration.docx")]
pub(crate) struct Args {
    /// The experiment file [default: experiment.toml, or else the built-in study]
    experiment: Option<PathBuf>,
    /// Write it to a .md, .docx, .html or .tex file [default: print it as Markdown]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub(crate) fn run(args: Args) -> Outcome {
    let file = args.output.as_deref();
    let format = file.map_or(Ok(FormatName::Markdown), format_of)?;
    let experiment = Experiment::find(args.experiment.as_deref())?;
    let collected = sessions_so_far(&experiment)?;
    let plan = shoal_report::preregistration(&experiment, collected, &clock::day(clock::now()));
    let origin = Origin::of(experiment.path.as_slice());
    report::deliver(&plan, &report::Output::default(), format, file, &origin)
}

fn format_of(file: &Path) -> Result<FormatName, Failure> {
    match FormatName::of_file(file) {
        None | Some(FormatName::Text | FormatName::Json | FormatName::R) => misuse(
            file.display(),
            "Shoal cannot tell the format from this file name",
            "End it in .md, .docx, .html or .tex.",
        ),
        Some(format) => Ok(format),
    }
}
