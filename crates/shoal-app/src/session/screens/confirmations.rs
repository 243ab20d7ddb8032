//! What the start screen asks before it acts on a participant or a backup.

use egui::{RichText, TextEdit, Ui, vec2};
use shoal_session::ParticipantId;
use shoal_store::folder::MAX_REASON_CHARACTERS;
use shoal_store::lab::Lab;

use crate::session::action::Request;
use crate::session::experimenter::{Asking, ExperimenterState, Wanted};
use crate::theme::ERROR;
use crate::ui::widgets;

pub(super) fn show(
    ui: &Ui,
    lab: &Lab,
    experimenter: &mut ExperimenterState,
    requests: &mut Vec<Request>,
) {
    if let Some(id) = experimenter.abandoning.clone() {
        let text = ["Their votes stay stored, but the session can no longer be resumed. Its place in the schedule goes to the next person.".into()];
        let answer = ask(ui, &format!("Give up {id}?"), &text, "Mark as abandoned");
        experimenter.abandoning.take_if(|_| answer.is_some());
        requests.extend((answer == Some(true)).then_some(Request::Abandon(id)));
    } else if let Some(mut asking) = experimenter.asking.take() {
        match ask_to_type(ui, &mut asking) {
            Some(true) => requests.push(match asking.wanted {
                Wanted::ReasonToExclude => {
                    Request::Exclude(asking.id, asking.token, Some(asking.typed))
                }
                Wanted::NewId => Request::Renumber(asking.id, asking.token, asking.typed),
            }),
            Some(false) => {}
            None => experimenter.asking = Some(asking),
        }
    } else if let Some(folder) = experimenter.forgetting.clone() {
        let text = [folder.display().to_string(), "Shoal will no longer erase people from this backup when they withdraw. If you find it again, it may still hold their data.".into()];
        let answer = ask(ui, "Give up this backup?", &text, "Give it up");
        experimenter.forgetting.take_if(|_| answer.is_some());
        requests.extend((answer == Some(true)).then_some(Request::Forget(folder)));
    } else if let Some(withdrawal) = &experimenter.outcome.withdrawal {
        let (id, session) = (&withdrawal.id, withdrawal.session.as_ref());
        let session = session.map_or(String::new(), |session| {
            format!(" ({})", session.describe())
        });
        let mut places = format!("    {}", lab.folder().display());
        for copy in withdrawal.copies() {
            places += &format!("\n    {}", copy.display());
        }
        let text = [
            format!("This erases {id}{session} from:"),
            places,
            "Shoal also removes their rows from its CSV exports, and deletes its workbooks and reports that include them. If you have edited such a file, Shoal lists it for you to deal with. You cannot undo this."
                .into(),
        ];
        match ask(ui, &format!("Withdraw {id}?"), &text, "Erase for good") {
            Some(true) => requests.push(Request::Withdraw),
            Some(false) => experimenter.outcome.withdrawal = None,
            None => {}
        }
    }
}

fn ask(ui: &Ui, question: &str, paragraphs: &[String], yes: &str) -> Option<bool> {
    let mut answer = None;
    let is_dismissed = widgets::dialog(ui, question, |ui| {
        for paragraph in paragraphs {
            ui.label(paragraph);
        }
        ui.horizontal(|ui| {
            answer = widgets::button(ui, "Cancel").then_some(false);
            let yes = ui.button(RichText::new(yes).color(ERROR));
            answer = answer.or(yes.clicked().then_some(true));
        });
    });
    answer.or(is_dismissed.then_some(false))
}

fn ask_to_type(ui: &Ui, asking: &mut Asking) -> Option<bool> {
    let [verb, text, label, yes] = match asking.wanted {
        Wanted::ReasonToExclude => [
            "Exclude",
            "Their answers stay stored, but the report leaves them out and the plan does not count them. The report calls this post hoc, and prints your reason. You can undo it.",
            "Reason (with no name in it)",
            "Exclude from the analysis",
        ],
        Wanted::NewId => [
            "Renumber",
            "Use this when two people got the same id, for example on two computers. No stored file is changed. If this person withdraws, Shoal still finds them by the id that they were shown.",
            "An id that nobody has had",
            "Give the new id",
        ],
    };
    let mut answer = None;
    let is_dismissed = widgets::dialog(ui, &format!("{verb} {}?", asking.id), |ui| {
        ui.label(text);
        let label = widgets::strong(ui, label);
        let field = TextEdit::singleline(&mut asking.typed)
            .char_limit(MAX_REASON_CHARACTERS)
            .desired_width(f32::INFINITY)
            .margin(vec2(7.0, 4.0));
        let field = ui.add(field).labelled_by(label.id);
        let is_entered = field.lost_focus() && crate::ui::pressed(ui, egui::Key::Enter);
        if crate::ui::is_focus_free(ui) {
            field.request_focus();
        }
        let typed = asking.typed.trim();
        let fault = match asking.wanted {
            Wanted::NewId if !typed.is_empty() => ParticipantId::new(typed).err(),
            Wanted::NewId | Wanted::ReasonToExclude => None,
        };
        fault
            .iter()
            .for_each(|fault| widgets::problem(ui, fault, ERROR));
        let is_typed = !typed.is_empty() && fault.is_none();
        ui.horizontal(|ui| {
            let is_cancelled = widgets::button(ui, "Cancel");
            let is_meant = widgets::accented_button(ui, yes, is_typed);
            answer = (is_meant || (is_entered && is_typed))
                .then_some(true)
                .or(is_cancelled.then_some(false));
        });
    });
    answer.or(is_dismissed.then_some(false))
}
