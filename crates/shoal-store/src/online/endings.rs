//! Sessions that are over, and their erasure. Neither needs a sound session, since its owner is owed
//! the completion link and may be erased whatever has become of the files.

use std::sync::Arc;

use shoal_base::Problem;
use shoal_session::{Checkpoint, Ending, Position};

use super::saving::ending;
use super::{Collector, Refusal, Saved, lock};
use crate::copies::Copies;
use crate::folder::layout::ENDED_EARLY;
use crate::folder::{Key, StoredSession, Token, has_finishing_line};
use crate::lab::SelfErasure;

impl Collector {
    /// The last screen, with today's texts, of a session that cannot be taken up. None unless what is
    /// left of the session shows that it is over.
    pub(super) fn last_screen(&self, token: &Token) -> Result<Option<Checkpoint>, Problem> {
        if let Some(erased) = self.erased(token)? {
            return Ok(Some(erased));
        }
        let Some(place) = lock(&self.sessions).get(token).cloned() else {
            return Ok(None);
        };
        let (identity, folder) = &*lock(&place);
        let ending = match StoredSession::read(folder) {
            Ok(stored) => (!stored.is_open()).then(|| ending(&stored)),
            Err(_) if has_finishing_line(folder) => Some(Ending::Finished),
            Err(_) => folder.join(ENDED_EARLY).exists().then_some(Ending::Kept),
        };
        Ok(ending.map(|ending| Checkpoint {
            participant: identity.participant.clone(),
            ..self.without_session(Position::Ended(ending))
        }))
    }

    /// Erases the key's session here, and starts on its copies.
    pub(super) fn erase(&self, key: &Key) -> Result<Option<Saved>, Refusal> {
        self.with_claim(key, |identity, _, claim| {
            let folder_lock = self.store.lock()?;
            self.store.begin_erasure(&identity.clone().into())?;
            let erased = self.store.erase(identity, &folder_lock);
            drop((folder_lock, claim));
            // Also after a failure, since the session is hidden by now and no request will reach it again.
            let copies = Copies::new(self.store.clone(), Some(Arc::clone(&self.experiment)));
            lock(&self.erasures).push(SelfErasure::start(copies, identity.clone()));
            self.note_change();
            erased?;
            Ok(Saved {
                ending: Some(Ending::PartlyErased),
                participant: identity.participant.clone(),
                real_panel: None,
            })
        })
    }

    /// Whether the key's session had answered every trial, and has been erased since.
    pub fn had_finished_when_erased(&self, key: &Key) -> bool {
        self.store.erased_session_had_finished(&key.token())
    }

    /// The last screen of someone whose session has been erased.
    pub(super) fn erased(&self, token: &Token) -> Result<Option<Checkpoint>, Problem> {
        let lists = self.store.lists()?;
        let is_erased = (lists.withdrawn_sessions()).any(|identity| identity.token == *token);
        // Exports may have been downloaded, so it never claims that every copy is gone.
        Ok(is_erased.then(|| self.without_session(Position::Ended(Ending::PartlyErased))))
    }
}
