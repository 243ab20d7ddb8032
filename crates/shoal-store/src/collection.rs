//! A results folder with its study and every copy of it: what a withdrawal or a restore must reach.

use std::path::{Path, PathBuf};

use shoal_base::Problem;
use shoal_files::paths::{self, resolve};
use shoal_session::ParticipantId;
use shoal_study::experiment::Experiment;

use crate::folder::{Erasure, Mode, Restoration, Store, Token, Withdrawal, moves};
use crate::results::default_folder;
use crate::results::status::Status;

pub struct Collection {
    pub store: Store,
    /// The folder's study, if its file is at hand.
    pub experiment: Option<Experiment>,
}

impl Collection {
    /// An experiment that is not the folder's is dropped.
    pub fn new(store: Store, experiment: Option<Experiment>) -> Self {
        let is_its_study = |experiment: &Experiment| {
            !experiment.is_demonstration() && experiment.study.id == store.study()
        };
        Self {
            experiment: experiment.filter(is_its_study),
            store,
        }
    }

    fn others(&self, folders: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
        let own = self.store.folder().to_owned();
        paths::distinct([own].into_iter().chain(folders)).split_off(1)
    }

    /// What the experiment file names, if this is the folder that it collects into.
    pub fn named_backups(&self) -> Option<Vec<PathBuf>> {
        let experiment = self
            .experiment
            .as_ref()
            .filter(|_| self.store.mode() == Mode::Real)?;
        let named = &experiment.study.backups;
        let collects_here = resolve(&default_folder(experiment)) == resolve(self.store.folder())
            || (named.iter().chain(&experiment.study.misplaced_backups))
                .any(|one| self.store.has_used(one));
        collects_here.then(|| named.clone())
    }

    /// The backups that should be up to date.
    pub fn backups(&self) -> Vec<PathBuf> {
        self.others(
            self.named_backups()
                .unwrap_or_else(|| self.store.used_backups()),
        )
    }

    /// The folders that took sessions when this one was given up on the start or trouble screen.
    pub fn successors(&self) -> Vec<PathBuf> {
        std::env::home_dir().map_or(Vec::new(), |home| self.store.successors(&home))
    }

    /// Every folder that has had copies, or is named for them and is there.
    pub fn every_copy(&self) -> Vec<PathBuf> {
        let studies = self
            .experiment
            .iter()
            .filter(|_| self.store.mode() == Mode::Real);
        let named =
            studies.flat_map(|one| one.study.backups.iter().chain(&one.study.misplaced_backups));
        let named = named.filter(|folder| Store::exists(folder)).cloned();
        self.others(
            named
                .chain(self.store.used_backups())
                .chain(self.successors()),
        )
    }

    /// Finds who is meant, changing nothing.
    pub fn prepare_withdrawal(
        &self,
        id: &ParticipantId,
        token: Option<&Token>,
    ) -> Result<Withdrawal, Problem> {
        self.store
            .prepare_withdrawal(id, token, &self.every_copy(), &self.successors())
    }

    pub fn withdraw(&self, withdrawal: &Withdrawal) -> Result<Erasure, Problem> {
        let studies = self
            .experiment
            .iter()
            .flat_map(|experiment| &experiment.path);
        let nearby: Vec<_> = studies.map(|file| paths::parent(file).to_owned()).collect();
        self.store.withdraw(withdrawal, &nearby)
    }

    /// Gives up a backup or station that is lost for good, and says so.
    pub fn forget(&self, folder: &Path) -> Result<String, Problem> {
        let refuse =
            |cause: &str, next_step: &str| Err(Problem::new(folder.display(), cause, next_step));
        if Store::exists(folder) {
            return refuse(
                "this backup is still there, and a withdrawal must be able to find it",
                "To stop using it, take it out of `backups`. To be rid of it, delete it first.",
            );
        }
        let was_successor =
            std::env::home_dir().map_or(Ok(false), |home| moves::forget(&home, folder))?;
        let was_station = self.store.forget_station(folder)?;
        if !self.store.forget_backup(folder)? && !was_successor && !was_station {
            return refuse(
                "this has not been a backup of these results",
                "`shoal status` lists those that have.",
            );
        }
        Ok(format!(
            "Forgot {}. If it turns up again, it may hold people who have withdrawn.",
            folder.display()
        ))
    }

    /// From every copy unless some are named. With `all`, other stations' sessions come too.
    /// Damage that is left is among its problems.
    pub fn restore(&self, from: &[PathBuf], all: bool) -> Result<Restoration, Problem> {
        let (store, successors) = (&self.store, self.successors());
        let sources = if from.is_empty() {
            self.every_copy()
        } else {
            from.to_vec()
        };
        if sources.is_empty() {
            return Err(Problem::new(
                store.folder().display(),
                "no backup of this folder can be found",
                "Connect its drive, or name it with `shoal restore --from`.",
            ));
        }
        let mut restoration = store.restore(
            &sources,
            if all { &sources } else { &successors },
            &self.every_copy(),
        )?;
        // So that a withdrawal finds them.
        for source in sources.iter().filter(|one| !successors.contains(one)) {
            if Store::open(source).is_ok_and(|one| one.study() == store.study()) {
                store.remember_backup(source)?;
            }
        }
        restoration.problems.extend(Status::of(store, &[])?.damage.into_iter().map(|damage| Problem {
            next_step: "No backup that was reached could mend this. `shoal status` says what else to do.".into(),
            ..damage
        }));
        Ok(restoration)
    }
}
