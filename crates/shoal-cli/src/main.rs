//! The `shoal` command: argument parsing and dispatch.

mod commands;
mod console;
mod gui;
mod launch;
mod legibility;
mod location;
mod server;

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
#[command(about = "Run perceptual experiments on flocking, from consent form to results section.\nWith no command, starts a lab session.", long_about = None)]
#[command(
    after_help = "Examples:\n  shoal init my-study     write a study to edit\n  shoal pilot             try it with simulated participants\n  shoal                   run a session\n  shoal report            analyse the votes"
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    session: run::Options,
}

fn main() -> ExitCode {
    let Cli { command, session } = Cli::parse();
    let command = command.unwrap_or_else(|| {
        Command::Run(run::Args {
            experiment: launch::study_beside_program(),
            options: session,
        })
    });
    let code = match command.run() {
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
