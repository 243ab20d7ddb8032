//! Shows a stored trial again, and stops at the moment it was answered.

use std::sync::Arc;

use egui::{Align, Key, Layout, RichText};
use shoal_base::Problem;
use shoal_server::local::{LocalPage, Presentation, Purpose};
use shoal_session::{Checkpoint, PlannedTrial, Position, spell_hash};
use shoal_store::folder::StoredSession;
use shoal_store::replay::Replay;
use shoal_view::Stage;

use crate::browser;
use crate::flow::Flow;
use crate::theme::{self, Style};
use crate::ui::trial::TrialView;
use crate::ui::{panels, pressed, widgets};
use crate::window::{self, Frame, Program, Wishes};

/// Plays until the window is closed.
pub fn run(
    session: StoredSession,
    trial: usize,
    font: Option<Vec<u8>>,
    windowed: bool,
) -> Result<(), Problem> {
    let player = Player {
        is_fullscreen: !windowed,
        ..Player::new(Arc::new(session), trial, font.map(Arc::new))?.playing_any_video()
    };
    window::run(player, |_, shown| shown)
}

#[derive(Clone, Copy)]
enum Command {
    Pause,
    Restart,
    OpenBrowser,
    /// To the trial with this index.
    Skip(usize),
    Quit,
}

pub(crate) struct Player {
    session: Arc<StoredSession>,
    font: Option<Arc<Vec<u8>>>,
    is_fullscreen: bool,
    /// Why another trial cannot be shown.
    problem: Option<Problem>,
    replay: Replay,
    onset: Stage,
    stage: Stage,
    seconds: f64,
    paused: bool,
    command: Option<Command>,
    /// Plays the trial, if it has videos.
    page: Option<LocalPage>,
}

impl Player {
    pub(crate) fn new(
        session: Arc<StoredSession>,
        trial: usize,
        font: Option<Arc<Vec<u8>>>,
    ) -> Result<Self, Problem> {
        let replay = Replay::of(&session, trial)?;
        let onset = panels::load_trial(&replay.trial)?;
        Ok(Self {
            session,
            font,
            is_fullscreen: false,
            problem: None,
            replay,
            stage: onset.clone(),
            onset,
            seconds: 0.0,
            paused: false,
            command: None,
            page: None,
        })
    }

    /// Opens the browser too, if the trial has videos.
    pub(crate) fn playing_any_video(mut self) -> Self {
        self.command = self
            .replay
            .trial
            .has_video()
            .then_some(Command::OpenBrowser);
        self
    }

    fn open_browser(&self) -> Result<LocalPage, Problem> {
        let (experiment, replay) = (self.session.experiment()?, &self.replay);
        let start = Checkpoint {
            script: experiment.script(),
            participant: self.session.id.clone(),
            trials: vec![PlannedTrial {
                feedback: false,
                ..replay.trial.clone()
            }],
            position: Position::AtFirstTrial,
        };
        let badge = format!(
            "A replay of {}, trial {}, who {}. Reload to see it again.",
            replay.participant,
            replay.trial.index,
            replay.trial.describe(&replay.answer)
        );
        let presentation = Presentation {
            badge: Some(badge),
            fullscreen: false,
        };
        browser::open(&experiment, start, Purpose::Replay, presentation)
    }

    /// The index of the answered trial that is this many before or after.
    fn neighbour(&self, step: isize) -> Option<usize> {
        let index = self.replay.trial.index.checked_add_signed(step)?;
        let session = &self.session;
        let mut answered = session.header.trials.iter().take(session.answered());
        answered.any(|trial| trial.index == index).then_some(index)
    }

    fn has_ended(&self) -> bool {
        self.seconds >= self.replay.seconds
    }
}

