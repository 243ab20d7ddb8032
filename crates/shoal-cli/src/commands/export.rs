//! `shoal export`.

use std::path::PathBuf;

use shoal_base::Problem;
use shoal_base::text::count;
use shoal_export as export;
use shoal_files::paths::has_extension;
use shoal_store::origin::OutputKind;
use shoal_store::results::{Results, folder_to_read};
use shoal_study::experiment::Experiment;

use crate::console::{self, Outcome};
use crate::{deliver, location};

/// Write every vote as one tidy table
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  shoal export -o votes.csv\n  shoal export --analysed -o for-r.csv\n  shoal export --results station-a --results station-b -o votes.xlsx\n  shoal export --format psych-ds -o dataset"
)]
pub(crate) struct Args {
    /// A results folder; give it again for each station [default: results/STUDY-ID beside the experiment file]
    #[arg(long, value_name = "DIR", num_args = 1..)]
    results: Vec<PathBuf>,
    /// The experiment file [default: experiment.toml]
    #[arg(long, value_name = "FILE", conflicts_with = "results")]
    experiment: Option<PathBuf>,
    /// The file to write, or for psych-ds the folder [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The format to write [default: xlsx if the file's name ends in .xlsx, else csv]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Only the votes that the report analyses: no practice, attention checks or excluded votes
    #[arg(long, alias = "analyzed")]
    analysed: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// The vote table, in UTF-8 with commas and decimal points
    Csv,
    /// A workbook of votes, participants and a data dictionary
    Xlsx,
    /// A Psych-DS dataset folder
    PsychDs,
}

pub(crate) fn run(args: Args) -> Outcome {
    let named_as = |ends: &[&str]| (args.output.as_ref()).filter(|path| has_extension(path, ends));
    let by_name = named_as(&["xlsx"]).map(|_| Format::Xlsx);
    let format = args.format.or(by_name).unwrap_or(Format::Csv);
    if let (Format::Csv, Some(path)) = (format, named_as(&["xls", "ods", "tsv", "sav", "json"])) {
        console::warn(Problem::new(
            path.display(),
            "this will hold CSV, whatever its name says",
            "End the name in .csv, or in .xlsx for a workbook.",
        ));
    }
    if format != Format::Csv && args.output.is_none() {
        let cause = "this format cannot go to standard output";
        return console::misuse("--format", cause, "Say where to write it with -o.");
    }
    let folders = if args.results.is_empty() {
        let experiment = Experiment::find_for_its_folder(args.experiment.as_deref())?;
        vec![folder_to_read(&experiment, "shoal export --results")?]
    } else {
        args.results
    };
    let inputs = [&folders[..], args.experiment.as_slice()].concat();
    let origin = location::origin_of(&inputs);
    let mut results = Results::open(&folders)?;
    if args.analysed {
        results.keep_analysed()?;
    }
    location::warn_of_missing_sessions(&folders);
    export::cautions(&results).iter().for_each(console::warn);
    let csv = || export::votes(&results).to_csv().into_bytes();
    let Some(path) = &args.output else {
        return deliver::to_stdout(&origin, &csv(), OutputKind::VoteTable);
    };
    shoal_store::output::check(path, &inputs)?;
    match format {
        Format::Csv => deliver::to_file(&origin, path, &csv(), OutputKind::VoteTable)?,
        Format::Xlsx => {
            let workbook = export::xlsx(&results)?;
            deliver::to_file(&origin, path, &workbook, OutputKind::Workbook)?;
        }
        Format::PsychDs => console::warn_of_each(export::write_psych_ds(&results, &origin, path)?),
    }
    let mut voters: Vec<_> = results.votes().map(|vote| vote.participant).collect();
    let rows = voters.len();
    voters.dedup();
    console::note(format_args!(
        "Wrote {} from {} to {}",
        count(rows, "row"),
        count(voters.len(), "participant"),
        path.display()
    ));
    Ok(())
}
