//! The experimenter's side: the state behind the start and trouble screens.

mod folders;
mod hold;

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

pub(super) use hold::{Blanks, Hold};
use shoal_base::Problem;
use shoal_session::{INPUT_GUARD, ParticipantId};
use shoal_store::copies::{Copies, moves};
use shoal_store::folder::Token;
use shoal_store::lab::{Lab, Overview};

use super::action::Request;
use super::tasks::{self, Outcome, Uncleared};
use super::{Opening, jatos};
use crate::files::Picker;
use crate::job::Job;
use crate::preferences::PreferenceFile;

/// How often the start screen looks at the folders again.
const REFRESH_EVERY: Duration = Duration::from_secs(3);

pub(super) struct ExperimenterState {
    pub(super) overview: Overview,
    /// About the experiment file; these do not change.
    pub(super) advice: Vec<Problem>,
    /// About sessions that went to another folder, and are not here.
    pub(super) missed: Vec<Problem>,
    /// What keeps the next session from starting.
    pub(super) hold: Option<Hold>,
    /// Whether the files that are holding the study up have changed, so that it must be read again.
    pub(super) is_outdated: bool,
    /// Whether the next opening would look for a folder that is chosen now.
    keeps_folder: bool,
    /// Where a change of results folder is noted.
    pub(super) home: PathBuf,
    /// The id field.
    pub(super) id: String,
    /// The folder field.
    pub(super) folder: String,
    pub(super) picker: Picker<Pick>,
    pub(super) preferences: PreferenceFile,
    /// The session that the experimenter is being asked about abandoning.
    pub(super) abandoning: Option<ParticipantId>,
    /// The same for a lost backup.
    pub(super) forgetting: Option<PathBuf>,
    /// Whom the experimenter is typing something about.
    pub(super) asking: Option<Asking>,
    pub(super) shows_jatos: bool,
    pub(super) outcome: Outcome,
    pub(super) job: Job<Result<Outcome, Problem>>,
    /// Whether a session has ended, and nobody has taken the screen back.
    pub(super) is_away: bool,
    /// Whether the id field has been given the focus since the screen came up.
    pub(super) focused_id: bool,
    files_changed: Vec<Option<SystemTime>>,
    on_screen: Duration,
    since_refresh: Duration,
    was_in_session: bool,
}

pub(super) enum Pick {
    ResultsFolder,
    JatosResults,
}

pub(super) struct Asking {
    pub(super) id: ParticipantId,
    pub(super) token: Token,
    pub(super) wanted: Wanted,
    pub(super) typed: String,
}

#[derive(Clone, Copy)]
pub(super) enum Wanted {
    ReasonToExclude,
    NewId,
}

/// When each of the study's files was last changed.
fn changed(lab: &Lab) -> Vec<Option<SystemTime>> {
    let experiment = lab.experiment();
    let files = experiment
        .path
        .iter()
        .flat_map(|file| [file].into_iter().chain(&experiment.texts.files));
    let modified = |file: &PathBuf| {
        let about = file.metadata().ok().filter(|about| about.is_file())?;
        about.modified().ok()
    };
    files.map(modified).collect()
}

impl ExperimenterState {
    pub(super) fn new(lab: &mut Lab, opening: &Opening, preferences: PreferenceFile) -> Self {
        let experiment = lab.experiment();
        let mut advice = Vec::from_iter(experiment.check_for_window().err());
        advice.extend(experiment.design_warnings());
        let home = std::env::home_dir().unwrap_or_default();
        let mut experimenter = Self {
            advice,
            missed: Vec::new(),
            hold: None,
            is_outdated: false,
            asking: None,
            shows_jatos: false,
            keeps_folder: opening.results.is_none(),
            folder: moves::spare_folder(&home, lab.folder())
                .display()
                .to_string(),
            home,
            picker: Picker::new(preferences.clone()),
            preferences,
            overview: Overview::default(),
            id: String::new(),
            abandoning: None,
            forgetting: None,
            files_changed: changed(lab),
            outcome: Outcome::default(),
            job: Job::default(),
            is_away: false,
            focused_id: false,
            on_screen: Duration::ZERO,
            since_refresh: Duration::ZERO,
            was_in_session: false,
        };
        experimenter.refresh(lab);
        experimenter.outcome.errors = Vec::from_iter(experimenter.look_for_hold(lab).err());
        if let Some(id) = &opening.participant {
            experimenter.id = id.to_string();
        }
        experimenter.look_for_missed(lab);
        experimenter
    }

