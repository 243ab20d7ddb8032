//! `shoal backup`.

use std::path::PathBuf;

use shoal_base::Problem;
use shoal_files::paths;
use shoal_store::folder::SAME_DRIVE;

use crate::console::{self, Failure, Outcome};
use crate::location::Location;

/// Bring every backup up to date now, as each session does
///
/// A backup's folder is made on its first use only. After that, a missing one means that its drive
/// is not connected.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  shoal backup\n  shoal backup --forget /media/old-stick/study")]
pub(crate) struct Args {
    #[command(flatten)]
    location: Location,
    /// Give up a backup or station that is lost for good. If the study still names it, it is made anew next time
    #[arg(long, value_name = "DIR")]
    forget: Option<PathBuf>,
}

pub(crate) fn run(args: Args) -> Outcome {
    let found = args.location.open_to_change()?;
    if let Some(folder) = &args.forget {
        return console::print(&(found.forget(folder)? + "\n"));
    }
    let (store, backups) = (&found.store, found.backups());
    if backups.is_empty() {
        return Err(Problem::new(
            store.folder().display(),
            "this folder has no backups",
            "Name some under `backups` in the experiment file.",
        )
        .into());
    }
    let mut outcome = Ok(());
    for folder in &backups {
        let copied = store
            .back_up(folder, None)
            .and_then(|erasure| Ok((erasure, store.backup_contents(folder, None)?)));
        let problems = match copied {
            Ok((erasure, contents)) => {
                for sentence in &erasure.done {
                    console::print(&format!("{sentence}\n"))?;
                }
                erasure.elsewhere.iter().for_each(console::warn);
                let caveat = match paths::on_same_drive(store.folder(), folder) {
                    true => format!(" It is {SAME_DRIVE}."),
                    false => String::new(),
                };
                console::print(&format!("{} is up to date.{caveat}\n", folder.display()))?;
                contents.clashes.iter().for_each(console::warn);
                [erasure.remaining, contents.losses()].concat()
            }
            Err(problem) => vec![problem],
        };
        for problem in problems {
            console::error(problem);
            outcome = Err(Failure::Reported);
        }
    }
    outcome
}
