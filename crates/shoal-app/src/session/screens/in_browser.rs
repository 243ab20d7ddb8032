//! What the window shows while a browser has the session. A participant may see it too.

use egui::Ui;
use shoal_server::local::LocalPage;
use shoal_session::ParticipantId;

use crate::session::action::{Action, Request};
use crate::theme::{MUTED, WARNING};
use crate::ui::page::{COLUMN_WIDTH, page};
use crate::ui::widgets;

pub(in crate::session) fn show(
    ui: &mut Ui,
    id: &ParticipantId,
    local: &LocalPage,
    actions: &mut Vec<Action>,
) {
    let progress = local.progress();
    let (answered, total) = progress.trials;
    let body = |ui: &mut Ui, _: &mut ()| {
        widgets::title(ui, "The session is in the browser");
        widgets::body(
            ui,
            &match () {
                () if progress.is_over => format!("{id} has reached the last screen."),
                () if progress.is_open => {
                    format!("{id} has answered {answered} of {total} trials. Keep Shoal open.")
                }
                () => {
                    "Videos need a browser. If none has opened, paste this address into one.".into()
                }
            },
        );
        widgets::small(ui, local.url(), MUTED);
        for problem in &progress.problems {
            widgets::problem(ui, problem, WARNING);
        }
    };
    let buttons = |ui: &mut Ui, _: &mut ()| {
        ui.horizontal(|ui| {
            if widgets::button(ui, "Open the page again") {
                crate::browser::visit(local.url());
            }
            if widgets::button(ui, "Copy the address") {
                ui.ctx().copy_text(local.url().to_owned());
            }
            let stop = if progress.is_over {
                "End the session"
            } else {
                "Stop, to resume later"
            };
            actions.extend(
                widgets::button(ui, stop).then_some(Action::Request(Request::StopInBrowser)),
            );
        });
    };
    ui.push_id("in browser", |ui| {
        page(ui, COLUMN_WIDTH, "More below", &mut (), body, buttons)
    });
}
