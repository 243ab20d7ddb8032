//! Tells whose a folder is by its lines, when its header does not.

use std::collections::HashSet;
use std::path::Path;

use shoal_session::ParticipantId;

use super::header::parse_event;
use super::layout::{EVENTS, VOTES};
use super::{Identity, Store, Token, journal};

/// The digests of the whole votes and events in a folder. Each holds a time to the millisecond, so
/// a folder that has lost its header can be matched by them.
pub(crate) fn timed_lines(folder: &Path) -> HashSet<u64> {
    let lines = |name| journal::separate_lines(&folder.join(name)).into_iter();
    let votes = lines(VOTES).filter(|line| journal::parse_vote_line(1, &line.text).is_some());
    let events = lines(EVENTS).filter(|line| line.text.ends_with('}'));
    (votes
        .chain(events)
        .flat_map(|line| journal::line_digests(line.text.as_bytes()))
        .flatten())
    .collect()
}

/// An event names nobody, but its checksum covers the session's token.
pub(super) fn has_event_of<'a>(token: &Token, lines: impl Iterator<Item = &'a str>) -> bool {
    (lines.enumerate()).any(|(index, line)| {
        line.starts_with('{') && parse_event(token, true, index, line).is_some()
    })
}

pub(super) fn holds_events_of(folder: &Path, token: &Token) -> bool {
    has_event_of(
        token,
        journal::separate_lines(&folder.join(EVENTS))
            .iter()
            .map(|line| line.text.as_str()),
    )
}

impl Store {
    /// Whose a folder is that has lost its header, if this store has a copy of it or its recruiter's id.
    pub(crate) fn identify(&self, folder: &Path, id: &ParticipantId) -> Option<Identity> {
        let (lines, copies) = (
            timed_lines(folder),
            self.folders_of(|found| found.participant.key() == id.key()),
        );
        let copy = copies
            .into_iter()
            .flatten()
            .find(|(copy, _)| !lines.is_disjoint(&timed_lines(copy)));
        copy.map(|(_, identity)| identity).or_else(|| {
            let token = self
                .recruiter_id_tokens()
                .into_iter()
                .find(|token| holds_events_of(folder, token))?;
            let participant = ParticipantId::new(&shoal_files::paths::name(folder)).ok()?;
            Some(Identity { participant, token })
        })
    }
}
