//! A text that participants read, and the blanks in it.

use egui::{TextEdit, Ui};
use shoal_base::Cause;
use shoal_draft::{Address, Edit};
use shoal_study::experiment::keys::Usual;
use shoal_study::experiment::templates::blanks;

use crate::editor::form::Form;
use crate::editor::page::TEXTS;
use crate::editor::wording;
use crate::ui::{study, widgets};

impl Form<'_> {
    pub(super) fn text(&mut self, ui: &mut Ui, index: usize) {
        let key = TEXTS[index];
        let address = Address::of("study").key(key.name);
        ui.weak(wording::help(key.help));
        for finding in &self.review.findings {
            if finding.address == address && !matches!(finding.problem.cause, Cause::Blank(_)) {
                crate::editor::form::finding(ui, finding);
            }
        }
        let Some(mut text) = self.draft.text(key.name).map(String::from) else {
            if widgets::button(ui, "Write one") {
                self.set(&address, format!("consent/{}.md", key.name));
            }
            return;
        };
        let filled = fields(ui, &text);
        let editor = TextEdit::multiline(&mut text)
            .id_salt("text")
            .desired_width(f32::INFINITY)
            .desired_rows(12)
            .margin(8);
        if ui.add(editor).changed() || filled.is_some() {
            self.edit(Edit::Text(key.name, filled.unwrap_or(text)));
        }
        if !matches!(key.default(), Usual::Required) {
            self.edit_button(ui, "Do without it", Edit::Remove(address));
        }
    }
}

/// A field for each. Returns the text with one filled in, once the user leaves its field.
fn fields(ui: &mut Ui, text: &str) -> Option<String> {
    let (found, mut answers) = (blanks::find(text), Vec::new());
    for (index, blank) in found.iter().enumerate() {
        // By its wording, since its place shifts as others are filled in.
        let namesakes = found[..index]
            .iter()
            .filter(|earlier| earlier.wanted == blank.wanted);
        let id = ui.id().with((&blank.wanted, namesakes.count()));
        let mut typed = study::blank(ui, id, text, blank);
        // The field's own answer is no as soon as another window has the focus.
        if ui.memory(|memory| memory.has_focus(id)) {
            typed.clear();
        } else {
            ui.data_mut(|data| data.remove::<String>(id));
        }
        answers.push(typed);
    }
    ui.add_space(6.0);
    Some(blanks::fill(text, answers.iter().map(String::as_str))).filter(|filled| filled != text)
}
