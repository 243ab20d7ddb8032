//! The experimenter's side: the state behind the start and trouble screens.

use std::path::{Path, PathBuf};
use std::time::Duration;

use shoal_base::Problem;
use shoal_study::lab::{Lab, Overview};
use shoal_study::session::INPUT_GUARD;
use shoal_study::store::{ParticipantId, moves};

use super::outputs::{Job, Output};
use crate::window::Flow;

/// How often the start screen looks at the folders again.
const REFRESH_EVERY: Duration = Duration::from_secs(3);

/// What the experimenter asks for.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Request {
    Begin(String),
    Resume(ParticipantId),
    Abandon(ParticipantId),
    Write(Output),
    Retry,
    MoveTo(String),
    Quit,
}

#[derive(Default)]
pub(super) struct Desk {
    pub(super) overview: Overview,
    /// About the experiment file; these do not change.
    pub(super) advice: Vec<Problem>,
    /// About the window and its monitor.
    pub(super) display_warnings: Vec<Problem>,
    /// Where a change of results folder is noted.
    pub(super) home: PathBuf,
    /// The id field.
    pub(super) id: String,
    /// The folder field.
    pub(super) folder: String,
    pub(super) choosing_folder: bool,
    /// The session that the experimenter is being asked about abandoning.
    pub(super) abandoning: Option<ParticipantId>,
    /// Why the last request failed.
    pub(super) error: Option<Problem>,
    /// What the last request did.
    pub(super) message: Option<String>,
    pub(super) job: Option<Job>,
    /// Whether the id field has been given the focus since the screen came up.
    pub(super) focused_id: bool,
    on_screen: Duration,
    since_refresh: Duration,
    was_in_session: bool,
}

impl Desk {
    pub(super) fn new(lab: &mut Lab, participant: Option<String>) -> Self {
        let experiment = lab.experiment();
        let mut advice = experiment.design_warnings();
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
                    "Look for [FILL IN] in them before the first participant.",
                ),
            );
        }
        let home = std::env::home_dir().unwrap_or_default();
        let mut desk = Self {
            advice,
            folder: moves::spare_folder(&home, lab.folder())
                .display()
                .to_string(),
            home,
            ..Self::default()
        };
        desk.refresh(lab);
        desk.id = participant.unwrap_or(desk.id);
        desk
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
        let in_session = lab.session().is_some();
        if std::mem::replace(&mut self.was_in_session, in_session) && !in_session {
            self.id.clone_from(&self.overview.next_id);
            (self.on_screen, self.focused_id, self.error) = (Duration::ZERO, false, None);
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
        if let Some(outcome) = self.job.take_if(|job| job.is_finished()).map(Job::outcome) {
            (self.message, self.error) = (outcome.clone().ok(), outcome.err());
        }
    }

    /// So that a double click on a participant's last button presses nothing here.
    pub(super) fn takes_input(&self) -> bool {
        self.on_screen >= INPUT_GUARD
    }

    /// The interrupted session that the id field names.
    pub(super) fn typed_resumable(&self) -> Option<&ParticipantId> {
        let key = ParticipantId::new(&self.id).ok()?.key();
        self.overview
            .resumable
            .iter()
            .map(|one| &one.participant)
            .find(|id| id.key() == key)
    }

    pub(super) fn handle(&mut self, request: Request, lab: &mut Lab) -> Flow {
        let in_session = lab.session().is_some();
        (self.message, self.abandoning) = (None, None);
        let outcome = match request {
            Request::Quit => return Flow::Quit,
            Request::Retry => {
                lab.retry();
                Ok(())
            }
            Request::MoveTo(folder) => self.move_to(folder.trim().trim_matches('"'), lab),
            _ if in_session => Ok(()),
            Request::Begin(id) => ParticipantId::new(&id).and_then(|id| lab.begin(Some(&id))),
            Request::Resume(id) => lab.resume(&id),
            Request::Abandon(id) => lab.abandon(&id),
            Request::Write(output) => {
                self.job = Some(Job::start(output, lab));
                Ok(())
            }
        };
        self.error = outcome.err();
        self.focused_id &= self.error.is_none();
        if lab.session().is_none() {
            self.refresh(lab);
        }
        Flow::Continue
    }

    fn move_to(&mut self, folder: &str, lab: &mut Lab) -> Result<(), Problem> {
        if folder.is_empty() {
            return Err(Problem::new(
                "folder",
                "no path is given",
                "Type or paste the path of a folder.",
            ));
        }
        self.save_to(
            &shoal_files::paths::written(Path::new(folder), Path::new("")),
            lab,
        )
    }

    fn save_to(&mut self, folder: &Path, lab: &mut Lab) -> Result<(), Problem> {
        let before = lab.folder().to_owned();
        lab.move_to(folder)?;
        self.choosing_folder = false;
        self.advice.extend(
            moves::note(&self.home, &before, folder)
                .err()
                .map(|problem| Problem {
                    next_step: format!(
                        "Write down that sessions now go to {}. Later commands will not know.",
                        folder.display()
                    ),
                    ..problem
                }),
        );
        Ok(())
    }

    /// Saves what is held in memory wherever it can be, since the window has gone. Says how that went.
    pub(super) fn rescue(&mut self, lab: &mut Lab) -> Option<Result<Problem, Problem>> {
        lab.trouble()?;
        lab.retry();
        let (trouble, spare) = (
            lab.trouble()?.clone(),
            moves::spare_folder(&self.home, lab.folder()),
        );
        Some(match self.save_to(&spare, lab) {
            Ok(()) => Ok(Problem::new(
                spare.display(),
                format!(
                    "the session was saved here, since {} could not be written",
                    trouble.place
                ),
                "When the results folder works again, run `shoal restore`.",
            )),
            Err(second) => Err(Problem::new(
                trouble.place,
                format!(
                    "the window closed on an answer that could not be saved here, nor in {}: {}",
                    second.place, trouble.cause
                ),
                "The answers before it are stored. Mend the drive, then start Shoal to resume.",
            )),
        })
    }

    pub(super) fn describe(&self) -> String {
        let state = match (&self.error, &self.message) {
            _ if !self.takes_input() => "guarded",
            (Some(_), _) => "failed",
            (_, Some(_)) => "done",
            _ => "ready",
        };
        format!("Start {state}")
    }
}
