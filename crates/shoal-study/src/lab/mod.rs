//! One station at work: hands out ids and slots, runs sessions, and saves what they record.

mod backups;
mod erasures;
mod interrupted;
mod overview;
mod roster;
mod row;
mod sitting;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

pub use backups::BackupState;
use backups::{Backup, Task};
pub use erasures::SelfErasure;
pub use interrupted::abandon;
use interrupted::claim_unfinished;
pub use overview::Overview;
pub use roster::Attendance;
use roster::Roster;
use shoal_base::Problem;
use shoal_files::paths::{self, resolve};
use sitting::{Sitting, Surroundings};

use crate::experiment::Experiment;
use crate::session::{Event, FrameSetup, Record, Screen, Session};
use crate::store::{Claim, DisplayInfo, FolderLock, Mode, ParticipantId, Store};

/// How long a participant waits to hear whether their copies are erased too.
const ERASURE_PATIENCE: Duration = Duration::from_secs(3);

/// A study, its results folder and the session in progress.
pub struct Lab {
    experiment: Arc<Experiment>,
    design: String,
    store: Store,
    roster: Roster,
    backups: Vec<Backup>,
    display: Option<DisplayInfo>,
    sitting: Option<Sitting>,
    /// Torn lines that were set aside when the folder was opened.
    mended: Vec<Problem>,
    /// Results folders that were given up for another.
    left_behind: Vec<PathBuf>,
    erasures: Vec<SelfErasure>,
}

impl Lab {
    /// Opens or makes the results folder, tries it, and starts bringing the backups up to date.
    pub fn open(experiment: Experiment, folder: &Path, mode: Mode) -> Result<Self, Problem> {
        let store = Store::create(folder, &experiment.study.id, mode)?;
        let backups = if mode == Mode::Real {
            experiment.study.backups.clone()
        } else {
            Vec::new()
        };
        let mut lab = Self {
            design: experiment.design(),
            experiment: Arc::new(experiment),
            store,
            roster: Roster::default(),
            backups: Vec::new(),
            display: None,
            sitting: None,
            mended: Vec::new(),
            left_behind: Vec::new(),
            erasures: Vec::new(),
        };
        lab.mend()?;
        lab.start_backups(&backups);
        Ok(lab)
    }

    fn start_backups(&mut self, folders: &[PathBuf]) {
        let start =
            |folder: &PathBuf| Backup::start(&self.store, folder, &self.experiment.station.prefix);
        self.backups = folders.iter().map(start).collect();
    }

    fn refresh(&mut self) -> Result<(), Problem> {
        self.roster.refresh(&self.store)?;
        self.roster
            .mark_taken(self.backups.iter().flat_map(Backup::ids));
        Ok(())
    }

    /// Starts a session, under the next free id if none is given. Nothing is stored until consent.
    pub fn begin(&mut self, id: Option<&ParticipantId>) -> Result<(), Problem> {
        // Tried anew for each participant: the disk may have filled or left since the last.
        let lock = self.store.lock()?;
        self.store.probe(&lock)?;
        self.refresh()?;
        let id = match id {
            Some(id) => self.check_unused(id).map(|()| id.clone())?,
            None => self.next_id().ok_or_else(|| {
                Problem::new(
                    self.folder().display(),
                    "no id is left with this prefix",
                    "Use another `prefix` under [station].",
                )
            })?,
        };
        let id_claim = self.store.claim_id(&id, &lock)?;
        let (slot, slot_claim) = self.claim_slot(&lock)?;
        drop(lock);
        let sequence = self.roster.next_sequence();
        let mut sitting = Sitting::begin(
            &self.experiment,
            &self.design,
            &id,
            slot,
            sequence,
            &self.store,
        );
        sitting.claims = vec![id_claim, slot_claim];
        self.sitting = Some(sitting);
        self.back_up(Task::CopyAll);
        Ok(())
    }

