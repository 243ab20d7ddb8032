//! Tables of settings, each with one value, several, or a range.

use std::sync::LazyLock;

use egui::{Id, ScrollArea, Ui};
use shoal_draft::{Address, Edit, Value};
use shoal_sim::{AnyModel, Setting, SettingKind};
use shoal_study::experiment::{SHAPE, STIMULUS, keys};
use shoal_view::{BoidShape, MODEL, StimulusSpec};

use super::form::{Form, NUMBER_WIDTH};
use super::wording;
use crate::ui::{settings, widgets};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Takes {
    One,
    Several,
    Range,
}

static MODEL_HELP: LazyLock<String> =
    LazyLock::new(|| Vec::from_iter(AnyModel::all().map(|model| model.about().summary)).join(" "));

/// A table of the file that holds settings.
pub(super) struct Table {
    pub(super) address: Address,
    pub(super) takes: Takes,
    /// What its settings start from.
    pub(super) model: StimulusSpec,
    /// What it may hold besides a model's settings.
    pub(super) extras: &'static [&'static str],
}

impl Table {
    pub(super) fn describe(&self, key: &str) -> Option<(&'static str, &'static str)> {
        match key {
            _ if self.takes == Takes::Range && self.extras.contains(&key) => None,
            MODEL => Some(("Model", &MODEL_HELP)),
            STIMULUS if self.extras.contains(&key) => Some((
                "Stimulus",
                "Use the names of the stimuli in the list on the left.",
            )),
            SHAPE if self.extras.contains(&key) => Some((keys::SHAPE.label, keys::SHAPE.help)),
            _ if key == keys::TRAINING.name && self.extras.contains(&key) => {
                Some((keys::TRAINING.label, keys::TRAINING.help))
            }
            _ => settings::find(&self.model, key).map(|setting| (setting.label(), setting.help())),
        }
    }
}

