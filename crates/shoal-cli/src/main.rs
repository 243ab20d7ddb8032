//! The `shoal` command: argument parsing and dispatch.

mod commands;
mod console;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::commands::{epidemic, explore, power, render, report, reproduce, simulate};
use crate::console::{Failure, Outcome};

/// Run perceptual experiments on flocking, from consent form to results section.
#[derive(Parser)]
#[command(name = "shoal", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Report(report::Args),
    Reproduce(reproduce::Args),
    Power(power::Args),
    Explore(explore::Args),
    Simulate(simulate::Args),
    Render(render::Args),
    Epidemic(epidemic::Args),
}

fn dispatch(command: Command) -> Outcome {
    match command {
        Command::Report(args) => report::run(args),
        Command::Reproduce(args) => reproduce::run(args),
        Command::Power(args) => power::run(args),
        Command::Explore(args) => explore::run(args),
        Command::Simulate(args) => simulate::run(args),
        Command::Render(args) => render::run(args),
        Command::Epidemic(args) => epidemic::run(args),
    }
}

fn main() -> ExitCode {
    match dispatch(Cli::parse().command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Reported) => ExitCode::FAILURE,
        Err(Failure::Data(problem)) => {
            console::error(problem);
            ExitCode::FAILURE
        }
        Err(Failure::Usage(problem)) => {
            console::error(problem);
            ExitCode::from(2)
        }
    }
}
