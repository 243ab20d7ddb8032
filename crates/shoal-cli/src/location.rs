//! Finds the results folder that a command is about, and its backups.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use shoal_base::Problem;
use shoal_store::copies::{Copies, Erasure};
use shoal_store::folder::Store;
use shoal_store::origin::Origin;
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
    /// Also goes on with any erasure that was cut short.
    pub(crate) fn open(&self) -> Result<Copies, Problem> {
        self.open_and_finish_erasures().map(|(found, erasure)| {
            erasure.remaining.iter().for_each(console::warn);
            found
        })
    }

    /// The same, and leaves it to the caller to tell what remains of those.
    pub(crate) fn open_and_finish_erasures(&self) -> Result<(Copies, Erasure), Problem> {
        let found = self.open_with(|folder, _| Store::open(folder))?;
        let erasure = found.finish_erasures();
        tell_of(&erasure);
        Ok((found, erasure))
    }

    /// For a command that writes. It finishes erasures as part of its own work.
    pub(crate) fn open_to_change(&self) -> Result<Copies, Problem> {
        let found = self.open_with(|folder, _| Store::open(folder))?;
        found.recall_backups()?;
        Ok(found)
    }

    /// Makes the folder again if it is gone and one of the study's backups is there.
    pub(crate) fn open_or_remake(&self, from: &[PathBuf]) -> Result<Copies, Problem> {
        let mut is_remade = false;
        let found = self.open_with(|folder, experiment| {
            let named = experiment.iter().flat_map(|study| &study.study.backups);
            let mut backups = from.iter().chain(named);
            let backup = backups.find_map(|backup| Store::open(backup).ok());
            match backup.filter(|_| Store::open(folder).is_err()) {
                Some(backup) => {
                    is_remade = true;
                    Store::remake(folder, &backup)
                }
                None => Store::open(folder),
            }
        })?;
        found.recall_backups()?;
        for backup in found.named_backups().iter().flatten().filter(|_| is_remade) {
            found.store.remember_backup(backup)?;
        }
        Ok(found)
    }

    fn open_with(
        &self,
        open: impl FnOnce(&Path, Option<&Experiment>) -> Result<Store, Problem>,
    ) -> Result<Copies, Problem> {
        let experiment = Experiment::find_for_results(self.experiment.as_deref());
        let folder = match &self.results {
            // A broken file that nobody named must not stand between the user and their data.
            Some(folder) if experiment.is_ok() || self.experiment.is_none() => folder.clone(),
            _ => default_folder(experiment.as_ref().map_err(Problem::clone)?),
        };
        let store = open(&folder, experiment.as_ref().ok())?;
        console::warn_of_each(store.move_private_out().err());
        Ok(Copies::new(store, experiment.ok().map(Arc::new)))
    }
}

/// Says what an erasure did on the side of another command's work.
pub(crate) fn tell_of(erasure: &Erasure) {
    erasure.done.iter().for_each(console::note);
    erasure.warnings.iter().for_each(console::warn);
}

/// Carries a change to each backup that can be reached, and warns of the others.
pub(crate) fn update_backups(found: &Copies) {
    for folder in found.backups() {
        match found.back_up(&folder, None) {
            Ok(done) => {
                tell_of(&done.erasure);
                done.standing.faults.iter().for_each(console::warn);
            }
            Err(problem) => console::warn(problem),
        }
    }
    go_on_erasing(found);
}

/// Goes on with any that was cut short, and warns of what remains.
pub(crate) fn go_on_erasing(found: &Copies) {
    let erasure = found.finish_erasures();
    tell_of(&erasure);
    erasure.remaining.iter().for_each(console::warn);
}

/// Whose answers these inputs hold, once every erasure that was begun in them has gone on.
pub(crate) fn origin_of(inputs: &[PathBuf]) -> Origin {
    copies_of(inputs).for_each(|found| go_on_erasing(&found));
    Origin::of(inputs)
}

/// The results folders among some inputs.
fn copies_of(inputs: &[PathBuf]) -> impl Iterator<Item = Copies> {
    (inputs.iter().flat_map(|input| Store::open(input))).map(|store| Copies::new(store, None))
}

/// Warns of sessions that belong with these folders, and are only in a backup or a successor.
pub(crate) fn warn_of_missing_sessions(inputs: &[PathBuf]) {
    for found in copies_of(inputs) {
        console::warn_of_each(found.missing_sessions(inputs));
    }
}
