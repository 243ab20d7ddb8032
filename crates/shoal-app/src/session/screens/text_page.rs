//! Draws any [`Page`].

use egui::{Key, RichText, Ui};
use shoal_session::{Button, Element, Event, Page, Word};

use super::{View, inputs};
use crate::theme;
use crate::ui::{digits_pressed, is_focus_free, page, pressed, prose, widgets};

/// A long scale widens the page, so that each point has this much.
const POINT_WIDTH: f32 = 136.0;

pub(super) fn show(ui: &mut Ui, view: &mut View<'_>, page: &Page) {
    let body = |ui: &mut Ui, view: &mut View<'_>| match page.is_centred {
        true => drop(ui.vertical_centered(|ui| elements(ui, view, &page.body))),
        false => elements(ui, view, &page.body),
    };
    let footer = |ui: &mut Ui, view: &mut View<'_>| {
        elements(ui, view, &page.footer);
        let all = page.buttons.iter();
        let buttons = |ui: &mut Ui| all.for_each(|shown| button(ui, view, shown));
        match page.buttons.len() {
            0 | 1 => buttons(ui),
            _ if page.stacks_buttons => drop(ui.vertical(buttons)),
            _ => drop(ui.horizontal_wrapped(buttons)),
        }
    };
    let widen = |width: f32, element: &Element| match element {
        Element::Scale { labels, .. } => width.max(POINT_WIDTH * labels.len() as f32),
        _ => width,
    };
    let width = page.body.iter().fold(page::COLUMN_WIDTH, widen);
    page::page(ui, width, view.word(Word::MoreBelow), view, body, footer);
}

fn button(ui: &mut Ui, view: &mut View<'_>, button: &Button) {
    let is_pressed = match button.is_main {
        true => widgets::main_button(ui, &button.label, button.is_enabled),
        false => widgets::button(ui, &button.label),
    };
    // On a slow display, the answer that enables it can come in the same frame. The session decides.
    let is_entered = pressed(ui, Key::Enter) && is_focus_free(ui);
    let is_early = button.is_main && !button.is_enabled && is_entered;
    if is_pressed || is_early || (button.is_cancel && pressed(ui, Key::Escape)) {
        view.send(button.event.clone());
    }
}

fn elements(ui: &mut Ui, view: &mut View<'_>, elements: &[Element]) {
    let mut prompt = ui.id();
    for element in elements {
        match element {
            Element::Title(text) => widgets::title(ui, text),
            Element::Text(text) => widgets::body(ui, text),
            Element::Hint(text) => widgets::small(ui, text, theme::MUTED),
            Element::Prose(paragraphs) => prose::show(ui, paragraphs, 1.0),
            Element::Statement {
                index,
                text,
                is_ticked,
            } => {
                let response = ui.checkbox(&mut { *is_ticked }, format!("{}.  {text}", index + 1));
                let digits = digits_pressed(ui);
                let keys = digits.iter().filter(|&key| key == index).count();
                for _ in 0..keys + usize::from(widgets::show_focus(ui, response).clicked()) {
                    view.send(Event::Tick(*index));
                }
            }
            Element::Prompt(text) => {
                let text = RichText::new(text).font(theme::strong(theme::HEADING_SIZE));
                prompt = ui.label(text).id;
                ui.add_space(4.0);
            }
            Element::Options {
                options,
                takes_several,
            } => inputs::options(ui, view, options, *takes_several),
            Element::Scale { labels, selected } => inputs::scale(ui, view, labels, *selected),
            Element::Field {
                answer,
                is_number,
                limits,
                ..
            } => inputs::field(ui, view, answer, *is_number, limits, prompt),
            Element::Card(text) => widgets::card(ui, |ui| drop(widgets::strong(ui, text))),
            Element::Keepsake { text, hint } => widgets::card(ui, |ui| {
                ui.label(RichText::new(text).font(theme::strong(theme::HEADING_SIZE)));
                widgets::small(ui, hint, theme::MUTED);
            }),
            Element::OwnLink { .. } | Element::CardGauge => {}
            Element::Gap(points) => ui.add_space(f32::from(*points)),
        }
    }
}
