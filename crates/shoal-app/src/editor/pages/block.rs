//! A block of trials.

use egui::Ui;
use shoal_draft::{Address, Edit, Task, Value};
use shoal_study::experiment::keys::{self, Key};
use shoal_study::experiment::{NO_TRAINING, STIMULUS};
use shoal_view::MODEL;

use super::is_among;
use crate::editor::form::Form;
use crate::editor::settings::{Table, Takes};
use crate::editor::wording;
use crate::theme::MUTED;
use crate::ui::widgets;

impl Form<'_> {
    pub(super) fn block(&mut self, ui: &mut Ui, index: usize) {
        let (block, task) = (Address::block(index), self.source.task(index));
        let model = self.source.model_in(&block.key(keys::FIXED.name));
        let table = |key: &Key, takes| Table {
            address: block.key(key.name),
            takes,
            model: model.clone(),
            extras: &[STIMULUS, MODEL],
        };
        self.keys(ui, &block, &[&keys::PROMPT]);
        self.key_row(ui, &block, &keys::KIND, |form, ui, _, label| {
            let menu = egui::ComboBox::from_id_salt("task")
                .width(ui.available_width().min(300.0))
                .height(400.0);
            let menu = menu.selected_text(task.label()).show_ui(ui, |ui| {
                for other in Task::ALL {
                    if ui.selectable_label(other == task, other.label()).clicked() {
                        form.edit(Edit::SetTask(index, other));
                    }
                }
            });
            menu.response.labelled_by(label);
        });
        if task == Task::Watch {
            self.only_one_group(ui, index);
        }
        let own = task.keys();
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
        let is_of_captions = |key: &&Key| key.name == keys::CAPTIONS.name;
        self.keys(
            ui,
            &block,
            &Vec::from_iter(own.iter().copied().filter(|key| !is_of_captions(key))),
        );
        if own.iter().any(is_of_captions) {
            self.captions(ui, index);
        }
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

    /// A field for each level, under its name.
    fn captions(&mut self, ui: &mut Ui, index: usize) {
        self.key_row(
            ui,
            &Address::block(index),
            &keys::CAPTIONS,
            |form, ui, address, _| {
                let (levels, mut captions) = (form.source.levels(index), form.source.list(address));
                captions.resize(levels.len(), String::new());
                for (place, level) in levels.iter().enumerate() {
                    let label = ui.weak(level).id;
                    if let Some(text) = form.typed(ui, &captions[place], "", f32::INFINITY, label) {
                        captions[place] = text;
                        match captions.iter().all(String::is_empty) {
                            true => form.edit(Edit::Remove(address.clone())),
                            false => form.set(address, Value::from_iter(&captions)),
                        }
                    }
                }
            },
        );
    }

    /// Makes a watch block the `training` of one group.
    fn only_one_group(&mut self, ui: &mut Ui, index: usize) {
        let (address, id) = (
            Address::of("between").key(keys::TRAINING.name),
            &self.source.block_ids()[index],
        );
        let help = "One group sees these examples and another does not. The report tests whether that made a difference.";
        self.row(
            ui,
            &address,
            "Only for one group",
            help,
            |form, ui, label| {
                let mut listed = form.source.list(&address);
                let mut is_on = listed.contains(id);
                if ui.checkbox(&mut is_on, "").labelled_by(label).changed() {
                    listed.retain(|other| other != id && other != NO_TRAINING);
                    listed.extend(is_on.then(|| id.clone()));
                    match listed.is_empty() {
                        true => form.edit(Edit::Remove(address.clone())),
                        false => form.set(
                            &address,
                            Value::from_iter([NO_TRAINING.into()].into_iter().chain(listed)),
                        ),
                    }
                }
            },
        );
    }

    fn section(&mut self, ui: &mut Ui, key: &Key, table: &Table) {
        ui.separator();
        widgets::strong(ui, key.label);
        widgets::small(ui, &wording::help(key.help), MUTED);
        self.errors(ui, |found| *found == table.address);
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
