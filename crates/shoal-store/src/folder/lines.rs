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
    let digests = |line: journal::Line| journal::line_digests(line.text.as_bytes());
    votes.chain(events).flat_map(digests).flatten().collect()
}

/// An event names nobody, but its checksum covers the session's token.
pub(super) fn has_event_of<'a>(token: &Token, lines: impl Iterator<Item = &'a str>) -> bool {
    (lines.enumerate()).any(|(index, line)| {
        line.starts_with('{') && parse_event(token, true, index, line).is_some()
    })
}

pub(super) fn holds_events_of(folder: &Path, token: &Token) -> bool {
    let lines = journal::separate_lines(&folder.join(EVENTS));
    has_event_of(token, lines.iter().map(|line| line.text.as_str()))
}

impl Store {
    /// Whose a folder is that has lost its header, if this store has a copy of it or its recruiter's id.
    pub(crate) fn identify(&self, folder: &Path, id: &ParticipantId) -> Option<Identity> {
        let lines = timed_lines(folder);
        let copies = self.folders_of(|found| found.participant.key() == id.key());
        let mut copies = copies.into_iter().flatten();
        let copy = copies.find(|(copy, _)| !lines.is_disjoint(&timed_lines(copy)));
        copy.map(|(_, identity)| identity).or_else(|| {
            let mut tokens = self.recruiter_id_tokens().into_iter();
            let token = tokens.find(|token| holds_events_of(folder, token))?;
            let participant = ParticipantId::new(&shoal_files::paths::name(folder)).ok()?;
            Some(Identity { participant, token })
        })
    }
}
