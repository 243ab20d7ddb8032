//! A backup's record of each results folder that copies to it. With it, stations that share a
//! backup can tell their own sessions from each other's, and see that they share a prefix.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{fs, io};

use serde::{Deserialize, Serialize};
use shoal_base::{Problem, digest};
use shoal_files::paths::{self, resolve};
use shoal_files::{disk, read};

use super::layout::STATIONS;
use super::{FolderLock, MAX_FILE_BYTES, Store, Token};

static COMPUTER: LazyLock<String> = LazyLock::new(|| {
    let name = if cfg!(windows) {
        std::env::var("COMPUTERNAME").ok()
    } else if cfg!(target_os = "macos") {
        // Its host name changes with the network.
        let scutil = std::process::Command::new("/usr/sbin/scutil")
            .args(["--get", "ComputerName"])
            .output();
        scutil
            .ok()
            .and_then(|said| String::from_utf8(said.stdout).ok())
    } else {
        fs::read_to_string("/proc/sys/kernel/hostname").ok()
    };
    name.unwrap_or_default().trim().to_owned()
});

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StationRecord {
    computer: String,
    pub(crate) folder: PathBuf,
    folder_token: Option<Token>,
    /// The prefix under which it last opened for sessions.
    pub(crate) prefix: Option<String>,
    /// The key of each session that it has held, less those that it has erased.
    pub(crate) sessions: BTreeSet<String>,
}

impl StationRecord {
    pub(crate) fn is_on_this_computer(&self) -> bool {
        self.computer == *COMPUTER
    }

    /// Whether this is `store`, where it lies or lay before it was moved.
    pub(crate) fn is_of(&self, store: &Store) -> bool {
        let has_moved = || {
            self.folder_token.is_some()
                && self.folder_token == store.marker().token
                && !Store::exists(&self.folder)
        };
        self.is_on_this_computer()
            && (resolve(&self.folder) == resolve(&store.folder) || has_moved())
    }

    pub(crate) fn place(&self) -> String {
        match self.is_on_this_computer() {
            true => self.folder.display().to_string(),
            false => format!("{} on {}", self.folder.display(), self.computer),
        }
    }

    fn file_name(&self) -> String {
        digest::code(
            'r',
            format!("{} {:?}", self.computer, self.folder).as_bytes(),
        ) + ".json"
    }
}

impl Store {
    /// A damaged record is passed over: its station writes it anew.
    pub(crate) fn station_records(&self) -> Vec<StationRecord> {
        let read =
            |path: &PathBuf| serde_json::from_str(&read::text(path, MAX_FILE_BYTES).ok()?).ok();
        let files = paths::entries(&self.folder.join(STATIONS));
        files.iter().filter_map(read).collect()
    }

    /// Whether this has been a backup of the results folder there.
    pub fn is_backup_of(&self, folder: &Path) -> bool {
        let is_there = |record: &StationRecord| {
            record.is_on_this_computer() && resolve(&record.folder) == resolve(folder)
        };
        self.station_records().iter().any(is_there)
    }

    /// Drops what each backup that can be reached knows of the station at `place`. False if none knew it.
    pub(crate) fn forget_station(&self, place: &Path) -> Result<bool, Problem> {
        let mut was_known = false;
        for backup in self
            .used_backups()
            .iter()
            .flat_map(|one| self.open_backup(one))
        {
            let _lock = backup.lock()?;
            for record in backup.station_records() {
                if resolve(record.place().as_ref()) == resolve(place) {
                    let file = backup.folder.join(STATIONS).join(record.file_name());
                    disk::remove(&file)
                        .map_err(|error| Problem::io(&file, "remove this file", &error))?;
                    was_known = true;
                }
            }
        }
        Ok(was_known)
    }

    /// Changes this backup's record of `source`.
    pub(super) fn update_record_of(
        &self,
        source: &Store,
        _: &FolderLock,
        change: impl FnOnce(&mut StationRecord),
    ) -> Result<(), Problem> {
        let mut earlier = self.station_records();
        earlier.retain(|record| record.is_of(source));
        let mut record = StationRecord {
            computer: COMPUTER.clone(),
            folder: resolve(&source.folder).to_string_lossy().as_ref().into(),
            folder_token: source.marker().token,
            prefix: earlier.iter().find_map(|record| record.prefix.clone()),
            sessions: earlier
                .iter()
                .flat_map(|one| one.sessions.clone())
                .collect(),
        };
        change(&mut record);
        if earlier == [record.clone()] {
            return Ok(());
        }
        let folder = self.folder.join(STATIONS);
        let write = || -> io::Result<()> {
            // Not `create_dir_all`: that would quietly rebuild the folder of a pulled drive.
            let _ = fs::create_dir(&folder);
            let json = serde_json::to_vec_pretty(&record)?;
            disk::write_atomically(&folder.join(record.file_name()), &json)?;
            let mut outdated = earlier.iter().map(StationRecord::file_name);
            outdated.try_for_each(|name| match name == record.file_name() {
                true => Ok(()),
                false => disk::remove(&folder.join(name)),
            })
        };
        write().map_err(|error| Problem::io(&folder, "write to this folder", &error))
    }
}
