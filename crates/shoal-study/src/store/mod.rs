//! A results folder on disk.
//!
//! ```text
//! shoal-results.json   which study, and whether the votes are real
//! withdrawn.csv        ids that were erased
//! sessions/ID/         one participant: see `files`
//! ```

pub mod backup;
mod files;
mod header;
pub mod id;
pub(crate) mod journal;
mod locks;
mod marker;
mod stored;
pub mod withdrawal;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub(crate) use files::{EVENTS, SessionFiles, VOTES};
pub use header::{DisplayInfo, Header, Time};
pub(crate) use header::{Happening, now};
pub use id::ParticipantId;
pub(crate) use locks::{Claim, FolderLock};
use marker::Marker;
pub use marker::Mode;
use serde::Deserialize;
use serde::de::DeserializeOwned;
pub use stored::{Progress, StoredSession};

use crate::files::{RESULTS_MARKER, TEMPORARY_PREFIX, absolute};
use crate::{Problem, text};

/// The version of a results folder and of the sessions in it.
pub(crate) const FORMAT: u64 = 1;
const MAX_FILE_BYTES: u64 = 256 << 20;

/// An open results folder.
#[derive(Clone, Debug)]
pub struct Store {
    folder: PathBuf,
    marker: Marker,
}

impl Store {
    /// Whether `folder` is a results folder.
    pub fn exists(folder: &Path) -> bool {
        folder.join(RESULTS_MARKER).exists() || folder.join("sessions").is_dir()
    }

    /// Opens a results folder, changing nothing.
    pub fn open(folder: &Path) -> Result<Self, Problem> {
        if !Self::exists(folder) {
            return Err(not_a_results_folder(folder));
        }
        let marker = match read_versioned(&folder.join(RESULTS_MARKER)) {
            Ok(marker) => marker,
            // Each session says what the marker says, so losing the marker loses no vote.
            Err(problem) => session_folders(folder)?
                .iter()
                .filter(|_| !problem.cause.contains(NEWER))
                .find_map(|session| read_versioned::<Header>(&session.join(files::HEADER)).ok())
                .map(|header| Marker::new(header.study, header.mode))
                .ok_or(problem)?,
        };
        Ok(Self {
            folder: folder.to_owned(),
            marker,
        })
    }

    /// Opens or makes the folder for this study and mode, and proves that it takes a write.
    pub fn create(folder: &Path, study: &str, mode: Mode) -> Result<Self, Problem> {
        let marker = Marker::new(study.to_owned(), mode);
        let mut store = Self {
            folder: absolute(folder),
            marker,
        };
        if !Self::exists(folder) && mode == Mode::Simulated && holds_tables(folder) {
            return Err(Problem::new(
                folder.display(),
                "this folder holds data that may be real, and simulated votes are kept apart",
                "Use an empty folder.",
            ));
        }
        store.adopt_marker()?;
        fs::create_dir_all(folder)
            .map_err(|error| Problem::io(folder, "make this folder", &error))?;
        let lock = store.lock()?;
        // Again, since another process may have got there first.
        store.adopt_marker()?;
        if store.marker_fault().is_some() {
            store.write_marker()?;
        }
        store.probe(&lock)?;
        Ok(store)
    }

    /// Writes and syncs as much as a session would, and clears what crashes left behind.
    pub(crate) fn probe(&self, lock: &FolderLock) -> Result<(), Problem> {
        let attempt = || {
            if !self.sessions_folder().is_dir() {
                fs::create_dir(self.sessions_folder())?;
                crate::files::sync_folder(&self.folder)?;
            }
            self.clear_leftovers(lock)?;
            let mut file = tempfile::Builder::new()
                .prefix(TEMPORARY_PREFIX)
                .tempfile_in(self.sessions_folder())?;
            file.write_all(&[b' '; 32 << 10])?;
            file.as_file().sync_all()
        };
        attempt().map_err(|error| Problem::io(&self.folder, "write to this folder", &error))
    }

    fn clear_leftovers(&self, _: &FolderLock) -> io::Result<()> {
        for entry in fs::read_dir(self.sessions_folder()).into_iter().flatten() {
            let entry = entry?;
            if entry
                .file_name()
                .to_string_lossy()
                .starts_with(TEMPORARY_PREFIX)
            {
                fs::remove_dir_all(entry.path()).or_else(|_| fs::remove_file(entry.path()))?;
            }
        }
        Ok(())
    }

    /// Where it is.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The study's id.
    pub fn study(&self) -> &str {
        &self.marker.study
    }

    /// Where its votes come from.
    pub fn mode(&self) -> Mode {
        self.marker.mode
    }

    fn sessions_folder(&self) -> PathBuf {
        self.folder.join("sessions")
    }

