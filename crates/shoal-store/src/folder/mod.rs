//! A results folder on disk. `layout` names what is in it.

mod contents;
mod deletion;
mod erasing;
mod exclusion;
mod files;
mod header;
mod identity;
mod inventory;
pub(crate) mod journal;
pub(crate) mod layout;
mod lines;
mod lists;
mod locks;
mod marker;
pub mod media;
pub(crate) mod namesakes;
mod outputs;
mod own_files;
mod private;
pub(crate) mod recordings;
mod replies;
mod salvage;
mod side_files;
mod stations;
mod stored;
mod stored_study;
pub(crate) mod traces;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub(crate) use deletion::erase_session;
pub use exclusion::MAX_REASON_CHARACTERS;
pub(crate) use files::{Addition, SessionFiles, differs};
pub(crate) use header::LoggedEvent;
pub use header::{DisplayInfo, Header};
pub use identity::{Identity, Key, Person, Token};
pub(crate) use inventory::{Depth, Held, Inventory};
pub use journal::csv_record;
use layout::{HEADER, MARKER, SESSIONS};
pub(crate) use lines::timed_lines;
pub use lists::Lists;
pub use locks::Claim;
pub(crate) use locks::FolderLock;
use marker::Marker;
pub use marker::Mode;
pub use namesakes::Candidate;
pub(crate) use outputs::{Output, Outputs, holder};
pub use outputs::{OutputKind, exports_folder};
pub(crate) use own_files::own_text;
use own_files::{
    Unreadable, own_text_within, parse_versioned, read_versioned, remove_file, write_inside,
};
pub use private::random_secret;
pub(crate) use salvage::{has_finishing_line, salvage};
use shoal_base::name::fold;
use shoal_base::problem::Step;
use shoal_base::{Problem, Remedy};
use shoal_files::disk::{self, TEMPORARY_PREFIX};
use shoal_files::paths::{self, absolute, entries};
use shoal_session::ParticipantId;
pub(crate) use side_files::SideFile;
pub(crate) use stations::{StationRecord, storable};
pub use stored::StoredSession;

/// The version of a session's files.
pub(crate) const FORMAT: u64 = 1;
const FOLDER_FORMAT: u64 = 3;
/// Says in a sentence about a backup that it is no safeguard against a failing drive.
pub const SAME_DRIVE: &str =
    "on the same drive as the results, so you lose both if that drive fails";
const MAX_FILE_BYTES: u64 = 256 << 20;

/// An open results folder.
#[derive(Clone, Debug)]
pub struct Store {
    folder: PathBuf,
    study: String,
    mode: Mode,
}

impl Store {
    /// Whether `folder` is a results folder.
    pub fn exists(folder: &Path) -> bool {
        !paths::is_foreign(folder) && layout::is_results_folder(folder)
    }

    /// Where sessions go when someone picks `chosen`. Even an empty one gets a folder inside, named
    /// as `usual` is, since exports go beside that and `chosen` may be a whole drive.
    pub fn place_in(chosen: &Path, usual: &Path) -> PathBuf {
        match Self::exists(chosen) {
            true => chosen.to_owned(),
            false => chosen.join(paths::name(usual)),
        }
    }

    /// Opens a results folder, changing nothing.
    pub fn open(folder: &Path) -> Result<Self, Problem> {
        if !Self::exists(folder) {
            return Err(not_a_results_folder(folder));
        }
        let (study, mode) = match read_versioned::<Marker>(&folder.join(MARKER)) {
            Ok(marker) => (marker.study, marker.mode),
            Err(Unreadable::Newer(problem)) => return Err(problem),
            // Each session says what the marker says, so losing the marker loses no vote.
            Err(Unreadable::Damaged(problem)) => session_folders(folder)?
                .iter()
                .find_map(|session| read_versioned::<Header>(&session.join(HEADER)).ok())
                .map(|header| (header.study, header.mode))
                .ok_or(problem)?,
        };
        Ok(Self {
            folder: folder.to_owned(),
            study,
            mode,
        })
    }

