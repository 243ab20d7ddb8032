//! `shoal restore`.

use std::path::PathBuf;

use shoal_base::text::count;

use crate::console::{self, Outcome};
use crate::location::{self, Location};

/// Bring lost and damaged sessions back from the backups
///
/// A file that is replaced is kept in the results folder, under set-aside. Every intact line
/// stays, also with no backup. Exits 1 when anything is still lost or damaged.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  shoal restore\n  shoal restore --from /media/stick/study --all"
)]
pub(crate) struct Args {
    #[command(flatten)]
    location: Location,
    /// A backup to restore from; may be repeated [default: every one that the results have had]
    #[arg(long, value_name = "DIR")]
    from: Vec<PathBuf>,
    /// Also copy the sessions that other stations put in the backup
    #[arg(long)]
    all: bool,
}

pub(crate) fn run(args: Args) -> Outcome {
    let found = args.location.open_or_remake(&args.from)?;
    let restoration = found.restore(&args.from, args.all)?;
    console::print_lines(&restoration.restored)?;
    location::tell_of(&restoration.erasure);
    console::warn_of_each(&restoration.warnings);
    console::warn_of_each(&restoration.erasure.remaining);
    let problems = restoration.problems;
    if restoration.restored.is_empty() && problems.is_empty() {
        console::print("Nothing needed restoring.\n")?;
    }
    if restoration.of_others > 0 {
        let others = count(restoration.of_others, "session");
        console::note(format_args!(
            "Left in the backups: {others} from other stations. --all copies those too."
        ));
    }
    problems.iter().for_each(console::error);
    console::fail_unless(problems.is_empty())
}