impl Form<'_> {
    /// All that a key can be, unless it is a number.
    fn words(&self, table: &Table, key: &str) -> Option<Vec<String>> {
        let words: Vec<&str> = match (key, settings::find(&table.model, key).map(Setting::kind)) {
            (STIMULUS, _) => return Some(self.source.stimuli()),
            _ if key == keys::TRAINING.name => return Some(self.source.trainings()),
            (MODEL, _) => StimulusSpec::models()
                .map(|model| model.model_name())
                .collect(),
            (SHAPE, _) => BoidShape::NAMED.map(|(name, _)| name).into(),
            (_, Some(SettingKind::Word(words))) => words.into(),
            (_, Some(SettingKind::Flag)) => vec!["true", "false"],
            _ => return None,
        };
        Some(words.into_iter().map(String::from).collect())
    }

    /// A row for each of its settings, and a menu of the others. `is_own` keys are left to the page.
    pub(super) fn settings(&mut self, ui: &mut Ui, table: &Table, is_own: impl Fn(&str) -> bool) {
        let present = self.source.keys(&table.address);
        for key in present.iter().filter(|key| !is_own(key)) {
            let Some((label, help)) = table.describe(key) else {
                continue;
            };
            let address = table.address.key(key);
            self.row(ui, &address, label, help, |form, ui, id| {
                ui.horizontal_top(|ui| {
                    ui.vertical(|ui| {
                        ui.set_width(ui.available_width() - 38.0);
                        form.control(ui, table, key, id);
                    });
                    form.remove_button(ui, label, &address);
                });
            });
        }
        self.leftovers(ui, &table.address, |key| {
            is_own(key) || table.describe(key).is_some()
        });
        let menu = |ui: &mut Ui| self.offer(ui, table, "Add a setting…", &present);
        if let Some(key) = ui.push_id(&table.address, menu).inner {
            self.set(&table.address.key(key), self.first_value(table, key));
        }
    }

    fn first_value(&self, table: &Table, key: &str) -> Value {
        let levels = self.source.example_levels(&table.address, key);
        let all = levels.as_array().cloned().unwrap_or_default();
        let default = || shoal_draft::defaults_for(&table.model, key)?.get(key);
        let usual = table.model.get(key).or_else(default);
        match table.takes {
            // Nobody adds it to stay flat.
            Takes::One if key == "depth" && !table.model.has_depth() => 600.into(),
            Takes::One => usual
                .map(|value| Edit::value(&value.to_string()))
                .or(all.get(0).cloned())
                .unwrap_or("".into()),
            Takes::Several => levels,
            Takes::Range => Value::from_iter(all.iter().take(1).chain(all.iter().last()).cloned()),
        }
    }

    /// A menu of what the table may hold, and the key that was just picked from it.
    pub(super) fn offer(
        &self,
        ui: &mut Ui,
        table: &Table,
        title: &str,
        without: &[String],
    ) -> Option<&'static str> {
        // A block's settings reach each stimulus that has them.
        let mut models = vec![table.model.clone()];
        if !table.address.is_within(&Address::of(STIMULUS)) {
            let model_of = |name: &String| self.source.model_in(&Address::stimulus(name));
            models.extend(self.source.stimuli().iter().map(model_of));
        }
        let mut all: Vec<&Setting> = Vec::new();
        for setting in models.iter().flat_map(|model| model.settings()) {
            if all.iter().all(|other| other.key() != setting.key()) {
                all.push(setting);
            }
        }
        let mut groups = vec![("What is shown", table.extras.to_vec())];
        for (group, members) in settings::grouped(all) {
            groups.push((group, members.into_iter().map(Setting::key).collect()));
        }
        let is_offered = |key: &&str| {
            let words = self.words(table, key);
            !without.iter().any(|present| present == key)
                && words.is_none_or(|words| table.takes != Takes::Range && !words.is_empty())
        };
        let mut picked = None;
        ui.menu_button(title, |ui| {
            ScrollArea::vertical().max_height(420.0).show(ui, |ui| {
                ui.set_width(230.0);
                ui.spacing_mut().item_spacing.y = 0.0;
                for (group, keys) in groups {
                    let keys: Vec<_> = keys
                        .into_iter()
                        .filter(is_offered)
                        .filter_map(|key| Some((key, table.describe(key)?)))
                        .collect();
                    if !keys.is_empty() {
                        ui.add_space(6.0);
                        ui.weak(group);
                    }
                    for (key, (label, help)) in keys {
                        let button = ui.button(label).on_hover_text(wording::help(help));
                        picked = picked.or(button.clicked().then_some(key));
                    }
                }
            });
        });
        picked
    }

    pub(super) fn control(&mut self, ui: &mut Ui, table: &Table, key: &str, label: Id) {
        let address = table.address.key(key);
        let mut current = self.source.list(&address);
        // A stimulus may be called `true`, or `1`, for the review to refuse.
        let value = |word: &str| match key {
            STIMULUS => word.into(),
            _ if key == keys::TRAINING.name => word.into(),
            _ => Edit::value(word),
        };
        match (table.takes, self.words(table, key)) {
            (Takes::One, Some(words)) if words == ["true", "false"] => {
                self.flag(ui, &address, current == ["true"], label)
            }
            (Takes::One, Some(words)) => {
                let words = Vec::from_iter(words.iter().map(String::as_str));
                if let Some(word) = widgets::words(ui, &words, &current.concat()) {
                    self.set(&address, value(word));
                }
            }
            (Takes::One, None) => self.number(ui, table, key, label),
            (Takes::Several, Some(mut words)) => {
                let unknown = current.iter().filter(|word| !words.contains(word));
                words.extend(Vec::from_iter(unknown.cloned()));
                ui.horizontal_wrapped(|ui| {
                    for word in words {
                        let mut is_listed = current.contains(&word);
                        if ui.checkbox(&mut is_listed, &word).changed() {
                            current.retain(|listed| *listed != word);
                            current.extend(is_listed.then_some(word));
                            let values = current.iter().map(|word| value(word));
                            self.set(&address, Value::from_iter(values));
                        }
                    }
                });
            }
            (Takes::Several, None) => {
                let hint = "values, with commas between them";
                if let Some(text) = self.typed(ui, &current.join(", "), hint, f32::INFINITY, label)
                {
                    self.set(&address, Edit::values(&text));
                }
            }
            (Takes::Range, _) => {
                current.resize(2, String::new());
                ui.horizontal(|ui| {
                    for (end, word) in ["from", "to"].into_iter().enumerate() {
                        let label = ui.weak(word).id;
                        if let Some(text) = self.typed(ui, &current[end], "", NUMBER_WIDTH, label) {
                            current[end] = text;
                            let ends = current.iter().map(|end| Edit::value(end));
                            self.set(&address, Value::from_iter(ends));
                        }
                    }
                });
            }
        }
    }

    fn number(&mut self, ui: &mut Ui, table: &Table, key: &str, label: Id) {
        let address = table.address.key(key);
        let text = self.source.text(&address).unwrap_or_default();
        ui.horizontal(|ui| {
            if let Some(text) = self.typed(ui, &text, "", NUMBER_WIDTH, label) {
                self.set(&address, Edit::value(&text));
            }
            ui.spacing_mut().slider_width = ui.available_width() - 8.0;
            ui.visuals_mut().widgets.inactive.bg_fill = crate::theme::EDGE;
            let mut number = text.parse().unwrap_or(0.0);
            let slider = settings::find(&table.model, key)
                .and_then(|setting| settings::slider(&table.model, setting, &mut number));
            let slider = slider.map(|slider| ui.add(slider.show_value(false)));
            if slider.is_some_and(|slider| slider.labelled_by(label).changed()) {
                self.set(&address, Edit::value(&number.to_string()));
            }
        });
    }
}
