//! `shoal restore`.

use std::path::PathBuf;

use shoal_base::Problem;
use shoal_base::text::count;
use shoal_store::folder::Store;
use shoal_store::results::status::Status;

use crate::console::{self, Failure, Outcome};
use crate::location::Location;

/// Bring lost and damaged sessions back from the backups
///
/// A file that is replaced is kept in the results folder, under set-aside. Votes given after the
/// backup was made stay. Exits 1 when anything is still lost or damaged.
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
    let sources = if args.from.is_empty() {
        found.every_copy()
    } else {
        args.from
    };
    if sources.is_empty() {
        return Err(Problem::new(
            found.store.folder().display(),
            "no backup of this folder can be found",
            "Connect its drive, or name it with --from.",
        )
        .into());
    }
    let wholly = if args.all {
        sources.clone()
    } else {
        found.successors()
    };
    let restoration = found
        .store
        .restore(&sources, &wholly, &found.every_copy())?;
    // So that a withdrawal finds them.
    for source in sources
        .iter()
        .filter(|one| !found.successors().contains(one))
    {
        if Store::open(source).is_ok_and(|one| one.study() == found.store.study()) {
            found.store.remember_backup(source)?;
        }
    }
    for sentence in &restoration.restored {
        console::print(&format!("{sentence}\n"))?;
    }
    restoration.warnings.iter().for_each(console::warn);
    let mut problems = restoration.problems;
    problems.extend(Status::of(&found.store, &[])?.damage.into_iter().map(|damage| Problem {
        next_step: "No backup that was reached could mend this. `shoal status` says what else to do.".into(),
        ..damage
    }));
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
    if problems.is_empty() {
        Ok(())
    } else {
        Err(Failure::Reported)
    }
}
