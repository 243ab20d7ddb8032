//! What a participant is left with. Nothing that they have been pressing leads on from here.

use egui::{Align2, Button, Key, Modifiers, Rect, RichText, Sense, Ui, vec2};
use shoal_session::{Word, Words};

use crate::theme::{self, MUTED, TEXT};

const HOLD_SECONDS: f64 = 2.0;

/// True when the experimenter takes over.
pub(in crate::session) fn show(ui: &mut Ui, words: &Words) -> bool {
    let window = ui.max_rect();
    let text = words.get(Word::TroubleTitle).into();
    let font = theme::strong(theme::TITLE_SIZE);
    let title = ui.painter().layout(text, font, TEXT, window.width() - 80.0);
    let place = Align2::CENTER_CENTER.anchor_size(window.center(), title.size());
    ui.painter().galley(place.min, title, TEXT);
    let hint = RichText::new("Experimenter: press Ctrl+E, or hold the pointer down here")
        .small()
        .color(MUTED);
    let corner = Rect::from_min_size(window.right_bottom() - vec2(480.0, 52.0), vec2(460.0, 40.0));
    let hint = Button::new(hint).frame(false);
    let hint = ui.put(corner, hint.sense(Sense::CLICK | Sense::DRAG));
    let seconds = ui.input(|input| Some(input.time - input.pointer.press_start_time()?));
    let seconds = seconds.filter(|_| hint.is_pointer_button_down_on());
    let held = seconds.unwrap_or(0.0) / HOLD_SECONDS;
    if held > 0.0 {
        let across = corner.left()..=corner.left() + corner.width() * held.min(1.0) as f32;
        ui.painter().hline(across, corner.bottom(), (2.0, MUTED));
    }
    held >= 1.0 || ui.input_mut(|input| input.consume_key(Modifiers::CTRL, Key::E))
}
