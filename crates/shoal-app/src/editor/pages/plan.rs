//! The keys of the plan that name a block or a level.

use egui::Ui;
use shoal_base::name::fold;
use shoal_draft::{Address, Edit, Task};
use shoal_study::experiment::keys;

use crate::editor::form::Form;

impl Form<'_> {
    pub(super) fn plan(&mut self, ui: &mut Ui, table: &Address) {
        self.key_row(ui, table, &keys::PRIMARY, |form, ui, address, _| {
            ui.horizontal_wrapped(|ui| form.primary_blocks(ui, address));
        });
        for (key, is_of_detect) in [(&keys::AGAINST, false), (&keys::CONTROL, true)] {
            let mut choices = vec![(None, "None".to_owned())];
            let blocks = (0..self.source.block_ids().len())
                .filter(|&block| self.source.task(block) != Task::Watch)
                .filter(|&block| {
                    !is_of_detect || self.source.task(block).kind().asks_which_is_real()
                });
            for level in blocks.flat_map(|block| self.source.levels(block)) {
                let choice = (Some(level.clone()), level);
                if !choices.contains(&choice) {
                    choices.push(choice);
                }
            }
            if choices.len() > 1 || self.source.has(&table.key(key.name)) {
                self.key_row(ui, table, key, |form, ui, address, label| {
                    form.menu(ui, address, &choices, label);
                });
            }
        }
    }

    /// A listed id that no block has gets a box too, so that it can be taken off the list.
    fn primary_blocks(&mut self, ui: &mut Ui, address: &Address) {
        let (listed, mut ids) = (self.source.list(address), self.source.block_ids());
        let is_in = |ids: &[String], id: &str| ids.iter().any(|other| fold(other) == fold(id));
        let strays = Vec::from_iter(listed.iter().filter(|id| !is_in(&ids, id)).cloned());
        ids.extend(strays);
        for id in ids {
            let mut is_listed = is_in(&listed, &id);
            if ui.checkbox(&mut is_listed, &id).changed() {
                let mut new = listed.clone();
                new.retain(|other| fold(other) != fold(&id));
                new.extend(is_listed.then_some(id));
                self.edit(match &new[..] {
                    [] => Edit::Remove(address.clone()),
                    [only] => Edit::Set(address.clone(), only.into()),
                    _ => Edit::Set(address.clone(), new.iter().collect()),
                });
            }
        }
    }
}
