//! Backups made in the background, each on its own thread, so that a slow or dead drive never stops a session.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use shoal_base::Problem;
use shoal_files::paths;
use shoal_study::experiment::Experiment;

use crate::copies::Copies;
use crate::folder::{Mode, Store, layout};
use crate::standing::Standing;

const ERASURE_RETRY: Duration = Duration::from_secs(600);

/// How one backup is doing.
#[derive(Clone, Debug, Default)]
pub struct BackupState {
    /// Where it is.
    pub folder: PathBuf,
    /// Whether a copy is under way.
    pub busy: bool,
    /// Why the last copy failed.
    pub failure: Option<Problem>,
    /// Whether it shares a drive with the results.
    pub on_same_drive: bool,
    /// Where people whom it lists as withdrawn may still be, at this station.
    pub unerased: Vec<Problem>,
    /// How it stood when it was last reached.
    pub standing: Standing,
}

impl BackupState {
    /// What it has shown to be amiss in the results.
    pub fn warnings(self) -> impl Iterator<Item = Problem> {
        (self.standing.first_loss().into_iter())
            .chain(self.standing.clashes)
            .chain(self.unerased)
    }
}

/// What a backup's thread is asked to do.
#[derive(Clone)]
pub(crate) enum Task {
    CopyAll,
    CopySession(PathBuf),
    /// Copies all if either folder has changed, or is gone.
    Look,
}

#[derive(Default)]
struct Shared {
    queued: usize,
    /// How many of those are only a look.
    looks: usize,
    state: BackupState,
}

pub(crate) struct Backup {
    pub(crate) folder: PathBuf,
    tasks: Sender<Task>,
    shared: Arc<Mutex<Shared>>,
}

/// Also after another thread has panicked with it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Where sessions are copied to. Call it before the folder is opened, which would replace a lost list of them.
pub(crate) fn backups_to_keep(
    experiment: &Experiment,
    folder: &Path,
    mode: Mode,
) -> Result<Vec<PathBuf>, Problem> {
    let backups = match mode {
        Mode::Real => experiment.study.backups.clone(),
        Mode::Demonstration | Mode::Simulated => Vec::new(),
    };
    if let Ok(store) = Store::open(folder) {
        store.recall_backups(&backups)?;
    }
    Ok(backups)
}

/// Changes when a session comes or goes, a list or another station's record changes, or the drive does.
fn fingerprint(folders: [&Path; 2]) -> Vec<(PathBuf, Option<SystemTime>)> {
    let mut found = Vec::new();
    for folder in folders {
        let names = layout::LISTS.into_iter().chain([layout::MARKER]);
        let lists = names.map(|name| folder.join(name));
        for file in lists.chain(paths::entries(&folder.join(layout::STATIONS))) {
            let changed = file.metadata().and_then(|about| about.modified()).ok();
            found.push((file, changed));
        }
        let sessions = paths::entries(&folder.join(layout::SESSIONS));
        found.extend(sessions.into_iter().map(|session| (session, None)));
    }
    found
}

impl Backup {
    pub(crate) fn start(copies: Copies, folder: &Path, prefix: &str) -> Self {
        let (tasks, inbox) = channel();
        let backup = Self {
            folder: folder.to_owned(),
            tasks,
            shared: Arc::default(),
        };
        let (folder, prefix) = (folder.to_owned(), prefix.to_owned());
        let shared = Arc::clone(&backup.shared);
        thread::spawn(move || {
            let (mut last_seen, mut last_retry) = (Vec::new(), Instant::now());
            for task in inbox {
                let seen = || fingerprint([copies.store.folder(), &folder]);
                // After a failure, anything may be missing.
                let is_sound = lock(&shared).state.failure.is_none();
                let outcome = match &task {
                    Task::Look if is_sound && seen() == last_seen => Ok(()),
                    Task::CopySession(session) if is_sound => {
                        copies.back_up_session(&folder, session)
                    }
                    _ => {
                        last_seen = seen();
                        // An erasure searches much, so it is tried again when a drive is back, and else seldom.
                        let retries = !is_sound || last_retry.elapsed() > ERASURE_RETRY;
                        last_retry = if retries { Instant::now() } else { last_retry };
                        copies
                            .back_up_and_erase(&folder, Some(&prefix), retries)
                            .and_then(|done| {
                                let on_same_drive =
                                    paths::on_same_drive(copies.store.folder(), &folder);
                                let state = &mut lock(&shared).state;
                                if !done.erasure.remaining.is_empty() {
                                    state.unerased = done.erasure.remaining;
                                } else if copies.store.unfinished_erasures().is_empty() {
                                    state.unerased.clear();
                                }
                                state.standing = done.standing;
                                state.on_same_drive = on_same_drive;
                                state.standing.faults.first().cloned().map_or(Ok(()), Err)
                            })
                    }
                };
                let mut shared = lock(&shared);
                shared.queued -= 1;
                shared.looks -= usize::from(matches!(task, Task::Look));
                shared.state.failure = outcome.err();
            }
        });
        backup.request(Task::CopyAll);
        backup
    }

    pub(crate) fn request(&self, task: Task) {
        let (mut shared, is_look) = (lock(&self.shared), matches!(task, Task::Look));
        // A look that a dead drive has not answered counts as work, and no more are queued behind it.
        if is_look && shared.queued > 0 {
            shared.state.busy = true;
        } else if self.tasks.send(task).is_ok() {
            shared.queued += 1;
            shared.looks += usize::from(is_look);
            shared.state.busy &= !is_look;
        }
    }

    pub(crate) fn state(&self) -> BackupState {
        let shared = lock(&self.shared);
        BackupState {
            folder: self.folder.clone(),
            busy: shared.queued > shared.looks || (shared.queued > 0 && shared.state.busy),
            ..shared.state.clone()
        }
    }

    pub(crate) fn ids(&self) -> Vec<String> {
        lock(&self.shared).state.standing.id_keys.clone()
    }

    pub(crate) fn wait(&self, until: Instant) {
        while lock(&self.shared).queued > 0 && Instant::now() < until {
            thread::sleep(Duration::from_millis(5));
        }
    }
}
