//! Finds the results folder that a command is about, and its backups.

use std::path::{Path, PathBuf};

use shoal_base::Problem;
use shoal_files::paths;
use shoal_store::collection::Collection;
use shoal_store::folder::{Store, moves};
use shoal_store::results::default_folder;
use shoal_study::experiment::Experiment;

use crate::console;

#[derive(clap::Args)]
pub(crate) struct Location {
    /// The study's results folder [default: results/STUDY-ID beside the experiment file]
    #[arg(long, value_name = "DIR")]
    results: Option<PathBuf>,
    /// The experiment file [default: experiment.toml]
    #[arg(long, value_name = "FILE")]
    experiment: Option<PathBuf>,
}

impl Location {
    pub(crate) fn open(&self) -> Result<Collection, Problem> {
        self.open_with(|folder, _| Store::open(folder))
    }

    /// For a command that writes, and so would replace a lost list of backups with an empty one.
    pub(crate) fn open_to_change(&self) -> Result<Collection, Problem> {
        let found = self.open()?;
        found
            .store
            .recall_backups(&found.named_backups().unwrap_or_default())?;
        Ok(found)
    }

    /// Makes the folder again if it is gone and one of the study's backups is there.
    pub(crate) fn open_or_remake(&self, from: &[PathBuf]) -> Result<Collection, Problem> {
        let mut is_remade = false;
        let found = self.open_with(|folder, experiment| {
            let named = experiment.iter().flat_map(|one| &one.study.backups);
            let backup = from
                .iter()
                .chain(named)
                .find_map(|one| Store::open(one).ok());
            match backup.filter(|_| Store::open(folder).is_err()) {
                Some(backup) => {
                    is_remade = true;
                    Store::remake(folder, &backup)
                }
                None => Store::open(folder),
            }
        })?;
        let named = found.named_backups().unwrap_or_default();
        found.store.recall_backups(&named)?;
        if is_remade {
            named
                .iter()
                .try_for_each(|one| found.store.remember_backup(one))?;
        }
        Ok(found)
    }

    fn open_with(
        &self,
        open: impl FnOnce(&Path, Option<&Experiment>) -> Result<Store, Problem>,
    ) -> Result<Collection, Problem> {
        let experiment = Experiment::find_for_results(self.experiment.as_deref());
        let folder = match &self.results {
            // A broken file that nobody named must not stand between the user and their data.
            Some(folder) if experiment.is_ok() || self.experiment.is_none() => folder.clone(),
            _ => default_folder(experiment.as_ref().map_err(Problem::clone)?),
        };
        let store = open(&folder, experiment.as_ref().ok())?;
        Ok(Collection::new(store, experiment.ok()))
    }
}

/// Carries a change to each backup that can be reached, and warns of the others.
pub(crate) fn update_backups(collection: &Collection) {
    for folder in collection.backups() {
        match collection.store.back_up(&folder, None) {
            Ok(erasure) => {
                erasure.done.iter().for_each(console::note);
                erasure.remaining.iter().for_each(console::warn);
            }
            Err(problem) => console::warn(problem),
        }
    }
}

/// Warns of sessions that belong with these folders, and are only in a backup or a successor.
pub(crate) fn warn_of_missing_sessions(folders: &[PathBuf]) {
    warn_of_successors(folders);
    for store in folders.iter().flat_map(|folder| Store::open(folder)) {
        let backups = paths::distinct(folders.iter().cloned().chain(store.used_backups()));
        let mut others = backups.iter().filter(|one| !folders.contains(one));
        let loss = others.find_map(|one| store.backup_contents(one, None).ok()?.first_loss());
        loss.iter().for_each(console::warn);
    }
}

/// Warns when sessions that belong with these folders went to one that is not among them.
pub(crate) fn warn_of_successors(folders: &[PathBuf]) {
    let missed = std::env::home_dir().map(|home| moves::missed_by(folders, &home));
    missed.into_iter().flatten().for_each(console::warn);
}
