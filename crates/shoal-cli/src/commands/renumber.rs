//! `shoal renumber`.

use shoal_session::ParticipantId;
use shoal_store::folder::Token;

use crate::console::{self, Failure, Outcome};
use crate::location::{self, Location};

/// Give a participant another id, when two people have had the same one
///
/// No stored file is rewritten: the new id is noted in renumbered.csv, which is copied to the backups.
/// `shoal withdraw` still finds the person by the id that they were shown.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  shoal renumber P002 B002 --results station-b")]
pub(crate) struct Args {
    /// The participant's current id
    id: String,
    /// Their new id, which nobody may have had before
    new_id: String,
    #[command(flatten)]
    location: Location,
    /// The session's token, if several sessions in this folder have the same id
    #[arg(long, value_name = "TOKEN", value_parser = Token::parse)]
    session: Option<Token>,
}

pub(crate) fn run(args: Args) -> Outcome {
    let id = ParticipantId::new(&args.id).map_err(Failure::Usage)?;
    let new_id = ParticipantId::new(&args.new_id).map_err(Failure::Usage)?;
    let found = args.location.open_to_change()?;
    let session =
        (found.store).renumber(&id, args.session.as_ref(), &new_id, &found.every_copy())?;
    location::update_backups(&found);
    console::print(&format!(
        "{id} ({}) is now {new_id}. Earlier exports have the old id.\n",
        session.describe()
    ))
}
