//! The question whether to leave, and what becomes of the answers.

use egui::{Key, Ui};
use shoal_session::{Event, Word};

use super::{View, notice};
use crate::ui::{pressed, widgets};

pub(super) fn show(ui: &mut Ui, view: &mut View<'_>, has_data: bool) {
    let (text, ways_out) = if has_data {
        (
            Word::LeaveText,
            &[(Word::LeaveKeep, true), (Word::LeaveErase, false)][..],
        )
    } else {
        (Word::LeaveEarlyText, &[(Word::LeaveNow, false)][..])
    };
    view.page(
        ui,
        |ui, view| notice::say(ui, view, Word::LeaveTitle, &[text]),
        |ui, view| {
            ui.vertical(|ui| {
                view.send_if(
                    widgets::main_button(ui, view.word(Word::Stay), true)
                        || pressed(ui, Key::Escape),
                    Event::Stay,
                );
                for &(word, keep) in ways_out {
                    view.send_if(widgets::button(ui, view.word(word)), Event::Leave { keep });
                }
            });
        },
    );
}
