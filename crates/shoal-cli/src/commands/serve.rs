//! `shoal serve`.

use std::path::{Path, PathBuf};

use shoal_base::{Problem, name};
use shoal_pilot::ID_PREFIX;
use shoal_store::folder::{Mode, Store};
use shoal_store::results::{default_folder, default_mode, pilot_folder};
use shoal_study::experiment::{Experiment, Station, keys};

use crate::console::{self, Outcome};
use crate::server;

/// Run the study in a browser, from a link
///
/// It serves until Ctrl-C. To reach people elsewhere, put it behind a proxy with HTTPS.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  shoal serve --simulated\n  shoal serve my-study --listen 127.0.0.1:8081"
)]
pub(crate) struct Args {
    /// The experiment file [default: experiment.toml, or else a demonstration]
    experiment: Option<PathBuf>,
    /// The address and port to listen on
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8080")]
    listen: String,
    /// The study's results folder [default: results/STUDY-ID beside the experiment file]
    #[arg(long, value_name = "DIR")]
    results: Option<PathBuf>,
    /// Try the study without collecting real data. Answers go to results/STUDY-ID-simulated
    #[arg(long)]
    simulated: bool,
    /// The id prefix of those who take part online
    #[arg(long, value_name = "PREFIX", value_parser = name::prefix, default_value = shoal_store::online::ID_PREFIX, conflicts_with = "simulated")]
    station: String,
    /// The place in the schedule at which this server starts, when other computers also collect
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=keys::MAX_FIRST_SLOT))]
    first_slot: Option<u64>,
    /// Confirm that you want to collect with a changed design. You need this only once for each change
    #[arg(long)]
    new_design: bool,
}

pub(crate) fn run(args: Args) -> Outcome {
    let mut experiment = Experiment::find(args.experiment.as_deref())?;
    let (mode, folder, prefix) = match args.simulated {
        true => (Mode::Simulated, pilot_folder(&experiment), ID_PREFIX.into()),
        false => (
            default_mode(&experiment),
            default_folder(&experiment),
            args.station,
        ),
    };
    let first_slot = args
        .first_slot
        .map_or(experiment.station.first_slot, |slot| slot as usize);
    experiment.station = Station { prefix, first_slot };
    let folder = args.results.unwrap_or(folder);
    if mode == Mode::Real {
        experiment
            .check_filled_in()
            .map_err(|problem| problem.then("To try the study as it is, add --simulated."))?;
        settle_design(&experiment, &folder, args.new_design)?;
    }
    server::serve(experiment, &folder, mode, &args.listen)
}

/// Refuses a new design, unless it `is_wanted`.
pub(super) fn settle_design(
    experiment: &Experiment,
    folder: &Path,
    is_wanted: bool,
) -> Result<(), Problem> {
    match (Store::new_design_in(folder, experiment)?, is_wanted) {
        (Some(new), false) => return Err(new.problem(experiment)),
        (Some(_), true) => {
            Store::create(folder, &experiment.study.id, Mode::Real)?.accept_design(experiment)?
        }
        (None, true) => console::warn(Problem::new(
            "--new-design",
            "there is no new design to confirm",
            "Take the flag out of any script or service. Otherwise a later edit could start a new design without warning you.",
        )),
        (None, false) => {}
    }
    Ok(())
}
