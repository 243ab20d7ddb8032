//! `shoal withdraw`.

use std::path::PathBuf;

use shoal_study::Problem;
use shoal_study::results::exports_folder;
use shoal_study::store::{ParticipantId, Store};

use crate::console::{self, Failure, Outcome};
use crate::location::Location;

/// Erase one participant from the results and every backup
///
/// Only the id stays, in withdrawn.csv. Exits 1 when a backup could not be reached: connect it and
/// run the same command again.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  shoal withdraw P007\n  shoal withdraw P007 --results results/boid-realism --yes"
)]
pub(crate) struct Args {
    /// The id that the participant was shown
    id: String,
    #[command(flatten)]
    location: Location,
    /// Do not ask first
    #[arg(long, short)]
    yes: bool,
}

pub(crate) fn run(args: Args) -> Outcome {
    let id = ParticipantId::new(&args.id).map_err(Failure::Usage)?;
    let found = args.location.open()?;
    let (store, backups) = (&found.store, found.every_backup());
    // A shared backup may hold another station's participant.
    let in_backup = |folder: &PathBuf| {
        Store::open(folder)
            .and_then(|backup| backup.knows(&id))
            .unwrap_or(false)
    };
    if !store.knows(&id)? && !backups.iter().any(in_backup) {
        return Err(store.unknown_participant(&id).into());
    }
    if !args.yes {
        let places: String = backups
            .iter()
            .map(|folder| format!("\n  {}", folder.display()))
            .collect();
        confirm(&format!(
            "This erases {id} for good from:\n  {}{places}\nType yes to go on:",
            store.folder().display()
        ))?;
    }

    let erasures = store.withdraw(&id, &backups)?;
    console::print(&format!("Erased {id} from {}.\n", store.folder().display()))?;
    for erasure in &erasures {
        match &erasure.failure {
            None => console::print(&format!(
                "Erased {id} from the backup {}.\n",
                erasure.folder.display()
            ))?,
            Some(problem) => console::error(Problem {
                cause: format!("{id} may still be in this backup: {}", problem.cause),
                ..problem.clone()
            }),
        }
    }
    let exports = exports_folder(store.folder());
    let hint = if exports.exists() {
        format!(", such as those in {}", exports.display())
    } else {
        String::new()
    };
    console::warn(format_args!(
        "earlier exports and reports still hold {id}{hint}.\n  Delete them, and make them again."
    ));
    if erasures.iter().all(|erasure| erasure.failure.is_none()) {
        Ok(())
    } else {
        Err(Failure::Reported)
    }
}

fn confirm(question: &str) -> Result<(), Problem> {
    console::note(question);
    let mut answer = String::new();
    let is_answered = std::io::stdin().read_line(&mut answer).is_ok();
    if is_answered && matches!(answer.trim().to_lowercase().as_str(), "y" | "yes") {
        return Ok(());
    }
    Err(Problem::new(
        "withdraw",
        "it was not confirmed, so nothing was erased",
        "Answer yes, or add --yes.",
    ))
}
