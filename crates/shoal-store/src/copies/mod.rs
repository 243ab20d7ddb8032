//! A study's results folder and every copy of it. Only this module works out where those are.

mod backup;
pub mod moves;
mod outcome;
mod outputs;
mod restore;
mod sweep;
mod whom;
mod withdrawal;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use backup::BackedUp;
pub use outcome::Erasure;
pub use restore::Restoration;
use shoal_base::problem::Step;
use shoal_base::{Problem, Remedy};
use shoal_files::paths::{self, resolve};
use shoal_study::experiment::Experiment;
pub use whom::Withdrawal;

use crate::folder::{Depth, Identity, Inventory, Mode, Store};
use crate::reconcile::Difference;
use crate::results::default_folder;

#[derive(Clone)]
pub struct Copies {
    pub store: Store,
    /// The folder's study, if its file is at hand.
    pub experiment: Option<Arc<Experiment>>,
    /// Where `moves.json` lies.
    home: Option<PathBuf>,
}

/// Everywhere that one session may be, besides the results folder.
#[derive(Clone, Debug, Default)]
struct Reach {
    folders: Vec<PathBuf>,
    /// Other computers that have had it.
    remote: Vec<String>,
    /// Damaged records, each of which may have named one more place.
    doubts: Vec<Problem>,
}

impl Copies {
    /// An experiment that is not the folder's is dropped.
    pub fn new(store: Store, experiment: Option<Arc<Experiment>>) -> Self {
        let is_its_study = |experiment: &Arc<Experiment>| {
            !experiment.is_demonstration() && experiment.study.id == store.study()
        };
        Self {
            experiment: experiment.filter(is_its_study),
            store,
            home: std::env::home_dir(),
        }
    }

    /// The same for a user with this home folder.
    pub fn with_home(self, home: &Path) -> Self {
        Self {
            home: Some(home.to_owned()),
            ..self
        }
    }

    /// Call it before a change, which would replace a lost list of backups with an empty one.
    pub fn recall_backups(&self) -> Result<(), Problem> {
        self.store
            .recall_backups(&self.named_backups().unwrap_or_default())
    }

    /// Takes back the backups that `copy` has on record for these results, if they have lost their list.
    fn recall_backups_from(&self, copy: &Store) -> Result<(), Problem> {
        let (station, (records, _)) = (self.store.station(), copy.station_records());
        (records.iter())
            .flat_map(|record| record.backups_forgotten_by(&station))
            .try_for_each(|folder| self.store.remember_backup(folder))
    }

    fn others(&self, folders: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
        let own = self.store.folder().to_owned();
        paths::distinct([own].into_iter().chain(folders)).split_off(1)
    }

    /// Only real participants' data is copied to the backups that an experiment names.
    fn real_experiment(&self) -> Option<&Experiment> {
        (self.experiment.as_deref()).filter(|_| self.store.mode() == Mode::Real)
    }

    /// What the experiment file names, and where the first release put a path that it misread.
    fn in_experiment(&self) -> impl Iterator<Item = &PathBuf> {
        let study = self.real_experiment().map(|experiment| &experiment.study);
        (study.into_iter()).flat_map(|study| study.backups.iter().chain(&study.misplaced_backups))
    }

    /// What the experiment file names, if this is the folder that it collects into.
    pub fn named_backups(&self) -> Option<Vec<PathBuf>> {
        let (store, experiment) = (&self.store, self.real_experiment()?);
        let collects_here = resolve(&default_folder(experiment)) == resolve(store.folder())
            || self.in_experiment().any(|folder| store.has_used(folder));
        collects_here.then(|| experiment.study.backups.clone())
    }

    /// The backups that should be up to date.
    pub fn backups(&self) -> Vec<PathBuf> {
        let named = self.named_backups();
        self.others(named.unwrap_or_else(|| self.store.used_backups()))
    }

    /// The folders that took sessions when this one was given up on the start or trouble screen.
    pub fn successors(&self) -> Result<Vec<PathBuf>, Problem> {
        (self.home.as_ref()).map_or(Ok(Vec::new()), |home| moves::successors(&self.store, home))
    }

    /// What is wrong with the note of those folders, if anything.
    pub fn damaged_moves(&self) -> Option<Problem> {
        self.successors().err()
    }

    /// Every folder that has had copies, or is named for them and is there.
    pub fn every_copy(&self) -> Vec<PathBuf> {
        let earlier = (self.home.iter()).flat_map(|home| moves::predecessors(&self.store, home));
        let likely = self.in_experiment().cloned().chain(earlier);
        self.others(
            (likely.filter(|folder| Store::exists(folder)))
                .chain(self.store.used_backups())
                .chain(self.successors().unwrap_or_default()),
        )
    }