    /// Opens another folder of this study, changing nothing.
    pub(crate) fn open_copy(&self, folder: &Path) -> Result<Store, Problem> {
        let forget = |if_it| Step::Forget {
            folder: folder.to_owned(),
            if_it,
        };
        let mut cause = "the folder cannot be reached".to_owned();
        let next_step = if paths::is_foreign(folder) {
            cause += ": this system has no such path";
            "Under `backups`, name a folder that this computer can reach.".into()
        } else if Self::exists(folder) {
            let copy = Self::open(folder)?;
            return copy.check_holds(self.study(), self.mode()).map(|()| copy);
        } else if self.has_used(folder) {
            Remedy::from("Connect its drive.").then(forget("is lost for good"))
        } else {
            Remedy::from("Connect its drive, and run `shoal backup`.")
                .then(forget("was another station's folder and is gone for good"))
        };
        Err(Problem::new(folder.display(), cause, next_step))
    }

    /// Those of the folders that can be opened as copies of this one.
    pub(crate) fn open_copies(&self, folders: &[PathBuf]) -> Vec<Store> {
        Vec::from_iter(folders.iter().flat_map(|folder| self.open_copy(folder)))
    }

    /// Makes a results folder anew for the study of `backup`, where it is gone or nothing in it
    /// says which study it was for.
    pub fn remake(folder: &Path, backup: &Store) -> Result<Self, Problem> {
        if let Err(Unreadable::Damaged(_)) = read_versioned::<Marker>(&folder.join(MARKER))
            && Self::exists(folder)
        {
            let store = Self {
                folder: absolute(folder),
                ..backup.clone()
            };
            store.update_marker(&store.lock()?, |_| {})?;
        }
        Self::create(folder, backup.study(), backup.mode())
    }

    /// Opens or makes the folder for this study and mode, and proves that it takes a write.
    pub fn create(folder: &Path, study: &str, mode: Mode) -> Result<Self, Problem> {
        let store = Self {
            folder: absolute(folder),
            study: study.to_owned(),
            mode,
        };
        if paths::is_foreign(folder) {
            return Err(Problem::new(
                folder.display(),
                "this system has no such path",
                "Name a folder that this computer can reach.",
            ));
        }
        let check = || match Self::exists(folder) {
            true => Self::open(folder)?.check_holds(study, mode),
            false => Ok(()),
        };
        if !Self::exists(folder) && mode == Mode::Simulated && holds_tables(folder) {
            return Err(Problem::new(
                folder.display(),
                "this folder holds data that may be real, and simulated votes must be stored separately",
                "Use an empty folder.",
            ));
        }
        check()?;
        fs::create_dir_all(folder)
            .map_err(|error| Problem::io(folder, "make this folder", &error))?;
        let lock = store.lock()?;
        // Again, since another process may have got there first.
        check()?;
        store.update_marker(&lock, |_| {})?;
        store.probe(&lock)?;
        Ok(store)
    }

    /// Writes and syncs as much as a session would, and clears what crashes left behind.
    pub(crate) fn probe(&self, lock: &FolderLock) -> Result<(), Problem> {
        let attempt = || {
            if !self.sessions_folder().is_dir() {
                fs::create_dir(self.sessions_folder())?;
                disk::sync_folder(&self.folder)?;
            }
            self.clear_leftovers(lock)?;
            let mut file = tempfile::Builder::new()
                .prefix(TEMPORARY_PREFIX)
                .tempfile_in(self.sessions_folder())?;
            file.write_all(&[b' '; 32 << 10])?;
            disk::sync(file.as_file())
        };
        attempt().map_err(|error| self.unwritable(&error))
    }

    fn clear_leftovers(&self, _: &FolderLock) -> io::Result<()> {
        for entry in fs::read_dir(self.sessions_folder()).into_iter().flatten() {
            let path = entry?.path();
            if paths::name(&path).starts_with(TEMPORARY_PREFIX) {
                disk::remove(&path)?;
            }
        }
        self.clear_unfinished_media();
        Ok(())
    }

    /// Where it is.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The study's id.
    pub fn study(&self) -> &str {
        &self.study
    }

