//! The study as it was packed. Its file may have been edited by the time that the results come in,
//! and a session must be stored with what its participant was shown.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use shoal_base::Problem;
use shoal_files::disk;
use shoal_session::{ParticipantId, Record};
use shoal_study::experiment::Experiment;
use shoal_study::schedule;

use super::Intake;
use crate::clock;
use crate::folder::layout::{JATOS, JATOS_SECRET};
use crate::folder::{Store, StoredSession, random_secret};
use crate::lab::{Equipment, SessionWriter};

const LEDGER: &str = "ledger.json";

/// What the next pack needs to know of earlier packs and imports. Losing it loses no answer.
#[derive(Default, Serialize, Deserialize)]
pub struct Ledger {
    /// For each design, the highest slot that has been packed.
    pub last_slots: BTreeMap<String, usize>,
    /// The places on JATOS of those who are known here to have finished or withdrawn.
    pub settled_places: BTreeSet<String>,
    /// How many places JATOS will have settled once it is full, by the latest pack.
    #[serde(default)]
    pub places_when_full: usize,
}

impl Store {
    fn jatos_path(&self, name: &str) -> PathBuf {
        self.folder().join(JATOS).join(name)
    }

    /// None if this version has not been packed here.
    pub fn packed(&self, version: &str) -> Option<Result<Experiment, Problem>> {
        let folder = self.jatos_path(version);
        let is_name = !version.is_empty() && version.chars().all(|c| c.is_ascii_alphanumeric());
        (is_name && folder.is_dir()).then(|| StoredSession::read(&folder)?.experiment())
    }
}

impl Intake {
    fn make_jatos_folder(&self) -> Result<(), Problem> {
        let folder = self.store().jatos_path("");
        fs::create_dir_all(&folder).map_err(|error| Problem::io(&folder, "make the folder", &error))
    }

    /// It is kept as a session of nobody, since a session has all that is needed to read its study.
    pub fn keep_packed(&self, experiment: Arc<Experiment>, version: &str) -> Result<(), Problem> {
        let store = self.store();
        let folder = store.jatos_path(version);
        match store.packed(version) {
            Some(Ok(_)) => return Ok(()),
            Some(Err(_)) => disk::remove(&folder)
                .map_err(|error| Problem::io(&folder, "replace this folder", &error))?,
            None => self.make_jatos_folder()?,
        }
        let trials = schedule::example_session(&experiment, 1);
        let equipment = Equipment {
            setup: &experiment.display,
            display: None,
        };
        let nobody = ParticipantId::visitor();
        let admission = (self.registrar).admission(Arc::clone(&experiment), nobody, 1, trials);
        let (_, mut writer) = SessionWriter::begin(admission, store)?;
        writer.add(&Record::Consent, &equipment, clock::now())?;
        (writer.files().into_iter()).try_for_each(|files| {
            store
                .put(files, Some(&folder), false, &store.lock()?)
                .map(drop)
        })
    }

    /// By which JATOS knows this study from one upload to the next, and from anyone else's.
    pub fn secret(&self) -> Result<String, Problem> {
        let path = self.store().jatos_path(JATOS_SECRET);
        if !path.exists() {
            self.write(JATOS_SECRET, random_secret()?.as_bytes())?;
        }
        Ok(shoal_files::read::text(&path, 1_000)?.trim().to_owned())
    }

    fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Problem> {
        self.make_jatos_folder()?;
        let path = self.store().jatos_path(name);
        disk::write_atomically(&path, bytes)
            .map_err(|error| Problem::io(&path, "write the file", &error))
    }

    pub fn ledger(&self) -> Ledger {
        let json = fs::read(self.store().jatos_path(LEDGER)).unwrap_or_default();
        serde_json::from_slice(&json).unwrap_or_default()
    }

    pub fn keep_ledger(&self, ledger: &Ledger) -> Result<(), Problem> {
        self.write(
            LEDGER,
            &serde_json::to_vec_pretty(ledger).expect("a ledger is plain data"),
        )
    }
}