    /// Every copy, each folder that one of them knows to have held the session, and its copies in turn.
    fn reach(&self, identity: Option<&Identity>) -> Reach {
        let mut reach = Reach::default();
        reach.doubts.extend(self.damaged_moves());
        reach.doubts.extend(self.store.missing_recruiter_ids());
        let mut folders = [vec![self.store.folder().to_owned()], self.every_copy()].concat();
        let (station, mut next) = (self.store.station(), 0);
        while let Some(folder) = folders.get(next) {
            next += 1;
            let Ok(store) = self.store.open_copy(folder) else {
                continue;
            };
            let (records, damaged) = store.station_records();
            let doubts = damaged.iter().filter_map(|file| station.doubt_from(file));
            reach.doubts.extend(doubts);
            folders.extend(store.used_backups());
            for record in records {
                if record.is_of(&station) {
                    folders.extend_from_slice(record.backups_forgotten_by(&station));
                } else if !identity.is_some_and(|identity| record.has_held(identity)) {
                    continue;
                } else if record.is_on_this_computer() {
                    folders.push(record.folder);
                } else if !reach.remote.contains(&record.place()) {
                    reach.remote.push(record.place());
                }
            }
            folders = paths::distinct(folders);
        }
        reach.folders = folders.split_off(1);
        reach
    }

    /// Every copy that can be opened now, and its copies in turn.
    fn reachable_copies(&self) -> Vec<Store> {
        self.store.open_copies(&self.reach(None).folders)
    }

    /// Warns of sessions that belong with the results, and are only in a backup or a successor.
    /// The folders in `given` are read too, so nothing is missed in them.
    pub fn missing_sessions(&self, given: &[PathBuf]) -> Vec<Problem> {
        let mut backups = paths::distinct(given.iter().cloned().chain(self.store.used_backups()));
        backups.retain(|folder| !given.contains(folder));
        let loss = |folder: &PathBuf| self.store.backup_contents(folder, None).ok()?.first_loss();
        let mut warnings = self.missed_in_successors(given);
        warnings.extend(backups.iter().find_map(loss));
        warnings
    }

    /// A warning for each successor besides those `given`, unless the results have all that it has.
    pub fn missed_in_successors(&self, given: &[PathBuf]) -> Vec<Problem> {
        let mut successors = match self.successors() {
            Ok(successors) => successors,
            Err(damage) => return vec![damage],
        };
        successors.retain(|folder| given.iter().all(|given| resolve(given) != resolve(folder)));
        let has_more = |differences: &[Difference<'_>], _: &Inventory| {
            differences.iter().any(|difference| match difference {
                Difference::Incomplete { copy, .. } => copy.is_some(),
                other => matches!(other, Difference::Lost(_) | Difference::OfAnotherStation(_)),
            })
        };
        let warning = |successor: &PathBuf| {
            let compared = (self.store).compare(successor, Depth::Contents, None, has_more);
            let (cause, next_step) = match compared {
                Ok(false) => return None,
                Ok(true) => ("lacks some of them", Remedy::restore(" to copy them over.")),
                Err(_) => (
                    "may lack some of them: this folder cannot be read",
                    Remedy::from("Connect its drive.").then(Step::Forget {
                        folder: successor.clone(),
                        if_it: "is lost for good",
                    }),
                ),
            };
            let results = self.store.folder().display();
            let cause = format!("sessions were saved here in place of {results}, which {cause}");
            Some(Problem::new(successor.display(), cause, next_step))
        };
        successors.iter().filter_map(warning).collect()
    }

    /// Gives up a backup or station that is lost for good, and says so.
    pub fn forget(&self, folder: &Path) -> Result<String, Problem> {
        let refuse =
            |cause: &str, next_step: &str| Err(Problem::new(folder.display(), cause, next_step));
        if Store::exists(folder) {
            return refuse(
                "this backup still exists, and Shoal must be able to erase people from it if they withdraw",
                "To stop using it, take it out of `backups`. To make Shoal forget it, delete the folder first.",
            );
        }
        let mut was_known =
            (self.home.as_ref()).map_or(Ok(false), |home| moves::forget(home, folder))?;
        // A copy may know of it too, and would lead the next withdrawal there.
        for copy in self.reachable_copies() {
            was_known |= copy.forget_station(folder)? | copy.forget_backup(folder)?;
        }
        if !(self.store.forget_station(folder)? | self.store.forget_backup(folder)? | was_known) {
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
}
