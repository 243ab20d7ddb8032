//! The experimenter's side: the state behind the start and trouble screens.

mod folders;

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use shoal_base::Problem;
use shoal_files::paths;
use shoal_session::{INPUT_GUARD, ParticipantId};
use shoal_store::folder::{Token, moves};
use shoal_store::lab::{Lab, Overview};
use shoal_store::results::default_folder;

use super::Opening;
use super::action::Request;
use super::tasks::{self, Outcome};
use crate::files::Picker;
use crate::job::Job;
use crate::preferences::{PreferenceFile, Unerased};

/// How often the start screen looks at the folders again.
const REFRESH_EVERY: Duration = Duration::from_secs(3);

pub(super) struct ExperimenterState {
    pub(super) overview: Overview,
    /// About the experiment file; these do not change.
    pub(super) advice: Vec<Problem>,
    /// About sessions that went to another folder, and are not here.
    pub(super) missed: Vec<Problem>,
    pub(super) unerased: Unerased,
    /// Whether the next opening would look for a folder that is chosen now.
    keeps_folder: bool,
    /// Where a change of results folder is noted.
    pub(super) home: PathBuf,
    /// The id field.
    pub(super) id: String,
    /// The folder field.
    pub(super) folder: String,
    pub(super) picker: Picker<()>,
    pub(super) preferences: PreferenceFile,
    /// The session that the experimenter is being asked about abandoning.
    pub(super) abandoning: Option<ParticipantId>,
    /// The same for a lost backup.
    pub(super) forgetting: Option<PathBuf>,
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

fn usual_folder(lab: &Lab) -> PathBuf {
    paths::resolve(&default_folder(lab.experiment()))
}

/// When each of the study's files was last changed.
fn changed(lab: &Lab) -> Vec<Option<SystemTime>> {
    let experiment = lab.experiment();
    let files = experiment
        .path
        .iter()
        .flat_map(|file| [file].into_iter().chain(&experiment.texts.files));
    files
        .map(|file| {
            file.metadata()
                .ok()
                .filter(|about| about.is_file())?
                .modified()
                .ok()
        })
        .collect()
}

impl ExperimenterState {
    pub(super) fn new(lab: &mut Lab, opening: &Opening, preferences: PreferenceFile) -> Self {
        let experiment = lab.experiment();
        let mut advice = Vec::from_iter(experiment.check_for_window().err());
        advice.extend(experiment.design_warnings());
        let blanks = experiment.unfilled_blanks().len();
        if blanks > 0 && !experiment.is_demonstration() {
            let cause = format!(
                "its texts have {} to fill in",
                shoal_base::text::count(blanks, "part")
            );
            advice.insert(
                0,
                Problem::new(
                    experiment.name(),
                    cause,
                    "Fill them in under Edit study, before the first participant.",
                ),
            );
        }
        let home = std::env::home_dir().unwrap_or_default();
        let mut experimenter = Self {
            advice,
            missed: Vec::new(),
            unerased: preferences
                .read()
                .unerased
                .remove(&usual_folder(lab))
                .unwrap_or_default(),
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
        experimenter.id = opening
            .participant
            .clone()
            .map_or(experimenter.id, String::from);
        experimenter.missed = moves::missed_by(&lab.folders_used(), &experimenter.home);
        experimenter
    }

    fn refresh(&mut self, lab: &mut Lab) {
        self.since_refresh = Duration::ZERO;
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
        for erasure in lab.erasures() {
            let session = Some(erasure.token.clone());
            self.note_erasure(
                &erasure.participant,
                session,
                erasure.remaining().is_empty(),
                lab,
            );
        }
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
            if let Some(erased) = self.outcome.erased.take() {
                tasks::token(&erased)
                    .iter()
                    .for_each(|token| lab.forget_erasure(token));
                self.note_erasure(&erased.id, None, true, lab);
            }
            self.missed = moves::missed_by(&lab.folders_used(), &self.home);
            lab.update_backups();
            self.refresh(lab);
        }
    }

    /// An erasure that is not complete stays in the list, on later days too.
    fn note_erasure(
        &mut self,
        id: &ParticipantId,
        session: Option<Token>,
        is_complete: bool,
        lab: &Lab,
    ) {
        let change = |all: &mut Unerased| match is_complete {
            true => all.remove(id.as_str()).is_some(),
            false => all.insert(id.to_string(), session.clone()).is_none(),
        };
        if change(&mut self.unerased) {
            self.preferences.update(|all| {
                change(all.unerased.entry(usual_folder(lab)).or_default());
                all.unerased.retain(|_, ids| !ids.is_empty());
            });
        }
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
        self.overview
            .resumable()
            .map(|one| &one.id)
            .find(|id| id.key() == key)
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
            Request::Begin(id) => lab
                .experiment()
                .check_for_window()
                .and(ParticipantId::new(&id))
                .and_then(|id| lab.begin(Some(&id))),
            Request::Resume(id) => lab.resume(&id),
            Request::Abandon(id) => lab.abandon(&id),
            Request::UseFolder(folder) => self.use_folder(&folder, lab),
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

    fn start_task(&mut self, request: Request, last: Outcome, lab: &Lab) {
        let collection = lab.collection();
        self.job = match (request, last.withdrawal) {
            _ if self.job.is_running() => return,
            (Request::Write(output), _) => Job::start(tasks::write(output, lab, self.home.clone())),
            (Request::Restore, _) => Job::start(move || tasks::restore(&collection)),
            (Request::Forget(folder), _) => Job::start(move || {
                Ok(Outcome {
                    done: vec![collection.forget(&folder)?],
                    ..Outcome::default()
                })
            }),
            (Request::AskToWithdraw(id, token), _) => Job::start(move || {
                let withdrawal = collection.prepare_withdrawal(&id, token.as_ref())?;
                Ok(Outcome {
                    withdrawal: Some(withdrawal),
                    ..Outcome::default()
                })
            }),
            (Request::Withdraw, Some(withdrawal)) => {
                self.note_erasure(&withdrawal.id, tasks::token(&withdrawal), false, lab);
                Job::start(move || tasks::withdraw(&collection, withdrawal))
            }
            _ => return,
        };
    }

    pub(super) fn describe(&self) -> String {
        let Outcome {
            done,
            errors,
            withdrawal,
            ..
        } = &self.outcome;
        let state = match () {
            () if !self.takes_input() => "guarded",
            () if self.is_away => "ready",
            () if self.job.is_running() => "working",
            () if withdrawal.is_some() => "asking",
            () if !errors.is_empty() => "failed",
            () if !done.is_empty() => "done",
            () => "ready",
        };
        format!(
            "{} {state}",
            if self.is_away { "Handover" } else { "Start" }
        )
    }
}
