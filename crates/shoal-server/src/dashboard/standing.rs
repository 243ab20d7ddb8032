//! How far each participant has come.

use shoal_session::SessionStatus;
use shoal_store::clock;
use shoal_store::folder::StoredSession;
use shoal_store::lab::SessionSummary;
use shoal_store::results::status::Status;

use crate::site::Site;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Category {
    /// And will be analysed.
    Finished,
    UnderWay,
    DroppedOut,
    Left,
    Excluded,
}

impl Category {
    pub(crate) fn of(site: &Site, summary: &SessionSummary) -> Self {
        match summary.status {
            _ if summary.is_counted() => Self::Finished,
            _ if summary.why_excluded.is_some() => Self::Excluded,
            SessionStatus::Finished => Self::Excluded,
            SessionStatus::Left => Self::Left,
            _ if site.collector.holds_place(summary, clock::now()) => Self::UnderWay,
            SessionStatus::Unfinished | SessionStatus::Abandoned => Self::DroppedOut,
        }
    }
}

/// The sessions of the design that is being served.
pub(crate) fn summaries<'a>(
    site: &Site,
    status: &'a Status,
) -> Vec<(&'a StoredSession, SessionSummary)> {
    let rules = status.exclusion_rules(&site.setup.design, &site.collector.experiment().exclusions);
    let own = (status.sessions.iter()).filter(|session| session.header.design == site.setup.design);
    own.map(|session| (session, SessionSummary::of(session, &rules)))
        .collect()
}
