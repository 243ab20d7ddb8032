//! The debrief, and the other ways a session ends.

use egui::{RichText, Ui};
use shoal_study::experiment::Word;
use shoal_study::session::Ending;

use super::{View, notice};
use crate::ui::{prose, theme, widgets};

pub(super) fn show(ui: &mut Ui, view: &mut View<'_>, ending: Ending) {
    let (session, experiment) = (view.session, view.session.experiment());
    let body = |ui: &mut Ui, view: &mut View<'_>| match ending {
        Ending::NothingStored => notice::say(ui, view, Word::ThanksTitle, &[Word::NothingStored]),
        _ if experiment.texts.debrief.is_empty() => {
            widgets::title(ui, view.word(Word::ThanksTitle))
        }
        // Those who leave early are owed the debrief too.
        _ => prose::markdown(ui, &experiment.texts.debrief),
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
                let id = experiment
                    .words
                    .fill(Word::YourId, &[("id", session.participant())]);
                ui.label(RichText::new(id).font(theme::strong(theme::HEADING_SIZE)));
                widgets::small(ui, view.word(Word::YourIdNote), theme::MUTED);
            }),
        }
        ui.add_space(8.0);
        view.send_if(
            widgets::main_button(ui, view.word(Word::Finish), true),
            shoal_study::session::Event::Continue,
        );
    });
}
