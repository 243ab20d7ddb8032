//! One station at work: a registrar, the session in progress with its writer, and the backups.

mod backups;
mod in_browser;
mod interrupted;
mod registrar;
mod roster;
mod self_erasure;
mod writer;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub(crate) use backups::{Backup, Task, backups_to_keep};
pub use backups::{BackupState, lock};
pub use interrupted::{abandon, claim_unfinished};
pub use registrar::{Admission, Attendee, Overview, Registrar};
pub use roster::{SessionSummary, UNANSWERED_PLACE_LASTS};
pub use self_erasure::SelfErasure;
use shoal_base::Problem;
use shoal_files::paths::resolve;
use shoal_session::{Event, FrameSetup, ParticipantId, Position, Record, Screen, Session};
use shoal_study::experiment::Experiment;
pub use writer::{Equipment, SessionWriter};

use crate::copies::Copies;
use crate::folder::{DisplayInfo, Mode, Store, Token};

/// How long a participant waits to hear whether their copies are erased too.
const ERASURE_PATIENCE: Duration = Duration::from_secs(3);

/// A study, its results folder and the session in progress.
pub struct Lab {
    registrar: Registrar,
    backups: Vec<Backup>,
    display: Option<DisplayInfo>,
    running: Option<Running>,
    /// Results folders that were given up for another.
    left_behind: Vec<PathBuf>,
    erasures: Vec<SelfErasure>,
}

struct Running {
    session: Session,
    writer: SessionWriter,
    /// Where it stood when this lab took it up.
    start: Position,
    /// Why the session's record is not on disk.
    trouble: Option<Problem>,
}

impl Lab {
    /// Opens or makes the results folder, tries it, and starts bringing the backups up to date.
    pub fn open(experiment: Experiment, folder: &Path, mode: Mode) -> Result<Self, Problem> {
        let backups = backups_to_keep(&experiment, folder, mode)?;
        let mut lab = Self {
            registrar: Registrar::open(experiment, folder, mode)?,
            backups: Vec::new(),
            display: None,
            running: None,
            left_behind: Vec::new(),
            erasures: Vec::new(),
        };
        lab.start_backups(&backups);
        Ok(lab)
    }

    fn store(&self) -> &Store {
        self.registrar.store()
    }

    fn start_backups(&mut self, folders: &[PathBuf]) {
        let prefix = &self.experiment().station.prefix;
        let start = |folder: &PathBuf| Backup::start(self.copies(), folder, prefix);
        self.backups = folders.iter().map(start).collect();
    }

    fn learn_ids(&mut self) {
        self.registrar
            .mark_taken(self.backups.iter().flat_map(Backup::ids));
    }

    /// Looks at the results folder afresh, and at what the backups last held.
    pub fn overview(&mut self) -> Result<Overview, Problem> {
        self.learn_ids();
        let mut overview = self.registrar.overview()?;
        for warning in self.backups().into_iter().flat_map(BackupState::warnings) {
            if !overview.warnings.contains(&warning) {
                overview.warnings.insert(0, warning);
            }
        }
        Ok(overview)
    }

    /// Refuses an id that has been used here or in a backup.
    pub fn check_unused(&self, id: &ParticipantId) -> Result<(), Problem> {
        self.registrar.check_unused(id)
    }

    /// Starts a session, under the next free id if none is given. Nothing is stored until consent.
    pub fn begin(&mut self, id: Option<&ParticipantId>) -> Result<(), Problem> {
        self.learn_ids();
        let admission = self.registrar.admit(id)?;
        self.run(
            SessionWriter::begin(admission, self.store())?,
            Position::BeforeConsent,
        );
        Ok(())
    }

    /// Goes on with an interrupted session.
    pub fn resume(&mut self, id: &ParticipantId) -> Result<(), Problem> {
        let store = self.store();
        store.probe(&store.lock()?)?;
        let (stored, claim) = claim_unfinished(store, id)?;
        let start = Position::Interrupted {
            answered: stored.answered(),
            replies: stored.replies(),
        };
        self.run(SessionWriter::resume(&stored, claim)?, start);
        Ok(())
    }

    fn run(&mut self, (session, writer): (Session, SessionWriter), start: Position) {
        self.running = Some(Running {
            session,
            writer,
            start,
            trouble: None,
        });
        self.back_up(Task::CopyAll);
    }

    /// Gives up an interrupted session: see [`abandon`].
    pub fn abandon(&mut self, id: &ParticipantId) -> Result<(), Problem> {
        abandon(self.store(), id)?;
        self.back_up(Task::CopyAll);
        Ok(())
    }

    /// Lets time pass in the session. A window calls this once a frame, and says how it shows it.
    pub fn advance(&mut self, elapsed: Duration, setup: Option<FrameSetup>) {
        if let Some(running) = &mut self.running {
            running.session.advance(elapsed, setup);
        }
    }

