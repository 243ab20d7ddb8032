//! A field for each kind of key, with its help and what is wrong with it.

use egui::{Id, Response, RichText, TextEdit, Ui, UiBuilder, vec2};
use shoal_draft::{Address, Draft, Edit, Review, Source, Value};
use shoal_study::experiment::keys::{Key, Takes};

use super::action::Action;
use super::wording;
use crate::theme::{ERROR, MUTED, TEXT, WARNING};
use crate::ui::widgets;

const LABEL_WIDTH: f32 = 160.0;
pub(super) const NUMBER_WIDTH: f32 = 90.0;

pub(super) struct Form<'a> {
    pub(super) draft: &'a Draft,
    pub(super) source: &'a Source,
    pub(super) review: &'a Review,
    /// The label of the button that stops a fit, while one runs.
    pub(super) fitting: Option<String>,
    pub(super) actions: &'a mut Vec<Action>,
}

/// While it has the focus, a field keeps what is typed, which may be half finished, and not what the file makes of that.
pub(super) fn field(
    ui: &mut Ui,
    id: Id,
    current: &str,
    hint: &str,
    width: f32,
) -> (Response, String) {
    let typed = ui
        .data(|data| data.get_temp(id))
        .filter(|_| ui.memory(|memory| memory.has_focus(id)));
    let mut text: String = typed.unwrap_or_else(|| current.to_owned());
    // One that may wrap shows all of a long prompt. Enter leaves it, as it does any other.
    let edit = match width.is_finite() {
        true => TextEdit::singleline(&mut text),
        false => TextEdit::multiline(&mut text)
            .desired_rows(1)
            .return_key(None),
    };
    let edit = edit.id(id).hint_text(hint).desired_width(width);
    let response = ui.add(edit.margin(vec2(7.0, 4.0)));
    if response.has_focus() && crate::ui::pressed(ui, egui::Key::Enter) {
        response.surrender_focus();
    }
    ui.data_mut(|data| data.insert_temp(id, text.clone()));
    (response, text)
}

