//! What each page of the editor holds.

mod block;
mod question;
mod stimulus;
mod text;

use egui::{Align, Layout, RichText, TextEdit, Ui};
use shoal_draft::{Address, Edit};
use shoal_session::Word;
use shoal_study::experiment::keys::{self, Key};
use shoal_study::experiment::{SHAPE, STIMULUS};
use shoal_view::MODEL;

use super::action::{Action, Pick};
use super::form::{Form, remove_button};
use super::page::Page;
use super::settings::{Table, Takes};
use crate::theme::{self, WARNING};
use crate::ui::widgets;

fn is_among(keys: &[&Key], name: &str) -> bool {
    keys.iter().any(|key| key.name == name)
}

fn about(page: Page) -> &'static str {
    match page {
        Page::Flock => "Settings for every panel. A block or a stimulus can go over them.",
        Page::Groups => {
            "Each participant gets one combination of these values, in turn. With none, all get the same."
        }
        Page::Plan => "What you commit to before you collect.",
        Page::Exclusions => {
            "What the report leaves out. It counts what each rule removed, and an export always holds everything."
        }
        Page::Online => "For running the study in a browser, with shoal serve.",
        Page::Words => {
            "Every label and sentence that a participant sees outside your texts. Keep the parts in {braces}."
        }
        Page::File => "The experiment file itself. The forms change only what you edit in it.",
        _ => "",
    }
}

