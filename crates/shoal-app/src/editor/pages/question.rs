//! A question.

use egui::Ui;
use shoal_draft::{Address, Edit};
use shoal_study::experiment::keys::{self, Takes};
use shoal_study::experiment::keys_of_type;

use super::is_among;
use crate::editor::form::Form;
use crate::ui::widgets;

impl Form<'_> {
    pub(super) fn question(&mut self, ui: &mut Ui, index: usize) {
        let (question, name) = (Address::question(index), self.source.question_type(index));
        self.keys(ui, &question, &[&keys::QUESTION_PROMPT]);
        self.key_row(ui, &question, &keys::TYPE, |form, ui, _, _| {
            let Takes::Word(types, _) = keys::TYPE.takes else {
                return;
            };
            if let Some(picked) = widgets::words(ui, types, &name) {
                form.edit(Edit::SetType(index, picked));
            }
        });
        // A scale's points may be written as `options`.
        let has_options = self.source.has(&question.key(keys::OPTIONS.name));
        let spare = if has_options || name != "scale" {
            keys::POINTS.name
        } else {
            keys::OPTIONS.name
        };
        let mut own = keys::OF_TYPES.to_vec();
        own.retain(|key| keys_of_type(&name).contains(&key.name) && key.name != spare);
        self.keys(ui, &question, &own);
        self.key_row(ui, &question, &keys::WHEN, |form, ui, address, label| {
            let stated = form.source.text(address);
            let before = stated.filter(|when| *when == keys::WHEN.default().to_string());
            let mut choices = vec![
                (before, "Before the trials".into()),
                (Some("after".into()), "After the trials".into()),
            ];
            for id in form.source.block_ids() {
                choices.push((Some(id.clone()), format!("After each trial of {id}")));
            }
            form.menu(ui, address, &choices, label);
        });
        self.keys(ui, &question, &[&keys::REQUIRED, &keys::QUESTION_ID]);
        self.leftovers(ui, &question, |key| {
            is_among(&own, key) || is_among(keys::QUESTION, key)
        });
    }
}
