//! `shoal plan`.

use std::path::{Path, PathBuf};

use shoal_base::Problem;
use shoal_report::Format;
use shoal_store::folder::Store;
use shoal_store::results::default_folder;
use shoal_study::experiment::Experiment;

use super::report;
use crate::console::{Failure, Outcome};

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
    let format = args
        .output
        .as_deref()
        .map_or(Ok(Some(Format::Markdown)), format_of)?;
    let experiment = Experiment::find(args.experiment.as_deref())?;
    let folder = default_folder(&experiment);
    let collected = match Store::exists(&folder) {
        true => Store::open(&folder)?.session_folders()?.len(),
        false => 0,
    };
    let protected: Vec<_> = experiment.path.iter().cloned().collect();
    report::deliver(
        &shoal_report::preregistration(
            &experiment,
            collected,
            &shoal_store::clock::day(shoal_store::clock::now()),
        ),
        &report::Output::default(),
        format,
        args.output.as_deref(),
        &protected,
    )
}

fn format_of(file: &Path) -> Result<report::TextFormat, Failure> {
    match Format::of_file(file) {
        Some(format @ (Format::Markdown | Format::Html | Format::Latex)) => Ok(Some(format)),
        _ if file
            .extension()
            .is_some_and(|end| end.eq_ignore_ascii_case("docx")) =>
        {
            Ok(None)
        }
        _ => Err(Failure::Usage(Problem::new(
            file.display(),
            "the name does not tell the format",
            "End it in .md, .docx, .html or .tex.",
        ))),
    }
}