    /// Each participant's folder, by name.
    pub(crate) fn session_folders(&self) -> Result<Vec<PathBuf>, Problem> {
        session_folders(&self.folder)
    }

    /// That participant's session, unless they have withdrawn.
    pub fn session(&self, id: &ParticipantId) -> Result<StoredSession, Problem> {
        if self.withdrawn()?.contains_key(&id.key()) {
            return Err(Problem::new(
                format!("participant {id}"),
                "this participant has withdrawn",
                "Their session can no longer be used.",
            ));
        }
        StoredSession::read(&self.find(id)?.ok_or_else(|| self.unknown_participant(id))?)
    }

    /// Says that no session here has this id.
    pub fn unknown_participant(&self, id: &ParticipantId) -> Problem {
        Problem::new(
            self.folder.display(),
            format!("there is no participant {id} here"),
            "`shoal status` lists the ids; --results names another folder.",
        )
    }

    /// Deletes every simulated session, and never any other.
    pub fn clear_simulated(&self) -> Result<(), Problem> {
        let _lock = self.lock()?;
        for folder in self.session_folders()? {
            if read_versioned::<Header>(&folder.join(files::HEADER))
                .is_ok_and(|header| header.mode == Mode::Simulated)
            {
                fs::remove_dir_all(&folder)
                    .map_err(|error| Problem::io(&folder, "remove this folder", &error))?;
            }
        }
        Ok(())
    }

    /// That participant's folder, whatever its letter case.
    pub(crate) fn find(&self, id: &ParticipantId) -> Result<Option<PathBuf>, Problem> {
        let key = id.key();
        Ok(self
            .session_folders()?
            .into_iter()
            .find(|folder| folder_key(folder) == key))
    }
}

/// The key of the id that a session's folder is named for.
pub(crate) fn folder_key(folder: &Path) -> String {
    id::fold(&folder.file_name().unwrap_or_default().to_string_lossy())
}

fn session_folders(results: &Path) -> Result<Vec<PathBuf>, Problem> {
    let sessions = results.join("sessions");
    let unreadable = |error| Problem::io(&sessions, "list this folder", &error);
    let entries = match fs::read_dir(&sessions) {
        Err(error) if error.kind() == io::ErrorKind::NotFound && results.is_dir() => {
            return Ok(Vec::new());
        }
        other => other.map_err(unreadable)?,
    };
    let mut folders = Vec::new();
    for entry in entries {
        let entry = entry.map_err(unreadable)?;
        if !entry.file_name().to_string_lossy().starts_with('.')
            && !entry.file_type().map_err(unreadable)?.is_file()
        {
            folders.push(entry.path());
        }
    }
    folders.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    Ok(folders)
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
}

fn holds_tables(folder: &Path) -> bool {
    entries(folder).any(|path| {
        path.extension().is_some_and(|kind| {
            kind.eq_ignore_ascii_case("csv") || kind.eq_ignore_ascii_case("xlsx")
        })
    })
}

fn not_a_results_folder(folder: &Path) -> Problem {
    let near = [
        folder.to_owned(),
        folder.join("results"),
        crate::files::parent(folder).to_owned(),
    ];
    let mut found: Vec<_> = near
        .iter()
        .flat_map(|near| entries(near))
        .filter(|path| Store::exists(path))
        .map(|path| path.display().to_string())
        .collect();
    found.sort();
    found.truncate(5);
    let cause = if folder.exists() {
        "this is not a results folder"
    } else {
        "there are no results here yet"
    };
    let next_step = if holds_tables(folder) {
        "To report on a table in it, name that file.".into()
    } else if found.is_empty() {
        "Run a session with `shoal`, try `shoal pilot`, or name a results folder with --results."
            .into()
    } else {
        format!(
            "Name a results folder with --results. Nearby: {}",
            found.join(", ")
        )
    };
    Problem::new(folder.display(), cause, next_step)
}

const NEWER: &str = "from a newer Shoal";
const RESTORE: &str = "Restore it from a backup. To go on without this participant, move their folder out of `sessions`.";

/// Reads JSON that has a `format`, which is looked at before anything else.
fn read_versioned<T: DeserializeOwned>(path: &Path) -> Result<T, Problem> {
    #[derive(Deserialize)]
    struct Version {
        format: u64,
    }
    let json = text::read_text(path, MAX_FILE_BYTES)?;
    let damaged = |error| {
        Problem::new(
            path.display(),
            format!("the file is damaged: {error}"),
            RESTORE,
        )
    };
    let Version { format } = serde_json::from_str(&json).map_err(damaged)?;
    if format > FORMAT {
        return Err(Problem::new(
            path.display(),
            format!("format {format} is {NEWER}; this one reads up to format {FORMAT}"),
            "Update Shoal.",
        ));
    }
    serde_json::from_str(&json).map_err(damaged)
}
