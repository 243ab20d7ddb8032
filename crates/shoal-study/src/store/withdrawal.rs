//! Erasing a participant. Their id goes on a list first, so that a crash or a stale copy cannot undo it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::files::HEADER;
use super::{
    FolderLock, Header, MAX_FILE_BYTES, ParticipantId, Store, folder_key, journal, read_versioned,
};
use crate::files::{sync_folder, write_atomically};
use crate::{Problem, text};

const LIST: &str = "withdrawn.csv";

/// Withdrawn ids by their key.
pub type Withdrawn = BTreeMap<String, ParticipantId>;

/// What became of one folder in a withdrawal.
#[derive(Debug)]
pub struct Erasure {
    /// A backup.
    pub folder: PathBuf,
    /// Why the person may still be in it.
    pub failure: Option<Problem>,
}

/// Takes the `participant` column, whatever a spreadsheet has put around it.
fn read_list(path: &Path, list: &str) -> Result<Withdrawn, Problem> {
    // No id holds a quote or a separator, so any here are a spreadsheet's.
    let cells =
        |line| str::split(line, [',', ';', '\t']).map(|cell| cell.trim().trim_matches('"').trim());
    let mut lines = (1..).zip(list.lines());
    let column = lines.find_map(|(_, line)| {
        cells(line).position(|cell| cell.eq_ignore_ascii_case("participant"))
    });
    let mut withdrawn = Withdrawn::new();
    for (number, line) in lines.filter(|(_, line)| cells(line).any(|cell| !cell.is_empty())) {
        let id = ParticipantId::new(
            column
                .and_then(|column| cells(line).nth(column))
                .unwrap_or_default(),
        )
        .map_err(|problem| {
            Problem::new(
                format!("{}, line {number}", path.display()),
                format!("this is no participant id: {}", problem.cause),
                "Leave one id on each line, under `participant`.",
            )
        })?;
        withdrawn.insert(id.key(), id);
    }
    // Shoal never writes an empty list, so this one has lost its ids.
    if withdrawn.is_empty() {
        return Err(Problem::new(
            path.display(),
            "it lists no ids under `participant`",
            "Restore it from a backup, or delete it if nobody has withdrawn.",
        ));
    }
    Ok(withdrawn)
}

impl Store {
    /// The ids on this folder's list.
    pub fn withdrawn(&self) -> Result<Withdrawn, Problem> {
        let path = self.folder.join(LIST);
        if !path.exists() {
            return Ok(Withdrawn::new());
        }
        read_list(&path, &text::read_text(&path, MAX_FILE_BYTES)?)
    }

    /// Adds ids to the list, which hides their sessions from every reader.
    pub(super) fn list_withdrawn(&self, ids: &Withdrawn, _: &FolderLock) -> Result<(), Problem> {
        let mut listed = self.withdrawn()?;
        if ids.keys().all(|key| listed.contains_key(key)) {
            return Ok(());
        }
        listed.extend(ids.clone());
        let lines: String = listed
            .into_values()
            .map(|id| journal::csv_record([&id.into()]) + "\n")
            .collect();
        let path = self.folder.join(LIST);
        write_atomically(&path, format!("participant\n{lines}").as_bytes())
            .map_err(|error| Problem::io(&path, "write the file", &error))
    }

    /// Lists the ids, then deletes their sessions.
    pub(crate) fn erase(&self, ids: &Withdrawn, lock: &FolderLock) -> Result<(), Problem> {
        if ids.is_empty() {
            return Ok(());
        }
        self.list_withdrawn(ids, lock)?;
        // By its header too, which finds a copy such as "P001 (2)".
        let is_theirs = |folder: &PathBuf| {
            ids.contains_key(&folder_key(folder))
                || read_versioned::<Header>(&folder.join(HEADER))
                    .is_ok_and(|header| ids.contains_key(&header.participant.key()))
        };
        for folder in self.session_folders()?.into_iter().filter(is_theirs) {
            fs::remove_dir_all(&folder)
                .and_then(|()| sync_folder(&self.sessions_folder()))
                .map_err(|error| Problem::io(&folder, "erase this folder", &error))?;
        }
        self.clear_leftovers(lock)
            .map_err(|error| Problem::io(&self.folder, "erase temporary files", &error))
    }

    /// Whether the id has a session here, or is on the list.
    pub fn knows(&self, id: &ParticipantId) -> Result<bool, Problem> {
        Ok(self.find(id)?.is_some() || self.withdrawn()?.contains_key(&id.key()))
    }

    /// Erases a participant here, then in each of `backups`.
    pub fn withdraw(
        &self,
        id: &ParticipantId,
        backups: &[PathBuf],
    ) -> Result<Vec<Erasure>, Problem> {
        // The list keeps the id as the session spelled it.
        let stored = self
            .find(id)?
            .and_then(|folder| ParticipantId::new(&folder.file_name()?.to_string_lossy()).ok());
        let stored = stored.or(self.withdrawn()?.remove(&id.key()));
        let ids = Withdrawn::from([(id.key(), stored.unwrap_or_else(|| id.clone()))]);
        let lock = self.lock()?;
        let claim = self.claim_id(id, &lock)?;
        self.erase(&ids, &lock)?;
        drop((lock, claim));
        let erase_in = |folder: &Path| {
            let backup = self.open_backup(folder)?;
            backup.erase(&ids, &backup.lock()?)
        };
        Ok(backups
            .iter()
            .map(|folder| Erasure {
                folder: folder.clone(),
                failure: erase_in(folder).err(),
            })
            .collect())
    }
}
