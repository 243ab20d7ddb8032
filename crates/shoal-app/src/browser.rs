//! Trials with videos, which the window hands to this computer's browser.

use shoal_base::Problem;
use shoal_server::local::{LocalPage, Presentation, Purpose};
use shoal_session::Checkpoint;
use shoal_study::experiment::Experiment;

/// Serves the session, and asks the desktop to open it.
pub(crate) fn open(
    experiment: &Experiment,
    session: Checkpoint,
    purpose: Purpose,
    presentation: Presentation,
) -> Result<LocalPage, Problem> {
    let page = LocalPage::open(experiment, session, purpose, presentation)?;
    visit(page.url());
    Ok(page)
}

/// The desktop does not say whether that worked, so whoever calls this also shows the address.
pub(crate) fn visit(url: &str) {
    // A unit test must start no browser.
    let _ = cfg!(test) || open::that_detached(url).is_ok();
}