    /// Refuses an id that has been used here or in a backup, in any letter case, even if it was withdrawn.
    pub fn check_unused(&self, id: &ParticipantId) -> Result<(), Problem> {
        if self.roster.is_taken(id) {
            return Err(Problem::new(
                format!("participant {id}"),
                "this id has been used, and no id is used twice",
                "Take the id that the start screen suggests.",
            ));
        }
        Ok(())
    }

    /// The first free id that no other window is using.
    fn next_id(&self) -> Option<ParticipantId> {
        self.roster
            .free_ids(&self.experiment.station.prefix)
            .find(|id| !self.store.is_running(id))
    }

    fn claim_slot(&self, lock: &FolderLock) -> Result<(usize, Claim), Problem> {
        let mut slots = self
            .roster
            .free_slots(&self.design, self.experiment.station.first_slot);
        loop {
            let slot = slots.next().unwrap_or_default();
            if let Some(claim) = self.store.claim(&format!("{}-{slot}", self.design), lock)? {
                return Ok((slot, claim));
            }
        }
    }

    /// Goes on with an interrupted session.
    pub fn resume(&mut self, id: &ParticipantId) -> Result<(), Problem> {
        self.store.probe(&self.store.lock()?)?;
        let (stored, claim) = claim_unfinished(&self.store, id)?;
        let around = Surroundings {
            store: &self.store,
            setup: &self.experiment.display,
            display: self.display.as_ref(),
        };
        let mut sitting = Sitting::resume(&stored, &around)?;
        sitting.claims.push(claim);
        self.sitting = Some(sitting);
        self.back_up(Task::CopyAll);
        Ok(())
    }

    /// Gives up an interrupted session: see [`abandon`].
    pub fn abandon(&mut self, id: &ParticipantId) -> Result<(), Problem> {
        abandon(&self.store, id)?;
        self.back_up(Task::CopyAll);
        Ok(())
    }

    /// Lets time pass in the session. A window calls this once a frame, and says how it shows it.
    pub fn advance(&mut self, elapsed: Duration, setup: Option<FrameSetup>) {
        if let Some(sitting) = &mut self.sitting {
            sitting.session.advance(elapsed, setup);
        }
    }

    /// Feeds the session an event. Whatever that records is synced before the session moves on;
    /// if it cannot be, the session waits, and [`Self::trouble`] says why.
    pub fn send(&mut self, event: Event) {
        let Some(sitting) = &mut self.sitting else {
            return;
        };
        sitting.session.handle(event);
        if let Some(record) = sitting
            .session
            .unsaved()
            .filter(|_| sitting.trouble.is_none())
            .cloned()
        {
            let around = Surroundings {
                store: &self.store,
                setup: &self.experiment.display,
                display: self.display.as_ref(),
            };
            let outcome = sitting.save(&record, &around);
            self.settle(outcome);
        } else if sitting.session.screen() == Screen::Done {
            self.sitting = None;
            self.back_up(Task::CopyAll);
        }
    }

    fn settle(&mut self, outcome: Result<(), Problem>) {
        let Some(sitting) = &mut self.sitting else {
            return;
        };
        sitting.trouble = outcome.err();
        if sitting.trouble.is_some() {
            return;
        }
        let is_erased = sitting.session.unsaved() == Some(&Record::Erase);
        sitting.session.saved();
        if is_erased {
            // The id stays taken, by the list.
            sitting.claims.clear();
            let study = &self.experiment.study;
            let copies = self
                .backups
                .iter()
                .map(|backup| &backup.folder)
                .chain(&study.misplaced_backups);
            let nearby = self
                .experiment
                .path
                .iter()
                .map(|file| paths::parent(file).to_owned());
            let erasure = SelfErasure::start(
                &self.store,
                sitting.identity(),
                copies.cloned().collect(),
                nearby.collect(),
            );
            erasure.wait(Instant::now() + ERASURE_PATIENCE);
            if !erasure.remaining().is_empty() {
                sitting.session.copies_remain();
            }
            self.erasures.push(erasure);
        }
        let folder = sitting.folder().map(Path::to_owned);
        self.back_up(folder.map_or(Task::CopyAll, Task::CopySession));
    }

