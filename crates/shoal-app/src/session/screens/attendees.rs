//! Who has come, and what can be done about each.

use egui::{Color32, RichText, ScrollArea, Ui, vec2};
use shoal_base::text::count;
use shoal_session::{ParticipantId, SessionStatus};
use shoal_store::folder::Token;
use shoal_store::lab::Attendee;

use crate::session::action::Request;
use crate::session::experimenter::ExperimenterState;
use crate::theme::{ERROR, MUTED, SUCCESS, TEXT, WARNING};
use crate::ui::widgets;

const ROW_HEIGHT: f32 = 26.0;

pub(super) fn show(ui: &mut Ui, experimenter: &mut ExperimenterState, requests: &mut Vec<Request>) {
    let (overview, is_idle) = (&experimenter.overview, !experimenter.job.is_running());
    let rows = overview.attendees.len() + overview.withdrawn.len();
    if rows == 0 {
        ui.weak("Nobody has taken part yet.");
    }
    // Those who wait to be resumed come first.
    let mut attendees = Vec::from_iter(&overview.attendees);
    attendees.sort_by_key(|one| !one.is_resumable);
    ScrollArea::vertical()
        .id_salt("attendees")
        .auto_shrink(false)
        .show_rows(ui, ROW_HEIGHT, rows, |ui, shown| {
            for index in shown {
                ui.horizontal(|ui| {
                    ui.set_height(ROW_HEIGHT);
                    match attendees.get(index) {
                        Some(one) => {
                            present(ui, one, is_idle, &mut experimenter.abandoning, requests)
                        }
                        None => {
                            let id = &overview.withdrawn[index - attendees.len()];
                            let unerased = experimenter.unerased.get(id.as_str());
                            cells(
                                ui,
                                id,
                                unerased.map_or(("Withdrawn".into(), MUTED), |_| {
                                    ("Not wholly erased".into(), ERROR)
                                }),
                                "",
                            );
                            // With a namesake in the list, the id alone would mean them.
                            let token = unerased.cloned().flatten();
                            let is_clear = token.is_some()
                                || attendees.iter().all(|one| one.id.key() != id.key());
                            if is_clear && action(ui, (id, None), "Erase again", is_idle) {
                                requests.push(Request::AskToWithdraw(id.clone(), token));
                            }
                        }
                    }
                });
            }
        });
}

fn present(
    ui: &mut Ui,
    one: &Attendee,
    is_idle: bool,
    abandoning: &mut Option<ParticipantId>,
    requests: &mut Vec<Request>,
) {
    let (id, whose) = (&one.id, (&one.id, Some(&one.token)));
    cells(
        ui,
        id,
        state(one),
        &one.last_active.format("%-d %b %H:%M").to_string(),
    );
    if action(ui, whose, "Replay", one.answered > 0) {
        requests.push(Request::Replay(one.clone()));
    }
    if action(ui, whose, "Withdraw", is_idle && !one.is_running) {
        requests.push(Request::AskToWithdraw(id.clone(), Some(one.token.clone())));
    }
    if one.is_resumable && action(ui, whose, "Resume", true) {
        requests.push(Request::Resume(id.clone()));
    }
    if one.is_resumable && action(ui, whose, "Abandon", true) {
        *abandoning = Some(id.clone());
    }
}

fn state(one: &Attendee) -> (String, Color32) {
    let progress = format!("{} of {}", one.answered, count(one.planned, "trial"));
    match one.status {
        _ if one.is_running => ("In another window".into(), TEXT),
        _ if one.is_damaged => (format!("Damaged, {progress}"), ERROR),
        SessionStatus::Finished if one.is_resumable => ("Last questions left".into(), WARNING),
        SessionStatus::Finished => ("Finished".into(), SUCCESS),
        SessionStatus::Unfinished if one.is_online => (format!("Online, {progress}"), TEXT),
        SessionStatus::Unfinished => (format!("Interrupted, {progress}"), WARNING),
        SessionStatus::Left => (format!("Left early, {progress}"), MUTED),
        SessionStatus::Abandoned => (format!("Abandoned, {progress}"), MUTED),
    }
}

fn cells(ui: &mut Ui, id: &ParticipantId, (state, colour): (String, Color32), time: &str) {
    for (text, width) in [
        (widgets::strong_text(ui, id.as_str()), 96.0),
        (RichText::new(state).color(colour), 200.0),
        (RichText::new(time).weak(), 96.0),
    ] {
        ui.allocate_ui_with_layout(vec2(width, ROW_HEIGHT), *ui.layout(), |ui| {
            ui.set_width(width);
            ui.add(egui::Label::new(text).truncate());
        });
    }
}

/// Its id is the participant's, so a press does not carry over to whoever moves into the row.
fn action(
    ui: &mut Ui,
    (id, token): (&ParticipantId, Option<&Token>),
    label: &str,
    enabled: bool,
) -> bool {
    let own = egui::UiBuilder::new().id(egui::Id::new((id.as_str(), token, label)));
    let response = ui
        .scope_builder(own, |ui| ui.add_enabled(enabled, egui::Button::new(label)))
        .inner;
    response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::WidgetType::Button, enabled, format!("{label} {id}"))
    });
    widgets::show_focus(ui, response).clicked()
}
