//! The study as it was packed. Its file may have been edited by the time that the results come in,
//! and a session must be stored with what its participant was shown.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use shoal_base::Problem;
use shoal_files::disk;
use shoal_session::{ParticipantId, Record};
use shoal_study::experiment::Experiment;
use shoal_study::schedule;

use super::Intake;
use crate::clock;
use crate::folder::layout::JATOS;
use crate::folder::{Store, StoredSession};
use crate::lab::{Equipment, SessionWriter};

const IMPORTED_UNTIL: &str = "imported-until";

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

    /// The time of the latest line that any import has seen, in milliseconds since 1970.
    pub fn imported_until(&self) -> i64 {
        let text = fs::read_to_string(self.store().jatos_path(IMPORTED_UNTIL));
        text.unwrap_or_default().trim().parse().unwrap_or(0)
    }

    pub fn note_imported_until(&self, milliseconds: i64) -> Result<(), Problem> {
        if milliseconds <= self.imported_until() {
            return Ok(());
        }
        self.make_jatos_folder()?;
        let path = self.store().jatos_path(IMPORTED_UNTIL);
        disk::write_atomically(&path, format!("{milliseconds}\n").as_bytes())
            .map_err(|error| Problem::io(&path, "write the file", &error))
    }
}
