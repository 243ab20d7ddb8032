//! `shoal backup`.

use std::path::PathBuf;

use shoal_base::Problem;
use shoal_files::paths;
use shoal_store::copies::BackedUp;
use shoal_store::folder::SAME_DRIVE;

use crate::console::{self, Outcome};
use crate::location::{self, Location};

/// Bring every backup up to date now, as each session does
///
/// A backup's folder is made on its first use only. After that, a missing one means that its drive
/// is not connected.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  shoal backup\n  shoal backup --forget /media/old-stick/study")]
pub(crate) struct Args {
    #[command(flatten)]
    location: Location,
    /// Stop looking for a backup or station that is lost for good. If the study still lists that backup, Shoal creates it again next time
    #[arg(long, value_name = "DIR")]
    forget: Option<PathBuf>,
}

pub(crate) fn run(args: Args) -> Outcome {
    let found = args.location.open_to_change()?;
    if let Some(folder) = &args.forget {
        console::print(&(found.forget(folder)? + "\n"))?;
        location::go_on_erasing(&found);
        return Ok(());
    }
    let (store, backups) = (&found.store, found.backups());
    if backups.is_empty() {
        location::go_on_erasing(&found);
        let (folder, cause) = (store.folder().display(), "this folder has no backups");
        let next_step = "List one or more folders under `backups` in the experiment file.";
        return Err(Problem::new(folder, cause, next_step).into());
    }
    let (mut problems, mut unerased) = (Vec::new(), None);
    for folder in &backups {
        let BackedUp { standing, erasure } = match found.back_up(folder, None) {
            Ok(done) => done,
            Err(problem) => {
                problems.push(problem);
                continue;
            }
        };
        console::print_lines(&erasure.done)?;
        (erasure.warnings.iter().chain(&standing.clashes)).for_each(console::warn);
        if standing.faults.is_empty() {
            let caveat = match paths::on_same_drive(store.folder(), folder) {
                true => format!(" It is {SAME_DRIVE}."),
                false => String::new(),
            };
            console::print(&format!("{} is up to date.{caveat}\n", folder.display()))?;
        }
        for problem in standing.faults.into_iter().chain(standing.losses) {
            problems.extend((!problems.contains(&problem)).then_some(problem));
        }
        unerased = Some(erasure.remaining);
    }
    // No backup was reached, so no erasure has been seen to yet.
    problems.extend(unerased.unwrap_or_else(|| {
        let erasure = found.finish_erasures();
        location::tell_of(&erasure);
        erasure.remaining
    }));
    problems.iter().for_each(console::error);
    console::fail_unless(problems.is_empty())
}
