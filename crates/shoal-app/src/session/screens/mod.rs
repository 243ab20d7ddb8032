//! One file for each screen. Each is a function of a `Ui` and plain state, and only emits [`Action`]s.

pub(super) mod header;
mod inputs;
pub(super) mod start;
mod text_page;
pub(super) mod trial;
pub(super) mod trouble;

use egui::Ui;
use shoal_session::{Cover, DrawnSize, Event, Screen, Session, Word};
use shoal_view::Stage;

use super::Action;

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
        session.answered(),
    ));
    let ui = &mut ui.new_child(egui::UiBuilder::new().id_salt(id).max_rect(ui.max_rect()));
    let mut view = View { session, actions };
    if let Some(page) = session.page() {
        text_page::show(ui, &mut view, &page);
    }
    match (session.cover(), session.screen()) {
        (None, Screen::Fixation) => trial::fixation(ui),
        // Under that cover it only looks whether there is room again.
        (Some(Cover::TooSmall) | None, Screen::Trial) => return trial::show(ui, &mut view, stage?),
        _ => {}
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

    fn send(&mut self, event: Event) {
        self.actions.push(Action::Send(event));
    }
}
