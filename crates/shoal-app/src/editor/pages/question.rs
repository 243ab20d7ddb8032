//! A question.

use egui::Ui;
use shoal_draft::{Address, Edit};
use shoal_study::experiment::keys::{self, Key, Takes};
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
            let picked = widgets::radios(ui, types, &name);
            form.edit_if(picked.is_some(), || {
                Edit::SetType(index, picked.unwrap_or_default())
            });
        });
        // A scale's points may be written as `options`.
        let has_options = self.source.has(&question.key(keys::OPTIONS.name));
        let spare = if has_options || name != "scale" {
            keys::POINTS.name
        } else {
            keys::OPTIONS.name
        };
        let own: Vec<&Key> = keys::OF_TYPES
            .iter()
            .copied()
            .filter(|key| keys_of_type(&name).contains(&key.name) && key.name != spare)
            .collect();
        self.keys(ui, &question, &own);
        self.key_row(ui, &question, &keys::WHEN, |form, ui, address, label| {
            let before = form
                .source
                .text(address)
                .filter(|when| *when == keys::WHEN.default().to_string());
            let blocks = form
                .source
                .block_ids()
                .into_iter()
                .map(|id| (Some(id.clone()), format!("After each trial of {id}")));
            let ends = [
                (before, "Before the trials".into()),
                (Some("after".into()), "After the trials".into()),
            ];
            form.menu(
                ui,
                address,
                &Vec::from_iter(ends.into_iter().chain(blocks)),
                label,
            );
        });
        self.keys(ui, &question, &[&keys::REQUIRED, &keys::QUESTION_ID]);
        self.leftovers(ui, &question, |key| {
            is_among(&own, key) || is_among(keys::QUESTION, key)
        });
    }
}
