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
            let picked =
                widgets::radios(ui, &Kind::ALL.map(Kind::name), kind.name()).map(String::from);
            for kind in Kind::ALL {
                form.edit_if(picked.as_deref() == Some(kind.name()), || {
                    Edit::SetKind(index, kind)
                });
            }
        });
        let own: Vec<&Key> = keys::OF_KINDS
            .iter()
            .copied()
            .filter(|key| keys_of_kind(kind).contains(&key.name))
            .collect();
        if is_among(&own, keys::REAL.name) {
            self.key_row(ui, &block, &keys::REAL, |form, ui, address, label| {
                let recordings = form
                    .source
                    .stimuli()
                    .into_iter()
                    .filter(|name| form.source.is_recording(name));
                match &Vec::from_iter(recordings.map(|name| (Some(name.clone()), name)))[..] {
                    [] => drop(ui.label("Add a recording first, in the list on the left.")),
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
        self.keys(
            ui,
            &block,
            &[
                &keys::REPEAT,
                &keys::BLOCK_VIEW_SECONDS,
                &keys::CLIP_SECONDS,
                &keys::REST_BEFORE,
            ],
        );
        self.key_row(ui, &block, &keys::BLOCK_ID, |form, ui, address, label| {
            let typed = form.typed(
                ui,
                &form.source.text(address).unwrap_or_default(),
                &keys::BLOCK_ID.default().to_string(),
                f32::INFINITY,
                label,
            );
            form.edit_if(typed.is_some(), || {
                Edit::RenameBlock(index, typed.unwrap_or_default())
            });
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
        let key = self
            .source
            .keys(&table.address)
            .into_iter()
            .next()
            .unwrap_or_default();
        let described = table.describe(&key);
        let (name, help) = described.unwrap_or(("Choose", keys::VARY.help));
        self.row(
            ui,
            &table.address,
            keys::VARY.label,
            help,
            |form, ui, label| {
                let picked = form
                    .offer(ui, table, &format!("{name} ⏷"), &[])
                    .filter(|picked| *picked != key);
                form.edit_if(picked.is_some(), || {
                    Edit::Vary(index, picked.unwrap_or_default().into())
                });
                if described.is_some() {
                    form.control(ui, table, &key, label);
                }
            },
        );
        self.leftovers(ui, &table.address, |other| other == key);
    }
}
