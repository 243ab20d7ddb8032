//! The lab in a window: draws the [`Lab`]'s state and feeds it input.

mod action;
mod autopilot;
mod display_watch;
mod experimenter;
mod in_browser;
mod jatos;
mod old_erasures;
mod opening;
mod screens;
mod tasks;
#[cfg(test)]
mod tests;
mod trial_stage;
mod try_out;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use action::{Action, Request};
pub use autopilot::Autopilot;
use display_watch::DisplayWatch;
use experimenter::ExperimenterState;
pub use opening::Opening;
use screens::start::Start;
use shoal_base::Problem;
use shoal_server::local::LocalPage;
use shoal_session::{Cover, DrawnSize, Event, Screen, Session, Word};
use shoal_store::folder::{Mode, StoredSession};
use shoal_store::lab::{Attendee, Lab, lock};
use trial_stage::TrialStage;
pub(crate) use try_out::TryOut;

use crate::flow::Flow;
use crate::preferences::PreferenceFile;
use crate::replay::Player;
use crate::theme::Style;
use crate::window::{self, Frame, Program, Wishes};

/// How long the backups get to finish when the window closes.
const BACKUP_PATIENCE: Duration = Duration::from_secs(10);

/// Lets simulated participants play, until they are done or stopped.
pub fn watch(
    lab: Lab,
    autopilot: Autopilot,
    windowed: bool,
    warn: fn(&Problem),
) -> Result<(), Problem> {
    let opening = Opening {
        windowed,
        ..Opening::default()
    };
    let program = SessionWindow {
        autopilot: Some(autopilot),
        ..SessionWindow::new(lab, &opening, PreferenceFile::default())
    };
    window::run(program, |program, shown| program.conclude(warn).and(shown))
}

fn badge(mode: Mode, session: &Session) -> Option<&str> {
    match mode {
        Mode::Real => None,
        Mode::Demonstration => Some(session.script().words.get(Word::Demonstration)),
        Mode::Simulated => Some("Simulated participant"),
    }
}

/// Backups that are behind, and erasures that are not complete.
fn loose_ends(lab: &Lab) -> Vec<Problem> {
    let mut warnings = Vec::new();
    for backup in lab.wait_for_backups(BACKUP_PATIENCE) {
        let cause = match backup.failure {
            Some(problem) => problem.cause,
            None if backup.busy => "it did not answer in time".into(),
            None => continue,
        };
        let cause = format!("this backup is behind: {cause}");
        let next_step = "Run `shoal backup` when the drive works again.";
        warnings.push(Problem::new(backup.folder.display(), cause, next_step));
    }
    for erasure in lab.erasures() {
        warnings.extend_from_slice(erasure.warnings());
        let again = format!("Then run: shoal withdraw \"{}\"", erasure.participant);
        for problem in erasure.remaining() {
            warnings.push(problem.then(again.as_str()));
        }
    }
    warnings
}

pub(crate) struct SessionWindow {
    /// A page saves through it from another thread, since a window that is covered may get no frames.
    lab: Arc<Mutex<Lab>>,
    /// While a browser has the session.
    page: Option<LocalPage>,
    experimenter: ExperimenterState,
    is_windowed: bool,
    font: Option<Arc<Vec<u8>>>,
    stage: TrialStage,
    autopilot: Option<Autopilot>,
    replay: Option<Player>,
    actions: Vec<Action>,
    /// The size at which the trial was last drawn.
    drawn: Option<DrawnSize>,
    display: DisplayWatch,
    /// Where to go once a task has ended.
    leaving: Option<Flow>,
    /// What became of a vote that was held when the window closed.
    rescue: Option<Result<Problem, Problem>>,
}

impl SessionWindow {
    /// `warn` hears what the start screen will warn of, as far as a terminal should have it too.
    pub(crate) fn open(
        opening: &Opening,
        preferences: &PreferenceFile,
        warn: fn(&Problem),
    ) -> Result<Self, Vec<Problem>> {
        let (lab, warnings) = opening.open(preferences)?;
        let mut window = Self::new(lab, opening, preferences.clone());
        warnings
            .iter()
            .chain(&window.experimenter.missed)
            .chain(&window.experimenter.overview.warnings)
            .for_each(warn);
        window.experimenter.advice.splice(..0, warnings);
        Ok(window)
    }

    fn new(mut lab: Lab, opening: &Opening, preferences: PreferenceFile) -> Self {
        Self {
            display: DisplayWatch::new(preferences.read().ok().and_then(|all| all.monitor)),
            experimenter: ExperimenterState::new(&mut lab, opening, preferences),
            is_windowed: opening.windowed,
            font: lab.experiment().read_font().ok().flatten().map(Arc::new),
            lab: Arc::new(Mutex::new(lab)),
            page: None,
            stage: TrialStage::default(),
            autopilot: None,
            replay: None,
            actions: Vec::new(),
            drawn: None,
            leaving: None,
            rescue: None,
        }
    }