impl Form<'_> {
    pub(super) fn edit(&mut self, edit: Edit) {
        self.actions.push(Action::Edit(edit));
    }

    pub(super) fn act_if(&mut self, happened: bool, action: Action) {
        self.actions.extend(happened.then_some(action));
    }

    pub(super) fn set(&mut self, address: &Address, value: impl Into<Value>) {
        self.edit(Edit::Set(address.clone(), value.into()));
    }

    pub(super) fn remove_button(&mut self, ui: &mut Ui, what: &str, address: &Address) {
        let name = format!("Remove {what}");
        let button = ui.button("×").on_hover_text(&name);
        widgets::name_button(&button, true, &name);
        if button.clicked() {
            self.edit(Edit::Remove(address.clone()));
        }
    }

    /// Warnings are only in the summary, where their coming and going moves no field.
    pub(super) fn errors(&self, ui: &mut Ui, is_here: impl Fn(&Address) -> bool) {
        let all = self.review.findings.iter();
        for found in all.filter(|found| found.is_error && is_here(&found.address)) {
            ui.colored_label(ERROR, wording::sentence(found));
        }
    }

    /// `control` gets the id of its label.
    pub(super) fn row(
        &mut self,
        ui: &mut Ui,
        address: &Address,
        label: &str,
        help: &str,
        control: impl FnOnce(&mut Self, &mut Ui, Id),
    ) {
        // Not `push_id`: its fields would lose the focus whenever an error above came or went.
        let is_marked = (self.review.findings.iter()).any(|found| found.address.is_within(address));
        let label = RichText::new(label).color(if is_marked { WARNING } else { TEXT });
        ui.scope_builder(UiBuilder::new().id(ui.id().with(address)), |ui| {
            widgets::beside(ui, label, LABEL_WIDTH, |ui, label| {
                ui.spacing_mut().item_spacing.y = 4.0;
                control(self, ui, label);
                self.errors(ui, |found| found.is_within(address));
                if !help.is_empty() {
                    widgets::small(ui, &wording::help(help), MUTED);
                }
            });
        });
        ui.add_space(6.0);
    }

    pub(super) fn key_row(
        &mut self,
        ui: &mut Ui,
        table: &Address,
        key: &Key,
        control: impl FnOnce(&mut Self, &mut Ui, &Address, Id),
    ) {
        let address = table.key(key.name);
        self.row(ui, &address, key.label, key.help, |form, ui, label| {
            control(form, ui, &address, label)
        });
    }

    /// The text that is there now, if the user changed it.
    pub(super) fn typed(
        &self,
        ui: &mut Ui,
        current: &str,
        hint: &str,
        width: f32,
        label: Id,
    ) -> Option<String> {
        let (response, text) = field(ui, ui.id().with(("field", label)), current, hint, width);
        response.labelled_by(label).changed().then_some(text)
    }

    /// An empty field leaves the key out.
    pub(super) fn optional(
        &mut self,
        ui: &mut Ui,
        address: &Address,
        hint: &str,
        is_number: bool,
        label: Id,
    ) {
        let width = if !is_number {
            f32::INFINITY
        } else if hint.len() > 10 {
            2.4 * NUMBER_WIDTH
        } else {
            NUMBER_WIDTH
        };
        let current = self.source.text(address).unwrap_or_default();
        match self.typed(ui, &current, hint, width, label) {
            Some(text) if text.trim().is_empty() => self.edit(Edit::Remove(address.clone())),
            Some(text) if is_number => self.set(address, Edit::value(&text)),
            Some(text) => self.set(address, text),
            None => {}
        }
    }

    /// Every one that needs no control of its own.
    pub(super) fn keys(&mut self, ui: &mut Ui, table: &Address, keys: &[&Key]) {
        let is_plain = |key: &&&Key| !matches!(key.takes, Takes::Own(_));
        for key in keys.iter().filter(is_plain) {
            self.key_row(ui, table, key, |form, ui, address, label| {
                let default = key.default().to_string();
                let current = form.source.text(address).unwrap_or(default.clone());
                match key.takes {
                    Takes::Text(_) => form.optional(ui, address, &default, false, label),
                    Takes::Whole(..) | Takes::Number(..) => {
                        form.optional(ui, address, &default, true, label)
                    }
                    Takes::Flag(_) => form.flag(ui, address, current == "true", label),
                    Takes::Word(words, usual) => {
                        // A default that is none of the words gets a button of its own.
                        let usual = usual.value().is_none().then_some(default.as_str());
                        let words = [usual.as_slice(), words].concat();
                        match widgets::words(ui, &words, &current) {
                            Some(word) if Some(word) == usual => {
                                form.edit(Edit::Remove(address.clone()))
                            }
                            Some(word) => form.set(address, word),
                            None => {}
                        }
                    }
                    Takes::Lines(_) => form.lines(ui, address),
                    Takes::Own(_) => {}
                }
            });
        }
    }

    pub(super) fn flag(&mut self, ui: &mut Ui, address: &Address, mut is_on: bool, label: Id) {
        if ui.checkbox(&mut is_on, "").labelled_by(label).changed() {
            self.set(address, is_on);
        }
    }

    fn lines(&mut self, ui: &mut Ui, address: &Address) {
        let mut lines = self.source.list(address);
        for (index, line) in lines.iter().enumerate() {
            ui.horizontal(|ui| {
                let label = ui.weak(format!("{}.", index + 1)).id;
                if let Some(text) = self.typed(ui, line, "", ui.available_width() - 56.0, label) {
                    self.set(&address.index(index), text);
                }
                self.remove_button(ui, &format!("line {}", index + 1), &address.index(index));
            });
        }
        if widgets::button(ui, "Add one") {
            lines.push(String::new());
            self.set(address, Value::from_iter(lines));
        }
    }

    /// One of `choices`, each a value and its name. None stands for leaving the key out.
    pub(super) fn menu(
        &mut self,
        ui: &mut Ui,
        address: &Address,
        choices: &[(Option<String>, String)],
        label: Id,
    ) {
        let current = self.source.text(address);
        let chosen = choices.iter().find(|(value, _)| *value == current);
        let name = chosen.map(|(_, name)| name.clone());
        let menu = egui::ComboBox::from_id_salt("menu")
            .width(ui.available_width().min(260.0))
            .selected_text(name.or(current.clone()).unwrap_or("Choose…".into()));
        let menu = menu.show_ui(ui, |ui| {
            for (value, name) in choices {
                if ui.selectable_label(*value == current, name).clicked() {
                    match value {
                        Some(value) => self.set(address, value),
                        None => self.edit(Edit::Remove(address.clone())),
                    }
                }
            }
        });
        menu.response.labelled_by(label);
    }

    /// A row for each key of the table that the page has no field for.
    pub(super) fn leftovers(
        &mut self,
        ui: &mut Ui,
        table: &Address,
        is_known: impl Fn(&str) -> bool,
    ) {
        for key in self.source.keys(table).iter().filter(|key| !is_known(key)) {
            let address = table.key(key);
            self.row(ui, &address, key, "", |form, ui, _| {
                ui.horizontal(|ui| {
                    form.remove_button(ui, key, &address);
                    ui.label(RichText::new(form.source.list(&address).join(", ")).weak());
                });
            });
        }
    }
}
