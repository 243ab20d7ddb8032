//! `shoal run`, and plain `shoal`.

use std::path::PathBuf;

use shoal_base::name;
use shoal_session::ParticipantId;
use shoal_store::folder::Store;
use shoal_store::results::default_folder;
use shoal_study::experiment::{DEFAULT_FILE, Experiment, keys};
use shoal_study::legibility;

use crate::console::{self, Failure, Outcome};
use crate::gui;

/// Run lab sessions
///
/// This is like `shoal` with no command, but is meant for scripts. It stops with an error if the study cannot be opened or has a new design. With no study, it runs the demonstration.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  shoal run\n  shoal run my-study/experiment.toml --windowed\n  shoal run --station B --first-slot 16"
)]
pub(crate) struct Args {
    /// The experiment file [default: experiment.toml, or else a demonstration]
    experiment: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

#[derive(clap::Args, Default, PartialEq)]
pub(crate) struct Options {
    /// The id to fill in on the start screen [default: the next free one]
    #[arg(long, value_name = "ID")]
    participant: Option<String>,
    /// The study's results folder [default: results/STUDY-ID beside the experiment file]
    #[arg(long, value_name = "DIR")]
    results: Option<PathBuf>,
    /// Do not go full screen for sessions, whether they run in Shoal's window or, with videos, in a browser
    #[arg(long)]
    windowed: bool,
    /// This computer's id prefix, when several collect for one study
    #[arg(long, value_name = "PREFIX", value_parser = name::prefix)]
    station: Option<String>,
    /// The place in the schedule at which this computer starts, when several collect for one study
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=keys::MAX_FIRST_SLOT))]
    first_slot: Option<u64>,
    /// Confirm that you want to collect with a changed design. You need this only once for each change
    #[arg(long)]
    new_design: bool,
}

pub(crate) fn run(args: Args) -> Outcome {
    open(args.experiment, args.options, false)
}

/// `is_plain` when no command was named, as in a double click.
pub(crate) fn open(experiment: Option<PathBuf>, options: Options, is_plain: bool) -> Outcome {
    let participant = options.participant.as_deref().map(ParticipantId::new);
    let participant = participant.transpose().map_err(Failure::Usage)?;
    let path = experiment
        .or(Some(PathBuf::from(DEFAULT_FILE)).filter(|file| file.symlink_metadata().is_ok()));
    if let Err(no_window) = gui::require() {
        let experiment = Experiment::find(path.as_deref())?;
        experiment.check_for_window()?;
        console::warn_of_each(legibility::warnings(&experiment)?);
        let folder = options.results.unwrap_or(default_folder(&experiment));
        if let Some(new) = Store::new_design_in(&folder, &experiment)?
            && !options.new_design
        {
            console::error(new.problem(&experiment));
        }
        return Err(no_window.into());
    }
    show(path, participant, options, is_plain)
}

#[cfg(feature = "gui")]
fn show(
    path: Option<PathBuf>,
    participant: Option<ParticipantId>,
    options: Options,
    is_plain: bool,
) -> Outcome {
    use shoal_app::shell::{self, Start};

    let names_nothing = path.is_none() && options == Options::default();
    let opening = shoal_app::session::Opening {
        path,
        participant,
        results: options.results,
        prefix: options.station,
        first_slot: options.first_slot.map(|slot| slot as usize),
        windowed: options.windowed,
        accepts_new_design: options.new_design,
        is_demonstration: false,
    };
    let start = match is_plain {
        true if names_nothing => Start::Home,
        true => Start::Study(opening),
        false => Start::StudyOrFail(opening),
    };
    shell::run(start, |warning| console::warn(warning)).map_err(|problems| {
        problems.iter().for_each(console::error);
        Failure::Reported
    })
}

#[cfg(not(feature = "gui"))]
fn show(_: Option<PathBuf>, _: Option<ParticipantId>, _: Options, _: bool) -> Outcome {
    Ok(gui::require()?)
}
