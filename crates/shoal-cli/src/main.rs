//! The `shoal` command: argument parsing and dispatch.

mod commands;
mod console;
mod deliver;
mod gui;
mod launch;
mod location;
mod server;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use crate::commands::{Command, run};
use crate::console::Failure;

#[derive(Parser)]
#[command(
    name = "shoal",
    version,
    args_conflicts_with_subcommands = true,
    max_term_width = 100
)]
#[command(about = "Run perceptual experiments on flocking, from consent form to results section.\nWith no command, opens the study in this folder or at PATH, or else the home screen.", long_about = None)]
#[command(
    after_help = "Examples:\n  shoal init my-study     write a study to edit\n  shoal pilot             try it with simulated participants\n  shoal                   run a session\n  shoal report            analyse the votes"
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// An experiment file, or a study's folder
    path: Option<PathBuf>,
    #[command(flatten)]
    session: run::Options,
}

fn main() -> ExitCode {
    let Cli {
        command,
        path,
        session,
    } = Cli::parse();
    if path.as_deref().is_some_and(launch::is_mistyped_command) {
        // Parsed again with no place for a path, it gets clap's suggestion.
        let strict = <Command as clap::Subcommand>::augment_subcommands(
            clap::Command::new("shoal").args_conflicts_with_subcommands(true),
        );
        <run::Options as clap::Args>::augment_args(strict).get_matches();
    }
    let experiment = path.or_else(launch::study_beside_program);
    let outcome = match command {
        Some(command) => command.run(),
        None => run::open(
            run::Args {
                experiment,
                options: session,
            },
            true,
        ),
    };
    let code = match outcome {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Reported) => ExitCode::FAILURE,
        Err(Failure::Data(problem)) => {
            console::error(problem);
            ExitCode::FAILURE
        }
        Err(Failure::Usage(problem)) => {
            console::error(problem);
            ExitCode::from(2)
        }
    };
    launch::keep_error_in_view();
    code
}
