//! The look and the parts that screens share. It is plain egui.

pub(crate) mod page;
pub(crate) mod panels;
pub(crate) mod prose;
pub(crate) mod scale;
pub(crate) mod settings;
pub(crate) mod slider;
pub(crate) mod study;
pub(crate) mod trial;
pub(crate) mod widgets;

use egui::Key;

use crate::window::DIGITS;

/// The digits pressed in this frame, from 0, in the order pressed.
pub(crate) fn digits_pressed(ui: &egui::Ui) -> Vec<usize> {
    let digit = |event: &egui::Event| match event {
        egui::Event::Key {
            key, pressed: true, ..
        } => DIGITS.iter().position(|digit| digit == key),
        _ => None,
    };
    ui.input(|input| input.events.iter().filter_map(digit).collect())
}

/// Whether no widget has the keyboard's focus, so that keys are the screen's own.
pub(crate) fn is_focus_free(ui: &egui::Ui) -> bool {
    ui.memory(|memory| memory.focused().is_none())
}

/// Whether `key` was pressed in this frame.
pub(crate) fn pressed(ui: &egui::Ui, key: Key) -> bool {
    ui.input(|input| input.key_pressed(key))
}
