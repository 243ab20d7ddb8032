//! Taking hold of a stored session, to mend, resume or abandon it.

use shoal_base::Problem;
use shoal_session::ParticipantId;

use crate::folder::{Claim, LoggedEvent, Store, StoredSession};

/// Marks an interrupted session as given up. Its votes stay, and its slot goes to the next participant.
pub fn abandon(store: &Store, id: &ParticipantId) -> Result<(), Problem> {
    let (stored, _claim) = claim_unfinished(store, id)?;
    let mut files = stored.mended_files()?;
    files.push_event(LoggedEvent::Abandoned, crate::clock::now());
    store.put(&files, Some(&stored.folder), false, &store.lock()?)?;
    Ok(())
}

pub(super) fn claim_stored(
    store: &Store,
    id: &ParticipantId,
) -> Result<(StoredSession, Claim), Problem> {
    let claim = store.claim_id(&store.session(id)?.header.participant, &store.lock()?)?;
    // Read again, now that nobody else can add to it.
    Ok((store.session(id)?, claim))
}

/// Takes hold of an interrupted session, so that nobody else resumes it.
pub fn claim_unfinished(
    store: &Store,
    id: &ParticipantId,
) -> Result<(StoredSession, Claim), Problem> {
    let (stored, claim) = claim_stored(store, id)?;
    match stored.status() {
        _ if stored.is_open() => Ok((stored, claim)),
        ended => Err(Problem::new(
            format!("participant {id}"),
            format!("this session is over ({})", ended.name()),
            "`shoal status` lists the unfinished ones.",
        )),
    }
}
