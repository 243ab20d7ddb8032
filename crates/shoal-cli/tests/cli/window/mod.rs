//! The real window under Xvfb, worked by xdotool.

mod answers;
mod depth;
mod desktop;
mod display;
mod home;
mod images;
mod input;
mod picture;
mod presets;
mod robustness;
mod search;
mod session;
mod stations;
mod turing;

pub(crate) use desktop::{App, Desktop};

use crate::support::Lab;

/// The thesis' study, with a short wait.
fn thesis_lab() -> Lab {
    let lab = Lab::new();
    lab.ok(&["init"]);
    lab.fill_blanks();
    lab.edit(
        "experiment.toml",
        "min_view_seconds = 15.0",
        "min_view_seconds = 1.0",
    );
    lab
}

/// A study with no wait. `sections` goes on from `[display]`.
fn small_lab(sections: &str) -> Lab {
    let lab = Lab::new();
    lab.study(&format!(
        "[display]\nmin_view_seconds = 0\nfixation_seconds = 0.3\n{sections}"
    ));
    lab
}

impl App<'_> {
    /// Waits for a screen to take input, and presses its main button.
    fn pass(&mut self, screen: &str) {
        self.wait_for(&format!("{screen} ready"));
        self.keys(&["Return"]);
    }

    /// From the start screen until consent is given, by keyboard.
    fn consent(&mut self) {
        self.pass("Start");
        self.agree();
    }

    /// The same from the introduction.
    fn agree(&mut self) {
        self.pass("Introduction");
        self.wait_for("Consent ready");
        self.keys(&["1", "2", "3"]);
        self.wait_for("Consent ticked");
        self.keys(&["Return"]);
    }

    /// From the last screen of a session to the start screen.
    fn finish(&mut self) {
        self.pass("Farewell Finished");
        self.wait_for("Handover ready");
        // Held, since modifiers are read once a frame.
        self.xdotool(&["keydown", "ctrl", "sleep", "0.3", "key", "e"]);
        self.wait_for("Start");
        self.xdotool(&["keyup", "ctrl"]);
    }

    fn reply(&mut self, question: usize, keys: &[&str]) {
        self.wait_for(&format!("Question {question} ready"));
        self.keys(keys);
        self.wait_for(&format!("Question {question} answered"));
        self.keys(&["Return"]);
    }

    fn answer(&mut self, trial: usize, key: &str) {
        self.wait_for(&format!("Trial {trial} ready"));
        self.keys(&[key]);
        self.wait_for(&format!("Trial {trial} selected"));
        self.keys(&["Return"]);
    }
}
