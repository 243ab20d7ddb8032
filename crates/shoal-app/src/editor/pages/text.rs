//! A text that participants read, and the blanks in it.

use egui::{TextEdit, Ui};
use shoal_draft::{Address, Edit};
use shoal_session::BLANK;

use crate::editor::form::Form;
use crate::editor::page::TEXTS;
use crate::editor::wording;
use crate::theme::WARNING;
use crate::ui::widgets;

impl Form<'_> {
    pub(super) fn text(&mut self, ui: &mut Ui, index: usize) {
        let key = TEXTS[index];
        let address = Address::of("study").key(key.name);
        ui.weak(wording::help(key.help));
        for finding in &self.review.findings {
            if finding.address == address && !finding.problem.cause.starts_with(BLANK) {
                crate::editor::form::finding(ui, finding);
            }
        }
        let Some(mut text) = self.draft.text(key.name).map(String::from) else {
            if widgets::button(ui, "Write one") {
                self.set(&address, format!("consent/{}.md", key.name));
            }
            return;
        };
        let filled = blanks(ui, &text);
        let is_changed = ui
            .add(
                TextEdit::multiline(&mut text)
                    .id_salt("text")
                    .desired_width(f32::INFINITY)
                    .desired_rows(12)
                    .margin(8),
            )
            .changed();
        self.edit_if(is_changed || filled.is_some(), || {
            Edit::Text(key.name, filled.unwrap_or(text))
        });
        if key.default != "required" {
            self.edit_if(widgets::button(ui, "Do without it"), || {
                Edit::Remove(address)
            });
        }
    }
}

/// A field for each. Returns the text with one filled in, once the user leaves its field.
fn blanks(ui: &mut Ui, text: &str) -> Option<String> {
    let (mut filled, mut seen) = (None, Vec::new());
    for (start, _) in text.match_indices(BLANK) {
        let Some(length) = text[start..].find(']') else {
            continue;
        };
        let wanted = text[start + BLANK.len()..start + length]
            .trim_start_matches([':', ' '])
            .replace('\n', " ");
        // By its wording, since its place shifts as others are filled in.
        let id = ui.id().with((
            &wanted,
            seen.iter().filter(|other| **other == wanted).count(),
        ));
        let label = ui.colored_label(WARNING, format!("Fill in: {wanted}")).id;
        let mut typed: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        let field = ui.add(
            TextEdit::singleline(&mut typed)
                .id(id)
                .desired_width(f32::INFINITY)
                .margin(egui::vec2(7.0, 4.0)),
        );
        field.labelled_by(label);
        // The field's own answer is no as soon as another window has the focus.
        if !ui.memory(|memory| memory.has_focus(id)) && !typed.trim().is_empty() && filled.is_none()
        {
            filled = Some(format!(
                "{}{}{}",
                &text[..start],
                std::mem::take(&mut typed).trim(),
                &text[start + length + 1..]
            ));
        }
        ui.data_mut(|data| data.insert_temp(id, typed));
        seen.push(wanted);
    }
    ui.add_space(6.0);
    filled
}
