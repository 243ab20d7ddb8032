//! What a server sees to between requests: its backups, and the copies of those who erased themselves.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::{Collector, lock};
use crate::lab::{Backup, BackupState, SelfErasure, Task};

impl Collector {
    pub(super) fn note_change(&self) {
        self.is_ahead_of_backups.store(true, Ordering::SeqCst);
    }

    pub fn backups(&self) -> Vec<BackupState> {
        self.backups.iter().map(Backup::state).collect()
    }

    /// Starts copying whatever is new, unless the last copy is still under way.
    pub fn back_up(&self) {
        let has_news = self.is_ahead_of_backups.swap(false, Ordering::SeqCst);
        for backup in &self.backups {
            match (backup.state().busy, has_news) {
                (true, true) => self.note_change(),
                (true, false) => {}
                (false, true) => backup.request(Task::CopyAll),
                (false, false) => backup.request(Task::Look),
            }
        }
    }

    /// Each erasure that has ended since the last call.
    pub fn take_erasures(&self) -> Vec<SelfErasure> {
        lock(&self.erasures)
            .extract_if(.., |erasure| erasure.has_ended())
            .collect()
    }

    /// Gives the backups and the erasures this long to finish, and returns those erasures.
    pub fn finish(&self, patience: Duration) -> Vec<SelfErasure> {
        let until = Instant::now() + patience;
        self.backups
            .iter()
            .for_each(|backup| backup.request(Task::CopyAll));
        self.backups.iter().for_each(|backup| backup.wait(until));
        let erasures = std::mem::take(&mut *lock(&self.erasures));
        erasures.iter().for_each(|erasure| erasure.wait(until));
        erasures
    }
}
