//! `shoal withdraw`.

use std::path::PathBuf;

use shoal_base::Problem;
use shoal_session::ParticipantId;
use shoal_store::copies::Withdrawal;
use shoal_store::folder::Token;

use crate::console::{self, Failure, Outcome};
use crate::location::Location;

/// Erase one participant from the results, every backup, and each export and report that Shoal wrote
///
/// Only the id and the session's token stay, in withdrawn.csv. A file that you have edited is never
/// changed. The exit code is 1 while such a file or a backup may still hold their data. Deal with it, then run the same command again.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  shoal withdraw P007\n  shoal withdraw P007 --results results/boid-realism --yes"
)]
pub(crate) struct Args {
    /// The id that the participant was shown
    id: String,
    #[command(flatten)]
    location: Location,
    /// The session's token, if several people have had the same id
    #[arg(long, value_name = "TOKEN", value_parser = Token::parse)]
    session: Option<Token>,
    /// Confirm that a file which Shoal listed no longer holds their data; may be repeated
    #[arg(long, value_name = "FILE")]
    cleared: Vec<PathBuf>,
    /// Do not ask first
    #[arg(long, short)]
    yes: bool,
}

pub(crate) fn run(args: Args) -> Outcome {
    let id = ParticipantId::new(&args.id).map_err(Failure::Usage)?;
    let found = args.location.open_to_change()?;
    let store = &found.store;
    let withdrawal = found.prepare_withdrawal(&id, args.session.as_ref())?;
    if !args.yes && !store.unfinished_erasures().contains(&withdrawal.person) {
        confirm(&question(&withdrawal, store.folder().to_owned()))?;
    }
    for file in &args.cleared {
        found.note_cleared(&withdrawal, file)?;
    }
    let erasure = found.withdraw(&withdrawal)?;
    console::print_lines(&erasure.done)?;
    erasure.warnings.iter().for_each(console::warn);
    erasure.remaining.iter().for_each(console::error);
    if erasure.remaining.is_empty() {
        return Ok(());
    }
    console::error(format_args!(
        "{} is not wholly erased. Deal with the problems above, then run this command again.",
        withdrawal.id
    ));
    Err(Failure::Reported)
}

fn question(withdrawal: &Withdrawal, results: PathBuf) -> String {
    let session = (withdrawal.session.as_ref()).map(|session| format!(" ({})", session.describe()));
    let places = [&results].into_iter().chain(withdrawal.copies());
    format!(
        "This erases {}{} for good from:{}\nShoal also removes their rows from its CSV exports, and deletes its workbooks and reports that include them.\nType yes to go on:",
        withdrawal.id,
        session.unwrap_or_default(),
        String::from_iter(places.map(|folder| format!("\n  {}", folder.display())))
    )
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
