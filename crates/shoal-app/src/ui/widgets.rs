//! Buttons, labels and fields in Shoal's style.

use egui::{Button, Color32, Key, Response, RichText, Stroke, StrokeKind, TextEdit, Ui};
use shoal_base::Problem;

use super::theme::{self, ACCENT, BACKGROUND, MUTED, SMALL_SIZE, TEXT};

pub(crate) fn title(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).font(theme::strong(theme::TITLE_SIZE)));
    ui.add_space(4.0);
}

pub(crate) fn body(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).line_height(Some(super::prose::LINE_HEIGHT)));
}

pub(crate) fn strong(ui: &mut Ui, text: &str) -> Response {
    ui.label(RichText::new(text).font(theme::strong(theme::BODY_SIZE)))
}

pub(crate) fn small(ui: &mut Ui, text: &str, colour: Color32) {
    ui.label(RichText::new(text).size(SMALL_SIZE).color(colour));
}

pub(crate) fn problem(ui: &mut Ui, problem: &Problem, colour: Color32) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        small(ui, &format!("{}: {}", problem.place, problem.cause), colour);
        small(ui, &problem.next_step, MUTED);
    });
}

/// A box that sets something apart.
pub(crate) fn card(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    egui::Frame::new()
        .stroke(Stroke::new(1.0, theme::EDGE))
        .corner_radius(theme::ROUNDING)
        .inner_margin(14)
        .show(ui, |ui| {
            ui.set_width(ui.available_width());
            content(ui);
        });
}

/// Rings a widget that has the keyboard's focus, and scrolls to it as it gets it.
pub(crate) fn show_focus(ui: &Ui, response: Response) -> Response {
    if response.has_focus() {
        ui.painter().rect_stroke(
            response.rect.expand(2.0),
            9.0,
            Stroke::new(2.0, TEXT),
            StrokeKind::Outside,
        );
    }
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
    response
}

pub(crate) fn button(ui: &mut Ui, text: &str) -> bool {
    let response = ui.button(text);
    show_focus(ui, response).clicked()
}

/// The look of the button that moves things on.
pub(crate) fn accented(text: &str, enabled: bool) -> Button<'static> {
    let text = RichText::new(text).font(theme::strong(theme::BODY_SIZE));
    if enabled {
        Button::new(text.color(BACKGROUND))
            .fill(ACCENT)
            .stroke(Stroke::new(1.0, ACCENT))
    } else {
        Button::new(text)
    }
}

/// The screen's main button. Enter presses it too, unless some widget has the focus.
pub(crate) fn main_button(ui: &mut Ui, text: &str, enabled: bool) -> bool {
    let response = ui.add_enabled(enabled, accented(text, enabled));
    let by_key = enabled
        && ui.is_enabled()
        && super::pressed(ui, Key::Enter)
        && ui.memory(|memory| memory.focused().is_none());
    show_focus(ui, response).clicked() || by_key
}

/// A one-line field. Enter takes the focus from it, and so reaches a main button drawn later.
pub(crate) fn text_field(ui: &mut Ui, text: &mut String, width: f32) -> Response {
    ui.add(
        TextEdit::singleline(text)
            .desired_width(width)
            .margin(egui::vec2(12.0, 9.0)),
    )
}