    fn refresh(&mut self, lab: &mut Lab) {
        self.since_refresh = Duration::ZERO;
        self.is_outdated |= self.hold.is_some() && self.is_stale(lab);
        match lab.overview() {
            Ok(overview) => {
                // An id that the experimenter typed stays.
                if self.id == self.overview.next_id {
                    self.id.clone_from(&overview.next_id);
                }
                self.overview = overview;
            }
            Err(problem) => self.overview.warnings = vec![problem],
        }
    }

    pub(super) fn update(&mut self, elapsed: Duration, lab: &mut Lab) {
        let in_session = lab.session().is_some();
        if std::mem::replace(&mut self.was_in_session, in_session) && !in_session {
            self.id.clone_from(&self.overview.next_id);
            (self.on_screen, self.focused_id, self.is_away) = (Duration::ZERO, false, true);
            self.refresh(lab);
        }
        if in_session {
            return;
        }
        self.on_screen += elapsed;
        self.since_refresh += elapsed;
        if self.since_refresh >= REFRESH_EVERY {
            self.refresh(lab);
            lab.look_at_backups();
        }
        if let Some(outcome) = self.job.finished() {
            self.outcome = outcome.flatten().unwrap_or_else(Outcome::from);
            if let Some(token) = self.outcome.erased.take() {
                lab.forget_erasure(&token);
            }
            self.look_for_missed(lab);
            lab.update_backups();
            self.refresh(lab);
            // A withdrawal or a restore changes which designs have sessions.
            let looked = self.look_for_hold(lab);
            self.outcome.errors.extend(looked.err());
        }
    }

    fn copies(&self, lab: &Lab) -> Copies {
        lab.copies().with_home(&self.home)
    }

    fn look_for_missed(&mut self, lab: &Lab) {
        self.missed = self.copies(lab).missed_in_successors(&lab.folders_used());
    }

    /// Whether another program has saved the study since it was opened. One whose drive is gone still runs.
    pub(super) fn is_stale(&self, lab: &Lab) -> bool {
        let mut times = changed(lab).into_iter().zip(&self.files_changed);
        times.any(|(now, before)| now.is_some() && now != *before)
    }

    /// So that a double click on a participant's last button presses nothing here.
    pub(super) fn takes_input(&self) -> bool {
        self.on_screen >= INPUT_GUARD
    }

    /// The interrupted session that the id field names.
    pub(super) fn typed_resumable(&self) -> Option<&ParticipantId> {
        let key = ParticipantId::new(&self.id).ok()?.key();
        let mut ids = self.overview.resumable().map(|attendee| &attendee.id);
        ids.find(|id| id.key() == key)
    }

    /// What is asked in place of the next id. Nothing is, while the id names a session to resume.
    pub(super) fn shown_hold(&self) -> Option<&Hold> {
        (self.hold.as_ref()).filter(|_| self.typed_resumable().is_none())
    }

    pub(super) fn handle(&mut self, request: Request, lab: &mut Lab) {
        let is_idle = lab.session().is_none();
        self.abandoning = None;
        // What a task that ended during a session had to say is still to be read.
        let last = match request {
            Request::TakeOver => None,
            _ => Some(std::mem::take(&mut self.outcome)),
        };
        let result = match request {
            Request::Retry => {
                lab.retry();
                Ok(())
            }
            Request::MoveTo(folder) => self.move_to(folder.trim().trim_matches('"'), lab),
            _ if !is_idle => Ok(()),
            Request::TakeOver => {
                (self.is_away, self.on_screen) = (false, Duration::ZERO);
                Ok(())
            }
            Request::Begin(id) => self.begin(&id, lab),
            Request::FillBlanks(answers) => match &self.hold {
                Some(Hold::Blanks(blanks)) => {
                    blanks.save(&answers, lab).map(|()| self.is_outdated = true)
                }
                _ => Ok(()),
            },
            Request::KeepOldStimuli => {
                hold::keep_old_stimuli(lab).map(|()| self.is_outdated = true)
            }
            Request::AcceptDesign => (lab.copies().store)
                .accept_design(lab.experiment())
                .and_then(|()| self.look_for_hold(lab)),
            Request::Resume(id) => (self.overview.resumable())
                .filter(|attendee| attendee.id == id)
                .try_for_each(hold::check_resumable)
                .and_then(|()| lab.resume(&id)),
            Request::Exclude(id, token, why) => self.exclude(&id, &token, why.as_deref(), lab),
            Request::Renumber(id, token, new_id) => self.renumber(&id, &token, &new_id, lab),
            Request::Abandon(id) => lab.abandon(&id),
            Request::UseFolder(folder) => self
                .use_folder(&folder, lab)
                .and_then(|()| self.look_for_hold(lab)),
            request => {
                self.start_task(request, last.unwrap_or_default(), lab);
                Ok(())
            }
        };
        if let Err(problem) = result {
            (self.outcome, self.focused_id) = (problem.into(), false);
        }
        if lab.session().is_none() {
            self.refresh(lab);
        }
    }

