//! Backups made in the background, each on its own thread, so that a slow or dead drive never stops a session.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crate::Problem;
use crate::store::Store;

/// How one backup is doing.
#[derive(Clone, Debug)]
pub struct BackupState {
    /// Where it is.
    pub folder: PathBuf,
    /// Whether a copy is under way.
    pub busy: bool,
    /// Why the last copy failed.
    pub failure: Option<Problem>,
}

#[derive(Default)]
struct Shared {
    queued: usize,
    failure: Option<Problem>,
    /// The keys of the ids it holds.
    ids: Vec<String>,
}

pub(super) struct Backup {
    pub(super) folder: PathBuf,
    requests: Sender<Option<PathBuf>>,
    shared: Arc<Mutex<Shared>>,
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Backup {
    pub(super) fn start(store: &Store, folder: &Path) -> Self {
        let (requests, inbox) = channel::<Option<PathBuf>>();
        let backup = Self {
            folder: folder.to_owned(),
            requests,
            shared: Arc::default(),
        };
        let (store, folder, shared) =
            (store.clone(), folder.to_owned(), Arc::clone(&backup.shared));
        thread::spawn(move || {
            for session in inbox {
                // After a failure, anything may be missing.
                let only = session.filter(|_| lock(&shared).failure.is_none());
                let outcome = store.back_up(&folder, only.as_deref());
                let mut shared = lock(&shared);
                shared.queued -= 1;
                shared.failure = outcome.map(|ids| shared.ids = ids).err();
            }
        });
        backup.request(None);
        backup
    }

    /// Asks for a copy of one session's folder, or of everything.
    pub(super) fn request(&self, session: Option<&Path>) {
        let mut shared = lock(&self.shared);
        shared.queued += usize::from(self.requests.send(session.map(Path::to_owned)).is_ok());
    }

    pub(super) fn state(&self) -> BackupState {
        let shared = lock(&self.shared);
        BackupState {
            folder: self.folder.clone(),
            busy: shared.queued > 0,
            failure: shared.failure.clone(),
        }
    }

    pub(super) fn ids(&self) -> Vec<String> {
        lock(&self.shared).ids.clone()
    }

    pub(super) fn wait(&self, until: Instant) {
        while self.state().busy && Instant::now() < until {
            thread::sleep(Duration::from_millis(5));
        }
    }
}
