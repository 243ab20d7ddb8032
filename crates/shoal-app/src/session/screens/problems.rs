//! A terminal's problems, worded for the start screen.

use std::path::PathBuf;

use egui::{Color32, Ui};
use shoal_base::Problem;

use crate::ui::widgets;

/// With the screen's buttons in place of commands. Returns a lost backup that is to be given up.
pub(super) fn problem(ui: &mut Ui, problem: &Problem, colour: Color32) -> Option<PathBuf> {
    let next_step = problem
        .next_step
        .replace("Run `shoal restore`", "Press Restore")
        .replace("run `shoal restore`", "press Restore");
    let is_lost = next_step.contains("shoal backup --forget");
    let next_step = next_step
        .split(" If it ")
        .next()
        .filter(|_| is_lost || next_step.contains("--cleared"))
        .unwrap_or(&next_step)
        .to_owned();
    widgets::problem(
        ui,
        &Problem {
            next_step,
            ..problem.clone()
        },
        colour,
    );
    (is_lost && widgets::button(ui, "It is lost for good…")).then(|| problem.place.clone().into())
}

/// The editor has the details, in the words of its forms.
pub(super) fn for_the_editor(advice: &Problem, file: &str) -> Problem {
    let Some(place) = advice.place.strip_prefix(file) else {
        return advice.clone();
    };
    let names_a_key =
        advice.next_step.contains(['[', '=']) || advice.next_step.contains("shoal explore");
    Problem {
        place: Some(place.trim_start_matches(", "))
            .filter(|place| place.starts_with("block"))
            .unwrap_or("the study")
            .to_owned(),
        next_step: if names_a_key && !advice.next_step.contains("shoal serve") {
            "See Edit study.".into()
        } else {
            advice.next_step.clone()
        },
        ..advice.clone()
    }
}
