//! Informed consent. Every statement must be ticked, and declining is as easy as agreeing.

use egui::Ui;
use shoal_session::{Event, Word};

use super::View;
use crate::ui::{digits_pressed, prose, theme, widgets};

pub(super) fn show(ui: &mut Ui, view: &mut View<'_>) {
    let session = view.session;
    for statement in digits_pressed(ui) {
        view.send_if(true, Event::Tick(statement));
    }
    view.page(
        ui,
        |ui, _| prose::markdown(ui, &session.script().consent),
        |ui, view| {
            widgets::small(ui, view.word(Word::ConsentHint), theme::MUTED);
            for (index, statement) in session.script().statements.iter().enumerate() {
                let response = ui.checkbox(
                    &mut { session.ticked()[index] },
                    format!("{}.  {statement}", index + 1),
                );
                view.send_if(
                    widgets::show_focus(ui, response).clicked(),
                    Event::Tick(index),
                );
            }
            ui.add_space(6.0);
            ui.horizontal_wrapped(|ui| {
                view.send_if(
                    widgets::main_button(
                        ui,
                        view.word(Word::Agree),
                        !session.ticked().contains(&false),
                    ),
                    Event::Continue,
                );
                view.send_if(
                    widgets::button(ui, view.word(Word::Decline)),
                    Event::Decline,
                );
            });
        },
    );
}
