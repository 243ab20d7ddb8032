//! A lab session that this computer's browser shows, as one with videos must be. The page runs its
//! own copy of the session, and the lab saves what that records as it would for the window.

use shoal_session::{Checkpoint, Record};

use super::Lab;

impl Lab {
    /// The session as it stood when it was begun or resumed.
    pub fn checkpoint(&self) -> Option<Checkpoint> {
        let running = self.running.as_ref()?;
        Some(Checkpoint {
            script: running.session.script().clone(),
            participant: running.session.participant().clone(),
            trials: running.session.trials().to_vec(),
            position: running.start.clone(),
        })
    }

    /// Saves what the page has recorded. Call it only while there is no [`Self::trouble`].
    pub fn adopt(&mut self, record: Record) {
        if let Some(running) = &mut self.running {
            running.session.adopt(record);
        }
        self.save();
    }

    /// A trial may then have been watched twice, so it counts as a resumption.
    pub fn note_reload(&mut self) {
        if let Some(running) = &mut self.running {
            running.writer.note_reload();
        }
    }
}