impl Form<'_> {
    pub(super) fn page(&mut self, ui: &mut Ui, page: Page) {
        let table = page.address(self.source);
        self.heading(ui, page);
        if page != Page::File {
            self.findings(ui, |found| {
                *found == table && !matches!(page, Page::Text(_))
            });
        }
        ui.add_space(8.0);
        let declared = match page {
            Page::Text(index) => return self.text(ui, index),
            Page::Stimulus(index) => return self.stimulus(ui, index, &table),
            Page::Block(index) => return self.block(ui, index),
            Page::Question(index) => return self.question(ui, index),
            Page::Words => return self.words_page(ui),
            Page::File => return self.file(ui),
            Page::Flock | Page::Groups => {
                let (takes, extras): (_, &[&str]) = match page {
                    Page::Flock => (Takes::One, &[MODEL]),
                    _ => (Takes::Several, &[SHAPE, STIMULUS, MODEL]),
                };
                let model = self.source.model_in(&Address::of("flock"));
                return self.settings(
                    ui,
                    &Table {
                        address: table,
                        takes,
                        model,
                        extras,
                    },
                    |_| false,
                );
            }
            Page::Study => keys::STUDY,
            Page::Display => keys::DISPLAY,
            Page::Schedule => keys::SCHEDULE,
            Page::Plan => keys::PLAN,
            Page::Exclusions => keys::EXCLUDE,
            Page::Online => keys::ONLINE,
            Page::Backups => {
                self.backups(ui);
                keys::STATION
            }
        };
        // It is for few studies, and the start screen offers it to those.
        let is_offered = |key: &&Key| {
            key.name != keys::KEEP_OLD_STIMULI.name || self.source.has(&table.key(key.name))
        };
        let offered = Vec::from_iter(declared.iter().copied().filter(is_offered));
        self.keys(ui, &table, &offered);
        match page {
            Page::Study => self.key_row(ui, &table, &keys::FONT, |form, ui, address, _| {
                form.paths(ui, address);
                form.pick_button(ui, "Choose a font…", Pick::Font);
            }),
            Page::Plan => self.key_row(ui, &table, &keys::PRIMARY, |form, ui, address, label| {
                let blocks = form
                    .source
                    .block_ids()
                    .into_iter()
                    .map(|id| (Some(id.clone()), id));
                form.menu(
                    ui,
                    address,
                    &Vec::from_iter(
                        [(None, "None, or the only one".into())]
                            .into_iter()
                            .chain(blocks),
                    ),
                    label,
                );
            }),
            _ => {}
        }
        self.leftovers(ui, &table, |key| {
            is_among(declared, key) || (page == Page::Online && key == "words")
        });
    }

    fn heading(&mut self, ui: &mut Ui, page: Page) {
        let (kind, list) = match page {
            Page::Stimulus(_) => ("Stimulus: ", None),
            Page::Block(index) => (
                "Block: ",
                Some(("trial", index, Page::Block as fn(usize) -> Page)),
            ),
            Page::Question(index) => (
                "Question: ",
                Some(("question", index, Page::Question as fn(usize) -> Page)),
            ),
            _ => ("", None),
        };
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if !kind.is_empty() {
                    let edit = if let Page::Stimulus(index) = page {
                        Edit::RemoveStimulus(index)
                    } else {
                        Edit::Remove(page.address(self.source))
                    };
                    self.edit_if(widgets::button(ui, "Remove"), || edit);
                }
                if let Some((list, index, page)) = list {
                    let count = self.source.count(&Address::of(list));
                    for (label, other) in [
                        ("Later", Some(index + 1)),
                        ("Earlier", index.checked_sub(1)),
                    ] {
                        let other = other.filter(|&other| other < count);
                        if let Some(other) = other.filter(|_| widgets::button(ui, label)) {
                            self.actions.extend([
                                Action::Edit(Edit::MoveDown(list, index.min(other))),
                                Action::Show(page(other)),
                            ]);
                        }
                    }
                }
                let title = RichText::new(format!("{kind}{}", page.name(self.source)))
                    .font(theme::strong(theme::HEADING_SIZE));
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(egui::Label::new(title).truncate())
                });
            });
        });
        if !about(page).is_empty() {
            ui.weak(about(page));
        }
        let caution = match page {
            Page::Plan => {
                "Collection has begun. The report goes by the plan that the first session had."
            }
            Page::Exclusions => {
                "Collection has begun. The report will call a changed rule post hoc."
            }
            Page::Question(_) => {
                "Collection has begun. If you reword this, later answers stand apart from the earlier ones."
            }
            _ => "",
        };
        if self.review.collected > 0 && !caution.is_empty() {
            ui.colored_label(WARNING, caution);
        }
    }

    fn pick_button(&mut self, ui: &mut Ui, label: &str, pick: Pick) {
        self.actions
            .extend(widgets::button(ui, label).then_some(Action::Pick(pick)));
    }

    /// Each with a button that removes it.
    fn paths(&mut self, ui: &mut Ui, address: &Address) {
        for (index, path) in self.source.list(address).iter().enumerate() {
            let entry = Some(address.index(index))
                .filter(|entry| self.source.has(entry))
                .unwrap_or(address.clone());
            ui.horizontal(|ui| {
                self.edit_if(remove_button(ui, path), || Edit::Remove(entry));
                ui.add(egui::Label::new(path).wrap());
            });
        }
    }

    fn backups(&mut self, ui: &mut Ui) {
        self.key_row(
            ui,
            &Address::of("study"),
            &keys::BACKUPS,
            |form, ui, address, _| {
                form.paths(ui, address);
                form.pick_button(ui, "Add a backup…", Pick::Backup);
            },
        );
        ui.separator();
        widgets::strong(ui, "When several computers collect");
    }

    fn words_page(&mut self, ui: &mut Ui) {
        let id = egui::Id::new("words for a browser");
        let mut for_browser = ui.data(|data| data.get_temp(id)).unwrap_or(false);
        ui.horizontal(|ui| {
            ui.radio_value(&mut for_browser, false, "Everywhere");
            ui.radio_value(&mut for_browser, true, "In a browser only");
        });
        ui.data_mut(|data| data.insert_temp(id, for_browser));
        let (everywhere, browser) = (Address::of("words"), Address::of("online").key("words"));
        let (table, other) = if for_browser {
            (browser, everywhere)
        } else {
            (everywhere, browser)
        };
        self.findings(ui, |found| found.is_within(&other));
        self.leftovers(ui, &table, |key| {
            Word::ALL.iter().any(|word| word.key() == key)
        });
        for word in Word::ALL {
            let address = table.key(word.key());
            let original = if self.source.has(&address) {
                word.default_text()
            } else {
                ""
            };
            self.row(
                ui,
                &address,
                &word.key().replace('_', " "),
                original,
                |form, ui, label| form.optional(ui, &address, word.default_text(), false, label),
            );
        }
    }

    fn file(&mut self, ui: &mut Ui) {
        let on_no_page = self
            .review
            .findings
            .iter()
            .filter(|one| Page::of(&one.address, self.source) == Page::File);
        for finding in on_no_page {
            let mut problem = finding.problem.clone();
            if problem.place.is_in(self.draft.path()) {
                problem.place = problem.place.renamed("The file");
            }
            widgets::problem(
                ui,
                &problem,
                if finding.is_error {
                    theme::ERROR
                } else {
                    WARNING
                },
            );
        }
        let mut text = self.draft.source_text().to_owned();
        let editor = TextEdit::multiline(&mut text)
            .id_salt("source")
            .font(egui::TextStyle::Monospace)
            .desired_width(f32::INFINITY)
            .margin(8);
        let is_changed = ui.add(editor).changed();
        self.edit_if(is_changed, || Edit::Source(text));
    }
}