    /// Where its votes come from.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    fn sessions_folder(&self) -> PathBuf {
        self.folder.join(SESSIONS)
    }

    /// Not so for a session of another results folder inside this one.
    pub(crate) fn is_home_of(&self, session: &Path) -> bool {
        session.parent() == Some(&self.sessions_folder())
    }

    /// Each participant's folder, by name.
    pub fn session_folders(&self) -> Result<Vec<PathBuf>, Problem> {
        session_folders(&self.folder)
    }

    /// The session that goes by this id, unless it has been withdrawn.
    pub fn session(&self, id: &ParticipantId) -> Result<StoredSession, Problem> {
        let (lists, mut candidates) = (self.lists()?, self.candidates(id)?);
        let was_known = !candidates.is_empty() || lists.has_withdrawn_id(id);
        candidates.retain(|found| !lists.hides(&found.identity));
        // The id that it goes by comes before one that it was shown.
        if candidates.len() > 1 {
            candidates.retain(|found| lists.id_of(&found.identity).key() == id.key());
        }
        let folders: Vec<_> = candidates
            .into_iter()
            .flat_map(|found| found.folder)
            .collect();
        let folder = match &folders[..] {
            [folder] => folder.clone(),
            [other, folder, ..] => return Err(namesakes::two_people(id, folder, other)),
            [] if was_known => {
                return Err(Problem::new(
                    format!("participant {id}"),
                    "this participant has withdrawn",
                    "Their session can no longer be used.",
                ));
            }
            [] => (self.unidentified_folder(id)?).ok_or_else(|| self.unknown_participant(id))?,
        };
        let mut session = StoredSession::read(&folder)?;
        session.id = lists.id_of(&session.header.identity());
        Ok(session)
    }

    /// Says that no session here has this id.
    pub(crate) fn unknown_participant(&self, id: &ParticipantId) -> Problem {
        let lower_case = id.as_str().to_lowercase();
        if self.recruiter_ids().contains_key(&lower_case) {
            return Problem::new(
                id.to_string(),
                "this is a recruiter's id",
                "`shoal payments` lists the participant id that goes with it.",
            );
        }
        Problem::new(
            self.folder.display(),
            format!("there is no participant {id} here"),
            match self.folder.join(layout::JATOS).exists() {
                true => {
                    "If they took part on JATOS, import its latest results first. `shoal status` lists the ids."
                }
                false => "`shoal status` lists the ids; --results names another folder.",
            },
        )
    }

    /// Deletes every simulated session, and never any other.
    pub fn clear_simulated(&self) -> Result<(), Problem> {
        let _lock = self.lock()?;
        for folder in self.session_folders()? {
            if let Ok(header) = read_versioned::<Header>(&folder.join(HEADER))
                && header.mode == Mode::Simulated
            {
                self.erase_recruiter_id(&header.session)?;
                disk::remove(&folder)
                    .map_err(|error| Problem::io(&folder, "remove this folder", &error))?;
            }
        }
        Ok(())
    }
}

/// The key of the id that a session's folder is named for.
pub(crate) fn folder_key(folder: &Path) -> String {
    fold(&paths::name(folder))
}

fn session_folders(results: &Path) -> Result<Vec<PathBuf>, Problem> {
    let sessions = results.join(SESSIONS);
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

fn holds_tables(folder: &Path) -> bool {
    (entries(folder).iter()).any(|path| paths::has_extension(path, &["csv", "xlsx"]))
}

fn not_a_results_folder(folder: &Path) -> Problem {
    let near = [folder, &folder.join("results"), paths::parent(folder)].map(entries);
    let stores = near.iter().flatten().filter(|path| Store::exists(path));
    let mut found: Vec<_> = stores.map(|path| path.display().to_string()).collect();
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
        let nearby = found.join(", ");
        format!("Name a results folder with --results. Nearby: {nearby}")
    };
    Problem::new(folder.display(), cause, next_step)
}

const RESTORE: Step = Step::Restore {
    before: "",
    after: ", which keeps every intact line even with no backup. If that fails, move this participant's folder out of `sessions` to go on without them.",
};