    /// Tells `warn` what the experimenter must still see to. Fails if a vote was lost with the window.
    pub(crate) fn conclude(&mut self, warn: fn(&Problem)) -> Result<(), Problem> {
        loose_ends(&lock(&self.lab)).iter().for_each(warn);
        self.rescue.take().transpose()?.iter().for_each(warn);
        Ok(())
    }

    /// For a script, which cannot be asked. One that names an interrupted session may resume it.
    pub(crate) fn check_can_run(&self) -> Result<(), Problem> {
        let lab = lock(&self.lab);
        let experiment = lab.experiment();
        experiment.check_for_window()?;
        match lab.copies().store.new_design(experiment)? {
            Some(new) if self.experimenter.typed_resumable().is_none() => Err(new
                .problem(experiment)
                .then("Or run `shoal` with no command. It asks which design to use, and can resume an earlier session.")),
            _ => Ok(()),
        }
    }

    /// As if the experimenter had kept the suggested id, and pressed Enter.
    pub(crate) fn start_session(&mut self) {
        let begin = Request::Begin(self.experimenter.id.clone());
        self.actions.push(Action::Request(begin));
    }

    /// Whether the screen is the participant's.
    fn is_handed_over(&self, lab: &Lab) -> bool {
        lab.session().is_some() || self.experimenter.is_away || self.autopilot.is_some()
    }

    fn carry_out(&mut self, action: Action, lab: &mut Lab) {
        match action {
            Action::Request(Request::StopInBrowser) => self.take_back(lab, true),
            Action::Send(_) | Action::Confirm if self.page.is_some() => {}
            Action::Send(event) => lab.send(event),
            Action::Confirm => {
                if let Some(seen) = self.stage.seen(self.drawn) {
                    lab.send(Event::Confirm(seen));
                }
            }
            Action::Request(Request::Begin(_))
                if self.autopilot.is_none() && self.experimenter.is_stale(lab) =>
            {
                self.experimenter.outcome = Problem::new(
                    "the study",
                    "another program has changed it, so no session was started",
                    "Go Home, and open it again.",
                )
                .into()
            }
            Action::Request(Request::Leave(flow)) => self.leaving = Some(flow),
            Action::Request(Request::PickMonitor(name)) => {
                self.experimenter
                    .preferences
                    .update(|all| all.monitor = Some(name.clone()));
                self.display.chosen = Some(name);
            }
            Action::Request(Request::Replay(attendee)) => match self.player(&attendee) {
                Ok(player) => self.replay = Some(player),
                Err(problem) => self.experimenter.outcome = problem.into(),
            },
            Action::Request(request) => {
                self.leaving = None;
                self.experimenter.handle(request, lab);
            }
        }
    }

    fn player(&self, attendee: &Attendee) -> Result<Player, Problem> {
        let mut session = StoredSession::read(&attendee.folder)?;
        session.id = attendee.id.clone();
        let first = session.header.trials.first().map_or(0, |trial| trial.index);
        Ok(Player::new(Arc::new(session), first, self.font.clone())?.playing_any_video())
    }

    /// Closing the window during a session first asks the participant. A held vote keeps it open.
    fn close(&mut self, lab: &mut Lab) {
        let asks = |session: &Session| {
            !matches!(session.screen(), Screen::Farewell(_))
                && !matches!(session.cover(), Some(Cover::Leaving { .. }))
        };
        match lab.session() {
            _ if lab.trouble().is_some() => {}
            // The participant could not go on, so the experimenter must stop the session first.
            Some(_)
                if self
                    .page
                    .as_ref()
                    .is_some_and(|page| !page.progress().is_over) => {}
            Some(_) if self.page.is_some() => {
                self.take_back(lab, true);
                self.leaving = Some(Flow::Quit);
            }
            Some(session) if self.autopilot.is_none() && asks(session) => {
                lab.send(Event::AskToLeave)
            }
            // A second try does not wait for a drive that may never answer.
            _ if self.leaving == Some(Flow::Quit) => self.experimenter.job = Default::default(),
            _ => self.leaving = Some(Flow::Quit),
        }
    }
}