    /// Feeds the session an event. Whatever that records is synced before the session moves on;
    /// if it cannot be, the session waits, and [`Self::trouble`] says why.
    pub fn send(&mut self, event: Event) {
        let Some(running) = &mut self.running else {
            return;
        };
        running.session.handle(event);
        if running.session.unsaved().is_none() && running.session.screen() == Screen::Done {
            return self.stop();
        }
        self.save();
    }

    /// Lets go of the session. If it is not over, it can be resumed.
    pub fn stop(&mut self) {
        self.running = None;
        self.back_up(Task::CopyAll);
    }

    /// Writes the session's record, if it has one that has not been tried.
    fn save(&mut self) {
        if let Some(running) = &mut self.running
            && let (Some(record), None) = (running.session.unsaved(), &running.trouble)
        {
            let equipment = Equipment {
                setup: &self.registrar.experiment().display,
                display: self.display.as_ref(),
            };
            let outcome = running
                .writer
                .save(record, self.registrar.store(), &equipment);
            self.settle(outcome);
        }
    }

    fn settle(&mut self, outcome: Result<(), Problem>) {
        let Some(running) = &mut self.running else {
            return;
        };
        running.trouble = outcome.err();
        if running.trouble.is_some() {
            return;
        }
        let is_erased = running.session.unsaved() == Some(&Record::Erase);
        running.session.saved();
        if is_erased {
            let erasure = SelfErasure::start(self.registrar.copies(), running.writer.identity());
            erasure.wait(Instant::now() + ERASURE_PATIENCE);
            if !erasure.remaining().is_empty() {
                running.session.copies_remain();
            }
            self.erasures.push(erasure);
        }
        let folder = running.writer.folder().map(Path::to_owned);
        self.back_up(folder.map_or(Task::CopyAll, Task::CopySession));
    }

    /// Each participant who has erased themselves since the lab opened.
    pub fn erasures(&self) -> &[SelfErasure] {
        &self.erasures
    }

    /// After a withdrawal has done what theirs left.
    pub fn forget_erasure(&mut self, token: &Token) {
        self.erasures.retain(|erasure| erasure.token != *token);
    }

    /// Why the session is waiting with an unsaved record.
    pub fn trouble(&self) -> Option<&Problem> {
        self.running.as_ref()?.trouble.as_ref()
    }

    /// Tries the failed write again.
    pub fn retry(&mut self) {
        if let Some(running) = self
            .running
            .as_mut()
            .filter(|running| running.trouble.is_some())
        {
            let outcome = running.writer.save_whole(self.registrar.store());
            self.settle(outcome);
        }
    }

    /// Saves to another folder from now on, starting with the whole session in progress.
    /// The folder left behind becomes a backup, so it catches up when it works again.
    pub fn move_to(&mut self, folder: &Path) -> Result<(), Problem> {
        let old = self.store().clone();
        let new = Store::create(folder, old.study(), old.mode())?;
        let mut backups = Vec::new();
        let reached = |backup: &Backup| old.has_used(&backup.folder) || !backup.ids().is_empty();
        let before = self
            .backups
            .iter()
            .map(|backup| (backup.folder.clone(), reached(backup)));
        for (backup, has_copies) in before.chain([(old.folder().to_owned(), true)]) {
            if resolve(&backup) == resolve(folder) {
                continue;
            }
            // So that it is looked for, and not made again if its drive is gone.
            if has_copies {
                new.remember_backup(&backup)?;
            }
            backups.push(backup);
        }
        if let Some(running) = &mut self.running {
            running.writer.move_to(&new)?;
        }
        self.left_behind.push(old.folder().to_owned());
        self.registrar.move_to(new);
        self.start_backups(&backups);
        self.settle(Ok(()));
        Ok(())
    }

    fn back_up(&self, task: Task) {
        self.backups
            .iter()
            .for_each(|backup| backup.request(task.clone()));
    }

    /// Has each backup brought up to date, after a change that the lab did not make itself.
    pub fn update_backups(&self) {
        self.back_up(Task::CopyAll);
    }

    pub fn copies(&self) -> Copies {
        self.registrar.copies()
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
        self.running.as_ref().map(|running| &running.session)
    }

    /// The study that new sessions run.
    pub fn experiment(&self) -> &Experiment {
        self.registrar.experiment()
    }

    /// The results folder's full path.
    pub fn folder(&self) -> &Path {
        self.store().folder()
    }

    /// The results folder, and any earlier one that can still be read.
    pub fn folders_used(&self) -> Vec<PathBuf> {
        let earlier = (self.left_behind.iter()).filter(|folder| Store::exists(folder));
        let mut folders = vec![self.folder().to_owned()];
        folders.extend(earlier.cloned());
        folders
    }

    /// Where this lab's votes come from.
    pub fn mode(&self) -> Mode {
        self.store().mode()
    }
}
