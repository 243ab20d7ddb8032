//! Shows a stored trial again, and stops at the moment it was answered.

use egui::{Align, Key, Layout, RichText, UiBuilder};
use shoal_base::Problem;
use shoal_study::replay::{Replay, spell_hash};
use shoal_view::Stage;

use crate::session::TrialView;
use crate::ui::{pressed, theme, widgets};
use crate::window::{self, Flow, Frame, Program};

/// Plays until the window is closed.
pub fn run(replay: Replay, font: Option<Vec<u8>>, windowed: bool) -> Result<(), Problem> {
    let onset = Stage::new(
        replay.trial.flocks(),
        replay.trial.seed,
        replay.trial.start_tick,
    );
    let player = Player {
        replay,
        stage: onset.clone(),
        onset,
        seconds: 0.0,
        paused: false,
        command: None,
    };
    window::run(
        player,
        window::Options {
            title: "Shoal".into(),
            fullscreen: !windowed,
            font,
        },
    )
    .map(drop)
}

#[derive(Clone, Copy)]
enum Command {
    Pause,
    Restart,
    Quit,
}

struct Player {
    replay: Replay,
    onset: Stage,
    stage: Stage,
    seconds: f64,
    paused: bool,
    command: Option<Command>,
}

impl Player {
    fn has_ended(&self) -> bool {
        self.seconds >= self.replay.seconds
    }
}

impl Program for Player {
    fn update(&mut self, frame: &Frame) -> Flow {
        match self.command.take() {
            Some(Command::Quit) => return Flow::Quit,
            Some(Command::Pause) => self.paused ^= true,
            Some(Command::Restart) => {
                (self.stage, self.seconds, self.paused) = (self.onset.clone(), 0.0, false)
            }
            None if self.paused => {}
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
        let selected = self.has_ended().then_some(replay.selected);
        let footer = TrialView {
            trial: &replay.trial,
            stage: &self.stage,
            selected,
            open: false,
        }
        .show(ui)
        .footer
        .shrink2(egui::vec2(20.0, 0.0));
        let mut ui = ui.new_child(
            UiBuilder::new()
                .max_rect(footer)
                .layout(Layout::right_to_left(Align::Center)),
        );
        ui.style_mut().override_font_id = Some(theme::regular(theme::SMALL_SIZE));
        let pause = if self.paused {
            "Play (Space)"
        } else {
            "Pause (Space)"
        };
        for (label, key, command) in [
            ("Close (Esc)", Key::Escape, Command::Quit),
            ("Again (R)", Key::R, Command::Restart),
            (pause, Key::Space, Command::Pause),
        ] {
            if widgets::button(&mut ui, label) || pressed(&ui, key) {
                self.command = Some(command);
            }
        }
        let trial = &replay.trial;
        let text = format!(
            "Replay of {}, trial {}: {} {}\n{:.1} of {:.1} s",
            replay.participant,
            trial.index,
            trial.factor,
            trial.options().replace('|', ", "),
            self.seconds,
            replay.seconds
        );
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.label(RichText::new(text).color(theme::MUTED))
        });
    }

    fn describe(&self) -> String {
        if self.has_ended() {
            format!("Replay ended {}", spell_hash(self.stage.state_hash()))
        } else {
            "Replay playing".into()
        }
    }
}
