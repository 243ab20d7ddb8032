//! What each page of the editor holds.

mod block;
mod plan;
mod question;
mod stimulus;
mod text;

use egui::{RichText, TextEdit, Ui};
use shoal_draft::{Address, Edit};
use shoal_session::Word;
use shoal_study::experiment::keys::{self, Key};
use shoal_study::experiment::{SHAPE, STIMULUS};
use shoal_view::MODEL;

use super::action::{Action, Pick};
use super::form::Form;
use super::page::Page;
use super::settings::{Table, Takes};
use crate::theme::{self, WARNING};
use crate::ui::widgets;

fn is_among(keys: &[&Key], name: &str) -> bool {
    keys.iter().any(|key| key.name == name)
}

fn about(page: Page) -> &'static str {
    match page {
        Page::Flock => {
            "These settings apply to every panel, unless a block or a stimulus sets its own."
        }
        Page::Groups => {
            "Each combination of these values is a group, and participants join the groups in turn. With no values, there is only one group."
        }
        Page::Plan => "Decide these things before you collect any data.",
        Page::Exclusions => {
            "These rules decide which answers the report leaves out. The report counts what each rule removed, and the answers stay stored."
        }
        Page::Online => "These settings apply when people take the study in a browser.",
        Page::Words => {
            "Here you can reword or translate the labels and sentences that Shoal shows to participants. Keep the parts in {braces}."
        }
        Page::File => {
            "This is the experiment file itself. The forms change only the parts that you edit."
        }
        _ => "",
    }
}

impl Form<'_> {
    pub(super) fn page(&mut self, ui: &mut Ui, page: Page) {
        let table = page.address(self.source);
        self.heading(ui, page);
        if !matches!(page, Page::File | Page::Text(_)) {
            self.errors(ui, |found| *found == table);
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
                    _ => (
                        Takes::Several,
                        &[SHAPE, STIMULUS, MODEL, keys::TRAINING.name],
                    ),
                };
                let table = Table {
                    address: table,
                    takes,
                    model: self.source.model_in(&Address::of("flock")),
                    extras,
                };
                return self.settings(ui, &table, |_| false);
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
            Page::Plan => self.plan(ui, &table),
            _ => {}
        }
        self.leftovers(ui, &table, |key| {
            is_among(declared, key) || (page == Page::Online && key == "words")
        });
    }

    fn heading(&mut self, ui: &mut Ui, page: Page) {
        let kind = match page {
            Page::Stimulus(_) => "Stimulus: ",
            Page::Block(_) => "Block: ",
            Page::Question(_) => "Question: ",
            _ => "",
        };
        let title = RichText::new(format!("{kind}{}", page.name(self.source)))
            .font(theme::strong(theme::HEADING_SIZE));
        ui.horizontal(|ui| {
            widgets::title_row(ui, title, |ui| match page {
                Page::Stimulus(index) => {
                    self.edit_button(ui, "Remove", Edit::RemoveStimulus(index))
                }
                Page::Block(index) => self.entry_buttons(ui, "trial", index, Page::Block),
                Page::Question(index) => self.entry_buttons(ui, "question", index, Page::Question),
                _ => {}
            })
        });
        if !about(page).is_empty() {
            ui.weak(about(page));
        }
        let caution = match page {
            Page::Plan => {
                "Collection has begun. The report follows the plan as it was at the first session."
            }
            Page::Exclusions => {
                "Collection has begun. If you change a rule now, the report will label it post hoc (decided afterwards)."
            }
            Page::Question(_) => {
                "Collection has begun. If you reword this question, later answers are kept separate from the earlier ones."
            }
            _ => "",
        };
        if self.review.collected > 0 && !caution.is_empty() {
            ui.colored_label(WARNING, caution);
        }
    }

    /// Those that remove an entry of a list, or move it.
    fn entry_buttons(
        &mut self,
        ui: &mut Ui,
        list: &'static str,
        index: usize,
        page: fn(usize) -> Page,
    ) {
        let address = Address::of(list);
        self.edit_button(ui, "Remove", Edit::Remove(address.index(index)));
        let (later, earlier) = (Some(index + 1), index.checked_sub(1));
        for (label, other) in [("Later", later), ("Earlier", earlier)] {
            let other = other.filter(|&other| other < self.source.count(&address));
            if let Some(other) = other.filter(|_| widgets::button(ui, label)) {
                self.edit(Edit::MoveDown(list, index.min(other)));
                self.actions.push(Action::Show(page(other)));
            }
        }
    }

    pub(super) fn edit_button(&mut self, ui: &mut Ui, label: &str, edit: Edit) {
        self.act_if(widgets::button(ui, label), Action::Edit(edit));
    }

    fn pick_button(&mut self, ui: &mut Ui, label: &str, pick: Pick) {
        self.act_if(widgets::button(ui, label), Action::Pick(pick));
    }

    /// Each with a button that removes it.
    fn paths(&mut self, ui: &mut Ui, address: &Address) {
        for (index, path) in self.source.list(address).iter().enumerate() {
            let entry = self.source.entry(address, index);
            ui.horizontal(|ui| {
                self.remove_button(ui, path, &entry);
                ui.add(egui::Label::new(path).wrap());
            });
        }
    }

    fn backups(&mut self, ui: &mut Ui) {
        let study = Address::of("study");
        self.key_row(ui, &study, &keys::BACKUPS, |form, ui, address, _| {
            form.paths(ui, address);
            form.pick_button(ui, "Add a backup…", Pick::Backup);
        });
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
        self.errors(ui, |found| found.is_within(&other));
        self.leftovers(ui, &table, |key| {
            Word::ALL.iter().any(|word| word.key() == key)
        });
        for word in Word::ALL {
            let address = table.key(word.key());
            let (name, usual) = (word.key().replace('_', " "), word.default_text());
            let original = if self.source.has(&address) { usual } else { "" };
            self.row(ui, &address, &name, original, |form, ui, label| {
                form.optional(ui, &address, usual, false, label)
            });
        }
    }

    fn file(&mut self, ui: &mut Ui) {
        let all = self.review.findings.iter().filter(|found| found.is_error);
        for finding in all.filter(|found| Page::of(&found.address, self.source) == Page::File) {
            let mut problem = finding.problem.clone();
            if problem.place.is_in(self.draft.path()) {
                problem.place = problem.place.renamed("The file");
            }
            widgets::problem(ui, &problem, crate::theme::ERROR);
        }
        let mut text = self.draft.source_text().to_owned();
        let editor = TextEdit::multiline(&mut text)
            .id_salt("source")
            .font(egui::TextStyle::Monospace)
            .desired_width(f32::INFINITY)
            .margin(8);
        self.act_if(ui.add(editor).changed(), Action::Edit(Edit::Source(text)));
    }
}
