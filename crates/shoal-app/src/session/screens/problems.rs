//! Problems as the start screen words them.

use std::path::PathBuf;

use egui::{Color32, Ui};
use shoal_base::problem::{Part, Step};
use shoal_base::{Place, Problem};
use shoal_study::experiment::Experiment;

use crate::ui::widgets;

/// With the screen's buttons in place of commands. Returns a lost backup that is to be given up.
pub(super) fn problem(ui: &mut Ui, problem: &Problem, colour: Color32) -> Option<PathBuf> {
    let next_step = problem.next_step.worded(|step| match step {
        Step::Restore { before: "", after } => format!("Press Restore{after}"),
        Step::Restore { before, after } => format!("{before}press Restore{after}"),
        // Each of these has a button below it.
        Step::Forget { .. } | Step::ForgetStation(_) | Step::Clear { .. } => String::new(),
        Step::Say(_) | Step::Postscript(_) | Step::Edit { .. } => step.to_string(),
    });
    widgets::problem(ui, &problem.clone().instead(next_step), colour);
    let lost = problem.next_step.steps().iter().find_map(to_forget)?;
    widgets::button(ui, "It is lost for good…").then_some(lost)
}

/// The copy of the results that a step would give up.
pub(super) fn to_forget(step: &Step) -> Option<PathBuf> {
    match step {
        Step::Forget { folder, .. } => Some(folder.clone()),
        Step::ForgetStation(place) => Some(place.into()),
        Step::Say(_)
        | Step::Postscript(_)
        | Step::Edit { .. }
        | Step::Restore { .. }
        | Step::Clear { .. } => None,
    }
}

/// The editor has the details, in the words of its forms.
pub(super) fn for_the_editor(advice: &Problem, experiment: &Experiment) -> Problem {
    if advice.place.path() != experiment.place().path() {
        return advice.clone();
    }
    let place = match advice.place.parts() {
        [block @ Part::Block(_), inner @ ..] => {
            inner.iter().cloned().fold(Place::named(block), Place::at)
        }
        _ => "the study".into(),
    };
    let next_step = match advice.next_step.steps() {
        [Step::Edit { .. }, ..] => "Press Edit study to see what to change.".into(),
        _ => advice.next_step.clone(),
    };
    Problem::new(place, advice.cause.clone(), next_step)
}
