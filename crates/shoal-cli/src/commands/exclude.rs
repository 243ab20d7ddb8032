//! `shoal exclude`.

use shoal_session::ParticipantId;
use shoal_store::folder::Token;

use crate::console::{self, Failure, Outcome};
use crate::location::{self, Location};

/// Leave a participant out of the analysis, without erasing their answers
///
/// The report gives the reason, and calls the exclusion post hoc. They no longer count towards the planned number, and their place goes to the next participant.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  shoal exclude P007 --why \"The fire alarm went off\"\n  shoal exclude P007 --undo"
)]
pub(crate) struct Args {
    /// The participant, as `shoal status` lists them
    id: String,
    /// The reason. It appears in reports and exports, so leave names out of it
    #[arg(long, value_name = "TEXT", required_unless_present = "undo")]
    why: Option<String>,
    /// Include the participant again
    #[arg(long, conflicts_with = "why")]
    undo: bool,
    #[command(flatten)]
    location: Location,
    /// The session's token, if several sessions in this folder have the same id
    #[arg(long, value_name = "TOKEN", value_parser = Token::parse)]
    session: Option<Token>,
}

pub(crate) fn run(args: Args) -> Outcome {
    let id = ParticipantId::new(&args.id).map_err(Failure::Usage)?;
    let found = args.location.open_to_change()?;
    let session = (found.store).exclude(&id, args.session.as_ref(), args.why.as_deref())?;
    location::update_backups(&found);
    let id = found.store.lists()?.id_of_person(&session.identity.into());
    console::print(&match args.undo {
        true => format!(
            "{id} is no longer excluded by hand. The rules under [exclude] still apply to them.\n"
        ),
        false => format!(
            "{id} is excluded, and their answers are kept. Make any exports and reports again.\n"
        ),
    })
}
