//! Keeps processes that share a folder out of each other's way.
//!
//! These are the system's own file locks, so a killed process holds none.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use shoal_base::{Problem, digest};
use shoal_files::disk;
use shoal_session::ParticipantId;

use super::Store;

const SERVER: &str = "server";
const ERASURE: &str = "erasure";

/// Held while sessions are added or erased.
pub(crate) struct FolderLock {
    _file: File,
}

/// An id or a slot that is in use, until this is dropped.
pub struct Claim {
    _file: File,
    path: PathBuf,
}

impl Drop for Claim {
    fn drop(&mut self) {
        // Under the folder's lock, so that nobody claims the file as it goes. Left behind, it claims nothing.
        let lock = self.path.with_file_name("folder");
        if let Ok(folder) = File::options().write(true).open(lock)
            && folder.try_lock().is_ok()
        {
            let _ = fs::remove_file(&self.path);
        }
    }
}

fn open(path: &Path) -> io::Result<File> {
    // Not `create_dir_all`: that would quietly rebuild the folder of a pulled drive.
    let _ = path.parent().map(fs::create_dir);
    File::options()
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)
}

/// Some network drives have no locks, which must not stop a single station from using one.
fn unless_unsupported(error: io::Error) -> io::Result<()> {
    disk::or_if_unsupported(Err(error), || Ok(()))
}

/// The name that an id is claimed under. It is a digest, so that a stray lock file names nobody.
pub(crate) fn id_claim(id: &ParticipantId) -> String {
    digest::code('i', id.key().as_bytes())
}

impl Store {
    fn lock_path(&self, name: &str) -> PathBuf {
        self.folder.join(super::layout::LOCKS).join(name)
    }

    pub(super) fn unwritable(&self, error: &io::Error) -> Problem {
        Problem::io(&self.folder, "write to this folder", error)
    }

    pub(crate) fn lock(&self) -> Result<FolderLock, Problem> {
        Ok(FolderLock {
            _file: self.wait_for("folder")?,
        })
    }

    /// One erasure runs at a time, and no output is written meanwhile.
    pub(crate) fn wait_to_erase(&self) -> Result<File, Problem> {
        self.wait_for(ERASURE)
    }

    fn wait_for(&self, name: &str) -> Result<File, Problem> {
        let file = open(&self.lock_path(name)).map_err(|error| self.unwritable(&error))?;
        (file.lock().or_else(unless_unsupported)).map_err(|error| self.unwritable(&error))?;
        Ok(file)
    }

    /// None when another process has it.
    pub(crate) fn claim(&self, name: &str, _: &FolderLock) -> Result<Option<Claim>, Problem> {
        let path = self.lock_path(name);
        let file = open(&path).map_err(|error| self.unwritable(&error))?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Ok(None),
            Err(TryLockError::Error(error)) => {
                unless_unsupported(error).map_err(|error| self.unwritable(&error))?
            }
        }
        Ok(Some(Claim { _file: file, path }))
    }

    /// Claims an id, or says that its session is open elsewhere.
    pub(crate) fn claim_id(&self, id: &ParticipantId, lock: &FolderLock) -> Result<Claim, Problem> {
        // A server holds a session only while it saves one answer.
        for _ in 0..25 {
            if let Some(claim) = self.claim(&id_claim(id), lock)? {
                return Ok(claim);
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        Err(Problem::new(
            format!("participant {id}"),
            "this session is open in another window",
            "Finish or close it there first.",
        ))
    }

    /// Claims the folder for one `shoal serve`.
    pub(crate) fn claim_for_server(&self) -> Result<Claim, Problem> {
        self.claim(SERVER, &self.lock()?)?.ok_or_else(|| {
            Problem::new(
                self.folder.display(),
                "another `shoal serve` is collecting into this folder",
                "Stop that one first.",
            )
        })
    }

    pub(crate) fn is_served(&self) -> bool {
        self.is_claimed(SERVER)
    }

    /// Whether some process is running this participant's session.
    pub(crate) fn is_running(&self, id: &ParticipantId) -> bool {
        self.is_claimed(&id_claim(id))
    }

    fn is_claimed(&self, name: &str) -> bool {
        File::open(self.lock_path(name))
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }
}
