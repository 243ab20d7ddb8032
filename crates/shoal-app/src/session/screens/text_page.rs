//! Draws any [`Page`].

use egui::{Key, RichText, TextEdit, Ui};
use shoal_session::{Button, Element, Event, MAX_ANSWER_CHARACTERS, Page, Word};

use super::View;
use crate::theme;
use crate::ui::{digits_pressed, page, pressed, prose, widgets};

pub(super) fn show(ui: &mut Ui, view: &mut View<'_>, page: &Page) {
    let body = |ui: &mut Ui, view: &mut View<'_>| match page.is_centred {
        true => drop(ui.vertical_centered(|ui| elements(ui, view, &page.body))),
        false => elements(ui, view, &page.body),
    };
    let footer = |ui: &mut Ui, view: &mut View<'_>| {
        elements(ui, view, &page.footer);
        let mut buttons = |ui: &mut Ui| page.buttons.iter().for_each(|one| button(ui, view, one));
        match page.buttons.len() {
            0 | 1 => buttons(ui),
            _ if page.stacks_buttons => drop(ui.vertical(buttons)),
            _ => drop(ui.horizontal_wrapped(buttons)),
        }
    };
    page::page(ui, view.word(Word::MoreBelow), view, body, footer);
}

fn button(ui: &mut Ui, view: &mut View<'_>, button: &Button) {
    let is_pressed = match button.is_main {
        true => widgets::main_button(ui, &button.label, button.is_enabled),
        false => widgets::button(ui, &button.label),
    };
    if is_pressed || (button.is_cancel && pressed(ui, Key::Escape)) {
        view.send(button.event.clone());
    }
}

fn elements(ui: &mut Ui, view: &mut View<'_>, elements: &[Element]) {
    for element in elements {
        match element {
            Element::Title(text) => widgets::title(ui, text),
            Element::Text(text) => widgets::body(ui, text),
            Element::Hint(text) => widgets::small(ui, text, theme::MUTED),
            Element::Prose(paragraphs) => prose::show(ui, paragraphs),
            Element::Statement {
                index,
                text,
                is_ticked,
            } => {
                let response = ui.checkbox(&mut { *is_ticked }, format!("{}.  {text}", index + 1));
                let keys = digits_pressed(ui)
                    .iter()
                    .filter(|&key| key == index)
                    .count();
                for _ in 0..keys + usize::from(widgets::show_focus(ui, response).clicked()) {
                    view.send(Event::Tick(*index));
                }
            }
            Element::Field {
                index,
                prompt,
                options,
                answer,
            } => {
                ui.add_space(12.0);
                let prompt = widgets::strong(ui, prompt);
                let changed = match options.is_empty() {
                    true => typed(ui, answer, prompt.id),
                    false => picked(ui, options, answer),
                };
                if let Some(answer) = changed {
                    view.send(Event::Answer(*index, answer));
                }
            }
            Element::Card(text) => widgets::card(ui, |ui| drop(widgets::strong(ui, text))),
            Element::Keepsake { text, hint } => widgets::card(ui, |ui| {
                ui.label(RichText::new(text).font(theme::strong(theme::HEADING_SIZE)));
                widgets::small(ui, hint, theme::MUTED);
            }),
            Element::Gap(points) => ui.add_space(f32::from(*points)),
        }
    }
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

/// Selecting an answer again takes it back.
fn picked(ui: &mut Ui, options: &[String], answer: &str) -> Option<String> {
    let mut changed = None;
    ui.horizontal_wrapped(|ui| {
        for option in options {
            let is_chosen = option == answer;
            let button = if is_chosen {
                egui::Button::new(RichText::new(option).color(theme::BACKGROUND))
                    .fill(theme::ACCENT)
            } else {
                egui::Button::new(option)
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
