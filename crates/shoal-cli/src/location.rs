//! Finds the results folder that a command is about, and its backups.

use std::path::PathBuf;

use shoal_study::Problem;
use shoal_study::experiment::Experiment;
use shoal_study::files::resolve;
use shoal_study::results::default_folder;
use shoal_study::store::{Mode, Store};

#[derive(clap::Args)]
pub(crate) struct Location {
    /// The study's results folder [default: results/STUDY-ID beside the experiment file]
    #[arg(long, value_name = "DIR")]
    results: Option<PathBuf>,
    /// The experiment file [default: experiment.toml]
    #[arg(long, value_name = "FILE")]
    experiment: Option<PathBuf>,
}

pub(crate) struct Found {
    pub(crate) store: Store,
    /// The folder's study, if its file is at hand.
    pub(crate) experiment: Option<Experiment>,
}

impl Location {
    pub(crate) fn open(&self) -> Result<Found, Problem> {
        let experiment = Experiment::find(self.experiment.as_deref());
        let folder = match &self.results {
            // A broken file that nobody named must not stand between the user and their data.
            Some(folder) if experiment.is_ok() || self.experiment.is_none() => folder.clone(),
            _ => default_folder(experiment.as_ref().map_err(Problem::clone)?),
        };
        let store = Store::open(&folder)?;
        let is_its_study = |experiment: &Experiment| {
            !experiment.is_demonstration() && experiment.study.id == store.study()
        };
        Ok(Found {
            experiment: experiment.ok().filter(is_its_study),
            store,
        })
    }
}

impl Found {
    fn others(&self, folders: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
        let mut seen = vec![resolve(self.store.folder())];
        let is_new = |folder: &PathBuf| {
            let folder = resolve(folder);
            let is_new = !seen.contains(&folder);
            seen.push(folder);
            is_new
        };
        folders.into_iter().filter(is_new).collect()
    }

    /// What the experiment file names, if this is the folder that it collects into.
    fn named_backups(&self) -> Option<Vec<PathBuf>> {
        let experiment = self
            .experiment
            .as_ref()
            .filter(|_| self.store.mode() == Mode::Real)?;
        let (named, known) = (&experiment.study.backups, self.store.known_backups());
        let collects_here = resolve(&default_folder(experiment)) == resolve(self.store.folder())
            || named
                .iter()
                .any(|named| known.iter().any(|known| resolve(known) == resolve(named)));
        collects_here.then(|| named.clone())
    }

    /// The backups that should be up to date.
    pub(crate) fn backups(&self) -> Vec<PathBuf> {
        self.others(
            self.named_backups()
                .unwrap_or_else(|| self.store.known_backups()),
        )
    }

    /// Those, and every folder that has been one.
    pub(crate) fn every_backup(&self) -> Vec<PathBuf> {
        self.others(self.backups().into_iter().chain(self.store.known_backups()))
    }
}