impl Program for SessionWindow {
    fn update(&mut self, frame: &Frame) -> Flow {
        self.replay
            .take_if(|player| player.update(frame) == Flow::Quit);
        let shared = Arc::clone(&self.lab);
        let lab = &mut *lock(&shared);
        if self.page.is_none() {
            lab.set_display(frame.display.clone());
        }
        let setup = self
            .display
            .observe(frame, lab.session().filter(|_| self.page.is_none()));
        let mut elapsed = frame.elapsed;
        let mut actions = std::mem::take(&mut self.actions);
        if let Some(autopilot) = &mut self.autopilot {
            elapsed = autopilot.scale(elapsed);
            actions = autopilot.steer(lab, &self.experimenter, elapsed, actions);
        } else {
            let changes = frame.focus_changes.iter();
            actions.extend(changes.map(|&focused| Action::Send(Event::Focus(focused))));
        }
        if frame.resized {
            actions.push(Action::Send(Event::Resized));
        }
        if let Some(path) = frame
            .dropped
            .last()
            .cloned()
            .filter(|_| !self.is_handed_over(lab))
        {
            self.leaving = Some(Flow::Open(Some(path)));
        }
        if frame.close_requested {
            self.close(lab);
        }
        actions
            .into_iter()
            .for_each(|action| self.carry_out(action, lab));

        self.follow_browser(lab);
        if self.page.is_none() {
            lab.advance(elapsed, Some(setup));
            if self.stage.follow(lab.session()) {
                lab.send(Event::StimulusReady);
            }
        }
        let was_working = self.experimenter.job.is_running();
        self.experimenter.update(frame.elapsed, lab);
        self.experimenter.is_away &= self.autopilot.is_none();
        let is_idle = lab.session().is_none();
        let has_errors = !self.experimenter.outcome.errors.is_empty();
        if self.experimenter.is_outdated
            && !self.is_handed_over(lab)
            && self.replay.is_none()
            && !has_errors
        {
            let again = Flow::Open(lab.experiment().path.clone());
            self.leaving.get_or_insert(again);
        }
        // Nobody should leave without seeing that an erasure failed.
        self.leaving.take_if(|_| was_working && has_errors);
        self.leaving
            .take_if(|_| !(is_idle && self.experimenter.job.is_running()))
            .unwrap_or(Flow::Continue)
    }

    fn window_closed(&mut self) {
        self.page = None;
        self.rescue = self.experimenter.rescue(&mut lock(&self.lab));
    }

    fn ui(&mut self, ui: &mut egui::Ui) {
        let (lab, experimenter, actions) =
            (&*lock(&self.lab), &mut self.experimenter, &mut self.actions);
        let requests = match (&mut self.replay, lab.session(), lab.trouble()) {
            (Some(player), ..) => return player.ui(ui),
            (_, Some(session), Some(problem)) => {
                return screens::trouble::show(ui, session, problem, experimenter, actions);
            }
            (_, Some(session), None) if let Some(page) = &self.page => {
                return screens::in_browser::show(ui, session.participant(), page, actions);
            }
            (_, Some(session), None) => {
                let badge = badge(lab.mode(), session);
                self.drawn = screens::show(ui, session, &self.stage, badge, actions).or(self.drawn);
                return;
            }
            _ if experimenter.is_away => Vec::from_iter(
                screens::handover::show(ui, &lab.experiment().words).then_some(Request::TakeOver),
            ),
            _ => Start {
                lab,
                experimenter,
                is_windowed: self.is_windowed,
                display: &self.display,
                requests: Vec::new(),
            }
            .show(ui),
        };
        if self.experimenter.takes_input() {
            self.actions
                .extend(requests.into_iter().map(Action::Request));
        }
    }

    fn wishes(&self) -> Wishes {
        let lab = &*lock(&self.lab);
        let is_participants = (lab.session().is_some() || self.experimenter.is_away)
            && !self.experimenter.picker.is_open();
        let monitor = || self.display.chosen.clone().unwrap_or_default();
        match &self.replay {
            Some(player) => player.wishes(),
            None => Wishes {
                fullscreen: (self.is_handed_over(lab) && !self.is_windowed && self.page.is_none())
                    .then(monitor),
                style: if is_participants {
                    Style::Participant(self.font.clone())
                } else {
                    Style::Experimenter
                },
                stays_awake: lab.session().is_some(),
                // A study's title may give away what it asks.
                title: match (self.is_handed_over(lab), lab.mode()) {
                    (_, Mode::Demonstration) => "Shoal: demonstration".into(),
                    (true, _) => "Shoal".into(),
                    (false, _) => format!("Shoal: {}", lab.experiment().study.title),
                },
            },
        }
    }

    fn describe(&self) -> String {
        let lab = lock(&self.lab);
        match (&self.replay, lab.session()) {
            (Some(player), _) => player.describe(),
            (_, Some(_)) if lab.trouble().is_some() => "Trouble".into(),
            (_, Some(_)) if let Some(page) = &self.page => format!("InBrowser {}", page.url()),
            (_, Some(session)) => screens::describe(session),
            (_, None) => self.experimenter.describe(),
        }
    }
}
