//! When a participant erases themselves, the copies are erased on a thread, as `shoal withdraw` would.

use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use shoal_base::Problem;
use shoal_session::ParticipantId;

use crate::copies::{Copies, Erasure};
use crate::folder::{Identity, Token};

/// The erasure of one participant's copies.
#[derive(Clone)]
pub struct SelfErasure {
    /// Who asked for it.
    pub participant: ParticipantId,
    pub token: Token,
    outcome: Arc<OnceLock<Erasure>>,
}

impl SelfErasure {
    pub(crate) fn start(copies: Copies, identity: Identity) -> Self {
        let erasure = Self {
            participant: identity.participant.clone(),
            token: identity.token.clone(),
            outcome: Arc::default(),
        };
        let outcome = Arc::clone(&erasure.outcome);
        thread::spawn(move || {
            let withdrawal = copies.withdrawal_of(identity.into());
            let failed = |problem| Erasure {
                remaining: vec![problem],
                ..Erasure::default()
            };
            outcome.get_or_init(|| copies.withdraw(&withdrawal).unwrap_or_else(failed));
        });
        erasure
    }

    pub(crate) fn wait(&self, until: Instant) {
        while self.outcome.get().is_none() && Instant::now() < until {
            thread::sleep(Duration::from_millis(5));
        }
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.outcome.get().is_some()
    }

    /// Each place where they may still be; empty once the erasure is complete.
    pub fn remaining(&self) -> Vec<Problem> {
        if let Some(erasure) = self.outcome.get() {
            return erasure.remaining.clone();
        }
        let id = &self.participant;
        let cause = format!("{id} may still be in them: a drive has not answered yet");
        vec![Problem::new("the backups", cause, "Check the drives.")]
    }

    /// What Shoal cannot reach, such as a download.
    pub fn warnings(&self) -> &[Problem] {
        self.outcome.get().map_or(&[], |erasure| &erasure.warnings)
    }

    /// What the experimenter is told above those places. `again` says how to erase the rest.
    pub fn summary(&self, again: &str) -> String {
        let id = &self.participant;
        match self.remaining().is_empty() {
            true => format!(
                "{id} chose to be erased, and is gone from the results, each backup, and the exports and reports that Shoal could reach."
            ),
            false => format!(
                "{id} chose to be erased, but some of their data may remain. Deal with the problems below, then {again}"
            ),
        }
    }
}
