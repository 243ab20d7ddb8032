//! `shoal jatos pack` and `shoal jatos import`.

use std::path::PathBuf;

use shoal_base::Problem;
use shoal_store::folder::Mode;
use shoal_store::results::{default_folder, pilot_folder};
use shoal_study::experiment::Experiment;

use super::model_args::progress;
use super::serve::settle_design;
use crate::console::{self, Outcome};
use crate::location;

/// Run the study on a JATOS server, such as your university's or MindProbe
#[derive(clap::Subcommand)]
#[command(
    after_help = "Examples:\n  shoal jatos pack -o study.jzip\n  shoal jatos import jatos_results.zip"
)]
pub(crate) enum Command {
    Pack(Pack),
    Import(Import),
}

/// Write the study as one file, to import into JATOS
///
/// Pack and upload again to change a text, or to open the places of people who have been excluded.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  shoal jatos pack -o study.jzip")]
pub(crate) struct Pack {
    /// The experiment file [default: experiment.toml]
    experiment: Option<PathBuf>,
    /// The file to write
    #[arg(long, short, value_name = "FILE.jzip")]
    output: PathBuf,
    /// The study's results folder [default: results/STUDY-ID beside the experiment file]
    #[arg(long, value_name = "DIR")]
    results: Option<PathBuf>,
    /// Pack a separate test version, whose answers go to results/STUDY-ID-simulated
    #[arg(long, conflicts_with = "results")]
    simulated: bool,
    /// Confirm that you want to collect with a changed design. You need this only once for each change
    #[arg(long)]
    new_design: bool,
}

/// Read what JATOS has exported into the study's results folder
///
/// Import as often as you like: no answer is counted twice, and people who have withdrawn are not imported again.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  shoal jatos import jatos_results.zip")]
pub(crate) struct Import {
    /// A results archive, that archive unpacked, or the data as plain text
    file: PathBuf,
    /// The experiment file [default: experiment.toml]
    #[arg(long, value_name = "FILE")]
    experiment: Option<PathBuf>,
    /// The study's results folder [default: results/STUDY-ID beside the experiment file]
    #[arg(long, value_name = "DIR")]
    results: Option<PathBuf>,
}

pub(crate) fn run(command: Command) -> Outcome {
    match command {
        Command::Pack(args) => pack(args),
        Command::Import(args) => import(args),
    }
}

fn own_study(file: Option<PathBuf>) -> Result<Experiment, Problem> {
    let experiment = Experiment::find(file.as_deref())?;
    match experiment.is_demonstration() {
        true => Err(Problem::new(
            "experiment.toml",
            "there is no study in this folder",
            "Go to the study's folder, or name its file. `shoal init` starts a new one.",
        )),
        false => Ok(experiment),
    }
}

fn pack(args: Pack) -> Outcome {
    let experiment = own_study(args.experiment)?;
    shoal_jatos::check_fitness(&experiment)?;
    let (mode, folder) = match args.simulated {
        true => (Mode::Simulated, pilot_folder(&experiment)),
        false => (
            Mode::Real,
            args.results.unwrap_or(default_folder(&experiment)),
        ),
    };
    if mode == Mode::Real {
        experiment
            .check_filled_in()
            .map_err(|problem| problem.then("To try the study as it is, add --simulated."))?;
        settle_design(&experiment, &folder, args.new_design)?;
    }
    let bar = progress(0, "places");
    let pack = shoal_jatos::pack(experiment, &folder, mode, &args.output, &|done, all| {
        bar.set_length(all as u64);
        bar.set_position(done as u64);
    })?;
    bar.finish_and_clear();
    console::warn_of_each(&pack.warnings);
    location::update_backups(&pack.copies);
    console::print_lines([pack.describe(&args.output)])
}

fn import(args: Import) -> Outcome {
    let experiment = own_study(args.experiment)?;
    let folder = args.results.unwrap_or(default_folder(&experiment));
    let import = shoal_jatos::import(&experiment, &folder, &args.file)?;
    for tally in &import.tallies {
        console::print_lines(tally.sentences())?;
        location::update_backups(&tally.copies);
    }
    console::warn_of_each(&import.warnings);
    import.unerased.iter().for_each(console::error);
    console::fail_unless(import.unerased.is_empty())
}
