//! The debrief, and the other ways a session ends.

use egui::{RichText, Ui};
use shoal_session::{Ending, Word};

use super::{View, notice};
use crate::ui::{prose, theme, widgets};

pub(super) fn show(ui: &mut Ui, view: &mut View<'_>, ending: Ending) {
    let (session, script) = (view.session, view.session.script());
    let body = |ui: &mut Ui, view: &mut View<'_>| match ending {
        Ending::NothingStored => notice::say(ui, view, Word::ThanksTitle, &[Word::NothingStored]),
        _ if script.debrief.is_empty() => widgets::title(ui, view.word(Word::ThanksTitle)),
        // Those who leave early are owed the debrief too.
        _ => prose::markdown(ui, &script.debrief),
    };
    view.page(ui, body, |ui, view| {
        match ending {
            Ending::NothingStored => {}
            Ending::Erased => {
                widgets::card(ui, |ui| drop(widgets::strong(ui, view.word(Word::Erased))))
            }
            Ending::PartlyErased => widgets::card(ui, |ui| {
                drop(widgets::strong(ui, view.word(Word::PartlyErased)))
            }),
            Ending::Finished | Ending::Kept => widgets::card(ui, |ui| {
                let id = script
                    .words
                    .fill(Word::YourId, &[("id", session.participant())]);
                ui.label(RichText::new(id).font(theme::strong(theme::HEADING_SIZE)));
                widgets::small(ui, view.word(Word::YourIdNote), theme::MUTED);
            }),
        }
        ui.add_space(8.0);
        view.send_if(
            widgets::main_button(ui, view.word(Word::Finish), true),
            shoal_session::Event::Continue,
        );
    });
}
