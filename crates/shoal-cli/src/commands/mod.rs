//! One file for each command: its arguments and its `run`.

use crate::console::Outcome;

mod abandon;
mod backup;
mod check;
mod completions;
mod epidemic;
mod exclude;
mod explore;
mod export;
mod fit;
mod init;
mod jatos;
mod measure;
mod model_args;
mod payments;
mod pilot;
mod plan;
mod power;
mod render;
mod renumber;
mod replay;
mod report;
mod reproduce;
mod restore;
pub(crate) mod run;
mod serve;
mod sheet_args;
mod simulate;
mod status;
mod table_args;
mod withdraw;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Run(run::Args),
    Serve(serve::Args),
    #[command(subcommand)]
    Jatos(jatos::Command),
    Init(init::Args),
    Check(check::Args),
    Pilot(pilot::Args),
    Plan(plan::Args),
    Status(status::Args),
    Export(export::Args),
    Report(report::Args),
    Reproduce(reproduce::Args),
    Power(power::Args),
    Payments(payments::Args),
    Exclude(exclude::Args),
    Withdraw(withdraw::Args),
    Abandon(abandon::Args),
    Backup(backup::Args),
    Restore(restore::Args),
    Renumber(renumber::Args),
    Replay(replay::Args),
    Explore(explore::Args),
    Simulate(simulate::Args),
    Measure(measure::Args),
    Fit(fit::Args),
    Render(render::Args),
    Epidemic(epidemic::Args),
    Completions(completions::Args),
}

impl Command {
    pub(crate) fn run(self) -> Outcome {
        match self {
            Self::Run(args) => run::run(args),
            Self::Serve(args) => serve::run(args),
            Self::Jatos(command) => jatos::run(command),
            Self::Payments(args) => payments::run(args),
            Self::Init(args) => init::run(args),
            Self::Check(args) => check::run(args),
            Self::Pilot(args) => pilot::run(args),
            Self::Plan(args) => plan::run(args),
            Self::Status(args) => status::run(args),
            Self::Export(args) => export::run(args),
            Self::Report(args) => report::run(args),
            Self::Reproduce(args) => reproduce::run(args),
            Self::Power(args) => power::run(args),
            Self::Exclude(args) => exclude::run(args),
            Self::Withdraw(args) => withdraw::run(args),
            Self::Abandon(args) => abandon::run(args),
            Self::Backup(args) => backup::run(args),
            Self::Restore(args) => restore::run(args),
            Self::Renumber(args) => renumber::run(args),
            Self::Replay(args) => replay::run(args),
            Self::Explore(args) => explore::run(args),
            Self::Simulate(args) => simulate::run(args),
            Self::Measure(args) => measure::run(args),
            Self::Fit(args) => fit::run(args),
            Self::Render(args) => render::run(args),
            Self::Epidemic(args) => epidemic::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}