    /// Each participant who has erased themselves since the lab opened.
    pub fn erasures(&self) -> &[SelfErasure] {
        &self.erasures
    }

    /// Why the session is waiting with an unsaved record.
    pub fn trouble(&self) -> Option<&Problem> {
        self.sitting.as_ref()?.trouble.as_ref()
    }

    /// Tries the failed write again.
    pub fn retry(&mut self) {
        if let Some(sitting) = self
            .sitting
            .as_mut()
            .filter(|sitting| sitting.trouble.is_some())
        {
            let outcome = sitting.save_whole(&self.store);
            self.settle(outcome);
        }
    }

    /// Saves to another folder from now on, starting with the whole session in progress.
    /// The folder left behind becomes a backup, so it catches up when it works again.
    pub fn move_to(&mut self, folder: &Path) -> Result<(), Problem> {
        let store = Store::create(folder, self.store.study(), self.store.mode())?;
        let mut backups: Vec<_> = self
            .backups
            .iter()
            .map(|backup| backup.folder.clone())
            .chain([self.folder().to_owned()])
            .collect();
        backups.retain(|backup| resolve(backup) != resolve(folder));
        if resolve(folder) != resolve(self.folder()) {
            // It has copies already, so it must be looked for, and not made again if its drive is gone.
            let used = backups.iter().filter(|one| {
                *one == self.folder() || self.store.has_used(one) || self.has_reached(one)
            });
            used.into_iter()
                .try_for_each(|one| store.remember_backup(one))?;
        }
        if let Some(sitting) = &mut self.sitting {
            sitting.save_whole(&store)?;
            // Already ours, if this is the same folder again.
            sitting
                .claims
                .extend(store.claim_id(sitting.session.participant(), &store.lock()?));
        }
        self.left_behind.push(self.folder().to_owned());
        self.roster.leave_folder();
        self.store = store;
        self.start_backups(&backups);
        self.settle(Ok(()));
        Ok(())
    }

    fn has_reached(&self, folder: &Path) -> bool {
        (self.backups.iter()).any(|backup| backup.folder == folder && !backup.ids().is_empty())
    }

    fn back_up(&self, task: Task) {
        self.backups
            .iter()
            .for_each(|backup| backup.request(task.clone()));
    }

    /// Sees whether each backup is still there, and tries a failing one again.
    pub fn look_at_backups(&self) {
        self.back_up(Task::Look);
    }

    /// How each backup is doing.
    pub fn backups(&self) -> Vec<BackupState> {
        self.backups.iter().map(Backup::state).collect()
    }

    /// Gives the backups this long to finish.
    pub fn wait_for_backups(&self, patience: Duration) -> Vec<BackupState> {
        let until = Instant::now() + patience;
        self.backups.iter().for_each(|backup| backup.wait(until));
        self.erasures.iter().for_each(|erasure| erasure.wait(until));
        self.backups()
    }

    /// Tells the lab what sessions are shown on.
    pub fn set_display(&mut self, display: DisplayInfo) {
        self.display = Some(display);
    }

    /// The session in progress.
    pub fn session(&self) -> Option<&Session> {
        self.sitting.as_ref().map(|sitting| &sitting.session)
    }

    /// The study that new sessions run.
    pub fn experiment(&self) -> &Experiment {
        &self.experiment
    }

    /// The results folder's full path.
    pub fn folder(&self) -> &Path {
        self.store.folder()
    }

    /// The results folder, and any earlier one that can still be read.
    pub fn folders_used(&self) -> Vec<PathBuf> {
        let earlier = self
            .left_behind
            .iter()
            .filter(|folder| Store::exists(folder))
            .cloned();
        [self.folder().to_owned()]
            .into_iter()
            .chain(earlier)
            .collect()
    }

    /// Where this lab's votes come from.
    pub fn mode(&self) -> Mode {
        self.store.mode()
    }
}
