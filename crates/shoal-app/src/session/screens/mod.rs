//! One file for each screen. Each is a function of a `Ui` and plain state, and only emits [`Action`]s.

mod attendees;
mod confirmations;
mod facts;
pub(super) mod handover;
mod header;
mod hold;
pub(super) mod in_browser;
mod inputs;
mod jatos;
mod problems;
pub(super) mod start;
mod text_page;
mod trial;
pub(super) mod trouble;

use egui::Ui;
use shoal_session::{Cover, DrawnSize, Event, Screen, Session, Word};

use super::action::Action;
use super::trial_stage::TrialStage;

/// Draws the participant's screen, with a `badge` if it is no real session. A trial also says how large it came out.
pub(super) fn show(
    ui: &mut Ui,
    session: &Session,
    stage: &TrialStage,
    badge: Option<&str>,
    actions: &mut Vec<Action>,
) -> Option<DrawnSize> {
    header::show(ui, session, badge, actions);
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
        (None, Screen::Fixation) if let Some(problem) = stage.problem() => {
            trouble::unshown(ui, session, problem)
        }
        (None, Screen::Fixation) => trial::fixation(ui),
        // Under that cover it only looks whether there is room again.
        (Some(Cover::TooSmall) | None, Screen::Trial) => {
            return trial::show(ui, &mut view, stage.stage()?);
        }
        _ => {}
    }
    None
}

/// For the trace.
pub(super) fn describe(session: &Session) -> String {
    let index = session.trial().map_or(0, |trial| trial.index);
    let ready = match session.takes_input() {
        true => "ready",
        false => "guarded",
    };
    match (session.cover(), session.screen()) {
        (Some(cover), _) => format!("{cover:?} {ready}"),
        (None, Screen::Trial) if !session.wait().is_zero() => format!("Trial {index} waiting"),
        (None, Screen::Trial)
            if session
                .selected()
                .is_some_and(shoal_session::Answer::is_complete) =>
        {
            format!("Trial {index} selected")
        }
        (None, Screen::Trial) => format!("Trial {index} {ready}"),
        (None, Screen::Consent) if !session.ticked().contains(&false) => "Consent ticked".into(),
        (None, Screen::Question(index))
            if session.takes_input() && !session.answers()[index].is_empty() =>
        {
            format!("Question {index} answered")
        }
        (None, Screen::Question(index)) => format!("Question {index} {ready}"),
        (None, screen) => format!("{screen:?} {ready}"),
    }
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

    fn select(&mut self, indices: impl IntoIterator<Item = usize>) {
        for index in indices {
            self.send(Event::Select(index));
        }
    }

    fn send(&mut self, event: Event) {
        self.actions.push(Action::Send(event));
    }
}