impl Program for Player {
    fn update(&mut self, frame: &Frame) -> Flow {
        match self.command.take() {
            Some(Command::Quit) => return Flow::Quit,
            Some(Command::Pause) => self.paused ^= true,
            Some(Command::OpenBrowser) => match self.open_browser() {
                Ok(page) => (self.page, self.is_fullscreen) = (Some(page), false),
                Err(problem) => self.problem = Some(problem),
            },
            Some(Command::Restart) => {
                (self.stage, self.seconds, self.paused) = (self.onset.clone(), 0.0, false)
            }
            Some(Command::Skip(trial)) => {
                match Self::new(self.session.clone(), trial, self.font.clone()) {
                    Ok(mut next) => {
                        next.is_fullscreen = self.is_fullscreen;
                        *self = next;
                    }
                    Err(problem) => self.problem = Some(problem),
                }
            }
            None if self.paused || self.replay.trial.has_video() => {}
            None => {
                self.seconds =
                    (self.seconds + frame.elapsed.as_secs_f64().min(1.0)).min(self.replay.seconds)
            }
        }
        self.stage.advance_to(self.seconds);
        Flow::quit_if(frame.close_requested)
    }

    fn ui(&mut self, ui: &mut egui::Ui) {
        let replay = &self.replay;
        let selected = (self.has_ended() || replay.trial.has_video()).then_some(&replay.answer);
        let view = TrialView {
            trial: &replay.trial,
            stage: &self.stage,
            selected,
            open: false,
        };
        let footer = view.show(ui).footer.shrink2(egui::vec2(20.0, 0.0));
        let mut ui = widgets::within(ui, footer, Layout::right_to_left(Align::Center));
        ui.style_mut().override_font_id = Some(theme::regular(theme::SMALL_SIZE));
        let pause = if self.paused {
            "Play (Space)"
        } else {
            "Pause (Space)"
        };
        let controls = match replay.trial.has_video() {
            true => vec![(
                "Play in the browser (Space)",
                Key::Space,
                Command::OpenBrowser,
            )],
            false => vec![
                ("Again (R)", Key::R, Command::Restart),
                (pause, Key::Space, Command::Pause),
            ],
        };
        for (label, key, command) in [("Close (Esc)", Key::Escape, Command::Quit)]
            .into_iter()
            .chain(controls)
        {
            if widgets::button(&mut ui, label) || pressed(&ui, key) {
                self.command = Some(command);
            }
        }
        ui.spacing_mut().button_padding.x = 10.0;
        for (label, key, step) in [
            ("Next", Key::ArrowRight, 1),
            ("Previous", Key::ArrowLeft, -1),
        ] {
            let other = self.neighbour(step);
            let button = ui.add_enabled(other.is_some(), egui::Button::new(label));
            if button.clicked() || pressed(&ui, key) {
                self.command = other.map(Command::Skip);
            }
        }
        if let Some(problem) = self.problem.clone() {
            let mut is_read = false;
            let is_dismissed = widgets::dialog(&ui, "That trial cannot be shown", |ui| {
                widgets::problem(ui, &problem, theme::ERROR);
                is_read = widgets::button(ui, "Back");
            });
            self.problem.take_if(|_| is_read || is_dismissed);
        }
        let trial = &replay.trial;
        let text = format!(
            "Replay of {}, trial {}, {:.1} of {:.1} s. It matches the stored hash.\n{} {}{}",
            replay.participant,
            trial.index,
            self.seconds,
            replay.seconds,
            trial.factor,
            trial.options().join(", "),
            replay.caveat.map_or("", |_| ". Seen in VR")
        );
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.label(RichText::new(text).color(theme::MUTED))
        });
    }

    fn wishes(&self) -> Wishes {
        Wishes {
            fullscreen: self.is_fullscreen.then(String::new),
            style: Style::Participant(self.font.clone()),
            ..Wishes::titled("replay")
        }
    }

    fn describe(&self) -> String {
        if let Some(page) = &self.page {
            format!("Replay in browser {}", page.url())
        } else if self.has_ended() {
            format!("Replay ended {}", spell_hash(self.stage.state_hash()))
        } else {
            "Replay playing".into()
        }
    }
}
