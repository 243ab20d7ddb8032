//! A text that participants read, and the blanks in it.

use egui::{TextEdit, Ui};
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
        self.errors(ui, |found| *found == address);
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

/// A field for each. Returns the text, if one has changed it.
fn fields(ui: &mut Ui, text: &str) -> Option<String> {
    let (found, mut answers, mut in_focus) = (blanks::find_with_filled(text), Vec::new(), None);
    for (index, blank) in found.iter().enumerate() {
        // By its wording, since its place shifts as others are filled in.
        let namesakes = found[..index]
            .iter()
            .filter(|earlier| earlier.wanted == blank.wanted);
        let id = ui.id().with((&blank.wanted, namesakes.count()));
        answers.push(study::blank(ui, id, text, blank));
        // The field's own answer is no as soon as another window has the focus.
        if ui.memory(|memory| memory.has_focus(id)) {
            in_focus = Some(index);
        } else {
            ui.data_mut(|data| data.remove::<String>(id));
        }
    }
    ui.add_space(6.0);
    let mut filled = blanks::fill(text, answers.iter().map(String::as_str));
    // A blank of the user's own has no field once it is filled in, so it waits until they leave it.
    if let Some(index) = in_focus.filter(|_| blanks::find_with_filled(&filled).len() < found.len())
    {
        answers[index] = found[index].answer.clone().unwrap_or_default();
        filled = blanks::fill(text, answers.iter().map(String::as_str));
    }
    (filled != text).then_some(filled)
}
