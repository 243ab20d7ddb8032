//! The lab session in a window: draws the [`Lab`]'s state and feeds it input.

mod autopilot;
mod display_watch;
mod experimenter;
mod outputs;
mod screens;
#[cfg(test)]
mod tests;
mod trial_stage;

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

pub use autopilot::Autopilot;
use display_watch::DisplayWatch;
use experimenter::{ExperimenterState, Request};
pub(crate) use screens::trial::TrialView;
use shoal_base::Problem;
use shoal_session::{Cover, DrawnSize, Event, Screen, Session};
use shoal_store::folder::Mode;
use shoal_store::lab::Lab;
use trial_stage::TrialStage;

use crate::window::{self, Flow, Frame, Program};

/// How long the backups get to finish when the window closes.
const BACKUP_PATIENCE: Duration = Duration::from_secs(10);

/// How the window starts.
#[derive(Default)]
pub struct Options {
    /// In a window rather than fullscreen.
    pub windowed: bool,
    /// The id to offer first.
    pub participant: Option<String>,
    /// Simulated participants to play instead of taking input.
    pub autopilot: Option<Autopilot>,
}

/// Runs sessions until the experimenter quits. Returns what they must still be told, and how it ended.
pub fn run(lab: Lab, options: Options) -> (Vec<Problem>, Result<(), Problem>) {
    let window = lab.experiment().read_font().map(|font| window::Options {
        title: "Shoal".into(),
        fullscreen: !options.windowed,
        font,
    });
    let program = Arc::new(Mutex::new(SessionWindow::new(lab, options)));
    let shown = window.and_then(|window| window::show(program.clone(), window));
    let mut program = program.lock().unwrap_or_else(PoisonError::into_inner);
    let mut warnings = loose_ends(&program.lab);
    match program.rescue.take() {
        Some(Err(lost)) => return (warnings, Err(lost)),
        Some(Ok(saved)) => warnings.push(saved),
        None => {}
    }
    (warnings, shown)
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
        let cause = format!("this backup is behind: {}", cause);
        warnings.push(Problem::new(
            backup.folder.display(),
            cause,
            "Run `shoal backup` when it works again.",
        ));
    }
    for erasure in lab.erasures() {
        let again = format!("Then run: shoal withdraw \"{}\"", erasure.participant);
        warnings.extend(erasure.remaining().into_iter().map(|problem| Problem {
            next_step: format!("{} {again}", problem.next_step),
            ..problem
        }));
    }
    warnings
}

/// What a screen asks for. It is carried out at the start of the next frame.
#[derive(Clone, Debug, PartialEq)]
enum Action {
    Send(Event),
    Confirm,
    Request(Request),
}

struct SessionWindow {
    lab: Lab,
    experimenter: ExperimenterState,
    stage: TrialStage,
    autopilot: Option<Autopilot>,
    actions: Vec<Action>,
    /// The size at which the trial was last drawn.
    drawn: Option<DrawnSize>,
    display: DisplayWatch,
    /// What became of a vote that was held when the window closed.
    rescue: Option<Result<Problem, Problem>>,
}

impl SessionWindow {
    fn new(mut lab: Lab, options: Options) -> Self {
        Self {
            experimenter: ExperimenterState::new(&mut lab, options.participant),
            lab,
            stage: TrialStage::default(),
            autopilot: options.autopilot,
            actions: Vec::new(),
            drawn: None,
            display: DisplayWatch::new(!options.windowed),
            rescue: None,
        }
    }

    fn carry_out(&mut self, action: Action) -> Flow {
        match action {
            Action::Send(event) => self.lab.send(event),
            Action::Confirm => {
                if let Some(seen) = self.stage.seen(self.drawn) {
                    self.lab.send(Event::Confirm(seen));
                }
            }
            Action::Request(request) => return self.experimenter.handle(request, &mut self.lab),
        }
        Flow::Continue
    }

