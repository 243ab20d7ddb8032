//! `shoal payments`.

use shoal_base::Problem;
use shoal_export as export;
use shoal_session::Venue;
use shoal_store::results::status::Status;

use crate::console::{self, Outcome};
use crate::location::Location;

/// List the recruiter's id of each online participant, and how far they got
///
/// These ids identify people, so they are in no export. Whoever has withdrawn is not listed.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  shoal payments\n  shoal payments --finished")]
pub(crate) struct Args {
    #[command(flatten)]
    location: Location,
    /// Only the ids of those who answered every trial, one on a line, to paste into a recruiter's site
    #[arg(long)]
    finished: bool,
}

pub(crate) fn run(args: Args) -> Outcome {
    let store = args.location.open()?.store;
    let status = Status::of(&store, &[])?;
    status.damage.iter().for_each(console::warn);
    let table = export::payments(&store, &status.sessions, args.finished);
    let headers = status.sessions.iter().map(|session| &session.header);
    let online = headers.filter(|header| header.venue() == Venue::Online);
    let unlisted = online.filter(|header| store.recruiter_id(&header.session).is_none());
    if let unlisted @ 1.. = unlisted.count() {
        let sessions = shoal_base::text::count(unlisted, "online session");
        console::warn(Problem::new(
            store.folder().display(),
            format!("there is no recruiter's id for {sessions}"),
            "Shoal stores these ids only if `id_parameter` is set under [online]. If it was set and the ids are lost, run `shoal restore`.",
        ));
    }
    match args.finished {
        true => console::print_lines(table.rows.iter().map(|row| &row[0])),
        false => console::print(&table.to_csv()),
    }
}
