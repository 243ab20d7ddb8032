//! `shoal explore`.

use shoal_view::StimulusSpec;

use super::model_args::{self, Assignment};
use crate::console::Outcome;
use crate::gui;

/// Play with a flock in a window, to pick a study's levels
///
/// When the window closes, the last settings are printed as experiment TOML.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  shoal explore\n  shoal explore --set amount=300 --set edges=wrap\n  shoal explore --set model=burst-coast"
)]
pub(crate) struct Args {
    /// Start with a flock setting changed; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Assignment>,
    /// The first seed
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
}

pub(crate) fn run(args: Args) -> Outcome {
    show(model_args::one_stimulus(&args.set)?, args.seed)
}

#[cfg(feature = "gui")]
fn show(params: StimulusSpec, seed: u64) -> Outcome {
    use shoal_app::explore::{self, MAX_BOIDS};

    use crate::console::{self, Failure};

    if params.animals() > MAX_BOIDS {
        return Err(Failure::Usage(shoal_base::Problem::new(
            "--set amount",
            format!("the window holds at most {MAX_BOIDS} boids"),
            "Use fewer, or `shoal simulate` or `shoal render`.",
        )));
    }
    gui::require()?;
    console::print(&explore::run(params, seed)?)
}

#[cfg(not(feature = "gui"))]
fn show(_: StimulusSpec, _: u64) -> Outcome {
    Ok(gui::require()?)
}
