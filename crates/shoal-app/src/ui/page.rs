//! A centred column of text over a row of buttons. Long text scrolls; the buttons stay in view.

use egui::{Align2, Key, Rect, ScrollArea, Ui, UiBuilder, pos2, vec2};

use shoal_view::trial_screen::HEADER_HEIGHT;

use super::{is_focus_free, pressed};
use crate::theme;

pub(crate) const COLUMN_WIDTH: f32 = 800.0;
const BOTTOM_MARGIN: f32 = 24.0;
/// Between the text and the buttons; it holds the hint that there is more.
const GAP: f32 = 24.0;
/// Room inside the scrolled area for focus rings and the scroll bar.
const SIDE: i8 = 14;

/// Heights from the last frame, which place this one.
#[derive(Clone, Copy, Default, PartialEq)]
struct Heights {
    body: f32,
    buttons: f32,
}

/// `state` is lent to the body and then to the buttons.
pub(crate) fn page<S>(
    ui: &mut Ui,
    width: f32,
    more_below: &str,
    state: &mut S,
    body: impl FnOnce(&mut Ui, &mut S),
    buttons: impl FnOnce(&mut Ui, &mut S),
) {
    let (window, id) = (ui.max_rect(), ui.id().with("heights"));
    let known: Option<Heights> = ui.data(|data| data.get_temp(id));
    let heights = known.unwrap_or_default();
    let room = window.height() - HEADER_HEIGHT - BOTTOM_MARGIN - GAP - heights.buttons;
    let top = window.top() + HEADER_HEIGHT + (0.42 * (room - heights.body)).max(0.0).round();
    let width = width.min(window.width() - 32.0);
    let column = Rect::from_min_max(
        pos2(window.center().x - width / 2.0, top),
        pos2(window.center().x + width / 2.0, window.bottom()),
    );

    let mut ui = ui.new_child(UiBuilder::new().max_rect(column));
    if known.is_none() {
        ui.set_opacity(0.0);
    }
    let padded = egui::Frame::new().inner_margin(egui::Margin::symmetric(SIDE, 4));
    // A little more than the room, so that rounding never brings up the scroll bar.
    let scrolled = ScrollArea::vertical()
        .max_height(room + 1.0)
        .auto_shrink([false, true])
        .show(&mut ui, |ui| {
            scroll_by_keys(ui, room);
            padded.show(ui, |ui| body(ui, state));
        });
    if scrolled.state.offset.y + scrolled.inner_rect.height() < scrolled.content_size.y - 6.0 {
        let below = pos2(column.center().x, scrolled.inner_rect.bottom() + 2.0);
        let (painter, font) = (ui.painter(), theme::regular(theme::SMALL_SIZE));
        painter.text(below, Align2::CENTER_TOP, more_below, font, theme::ACCENT);
    }
    ui.add_space(GAP - ui.spacing().item_spacing.y);
    let row = padded.show(&mut ui, |ui| buttons(ui, state));
    let measured = Heights {
        body: scrolled.content_size.y,
        buttons: row.response.rect.height(),
    };
    ui.data_mut(|data| data.insert_temp(id, measured));
}

fn scroll_by_keys(ui: &Ui, page: f32) {
    let line = if is_focus_free(ui) { 52.0 } else { 0.0 };
    for (key, distance) in [
        (Key::PageUp, 0.8 * page),
        (Key::PageDown, -0.8 * page),
        (Key::ArrowUp, line),
        (Key::ArrowDown, -line),
    ] {
        if pressed(ui, key) {
            ui.scroll_with_delta(vec2(0.0, distance));
        }
    }
}
