//! One file for each screen. Each is a function of a `Ui` and plain state, and only emits [`Action`]s.

mod consent;
mod farewell;
pub(super) mod header;
mod leave;
mod notice;
mod questions;
pub(super) mod start;
pub(super) mod trial;
pub(super) mod trouble;

use egui::Ui;
use shoal_session::{Cover, DrawnSize, Event, Screen, Session, Word};
use shoal_view::Stage;

use super::Action;
use crate::ui::{page, prose, widgets};

/// Draws the participant's screen. A trial also says how large it came out.
pub(super) fn show(
    ui: &mut Ui,
    session: &Session,
    stage: Option<&Stage>,
    actions: &mut Vec<Action>,
) -> Option<DrawnSize> {
    // Its own ids for each screen and person, so that no focus or scrolling carries over.
    let id = egui::Id::new((
        session.participant().as_str(),
        session.cover(),
        session.screen(),
    ));
    let ui = &mut ui.new_child(egui::UiBuilder::new().id_salt(id).max_rect(ui.max_rect()));
    let mut view = View { session, actions };
    match (session.cover(), session.screen()) {
        (Some(Cover::Leaving { has_data }), _) => leave::show(ui, &mut view, has_data),
        (Some(Cover::Paused), _) => notice::paused(ui, &mut view, Word::PausedText),
        (None, Screen::Introduction) => view.read_on(ui, Word::Continue, |ui, _| {
            prose::markdown(ui, &session.script().introduction)
        }),
        (None, Screen::Consent) => consent::show(ui, &mut view),
        (None, Screen::Questions) => questions::show(ui, &mut view),
        (None, Screen::Notice(notice)) => notice::show(ui, &mut view, notice),
        (None, Screen::Fixation) => trial::fixation(ui),
        (Some(Cover::TooSmall), _) | (None, Screen::Trial) => {
            return trial::show(ui, &mut view, stage?);
        }
        (None, Screen::Farewell(ending)) => farewell::show(ui, &mut view, ending),
        (None, Screen::Done) => {}
    }
    None
}

/// What every participant's screen works with.
struct View<'a> {
    session: &'a Session,
    actions: &'a mut Vec<Action>,
}

impl<'a> View<'a> {
    fn word(&self, word: Word) -> &'a str {
        self.session.script().words.get(word)
    }

    fn send_if(&mut self, happened: bool, event: Event) {
        self.actions.extend(happened.then_some(Action::Send(event)));
    }

    fn page(
        &mut self,
        ui: &mut Ui,
        body: impl FnOnce(&mut Ui, &mut Self),
        buttons: impl FnOnce(&mut Ui, &mut Self),
    ) {
        page::page(ui, self.word(Word::MoreBelow), self, body, buttons);
    }

    /// A page whose one button moves on.
    fn read_on(&mut self, ui: &mut Ui, button: Word, body: impl FnOnce(&mut Ui, &mut Self)) {
        self.page(ui, body, |ui, view| {
            view.send_if(
                widgets::main_button(ui, view.word(button), true),
                Event::Continue,
            )
        });
    }
}
