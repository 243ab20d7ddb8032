//! `shoal-results.json`: what a results folder is for, and where it is copied.

use std::io;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{FORMAT, Store, read_versioned};
use crate::Problem;
use crate::files::{RESULTS_MARKER, absolute, resolve, write_atomically};

/// Where a folder's votes come from. A folder holds one sort only.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// Participants of a study.
    Real,
    /// People trying the built-in study.
    Demonstration,
    /// A pilot's simulated participants.
    Simulated,
}

impl Mode {
    /// Names such data in a sentence.
    pub fn describe(self) -> &'static str {
        match self {
            Self::Real => "real participants' data",
            Self::Demonstration => "demonstration sessions",
            Self::Simulated => "simulated votes",
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Marker {
    format: u64,
    pub(super) study: String,
    pub(super) mode: Mode,
    /// Every folder that may hold copies, so that a withdrawal reaches those no longer in use.
    backups: Vec<PathBuf>,
}

impl Marker {
    pub(super) fn new(study: String, mode: Mode) -> Self {
        Self {
            format: FORMAT,
            study,
            mode,
            backups: Vec::new(),
        }
    }
}

impl Store {
    pub(super) fn adopt_marker(&mut self) -> Result<(), Problem> {
        if Self::exists(&self.folder) {
            let found = Self::open(&self.folder)?;
            found.check_holds(self.study(), self.mode())?;
            self.marker = found.marker;
        }
        Ok(())
    }

    /// Refuses a folder of another study or mode.
    pub(crate) fn check_holds(&self, study: &str, mode: Mode) -> Result<(), Problem> {
        let cause = if self.mode() != mode {
            format!(
                "this folder is for {}, which must not be mixed with {}",
                self.mode().describe(),
                mode.describe()
            )
        } else if self.study() != study {
            format!(
                "this folder belongs to the study `{}`, not `{study}`",
                self.study()
            )
        } else {
            return Ok(());
        };
        Err(Problem::new(
            self.folder.display(),
            cause,
            "Use another folder.",
        ))
    }

    /// What is wrong with the marker file, if anything.
    pub(crate) fn marker_fault(&self) -> Option<Problem> {
        let problem = read_versioned::<Marker>(&self.folder.join(RESULTS_MARKER)).err()?;
        Some(Problem {
            next_step: "No vote depends on it. The next session writes it anew.".into(),
            ..problem
        })
    }

    pub(super) fn write_marker(&self) -> Result<(), Problem> {
        let path = self.folder.join(RESULTS_MARKER);
        serde_json::to_vec_pretty(&self.marker)
            .map_err(io::Error::other)
            .and_then(|json| write_atomically(&path, &json))
            .map_err(|error| Problem::io(&path, "write the file", &error))
    }

    /// Records folders that are about to get copies.
    pub fn remember_backups(&mut self, backups: &[PathBuf]) -> Result<(), Problem> {
        let _lock = self.lock()?;
        self.adopt_marker()?;
        let known: Vec<_> = self
            .known_backups()
            .iter()
            .map(|backup| resolve(backup))
            .collect();
        let study_folder = self.study_folder().unwrap_or_default();
        let new = backups
            .iter()
            .filter(|backup| !known.contains(&resolve(backup)));
        self.marker.backups.extend(new.map(|backup| {
            backup
                .strip_prefix(&study_folder)
                .unwrap_or(backup)
                .to_owned()
        }));
        if self.marker.backups.len() > known.len() {
            self.write_marker()
        } else {
            Ok(())
        }
    }

    /// Every folder that has been a backup of this one.
    pub fn known_backups(&self) -> Vec<PathBuf> {
        let study_folder = self.study_folder().unwrap_or_else(|| self.folder.clone());
        self.marker
            .backups
            .iter()
            .map(|backup| study_folder.join(backup))
            .collect()
    }

    /// The folder around `results/`. Backups within it are remembered relative to it, so it can be moved.
    fn study_folder(&self) -> Option<PathBuf> {
        Some(
            absolute(&self.folder)
                .parent()
                .filter(|parent| parent.ends_with("results"))?
                .parent()?
                .to_owned(),
        )
    }
}