    /// Closing the window during a session first asks the participant. A held vote keeps it open.
    fn close(&mut self) -> Flow {
        let asks = |session: &Session| {
            !matches!(session.screen(), Screen::Farewell(_))
                && !matches!(session.cover(), Some(Cover::Leaving { .. }))
        };
        if self.lab.trouble().is_some() {
            return Flow::Continue;
        }
        if self.autopilot.is_none() && self.lab.session().is_some_and(asks) {
            return self.carry_out(Action::Send(Event::AskToLeave));
        }
        Flow::Quit
    }
}

impl Program for SessionWindow {
    fn update(&mut self, frame: &Frame) -> Flow {
        self.lab.set_display(frame.display.clone());
        let setup = self.display.observe(&frame.display, self.lab.session());
        // The window takes a moment to reach its size.
        if self.lab.session().is_none() && self.experimenter.takes_input() {
            self.experimenter.display_warnings = self.display.warnings();
        }
        let mut elapsed = frame.elapsed;
        let mut actions = std::mem::take(&mut self.actions);
        if let Some(autopilot) = &mut self.autopilot {
            elapsed = autopilot.scale(elapsed);
            actions = autopilot.steer(&self.lab, &self.experimenter, elapsed, actions);
        } else {
            actions.extend(
                frame
                    .focus_changes
                    .iter()
                    .map(|&focused| Action::Send(Event::Focus(focused))),
            );
        }
        if frame.resized {
            actions.push(Action::Send(Event::Resized));
        }
        let mut quit = frame.close_requested && self.close() == Flow::Quit;
        for action in actions {
            quit |= self.carry_out(action) == Flow::Quit;
        }

        self.lab.advance(elapsed, Some(setup));
        if self.stage.follow(self.lab.session()) {
            self.lab.send(Event::StimulusReady);
        }
        self.experimenter.update(frame.elapsed, &mut self.lab);
        Flow::quit_if(quit)
    }

    fn window_closed(&mut self) {
        self.rescue = self.experimenter.rescue(&mut self.lab);
    }

    fn ui(&mut self, ui: &mut egui::Ui) {
        crate::theme::forgive_presses(ui.ctx());
        let Some(session) = self.lab.session() else {
            return screens::start::show(ui, &self.lab, &mut self.experimenter, &mut self.actions);
        };
        if let Some(problem) = self.lab.trouble() {
            return screens::trouble::show(
                ui,
                session,
                problem,
                &mut self.experimenter,
                &mut self.actions,
            );
        }
        screens::header::show(ui, session, self.lab.mode(), &mut self.actions);
        if let Some(drawn) = screens::show(ui, session, self.stage.stage(), &mut self.actions) {
            self.drawn = Some(drawn);
        }
    }

    fn describe(&self) -> String {
        let Some(session) = self.lab.session() else {
            return self.experimenter.describe();
        };
        let (index, ready) = (
            session.trial().map_or(0, |trial| trial.index),
            if session.takes_input() {
                "ready"
            } else {
                "guarded"
            },
        );
        match (session.cover(), session.screen()) {
            _ if self.lab.trouble().is_some() => "Trouble".into(),
            (Some(cover), _) => format!("{cover:?} {ready}"),
            (None, Screen::Trial) if !session.wait().is_zero() => format!("Trial {index} waiting"),
            (None, Screen::Trial) if session.selected().is_some() => {
                format!("Trial {index} selected")
            }
            (None, Screen::Trial) => format!("Trial {index} {ready}"),
            (None, Screen::Consent) if !session.ticked().contains(&false) => {
                "Consent ticked".into()
            }
            (None, Screen::Question(index))
                if session.takes_input() && !session.answers()[index].is_empty() =>
            {
                format!("Question {index} answered")
            }
            (None, Screen::Question(index)) => format!("Question {index} {ready}"),
            (None, screen) => format!("{screen:?} {ready}"),
        }
    }
}

/// Says on screen that these are not a study's real sessions.
fn mode_badge(mode: Mode, words: &shoal_session::Words) -> Option<&str> {
    match mode {
        Mode::Real => None,
        Mode::Demonstration => Some(words.get(shoal_session::Word::Demonstration)),
        Mode::Simulated => Some("Simulated participant"),
    }
}