    fn look_for_hold(&mut self, lab: &Lab) -> Result<(), Problem> {
        let hold = Hold::of(lab)?;
        self.focused_id &= hold.is_some() == self.hold.is_some();
        self.hold = hold;
        Ok(())
    }

    fn begin(&mut self, id: &str, lab: &mut Lab) -> Result<(), Problem> {
        lab.experiment().check_for_window()?;
        // Another program may have stored a session since the last look.
        self.look_for_hold(lab)?;
        match self.hold {
            Some(_) => Ok(()),
            None => lab.begin(Some(&ParticipantId::new(id)?)),
        }
    }

    fn exclude(
        &mut self,
        id: &ParticipantId,
        token: &Token,
        why: Option<&str>,
        lab: &Lab,
    ) -> Result<(), Problem> {
        lab.copies().store.exclude(id, Some(token), why)?;
        lab.update_backups();
        self.outcome.done = vec![match why {
            Some(_) => format!("{id} is excluded. Their answers stay stored."),
            None => format!("{id} is no longer excluded by hand."),
        }];
        Ok(())
    }

    fn renumber(
        &mut self,
        id: &ParticipantId,
        token: &Token,
        new_id: &str,
        lab: &Lab,
    ) -> Result<(), Problem> {
        let (copies, new_id) = (self.copies(lab), ParticipantId::new(new_id.trim())?);
        (copies.store).renumber(id, Some(token), &new_id, &copies.every_copy())?;
        lab.update_backups();
        self.outcome.done = vec![format!(
            "{id} is now {new_id}. Earlier exports have the old id."
        )];
        Ok(())
    }

    fn start_task(&mut self, request: Request, last: Outcome, lab: &Lab) {
        let copies = self.copies(lab);
        self.job = match (request, last.withdrawal) {
            _ if self.job.is_running() => return,
            (Request::Write(output), _) => Job::start(tasks::write(output, lab, copies)),
            (Request::CopyIdsToPay, _) => Job::start(move || tasks::ids_to_pay(&copies)),
            (Request::PackForJatos, _) => Job::start(jatos::pack(lab)),
            (Request::ImportFromJatos(file), _) => Job::start(jatos::import(lab, file)),
            (Request::Restore, _) => Job::start(move || tasks::restore(&copies)),
            (Request::Forget(folder), _) => Job::start(move || {
                Ok(Outcome {
                    done: vec![copies.forget(&folder)?],
                    ..Outcome::default()
                })
            }),
            (Request::AskToWithdraw(id, token), _) => Job::start(move || {
                Ok(Outcome {
                    withdrawal: Some(copies.prepare_withdrawal(&id, token.as_ref())?),
                    ..Outcome::default()
                })
            }),
            (Request::Withdraw, Some(withdrawal)) => {
                Job::start(move || tasks::withdraw(&copies, withdrawal))
            }
            (Request::NoteCleared(file), _) => {
                let Some(Uncleared { withdrawal, .. }) = last.uncleared else {
                    return;
                };
                Job::start(move || {
                    copies.note_cleared(&withdrawal, &file)?;
                    tasks::withdraw(&copies, withdrawal)
                })
            }
            _ => return,
        };
    }

    pub(super) fn describe(&self) -> String {
        let outcome = &self.outcome;
        let state = match () {
            () if !self.takes_input() => "guarded",
            () if self.is_away => "ready",
            () if self.job.is_running() => "working",
            () if outcome.withdrawal.is_some() || self.asking.is_some() => "asking",
            () if !outcome.errors.is_empty() => "failed",
            () if !outcome.done.is_empty() => "done",
            () if matches!(self.shown_hold(), Some(Hold::Blanks(_))) => "blanks",
            () if self.shown_hold().is_some() => "redesigned",
            () => "ready",
        };
        let screen = if self.is_away { "Handover" } else { "Start" };
        format!("{screen} {state}")
    }
}
