//! `shoal replay`.

use shoal_session::ParticipantId;
use shoal_store::folder::Mode;
use shoal_store::replay::Replay;
use shoal_study::experiment::Experiment;
use shoal_study::legibility;
#[cfg(not(feature = "gui"))]
use {shoal_base::Problem, shoal_store::folder::StoredSession};

use crate::console::{self, Failure, Outcome};
use crate::gui;
use crate::location::Location;

/// Show again what a participant saw, after checking that the replay is exact
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  shoal replay P007 3\n  shoal replay P007 3 --check")]
pub(crate) struct Args {
    /// The participant
    id: String,
    /// The trial, as in the trial_index column: 1 is the first after the practice
    trial: usize,
    #[command(flatten)]
    location: Location,
    /// Only check that the replay matches what was shown, and open no window
    #[arg(long)]
    check: bool,
    /// Use an ordinary window, not the full screen. A trial with videos always opens in a browser
    #[arg(long, conflicts_with = "check")]
    windowed: bool,
}

pub(crate) fn run(args: Args) -> Outcome {
    let id = ParticipantId::new(&args.id).map_err(Failure::Usage)?;
    let found = args.location.open()?;
    let session = found.store.session(&id)?;
    let replay = Replay::of(&session, args.trial)?;
    let trial = &replay.trial;
    let is_simulated = session.header.mode == Mode::Simulated;
    let simulated = if is_simulated { " (simulated)" } else { "" };
    let condition = if trial.condition.is_empty() {
        String::new()
    } else {
        format!(" at {}", trial.condition)
    };
    console::print(&format!(
        "{}{simulated}, trial {}: {} {}{condition}, seed {}\nThey {} after {:.1} s. The state at tick {} matches the stored hash {}.\n",
        replay.participant,
        trial.index,
        trial.factor,
        trial.options().join(", "),
        trial.seed,
        trial.describe(&replay.answer),
        replay.seconds,
        replay.hash_tick,
        replay.state_hash
    ))?;
    for (number, panel) in (1..).zip(&trial.panels) {
        if let Some((file, path)) = panel
            .stimulus
            .media()
            .and_then(|file| Some((file, file.at_hand.path.as_ref()?)))
        {
            console::print(&format!(
                "Panel {number} was {} of {}, stored as {}\n",
                file.name,
                panel.level,
                path.display()
            ))?;
        }
    }
    replay.caveat.iter().for_each(console::note);
    if args.check {
        return Ok(());
    }
    if let Err(problem) = gui::require() {
        console::warn(problem.instead("The trial was checked, but is not shown."));
        return Ok(());
    }
    let readable_font = |experiment: &Experiment| {
        legibility::warnings(experiment).ok()?;
        experiment.read_font().ok()?
    };
    let font = found.experiment.as_deref().and_then(readable_font);
    Ok(show(session, args.trial, font, args.windowed)?)
}

#[cfg(feature = "gui")]
use shoal_app::replay::run as show;

#[cfg(not(feature = "gui"))]
fn show(_: StoredSession, _: usize, _: Option<Vec<u8>>, _: bool) -> Result<(), Problem> {
    gui::require()
}
