//! A named stimulus: a model's settings, or files.

use egui::Ui;
use shoal_base::text::{count, listed};
use shoal_draft::{Address, Edit, FileSort};
use shoal_files::paths;
use shoal_study::experiment::keys;
use shoal_view::{MODEL, MediaSort};

use super::is_among;
use crate::editor::action::{Action, Pick};
use crate::editor::form::{Form, field};
use crate::editor::settings::{Table, Takes};
use crate::theme::{ERROR, MUTED, WARNING};
use crate::ui::widgets;

impl Form<'_> {
    pub(super) fn stimulus(&mut self, ui: &mut Ui, index: usize, table: &Address) {
        let names = self.source.stimuli();
        let Some(name) = names.get(index) else { return };
        // By its place, since its name changes as it is typed.
        let help = "Blocks and tables use this name. Participants never see it.";
        let place = Address::of("stimulus").index(index);
        self.row(ui, &place, "Name", help, |form, ui, label| {
            let (field, typed) = field(ui, ui.id().with("name"), name, "", f32::INFINITY);
            if typed.trim() != name && names.iter().any(|other| other == typed.trim()) {
                ui.colored_label(ERROR, "Another stimulus has this name.");
            }
            if field.labelled_by(label).changed() {
                form.edit(Edit::RenameStimulus(index, typed));
            }
        });
        self.keys(ui, table, keys::STIMULUS);
        ui.separator();
        let Some(sort) = self.source.file_sort(name) else {
            let table = Table {
                address: table.clone(),
                takes: Takes::One,
                model: self.source.model_in(table),
                extras: &[MODEL],
            };
            return self.settings(ui, &table, |key| is_among(keys::STIMULUS, key));
        };
        let key = match sort {
            FileSort::Media(MediaSort::Video) => &keys::VIDEO,
            FileSort::Media(MediaSort::Image) => &keys::IMAGE,
            FileSort::Tracks => &keys::TRACKS,
        };
        self.key_row(ui, table, key, |form, ui, _, _| form.files(ui, name));
        let own = match sort {
            FileSort::Media(_) => &[key][..],
            FileSort::Tracks => {
                self.tracks(ui, name, table);
                keys::RECORDING
            }
        };
        self.leftovers(ui, table, |key| {
            is_among(own, key) || is_among(keys::STIMULUS, key)
        });
    }

    fn files(&mut self, ui: &mut Ui, name: &str) {
        ui.label(listed(self.source.files(name), 3));
        ui.horizontal(|ui| {
            for (label, is_folder) in [("Another folder…", true), ("One file…", false)] {
                let replaces = Some(name.to_owned());
                self.pick_button(
                    ui,
                    label,
                    Pick::Files {
                        replaces,
                        is_folder,
                    },
                );
            }
        });
        if self.source.is_stand_in(name) {
            ui.colored_label(
                WARNING,
                "These files are only stand-ins. Choose your own files, or drop them on this page.",
            );
        }
        let media = self
            .review
            .experiment
            .iter()
            .flat_map(|experiment| experiment.media());
        for (_, files) in media.filter(|(own, _)| *own == name) {
            ui.label(shoal_study::media::describe(files));
            widgets::small(
                ui,
                &listed(files.iter().map(|file| file.name.clone()), 12),
                MUTED,
            );
        }
        if let Some(loaded) = self.review.recordings.get(name) {
            let footage = &loaded.footage;
            let (animals, seconds) = (count(footage.animals, "animal"), footage.seconds());
            ui.label(match footage.is_simulated {
                true => format!("{animals}, {seconds:.1} s, simulated"),
                false => format!("{animals}, {seconds:.1} s"),
            });
            let folder = format!(
                "{}{}",
                paths::parent(self.draft.path()).display(),
                std::path::MAIN_SEPARATOR
            );
            for fact in loaded.facts.iter().take(1) {
                widgets::small(ui, &fact.replace(&folder, ""), MUTED);
            }
            let label = self.fitting.as_deref();
            let fits = widgets::button(ui, label.unwrap_or("Fit a model to this recording"));
            self.act_if(fits, Action::Fit(name.to_owned()));
        }
    }

    /// What a simulator's file most often lacks comes first.
    fn tracks(&mut self, ui: &mut Ui, name: &str, table: &Address) {
        let first = [&keys::SIMULATED, &keys::BODY_LENGTH, &keys::FPS, &keys::UP];
        self.keys(ui, table, &first);
        self.key_row(ui, table, &keys::TANK, |form, ui, address, _| {
            for (key, text) in [
                ("round", "round, across"),
                ("width", "or width"),
                ("height", "and height"),
            ] {
                widgets::beside(ui, text, 110.0, |ui, label| {
                    form.optional(ui, &address.key(key), "", true, label)
                });
            }
        });
        let written = self.review.columns.get(name).into_iter().flatten();
        let choices = written
            .filter(|column| !column.is_empty())
            .map(|column| (Some(column.clone()), column.clone()));
        let choices = Vec::from_iter(
            [(None, "as its name says".to_owned())]
                .into_iter()
                .chain(choices),
        );
        self.key_row(ui, table, &keys::COLUMNS, |form, ui, address, _| {
            for role in shoal_study::recordings::ROLES {
                ui.push_id(role, |ui| {
                    widgets::beside(ui, role, 76.0, |ui, label| {
                        form.menu(ui, &address.key(role), &choices, label)
                    })
                });
            }
        });
        let rest = keys::RECORDING
            .iter()
            .copied()
            .filter(|key| !is_among(&first, key.name));
        self.keys(ui, table, &Vec::from_iter(rest));
    }
}
