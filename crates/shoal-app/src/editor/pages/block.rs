//! A block of trials.

use egui::Ui;
use shoal_draft::{Address, Edit};
use shoal_session::Kind;
use shoal_study::experiment::keys::{self, Key};
use shoal_study::experiment::{STIMULUS, keys_of_kind};
use shoal_view::MODEL;

use super::is_among;
use crate::editor::form::Form;
use crate::editor::settings::{Table, Takes};
use crate::editor::wording;
use crate::theme::MUTED;
use crate::ui::widgets;

impl Form<'_> {
    pub(super) fn block(&mut self, ui: &mut Ui, index: usize) {
        let (block, kind) = (Address::block(index), self.source.kind(index));
        let model = self.source.model_in(&block.key(keys::FIXED.name));
        let table = |key: &Key, takes| Table {
            address: block.key(key.name),
            takes,
            model: model.clone(),
            extras: &[STIMULUS, MODEL],
        };
        self.keys(ui, &block, &[&keys::PROMPT]);
        self.key_row(ui, &block, &keys::KIND, |form, ui, _, _| {
            let kinds = Kind::ALL.map(|kind| (kind.name(), kind));
            let picked = ui.horizontal_wrapped(|ui| widgets::radios(ui, kinds, kind));
            if let Some(kind) = picked.inner {
                form.edit(Edit::SetKind(index, kind));
            }
        });
        let mut own = keys::OF_KINDS.to_vec();
        own.retain(|key| keys_of_kind(kind).contains(&key.name));
        if is_among(&own, keys::REAL.name) {
            self.key_row(ui, &block, &keys::REAL, |form, ui, address, label| {
                let recordings = form.source.recordings();
                match &Vec::from_iter(recordings.map(|name| (Some(name.clone()), name)))[..] {
                    [] => drop(ui.label("Add a file or a folder first, in the list on the left.")),
                    choices => form.menu(ui, address, choices, label),
                }
            });
        }
        let has_ranges = is_among(&own, keys::SEARCH.name);
        if has_ranges {
            self.section(ui, &keys::SEARCH, &table(&keys::SEARCH, Takes::Range));
        } else {
            self.vary(ui, index, &table(&keys::VARY, Takes::Several));
        }
        self.keys(ui, &block, &own);
        self.section(ui, &keys::FOR_EACH, &table(&keys::FOR_EACH, Takes::Several));
        self.section(ui, &keys::FIXED, &table(&keys::FIXED, Takes::One));
        ui.separator();
        let timing = [
            &keys::REPEAT,
            &keys::BLOCK_VIEW_SECONDS,
            &keys::CLIP_SECONDS,
            &keys::REST_BEFORE,
        ];
        self.keys(ui, &block, &timing);
        self.key_row(ui, &block, &keys::BLOCK_ID, |form, ui, address, label| {
            let id = form.source.text(address).unwrap_or_default();
            let usual = keys::BLOCK_ID.default().to_string();
            if let Some(typed) = form.typed(ui, &id, &usual, f32::INFINITY, label) {
                form.edit(Edit::RenameBlock(index, typed));
            }
        });
        let is_shown = |key: &str| {
            is_among(&own, key)
                || is_among(keys::TRIAL, key) && (key != keys::VARY.name || !has_ranges)
        };
        self.leftovers(ui, &block, is_shown);
    }

    fn section(&mut self, ui: &mut Ui, key: &Key, table: &Table) {
        ui.separator();
        widgets::strong(ui, key.label);
        widgets::small(ui, &wording::help(key.help), MUTED);
        self.findings(ui, |found| *found == table.address);
        self.settings(ui, table, |_| false);
        ui.add_space(6.0);
    }

    fn vary(&mut self, ui: &mut Ui, index: usize, table: &Table) {
        let address = &table.address;
        let varied = self.source.keys(address);
        let key = varied.into_iter().next().unwrap_or_default();
        let described = table.describe(&key);
        let (name, help) = described.unwrap_or(("Choose", keys::VARY.help));
        self.row(ui, address, keys::VARY.label, help, |form, ui, label| {
            let picked = form.offer(ui, table, &format!("{name} ⏷"), &[]);
            if let Some(picked) = picked.filter(|picked| *picked != key) {
                form.edit(Edit::Vary(index, picked.into()));
            }
            if described.is_some() {
                form.control(ui, table, &key, label);
            }
        });
        self.leftovers(ui, &table.address, |other| other == key);
    }
}
