//! What a question is answered with.

use egui::{Align2, Button, Key, RichText, Sense, TextEdit, Ui, WidgetInfo, WidgetType, vec2};
use shoal_session::{Event, MAX_ANSWER_CHARACTERS};

use super::View;
use crate::theme::{self, ACCENT, BACKGROUND, MUTED, TEXT};
use crate::ui::panels::Mark;
use crate::ui::scale::Scale;
use crate::ui::{digits_pressed, is_focus_free, pressed, widgets};
use crate::window::DIGITS;

/// Left of each option, for its number.
const KEY_ROOM: f32 = 26.0;

pub(super) fn options(
    ui: &mut Ui,
    view: &mut View<'_>,
    options: &[(String, bool)],
    takes_several: bool,
) {
    let mut selections = digits_pressed(ui);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 6.0;
        for (index, (text, is_selected)) in options.iter().enumerate() {
            ui.horizontal(|ui| {
                ui.add_space(KEY_ROOM);
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Wrap);
                let response = if takes_several {
                    ui.checkbox(&mut { *is_selected }, text)
                } else {
                    let ink = if *is_selected { BACKGROUND } else { TEXT };
                    let label = (RichText::new(text).color(ink), egui::Atom::grow());
                    let mut button = Button::new(label).min_size(vec2(ui.available_width(), 0.0));
                    if *is_selected {
                        button = button.fill(ACCENT);
                    }
                    let response = ui.add(button);
                    response.widget_info(|| {
                        WidgetInfo::selected(WidgetType::RadioButton, true, *is_selected, text)
                    });
                    response
                };
                if index < DIGITS.len() {
                    let place = response.rect.left_center() - vec2(KEY_ROOM, 0.0);
                    let (painter, font) = (ui.painter(), theme::strong(theme::BODY_SIZE));
                    painter.text(place, Align2::LEFT_CENTER, index + 1, font, MUTED);
                }
                if widgets::show_focus(ui, response).clicked() {
                    selections.push(index);
                }
            });
        }
    });
    view.select(selections);
}

pub(super) fn scale(ui: &mut Ui, view: &mut View<'_>, labels: &[String], selected: Option<usize>) {
    let scale = Scale::new(ui, labels, vec2(ui.available_width(), 200.0));
    let (_, area) = ui.allocate_space(vec2(ui.available_width(), scale.height(ui) + 16.0));
    let mut selections = digits_pressed(ui);
    scale.show(ui, area, true, |rect, point, name| {
        let response = ui.interact(rect, ui.id().with(point), Sense::click());
        response.widget_info(|| {
            WidgetInfo::selected(WidgetType::RadioButton, true, selected == Some(point), name)
        });
        let response = widgets::show_focus(ui, response);
        if response.clicked() {
            selections.push(point);
        }
        Mark::of(selected == Some(point), response.hovered())
    });
    view.select(selections);
}

/// Enter ends a number, and starts a new line of a text.
pub(super) fn field(
    ui: &mut Ui,
    view: &mut View<'_>,
    answer: &str,
    is_number: bool,
    limits: &str,
    prompt: egui::Id,
) {
    let mut text = answer.to_owned();
    ui.horizontal(|ui| {
        let field = match is_number {
            true => TextEdit::singleline(&mut text).desired_width(160.0),
            false => TextEdit::multiline(&mut text)
                .desired_rows(4)
                .desired_width(f32::INFINITY),
        };
        let field = field.char_limit(MAX_ANSWER_CHARACTERS);
        let response = ui.add(field.margin(vec2(12.0, 9.0))).labelled_by(prompt);
        if is_number {
            ui.label(RichText::new(limits).color(MUTED));
        }
        if is_focus_free(ui) && !pressed(ui, Key::Enter) && !pressed(ui, Key::Tab) {
            response.request_focus();
        }
        if widgets::show_focus(ui, response).changed() {
            view.send(Event::Type(text));
        }
    });
    if !is_number {
        widgets::small(ui, limits, MUTED);
    }
}
