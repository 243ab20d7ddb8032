//! Buttons, labels and fields in Shoal's style.

use egui::{
    Align, Button, Color32, Key, Layout, Panel, Rect, Response, RichText, Stroke, StrokeKind,
    TextEdit, TextStyle, Ui, UiBuilder, WidgetInfo, WidgetType,
};
use shoal_base::Problem;
use shoal_base::problem::marks;

use crate::theme::{self, ACCENT, BACKGROUND, MUTED, TEXT};

pub(crate) fn title(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).font(theme::strong(theme::TITLE_SIZE)));
    ui.add_space(4.0);
}

pub(crate) fn body(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).line_height(Some(theme::LINE_HEIGHT)));
}

pub(crate) fn strong(ui: &mut Ui, text: &str) -> Response {
    ui.label(strong_text(ui, text))
}

pub(crate) fn strong_text(ui: &Ui, text: &str) -> RichText {
    RichText::new(text).font(theme::strong(TextStyle::Body.resolve(ui.style()).size))
}

pub(crate) fn small(ui: &mut Ui, text: &str, colour: Color32) {
    ui.label(RichText::new(text).small().color(colour));
}

pub(crate) fn problem(ui: &mut Ui, problem: &Problem, colour: Color32) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.style_mut().override_font_id = Some(theme::regular(theme::COMPACT_SIZE));
        ui.colored_label(colour, marks::plain(problem.headline()));
        ui.colored_label(MUTED, marks::plain(&problem.next_step));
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
        let (ring, stroke) = (response.rect.expand(2.0), Stroke::new(2.0, TEXT));
        ui.painter()
            .rect_stroke(ring, 9.0, stroke, StrokeKind::Outside);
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

/// Names a button for a screen reader, where its face does not say enough.
pub(crate) fn name_button(button: &Response, enabled: bool, name: &str) {
    button.widget_info(|| WidgetInfo::labeled(WidgetType::Button, enabled, name));
}

/// The look of the button that moves things on.
pub(crate) fn accented(ui: &Ui, text: &str, enabled: bool) -> Button<'static> {
    let text = strong_text(ui, text);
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
    let is_clicked = accented_button(ui, text, enabled);
    let is_entered = super::pressed(ui, Key::Enter) && super::is_focus_free(ui);
    is_clicked || (enabled && ui.is_enabled() && is_entered)
}

/// A one-line field. Enter takes the focus from it, and so reaches a main button drawn later.
pub(crate) fn text_field(ui: &mut Ui, text: &mut String, width: f32) -> Response {
    let margin = ui.spacing().button_padding * egui::vec2(0.67, 1.0);
    let field = TextEdit::singleline(text).desired_width(width);
    ui.add(field.margin(margin))
}

/// A main button that only a click or its own focus presses.
pub(crate) fn accented_button(ui: &mut Ui, text: &str, enabled: bool) -> bool {
    let response = ui.add_enabled(enabled, accented(ui, text, enabled));
    show_focus(ui, response).clicked()
}

/// A name, and what there is to say of it in a column beside.
pub(crate) fn beside<R>(
    ui: &mut Ui,
    name: impl Into<egui::WidgetText>,
    width: f32,
    content: impl FnOnce(&mut Ui, egui::Id) -> R,
) -> R {
    let row = ui.horizontal_top(|ui| {
        let label = ui.vertical(|ui| {
            ui.set_width(width);
            ui.add_space(3.0);
            ui.label(name).id
        });
        ui.vertical(|ui| content(ui, label.inner)).inner
    });
    row.inner
}

pub(crate) fn progress(ui: &mut Ui, done: usize, all: usize) {
    ui.scope(|ui| {
        // The colour of its track, which would be the background's.
        ui.visuals_mut().extreme_bg_color = crate::theme::SURFACE;
        let bar = egui::ProgressBar::new(done as f32 / all as f32);
        ui.add(bar.desired_height(8.0).fill(crate::theme::ACCENT));
    });
}

/// A question over the dimmed screen. True when Esc dismisses it.
pub(crate) fn dialog(ui: &Ui, heading: &str, content: impl FnOnce(&mut Ui)) -> bool {
    let frame = egui::Frame::popup(ui.style())
        .fill(BACKGROUND)
        .inner_margin(22);
    egui::Modal::new(egui::Id::new("dialog"))
        .frame(frame)
        .show(ui.ctx(), |ui| {
            ui.set_width(520.0);
            ui.spacing_mut().item_spacing.y = 10.0;
            ui.heading(heading);
            content(ui);
        });
    super::pressed(ui, Key::Escape)
}

/// A panel at the window's edge that keeps this width or height.
pub(crate) fn fixed(panel: Panel, size: f32) -> Panel {
    panel.frame(theme::bar()).resizable(false).exact_size(size)
}

/// A place for widgets that takes no room from `ui`.
pub(crate) fn within(ui: &mut Ui, area: Rect, layout: Layout) -> Ui {
    ui.new_child(UiBuilder::new().max_rect(area).layout(layout))
}

/// Fills the rest of a row with a title, which gives way to what stands at the right end.
pub(crate) fn title_row(ui: &mut Ui, title: RichText, right_to_left: impl FnOnce(&mut Ui)) {
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        right_to_left(ui);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(egui::Label::new(title).truncate())
        });
    });
}

/// The strip along the top of a researcher's screen. True when its way home is clicked.
pub(crate) fn top_bar(ui: &mut Ui, title: &str, right_to_left: impl FnOnce(&mut Ui)) -> bool {
    let row = |ui: &mut Ui| {
        let goes_home = button(ui, "Home");
        title_row(ui, RichText::new(title).heading(), right_to_left);
        goes_home
    };
    let bar = Panel::top("top bar").frame(theme::bar());
    bar.show(ui, |ui| ui.horizontal(row).inner).inner
}

/// A radio button for each name and value. Returns the value that was just picked.
pub(crate) fn radios<'a, T: PartialEq>(
    ui: &mut Ui,
    choices: impl IntoIterator<Item = (&'a str, T)>,
    current: T,
) -> Option<T> {
    let is_clicked = |(name, value): &(&str, T)| ui.radio(*value == current, *name).clicked();
    let (_, picked) = choices.into_iter().filter(is_clicked).last()?;
    Some(picked)
}

/// The same for plain words, in a row that may wrap.
pub(crate) fn words<'a>(ui: &mut Ui, words: &[&'a str], current: &str) -> Option<&'a str> {
    let choices = words.iter().map(|&word| (word, word));
    let picked = ui.horizontal_wrapped(|ui| radios(ui, choices, current));
    words
        .iter()
        .copied()
        .find(|&word| Some(word) == picked.inner)
}
