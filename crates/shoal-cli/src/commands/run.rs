//! `shoal run`, and plain `shoal`.

use std::path::PathBuf;

use shoal_base::{Problem, name};
use shoal_session::ParticipantId;
use shoal_store::lab::Lab;
use shoal_store::results::{default_folder, default_mode};
use shoal_study::experiment::{Experiment, Station};

use crate::console::{self, Failure, Outcome};
use crate::{gui, legibility};

/// Run lab sessions (the same as plain `shoal`)
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  shoal run\n  shoal run my-study/experiment.toml --windowed\n  shoal run --station B --first-slot 16"
)]
pub(crate) struct Args {
    /// The experiment file [default: experiment.toml, or else a demonstration]
    pub(crate) experiment: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) options: Options,
}

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The id to fill in on the start screen [default: the next free one]
    #[arg(long, value_name = "ID")]
    participant: Option<String>,
    /// The study's results folder [default: results/STUDY-ID beside the experiment file]
    #[arg(long, value_name = "DIR")]
    results: Option<PathBuf>,
    /// Open a window instead of filling the screen
    #[arg(long)]
    windowed: bool,
    /// This computer's id prefix, when several collect for one study
    #[arg(long, value_name = "PREFIX", value_parser = name::prefix)]
    station: Option<String>,
    /// The first slot of the balanced schedule that this computer hands out
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=Station::MAX_FIRST_SLOT))]
    first_slot: Option<u64>,
}

pub(crate) fn run(
    Args {
        experiment,
        options,
    }: Args,
) -> Outcome {
    let participant = options
        .participant
        .as_deref()
        .map(ParticipantId::new)
        .transpose()
        .map_err(Failure::Usage)?;
    let mut experiment = Experiment::find(experiment.as_deref())?;
    experiment.check_for_window()?;
    let station = &mut experiment.station;
    station.prefix = options.station.unwrap_or(station.prefix.clone());
    station.first_slot = options
        .first_slot
        .map_or(station.first_slot, |slot| slot as usize);
    legibility::warnings(&experiment)?
        .into_iter()
        .for_each(console::warn);
    gui::require()?;

    let folder = options
        .results
        .unwrap_or_else(|| default_folder(&experiment));
    let mode = default_mode(&experiment);
    let mut lab = Lab::open(experiment, &folder, mode)?;
    // So that a prefix or id that another station uses is known before the first participant.
    lab.wait_for_backups(std::time::Duration::from_secs(2));
    let overview = lab.overview()?;
    overview.warnings.iter().for_each(console::warn);
    if let Some(id) = participant.as_ref().filter(|id| {
        overview
            .resumable
            .iter()
            .all(|one| one.participant.key() != id.key())
    }) {
        lab.check_unused(id)?;
    }
    Ok(show(lab, participant, options.windowed)?)
}

#[cfg(feature = "gui")]
fn show(lab: Lab, participant: Option<ParticipantId>, windowed: bool) -> Result<(), Problem> {
    let options = shoal_app::session::Options {
        windowed,
        participant: participant.map(String::from),
        autopilot: None,
    };
    let (farewell, outcome) = shoal_app::session::run(lab, options);
    farewell.iter().for_each(console::warn);
    outcome
}

#[cfg(not(feature = "gui"))]
fn show(_: Lab, _: Option<ParticipantId>, _: bool) -> Result<(), Problem> {
    gui::require()
}
