//! A backup's record of each results folder that copies to it. With it, stations that share a
//! backup can tell their own sessions from each other's, and see that they share a prefix.

use std::collections::BTreeSet;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use shoal_base::{Problem, digest};
use shoal_files::paths::{self, resolve};

use super::layout::STATIONS;
use super::{FolderLock, Identity, Store, Token, own_text, remove_file, write_inside};

pub(super) static COMPUTER: LazyLock<String> = LazyLock::new(|| {
    let name = if cfg!(windows) {
        // Stations' records have this name, which is the host's in capitals and cut short.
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
        gethostname::gethostname().into_string().ok()
    };
    name.unwrap_or_default().trim().to_owned()
});

/// How a backup knows a results folder on this computer.
pub(crate) struct Station {
    folder: PathBuf,
    token: Option<Token>,
    pub(crate) backups: Vec<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StationRecord {
    computer: String,
    pub(crate) folder: PathBuf,
    folder_token: Option<Token>,
    /// The prefix under which it last opened for sessions.
    pub(crate) prefix: Option<String>,
    /// The key of each session that it has held, less those that it has erased.
    pub(crate) sessions: BTreeSet<String>,
    /// Every folder that it has copied to, in case it loses its own list.
    #[serde(default)]
    backups: Vec<PathBuf>,
    /// Where this record lies.
    #[serde(skip)]
    file: PathBuf,
    #[serde(skip)]
    is_folder_gone: bool,
}

fn file_name(computer: &str, folder: &Path) -> String {
    digest::code('r', format!("{computer} {folder:?}").as_bytes()) + ".json"
}

/// Resolved, and as JSON can hold it.
pub(crate) fn storable(path: &Path) -> PathBuf {
    resolve(path).to_string_lossy().as_ref().into()
}

impl Station {
    /// What a damaged record leaves in doubt. Its own leaves nothing, since it knows what it has held.
    pub(crate) fn doubt_from(&self, record: &Path) -> Option<Problem> {
        (!record.ends_with(file_name(&COMPUTER, &self.folder))).then(|| {
            Problem::new(
                record.display(),
                "this record of a station is damaged",
                "Run `shoal backup` at each station, which writes its record anew. If the file is still damaged then, delete it.",
            )
        })
    }
}

impl StationRecord {
    pub(crate) fn is_on_this_computer(&self) -> bool {
        self.computer == *COMPUTER
    }

    /// Whether this is of `station`, where it lies or lay before it was moved.
    pub(crate) fn is_of(&self, station: &Station) -> bool {
        let has_moved = self.is_folder_gone
            && self.folder_token.is_some()
            && self.folder_token == station.token;
        self.is_on_this_computer() && (self.folder == station.folder || has_moved)
    }

    /// The backups that its station listed, if that has lost its marker since.
    pub(crate) fn backups_forgotten_by(&self, station: &Station) -> &[PathBuf] {
        let has_lost_marker = self.is_of(station) && self.folder_token != station.token;
        if has_lost_marker { &self.backups } else { &[] }
    }

    pub(crate) fn has_held(&self, identity: &Identity) -> bool {
        self.sessions.contains(&identity.key())
    }

    pub(crate) fn place(&self) -> String {
        match self.is_on_this_computer() {
            true => self.folder.display().to_string(),
            false => format!("{} on {}", self.folder.display(), self.computer),
        }
    }

    fn save(&self) -> Result<(), Problem> {
        let json = serde_json::to_vec_pretty(self).expect("a record is plain data");
        write_inside(&self.file, &json)
    }
}

impl Store {
    pub(crate) fn station(&self) -> Station {
        let backups = self.used_backups();
        Station {
            folder: storable(&self.folder),
            token: self.marker().token,
            backups: backups.iter().map(|backup| storable(backup)).collect(),
        }
    }

    /// The sound records, and the files of the damaged ones.
    pub(crate) fn station_records(&self) -> (Vec<StationRecord>, Vec<PathBuf>) {
        let (mut records, mut damaged) = (Vec::new(), Vec::new());
        let is_record = |file: &PathBuf| {
            paths::name(file).starts_with('r') && paths::name(file).ends_with(".json")
        };
        let files = paths::entries(&self.folder.join(STATIONS));
        for file in files.into_iter().filter(is_record) {
            let json = own_text(&file).unwrap_or_default();
            let Ok(mut record) = serde_json::from_str::<StationRecord>(&json) else {
                damaged.push(file);
                continue;
            };
            if record.is_on_this_computer() {
                record.folder = storable(&record.folder);
                record.is_folder_gone = !Store::exists(&record.folder);
            }
            records.push(StationRecord { file, ..record });
        }
        (records, damaged)
    }

    /// Whether this has been a backup of the results folder there.
    pub fn is_backup_of(&self, folder: &Path) -> bool {
        let (records, _) = self.station_records();
        records
            .iter()
            .any(|record| record.is_on_this_computer() && record.folder == storable(folder))
    }

    /// Drops what this backup knows of the station or backup at `place`. False if it was no station.
    pub(crate) fn forget_station(&self, place: &Path) -> Result<bool, Problem> {
        let (mut was_known, (records, _)) = (false, self.station_records());
        for mut record in records {
            if resolve(record.place().as_ref()) == resolve(place) {
                remove_file(&record.file)?;
                was_known = true;
            } else if record.is_on_this_computer() && record.backups.contains(&storable(place)) {
                record.backups.retain(|backup| *backup != storable(place));
                record.save()?;
            }
        }
        Ok(was_known)
    }

    /// Takes a session off this backup's record of each of these stations.
    pub(crate) fn note_erased_at(&self, stations: &[Station], key: &str) -> Result<(), Problem> {
        let (_lock, (records, _)) = (self.lock()?, self.station_records());
        for mut record in records {
            if stations.iter().any(|station| record.is_of(station)) && record.sessions.remove(key) {
                record.save()?;
            }
        }
        Ok(())
    }

    /// Changes this backup's record of `source`.
    pub(crate) fn update_record_of(
        &self,
        source: &Store,
        _: &FolderLock,
        change: impl FnOnce(&mut StationRecord),
    ) -> Result<(), Problem> {
        let (station, (mut earlier, _)) = (source.station(), self.station_records());
        earlier.retain(|record| record.is_of(&station));
        let name = file_name(&COMPUTER, &station.folder);
        let sessions = earlier.iter().flat_map(|record| &record.sessions);
        let mut record = StationRecord {
            computer: COMPUTER.clone(),
            file: self.folder.join(STATIONS).join(name),
            folder: station.folder,
            folder_token: station.token,
            backups: station.backups,
            prefix: earlier.iter().find_map(|record| record.prefix.clone()),
            sessions: sessions.cloned().collect(),
            is_folder_gone: false,
        };
        change(&mut record);
        if earlier == [record.clone()] {
            return Ok(());
        }
        record.save()?;
        earlier.retain(|outdated| outdated.file != record.file);
        (earlier.iter()).try_for_each(|outdated| remove_file(&outdated.file))
    }
}
