//! `shoal-results.json`: what a results folder is for, and where it is copied.

use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use shoal_base::Problem;
use shoal_files::disk::write_atomically;
use shoal_files::paths::{self, absolute, resolve};

use super::layout::MARKER;
use super::{FOLDER_FORMAT, FolderLock, Store, Token, journal, read_versioned};

/// Where a folder's votes come from. A folder holds one sort only.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// Participants of a study.
    Real,
    /// People trying a study out.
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Marker {
    format: u64,
    pub(super) study: String,
    pub(super) mode: Mode,
    /// Every folder that has had copies, so that a withdrawal reaches those no longer in use.
    backups: Vec<PathBuf>,
    /// Lets a backup know this folder again when it has been moved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) token: Option<Token>,
    /// The study's folder, if this one is not in its `results`. A withdrawal searches it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    studies: Vec<PathBuf>,
    /// It has been of a format that kept no record of exports and reports.
    #[serde(default)]
    has_unrecorded_outputs: bool,
    /// With it, a private folder that was left behind in a move is missed.
    #[serde(default)]
    pub(super) has_recruiter_ids: bool,
}

/// Those on the lines of a damaged marker that are still whole.
fn intact_backups(marker: &Path) -> Vec<PathBuf> {
    let lines = journal::separate_lines(marker).into_iter();
    let lines = lines.take_while(|line| !line.text.contains("\"studies\""));
    let path = |line: journal::Line| serde_json::from_str(line.text.trim_end_matches(',')).ok();
    lines
        .filter(|line| !line.text.contains(char::REPLACEMENT_CHARACTER))
        .filter_map(path)
        .collect()
}

impl Store {
    /// Refuses a folder of another study or mode.
    pub(crate) fn check_holds(&self, study: &str, mode: Mode) -> Result<(), Problem> {
        let cause = if self.mode != mode {
            let (own, other) = (self.mode.describe(), mode.describe());
            format!("this folder is for {own}, which must not be mixed with {other}")
        } else if self.study != study {
            let own = &self.study;
            format!("this folder belongs to the study `{own}`, not `{study}`")
        } else {
            return Ok(());
        };
        let folder = self.folder.display();
        Err(Problem::new(folder, cause, "Use another folder."))
    }

    /// What is wrong with the marker file, if anything.
    pub(crate) fn marker_fault(&self) -> Option<Problem> {
        let unreadable = read_versioned::<Marker>(&self.folder.join(MARKER)).err()?;
        Some(Problem::from(unreadable).instead("This file holds no votes, but it listed the backups. Run `shoal restore` to write it again, and name any former backup with --from."))
    }

    /// Read each time, since other threads and processes add to it.
    pub(super) fn marker(&self) -> Marker {
        read_versioned(&self.folder.join(MARKER)).unwrap_or_else(|_| Marker {
            format: FOLDER_FORMAT,
            study: self.study.clone(),
            mode: self.mode,
            backups: intact_backups(&self.folder.join(MARKER)),
            token: None,
            studies: Vec::new(),
            has_unrecorded_outputs: false,
            has_recruiter_ids: false,
        })
    }

    /// Also writes the marker when it is missing or damaged.
    pub(super) fn update_marker(
        &self,
        _: &FolderLock,
        change: impl FnOnce(&mut Marker),
    ) -> Result<(), Problem> {
        let before = self.marker();
        let mut marker = before.clone();
        marker.has_unrecorded_outputs |= marker.format < FOLDER_FORMAT;
        marker.format = FOLDER_FORMAT;
        change(&mut marker);
        if marker == before && self.marker_fault().is_none() {
            return Ok(());
        }
        let path = self.folder.join(MARKER);
        serde_json::to_vec_pretty(&marker)
            .map_err(io::Error::other)
            .and_then(|json| write_atomically(&path, &json))
            .map_err(|error| Problem::io(&path, "write the file", &error))
    }

    /// Writes the marker anew if it is lost or damaged. True if it was.
    pub(crate) fn mend_marker(&self) -> Result<bool, Problem> {
        let is_damaged = self.marker_fault().is_some();
        self.update_marker(&self.lock()?, |_| {})
            .map(|()| is_damaged)
    }

    pub(crate) fn has_unrecorded_outputs(&self) -> bool {
        let marker = self.marker();
        marker.has_unrecorded_outputs || marker.format < FOLDER_FORMAT
    }

    /// Every folder that has had copies of this one.
    pub fn used_backups(&self) -> Vec<PathBuf> {
        let backups = self.marker().backups;
        backups
            .iter()
            .map(|backup| self.backup_path(backup))
            .collect()
    }

    /// Whether `folder` is one of them.
    pub(crate) fn has_used(&self, folder: &Path) -> bool {
        !paths::is_foreign(folder)
            && (self.used_backups().iter()).any(|used| resolve(used) == resolve(folder))
    }

    /// With the marker lost, any of `named` may have had copies, and must not be made anew.
    pub(crate) fn recall_backups(&self, named: &[PathBuf]) -> Result<(), Problem> {
        if self.marker_fault().is_none() {
            return Ok(());
        }
        named
            .iter()
            .try_for_each(|folder| self.remember_backup(folder))
    }

    /// Records a folder that has copies, or is about to.
    pub fn remember_backup(&self, folder: &Path) -> Result<(), Problem> {
        if paths::is_foreign(folder) || (self.has_used(folder) && self.marker().token.is_some()) {
            return Ok(());
        }
        let (folder, study_folder) = (absolute(folder), self.study_folder().unwrap_or_default());
        let token = Token::random()?;
        self.update_marker(&self.lock()?, |marker| {
            marker.token.get_or_insert(token);
            if !self.has_used(&folder) {
                let relative = folder.strip_prefix(study_folder).unwrap_or(&folder);
                marker.backups.push(relative.to_owned());
            }
        })
    }

    /// Stops looking in a backup that is gone for good. False if it was never one.
    pub fn forget_backup(&self, folder: &Path) -> Result<bool, Problem> {
        let is_it = |backup: &PathBuf| {
            backup == folder || resolve(&self.backup_path(backup)) == resolve(folder)
        };
        let was_known = self.marker().backups.iter().any(is_it);
        if was_known {
            self.update_marker(&self.lock()?, |marker| {
                marker.backups.retain(|backup| !is_it(backup))
            })?;
        }
        Ok(was_known)
    }

    fn backup_path(&self, remembered: &Path) -> PathBuf {
        let base = self.study_folder().unwrap_or_else(|| self.folder.clone());
        base.join(remembered)
    }

    /// Each folder of the study. One that is `known` now is remembered, so that a program which does
    /// not know it searches no less.
    pub(crate) fn study_folders(&self, known: Option<&Path>) -> Vec<PathBuf> {
        let before = paths::distinct(self.study_folder().into_iter().chain(self.marker().studies));
        let all = paths::distinct(before.iter().cloned().chain(known.map(resolve)));
        if let Some(new) = all.get(before.len())
            && let Ok(lock) = self.lock()
        {
            // On a full disk it is searched this time at least.
            let _ = self.update_marker(&lock, |marker| marker.studies.push(new.clone()));
        }
        all
    }

    /// The folder around `results/`. Backups within it are remembered relative to it, so it can be moved.
    pub(crate) fn study_folder(&self) -> Option<PathBuf> {
        let folder = absolute(&self.folder);
        let results = folder.parent().filter(|above| above.ends_with("results"))?;
        results.parent().map(Path::to_owned)
    }
}
