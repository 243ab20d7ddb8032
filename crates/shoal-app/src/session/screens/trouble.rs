//! The session cannot go on. If a write has failed, the vote is held until the experimenter has somewhere to put it.

use egui::Ui;
use shoal_base::Problem;
use shoal_session::{Session, Word};

use crate::session::action::{Action, Request};
use crate::session::experimenter::{ExperimenterState, Pick};
use crate::theme::{ERROR, MUTED};
use crate::ui::page::{COLUMN_WIDTH, page};
use crate::ui::widgets;

pub(in crate::session) fn show(
    ui: &mut Ui,
    session: &Session,
    problem: &Problem,
    experimenter: &mut ExperimenterState,
    actions: &mut Vec<Action>,
) {
    let words = &session.script().words;
    let body = |ui: &mut Ui, _: &mut ()| {
        widgets::title(ui, words.get(Word::TroubleTitle));
        widgets::body(ui, words.get(Word::TroubleText));
        ui.add_space(8.0);
        widgets::card(ui, |ui| {
            widgets::strong(ui, "For the experimenter");
            widgets::problem(ui, problem, ERROR);
            let text = "The whole session is held in memory. Do not close Shoal until it is saved.";
            widgets::small(ui, text, MUTED);
            if widgets::button(ui, "Try again") {
                actions.push(Action::Request(Request::Retry));
            }
            folder_field(ui, &mut experimenter.folder, actions);
            if widgets::button(ui, "Choose another folder…") {
                experimenter
                    .picker
                    .pick_folder(Pick::ResultsFolder, "A folder to save this session in");
            }
            for error in &experimenter.outcome.errors {
                widgets::problem(ui, error, ERROR);
            }
        });
    };
    let more_below = words.get(Word::MoreBelow);
    ui.push_id("trouble", |ui| {
        page(ui, COLUMN_WIDTH, more_below, &mut (), body, |_, _| {})
    });
    if let Some((_, folder)) = experimenter.picker.show(ui.ctx()) {
        let name = shoal_files::paths::name(experimenter.folder.as_ref());
        experimenter.folder = folder.join(name).display().to_string();
    }
}

/// The next trial cannot be shown.
pub(super) fn unshown(ui: &mut Ui, session: &Session, problem: &Problem) {
    let words = &session.script().words;
    let body = |ui: &mut Ui, _: &mut ()| {
        widgets::title(ui, words.get(Word::TroubleTitle));
        widgets::body(ui, words.get(Word::ClipFailedText));
        widgets::card(ui, |ui| {
            widgets::strong(ui, "For the experimenter");
            let next_step = "Close Shoal, open the study again, and resume the session.";
            widgets::problem(ui, &problem.clone().instead(next_step), ERROR);
        });
    };
    page(
        ui,
        COLUMN_WIDTH,
        words.get(Word::MoreBelow),
        &mut (),
        body,
        |_, _| {},
    );
}

/// Lets the experimenter name another results folder.
fn folder_field(ui: &mut Ui, folder: &mut String, actions: &mut Vec<Action>) {
    ui.horizontal(|ui| {
        let field = widgets::text_field(ui, folder, ui.available_width() - 250.0);
        let entered = field.lost_focus()
            && ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Enter));
        if widgets::button(ui, "Save to this folder") || entered {
            actions.push(Action::Request(Request::MoveTo(folder.clone())));
        }
    });
}
