//! `shoal backup`.

use shoal_study::Problem;

use crate::console::{self, Failure, Outcome};
use crate::location::Location;

/// Bring every backup up to date now, as each session does
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  shoal backup")]
pub(crate) struct Args {
    #[command(flatten)]
    location: Location,
}

pub(crate) fn run(args: Args) -> Outcome {
    let mut found = args.location.open()?;
    let backups = found.backups();
    if backups.is_empty() {
        return Err(Problem::new(
            found.store.folder().display(),
            "this folder has no backups",
            "Name some under `backups` in the experiment file.",
        )
        .into());
    }
    found.store.remember_backups(&backups)?;
    let mut outcome = Ok(());
    for folder in &backups {
        match found.store.back_up(folder, None) {
            Ok(_) => console::print(&format!("{} is up to date.\n", folder.display()))?,
            Err(problem) => {
                console::error(problem);
                outcome = Err(Failure::Reported);
            }
        }
    }
    outcome
}
