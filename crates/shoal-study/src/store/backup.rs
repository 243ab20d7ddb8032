//! Backups: further results folders that are only ever brought up to date, never overwritten.

use std::path::{Path, PathBuf};

use super::files::{Comparison, Copy, differs};
use super::{Store, StoredSession, folder_key};
use crate::Problem;
use crate::files::resolve;

/// How a backup stands to the results.
#[derive(Debug)]
pub enum Standing {
    /// Every file of this many sessions has the same checksum.
    Matches(usize),
    /// It could not be looked at.
    Unreachable(Problem),
    /// These files are missing, behind or different.
    Differs(Vec<Problem>),
}

const CATCH_UP: &str = "Run `shoal backup`, or start a session, to bring it up to date.";

impl Store {
    pub(super) fn open_backup(&self, folder: &Path) -> Result<Store, Problem> {
        if !Store::exists(folder) {
            return Err(Problem::new(
                folder.display(),
                "this backup cannot be reached",
                "Connect its drive, and run the command again.",
            ));
        }
        let backup = Store::open(folder)?;
        backup.check_holds(self.study(), self.mode())?;
        Ok(backup)
    }

    /// Copies one session's folder, or all, to a backup, and carries withdrawals both ways.
    /// Returns the keys of all ids that the backup has.
    pub fn back_up(&self, folder: &Path, only: Option<&Path>) -> Result<Vec<String>, Problem> {
        if resolve(folder).starts_with(resolve(&self.folder)) {
            return Err(Problem::new(
                folder.display(),
                "a backup cannot lie inside the results folder",
                "Name a folder on another drive in `backups`.",
            ));
        }
        let backup = Store::create(folder, self.study(), self.mode())?;
        // Never both locks at once: two folders may each be the other's backup.
        let theirs = backup.withdrawn()?;
        if !theirs.is_empty() {
            self.list_withdrawn(&theirs, &self.lock()?)?;
        }
        let withdrawn = self.withdrawn()?;
        let lock = backup.lock()?;
        backup.erase(&withdrawn, &lock)?;

        let withdrawn = backup.withdrawn()?;
        let copy = |folder: &PathBuf| {
            let session = StoredSession::read(folder)?;
            if !withdrawn.contains_key(&session.header.participant.key()) {
                backup.put(&session.files()?, false, &lock)?;
            }
            Ok(())
        };
        let sessions = only.map_or_else(
            || self.session_folders(),
            |session| Ok(vec![session.to_owned()]),
        )?;
        // One bad session must not keep the others from being copied.
        let failures: Vec<Problem> = sessions
            .iter()
            .filter_map(|folder| copy(folder).err().filter(|_| folder.exists()))
            .collect();
        match failures.into_iter().next() {
            Some(problem) => Err(problem),
            None => Ok(backup
                .session_folders()?
                .iter()
                .map(|folder| folder_key(folder))
                .collect()),
        }
    }

    /// Compares a backup with `sessions`, changing nothing.
    pub(crate) fn check_backup(&self, folder: &Path, sessions: &[&StoredSession]) -> Standing {
        let backup = match self.open_backup(folder) {
            Ok(backup) => backup,
            Err(problem) if Store::exists(folder) => return Standing::Differs(vec![problem]),
            Err(problem) => return Standing::Unreachable(problem),
        };
        let mut problems = Vec::new();
        for session in sessions {
            problems.extend(
                backup
                    .compare(session)
                    .unwrap_or_else(|problem| vec![problem]),
            );
        }
        for id in self.withdrawn().unwrap_or_default().values() {
            if let Ok(Some(kept)) = backup.find(id) {
                problems.push(Problem::new(
                    kept.display(),
                    "this participant has withdrawn, but is still in the backup",
                    CATCH_UP,
                ));
            }
        }
        if problems.is_empty() {
            Standing::Matches(sessions.len())
        } else {
            Standing::Differs(problems)
        }
    }

    fn compare(&self, session: &StoredSession) -> Result<Vec<Problem>, Problem> {
        let id = &session.header.participant;
        let Some(folder) = self.find(id)? else {
            return Err(Problem::new(
                self.sessions_folder().join(id.as_str()).display(),
                "this session is missing from the backup",
                CATCH_UP,
            ));
        };
        let fault = |(path, _, copy): Comparison<'_>| match copy {
            Copy::Same => None,
            Copy::Behind => Some(Problem::new(
                path.display(),
                "this copy is missing or incomplete",
                CATCH_UP,
            )),
            Copy::Different => Some(differs(&path)),
        };
        Ok(session
            .files()?
            .compare(&folder)?
            .into_iter()
            .filter_map(fault)
            .collect())
    }
}
