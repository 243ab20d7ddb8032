//! `shoal completions`.

use clap::CommandFactory;

use crate::console::{self, Outcome};

/// Print a script that completes Shoal's commands in your shell
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  shoal completions bash > ~/.local/share/bash-completion/completions/shoal\n  shoal completions powershell >> $PROFILE"
)]
pub(crate) struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

pub(crate) fn run(args: Args) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "shoal", &mut script);
    console::print_bytes(&script)
}
