//! An erasure in one folder. It begins with an empty file whose name says who is meant. That needs
//! no room on the disk, hides the person from every reader, and stays until the erasure is complete.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use shoal_base::Problem;
use shoal_files::{disk, paths, read};
use shoal_session::{ParticipantId, SessionStatus, Venue};

use super::deletion::erase_session;
use super::layout::{ERASING_PREFIX, HEADER, SET_ASIDE, TEXTS};
use super::{
    FolderLock, Identity, Lists, MAX_FILE_BYTES, Person, Store, StoredSession, Token,
    has_finishing_line, remove_file,
};

const NO_TOKEN: &str = "unknown";

/// Whether its owner is owed the completion link, which damage must not cost them.
fn was_finished_online(folder: &Path) -> bool {
    // Only a browser's session has a key.
    let has_key = || {
        let header = read::bytes(&folder.join(HEADER), MAX_FILE_BYTES).unwrap_or_default();
        String::from_utf8_lossy(&header).contains("\"key_sha256\": \"")
    };
    match StoredSession::read(folder) {
        Ok(session) => {
            session.header.venue() == Venue::Online && session.status() == SessionStatus::Finished
        }
        Err(_) => has_key() && has_finishing_line(folder),
    }
}

impl Person {
    fn file_name(&self) -> String {
        let token = self
            .token
            .as_ref()
            .map_or(NO_TOKEN.into(), Token::to_string);
        format!("{ERASING_PREFIX}{token}-{}", self.shown)
    }

    fn of_file_name(name: &str) -> Option<Self> {
        let (token, id) = name.strip_prefix(ERASING_PREFIX)?.split_once('-')?;
        Some(Self {
            shown: ParticipantId::new(id).ok()?,
            token: match token {
                NO_TOKEN => None,
                _ => Some(Token::parse(token).ok()?),
            },
        })
    }
}

impl Store {
    /// Those whose erasure has begun here, and is not known to be complete.
    pub fn unfinished_erasures(&self) -> Vec<Person> {
        let files = paths::entries(&self.folder);
        let person = |file: &PathBuf| Person::of_file_name(&paths::name(file));
        files.iter().filter_map(person).collect()
    }

    /// From now on, whichever program opens this folder goes on with it.
    pub fn begin_erasure(&self, person: &Person) -> Result<(), Problem> {
        let path = self.folder.join(person.file_name());
        let mut created = File::create(&path).map(drop);
        let is_full = |kind| matches!(kind, ErrorKind::StorageFull | ErrorKind::QuotaExceeded);
        if created.as_ref().is_err_and(|error| is_full(error.kind())) {
            // Not even a name fits. Their copies of the study's texts make room.
            let folders = self.folders_of(|found| person.identity().as_ref() == Some(found))?;
            for (folder, _) in folders {
                for name in TEXTS {
                    let _ = disk::remove(&folder.join(name));
                }
            }
            created = File::create(&path).map(drop);
        }
        (created.and_then(|()| disk::sync_folder(&self.folder)))
            .map_err(|error| self.unwritable(&error))
    }

    /// Moves them to `withdrawn.csv`, once nothing else is left of them.
    pub(crate) fn end_erasure(&self, person: &Person) -> Result<(), Problem> {
        let (lock, path) = (self.lock()?, self.folder.join(person.file_name()));
        self.update_lists(&lock, |_| {})?;
        remove_file(&path)
    }

    /// Each folder in `sessions` and `set-aside` whose session is wanted.
    pub(crate) fn folders_of(
        &self,
        is_wanted: impl Fn(&Identity) -> bool,
    ) -> Result<Vec<(PathBuf, Identity)>, Problem> {
        let set_aside = paths::entries(&self.folder.join(SET_ASIDE)).into_iter();
        let set_aside = set_aside.map(|folder| (folder.clone(), Identity::read(&folder)));
        let all = self.identities()?.into_iter().chain(set_aside);
        Ok(all
            .filter_map(|(folder, identity)| Some((folder, identity.filter(&is_wanted)?)))
            .collect())
    }

    /// Each folder here that holds this session.
    pub(crate) fn copies_of(&self, identity: &Identity) -> Result<Vec<PathBuf>, Problem> {
        let found = self.folders_of(|found| found.key() == identity.key())?;
        Ok(found.into_iter().map(|(folder, _)| folder).collect())
    }

    /// Whose sessions are here, as far as that can be read.
    pub(crate) fn everyone(&self) -> Vec<Identity> {
        let found = self.folders_of(|_| true).unwrap_or_default();
        found.into_iter().map(|(_, identity)| identity).collect()
    }

    /// Deletes a session and its recruiter's id from where Shoal put them. It writes nothing that
    /// must succeed, so it works on a full disk.
    pub(crate) fn erase(&self, identity: &Identity, _: &FolderLock) -> Result<(), Problem> {
        let folders = self.copies_of(identity)?;
        let had_finished = folders.iter().any(|folder| was_finished_online(folder));
        // A recruit who had to start over is erased with their first attempt.
        for earlier in self.with_same_recruiter_id(&identity.token) {
            if earlier.status() == SessionStatus::Abandoned {
                self.begin_erasure(&earlier.header.identity().into())?;
            }
        }
        let note = || self.note_erased(&identity.token, had_finished);
        let noted = note();
        for folder in &folders {
            erase_session(folder, &identity.clone().into())?;
        }
        // The note may fit now. If not, erasing the id matters more.
        let _ = noted.or_else(|_| note());
        self.erase_recruiter_id(&identity.token)
    }

    /// The other sessions that the same recruiter's id began.
    pub(crate) fn with_same_recruiter_id(&self, token: &Token) -> Vec<StoredSession> {
        let Some(id) = self.recruiter_id(token) else {
            return Vec::new();
        };
        let mut by_id = self.recruiter_ids();
        let tokens = by_id.remove(&id.to_lowercase()).unwrap_or_default();
        let others =
            self.folders_of(|other| other.token != *token && tokens.contains(&other.token));
        let others = others.iter().flatten();
        Vec::from_iter(others.flat_map(|(folder, _)| StoredSession::read(folder)))
    }

    /// Erases everyone on `lists` who is still here.
    pub(crate) fn erase_listed(&self, lists: &Lists, lock: &FolderLock) -> Result<(), Problem> {
        (self.still_held(lists)?.iter()).try_for_each(|identity| self.erase(identity, lock))
    }

    /// Those who are withdrawn on `lists`, of whom this folder has a session or a recruiter's id.
    /// A session that is running is left for the next time.
    pub(crate) fn still_held(&self, lists: &Lists) -> Result<Vec<Identity>, Problem> {
        if lists.withdrawn_sessions().next().is_none() {
            return Ok(Vec::new());
        }
        let sessions = self.folders_of(|found| lists.has_withdrawn(found))?;
        let has_id = |identity: &&Identity| self.recruiter_id_path(&identity.token).exists();
        let mut held: Vec<_> = sessions.into_iter().map(|(_, identity)| identity).collect();
        held.extend(lists.withdrawn_sessions().filter(has_id).cloned());
        held.retain(|identity| !self.is_running(&identity.participant));
        Ok(held)
    }
}
