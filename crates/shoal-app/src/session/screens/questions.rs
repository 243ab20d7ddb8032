//! The background questions. Selecting an answer again takes it back.

use egui::{Button, RichText, TextEdit, Ui};
use shoal_session::{Event, MAX_ANSWER_CHARACTERS, Word};

use super::View;
use crate::ui::{theme, widgets};

pub(super) fn show(ui: &mut Ui, view: &mut View<'_>) {
    let session = view.session;
    view.read_on(ui, Word::Continue, |ui, view| {
        widgets::title(ui, view.word(Word::QuestionsTitle));
        widgets::small(ui, view.word(Word::QuestionsHint), theme::MUTED);
        for (index, (question, answer)) in session
            .script()
            .questions
            .iter()
            .zip(session.answers())
            .enumerate()
        {
            ui.add_space(12.0);
            let prompt = widgets::strong(ui, &question.prompt);
            let changed = if question.options.is_empty() {
                typed(ui, answer, prompt.id)
            } else {
                picked(ui, &question.options, answer)
            };
            if let Some(answer) = changed {
                view.send_if(true, Event::Answer(index, answer));
            }
        }
    });
}

fn typed(ui: &mut Ui, answer: &str, prompt: egui::Id) -> Option<String> {
    let mut text = answer.to_owned();
    let field = TextEdit::multiline(&mut text)
        .desired_rows(2)
        .desired_width(f32::INFINITY)
        .char_limit(MAX_ANSWER_CHARACTERS)
        .margin(egui::vec2(12.0, 9.0));
    let response = ui.add(field).labelled_by(prompt);
    widgets::show_focus(ui, response).changed().then_some(text)
}

fn picked(ui: &mut Ui, options: &[String], answer: &str) -> Option<String> {
    let mut changed = None;
    ui.horizontal_wrapped(|ui| {
        for option in options {
            let is_chosen = option == answer;
            let button = if is_chosen {
                Button::new(RichText::new(option).color(theme::BACKGROUND)).fill(theme::ACCENT)
            } else {
                Button::new(option)
            };
            let response = ui.add(button);
            if widgets::show_focus(ui, response).clicked() {
                changed = Some(if is_chosen {
                    String::new()
                } else {
                    option.clone()
                });
            }
        }
    });
    changed
}
