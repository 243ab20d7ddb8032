//! `shoal abandon`.

use shoal_session::ParticipantId;
use shoal_store::lab;

use crate::console::{self, Failure, Outcome};
use crate::location::{self, Location};

/// Give up an interrupted session: its votes stay, and the next person gets its place
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  shoal abandon P007")]
pub(crate) struct Args {
    /// An unfinished participant, as `shoal status` lists them
    id: String,
    #[command(flatten)]
    location: Location,
}

pub(crate) fn run(args: Args) -> Outcome {
    let id = ParticipantId::new(&args.id).map_err(Failure::Usage)?;
    let found = args.location.open_to_change()?;
    lab::abandon(&found.store, &id)?;
    location::update_backups(&found);
    console::print(&format!("{id} is marked as abandoned.\n"))
}
