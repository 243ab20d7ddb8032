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
#[command(about = "Ask people whether simulated motion looks real, and analyse their answers.\nWith no command, Shoal opens the study in this folder or at PATH, or else the home screen.", long_about = None)]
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
    launch::explain_panics();
    let cli = Cli::parse();
    if cli.path.as_deref().is_some_and(launch::is_mistyped_command) {
        // Parsed again with no place for a path, it gets clap's suggestion.
        let strict = <Command as clap::Subcommand>::augment_subcommands(
            clap::Command::new("shoal").args_conflicts_with_subcommands(true),
        );
        <run::Options as clap::Args>::augment_args(strict).get_matches();
    }
    let experiment = cli.path.or_else(launch::study_beside_program);
    let outcome = match cli.command {
        Some(command) => command.run(),
        None => run::open(experiment, cli.session, true),
    };
    let Err(failure) = outcome else {
        return ExitCode::SUCCESS;
    };
    if let Some(code) = gui::start_with_next_backend() {
        return code;
    }
    let (code, problem) = match failure {
        Failure::Reported => (1, None),
        Failure::Data(problem) => (1, Some(problem)),
        Failure::Usage(problem) => (2, Some(problem)),
    };
    problem.iter().for_each(console::error);
    launch::keep_error_in_view();
    ExitCode::from(code)
}
