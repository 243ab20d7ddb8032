//! The short screens between trials.

use egui::Ui;
use shoal_session::{Notice, Word};

use super::View;
use crate::ui::widgets;

pub(super) fn show(ui: &mut Ui, view: &mut View<'_>, notice: Notice) {
    let (title, text) = match notice {
        Notice::Instructions {
            kind,
            practice: true,
        } => (
            Word::PracticeTitle,
            vec![kind.instructions(), Word::PracticeNote],
        ),
        Notice::Instructions {
            kind,
            practice: false,
        } => (Word::InstructionsTitle, vec![kind.instructions()]),
        Notice::Begin => (Word::BeginTitle, vec![Word::BeginText]),
        Notice::Rest => (Word::RestTitle, vec![Word::RestText]),
        Notice::Resume => (Word::ResumeTitle, vec![Word::ResumeText]),
    };
    view.read_on(ui, Word::Continue, |ui, view| say(ui, view, title, &text));
}

/// Covers a trial, and says why.
pub(super) fn paused(ui: &mut Ui, view: &mut View<'_>, reason: Word) {
    view.page(
        ui,
        |ui, view| drop(ui.vertical_centered(|ui| say(ui, view, Word::PausedTitle, &[reason]))),
        |_, _| {},
    );
}

pub(super) fn say(ui: &mut Ui, view: &View<'_>, title: Word, text: &[Word]) {
    widgets::title(ui, view.word(title));
    text.iter()
        .for_each(|&word| widgets::body(ui, view.word(word)));
}
