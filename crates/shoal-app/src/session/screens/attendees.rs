//! Who has come, and what can be done about each.

use egui::{Color32, RichText, ScrollArea, Ui, vec2};
use shoal_base::text::count;
use shoal_session::{ParticipantId, SessionStatus};
use shoal_store::folder::Token;
use shoal_store::lab::Attendee;

use crate::session::action::Request;
use crate::session::experimenter::{Asking, ExperimenterState, Wanted};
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
    attendees.sort_by_key(|attendee| !attendee.is_resumable);
    let area = ScrollArea::both().id_salt("attendees").auto_shrink(false);
    area.show_rows(ui, ROW_HEIGHT, rows, |ui, shown| {
        for index in shown {
            ui.horizontal(|ui| {
                ui.set_height(ROW_HEIGHT);
                match attendees.get(index) {
                    Some(attendee) => {
                        present(ui, attendee, is_idle, requests);
                        if attendee.is_resumable {
                            interrupted(ui, attendee, &mut experimenter.abandoning, requests);
                        }
                        exclude_or_renumber(ui, attendee, &mut experimenter.asking, requests);
                    }
                    None => {
                        let id = &overview.withdrawn[index - attendees.len()];
                        let mut unerased = overview.unerased.iter();
                        let unerased = unerased.find(|(theirs, _)| theirs.key() == id.key());
                        let state = match unerased {
                            Some(_) => ("Not wholly erased".into(), ERROR),
                            None => ("Withdrawn".into(), MUTED),
                        };
                        cells(ui, id, state, "");
                        // With a namesake in the list, the id alone would mean them.
                        let token = unerased.and_then(|(_, person)| person.token.clone());
                        let is_clear = token.is_some()
                            || attendees.iter().all(|other| other.id.key() != id.key());
                        if is_clear && action(ui, (id, None), "Erase again", is_idle) {
                            requests.push(Request::AskToWithdraw(id.clone(), token));
                        }
                    }
                }
            });
        }
    });
}

fn present(ui: &mut Ui, attendee: &Attendee, is_idle: bool, requests: &mut Vec<Request>) {
    let (id, whose) = (&attendee.id, (&attendee.id, Some(&attendee.token)));
    let time = attendee.last_active.format("%-d %b %H:%M").to_string();
    cells(ui, id, state(attendee), &time);
    if action(ui, whose, "Replay", attendee.answered > 0) {
        requests.push(Request::Replay(attendee.clone()));
    }
    if action(ui, whose, "Withdraw", is_idle && !attendee.is_running) {
        requests.push(Request::AskToWithdraw(
            id.clone(),
            Some(attendee.token.clone()),
        ));
    }
}

fn interrupted(
    ui: &mut Ui,
    Attendee { id, token, .. }: &Attendee,
    abandoning: &mut Option<ParticipantId>,
    requests: &mut Vec<Request>,
) {
    if action(ui, (id, Some(token)), "Resume", true) {
        requests.push(Request::Resume(id.clone()));
    }
    if action(ui, (id, Some(token)), "Abandon", true) {
        *abandoning = Some(id.clone());
    }
}

fn exclude_or_renumber(
    ui: &mut Ui,
    attendee: &Attendee,
    asking: &mut Option<Asking>,
    requests: &mut Vec<Request>,
) {
    let Attendee { id, token, .. } = attendee;
    let mut offer = |ui: &mut Ui, label, wanted| {
        if action(ui, (id, Some(token)), label, true) {
            *asking = Some(Asking {
                id: id.clone(),
                token: token.clone(),
                wanted,
                typed: String::new(),
            });
        }
    };
    if attendee.why_excluded.is_none() {
        offer(ui, "Exclude", Wanted::ReasonToExclude);
    } else if action(ui, (id, Some(token)), "Include", true) {
        requests.push(Request::Exclude(id.clone(), token.clone(), None));
    }
    offer(ui, "Renumber", Wanted::NewId);
}

fn state(attendee: &Attendee) -> (String, Color32) {
    let progress = format!(
        "{} of {}",
        attendee.answered,
        count(attendee.planned, "trial")
    );
    if let Some(why) = attendee
        .why_excluded
        .as_ref()
        .filter(|_| !attendee.is_damaged)
    {
        return (format!("Excluded: {why}"), MUTED);
    }
    match attendee.status {
        _ if attendee.is_running => ("In another window".into(), TEXT),
        _ if attendee.is_damaged => (format!("Damaged, {progress}"), ERROR),
        _ if attendee.is_excluded_by_rule => ("Excluded by a rule".into(), MUTED),
        SessionStatus::Finished if attendee.is_resumable => ("Last questions left".into(), WARNING),
        SessionStatus::Finished => ("Finished".into(), SUCCESS),
        SessionStatus::Unfinished if attendee.is_online => (format!("Online, {progress}"), TEXT),
        SessionStatus::Unfinished => (format!("Interrupted, {progress}"), WARNING),
        SessionStatus::Left => (format!("Left early, {progress}"), MUTED),
        SessionStatus::Abandoned => (format!("Abandoned, {progress}"), MUTED),
    }
}

fn cells(ui: &mut Ui, id: &ParticipantId, (state, colour): (String, Color32), time: &str) {
    for (text, width) in [
        (widgets::strong_text(ui, id.as_str()), 80.0),
        (RichText::new(state).color(colour), 184.0),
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
    let button = ui.scope_builder(own, |ui| ui.add_enabled(enabled, egui::Button::new(label)));
    widgets::name_button(&button.inner, enabled, &format!("{label} {id}"));
    widgets::show_focus(ui, button.inner).clicked()
}
