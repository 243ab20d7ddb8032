//! The editor's bars, columns and questions.

use egui::{Button, CentralPanel, Key, KeyboardShortcut, Modifiers, Panel, ScrollArea, Ui};
use shoal_draft::Source;
use shoal_files::paths;

use super::action::Action;
use super::form::Form;
use super::page::{Page, TEXTS};
use super::pilot;
use super::{Editor, Question};
use crate::flow::Flow;
use crate::theme::{self, ERROR, SUCCESS, WARNING};
use crate::ui::{prose, widgets};

pub(super) fn show(ui: &mut Ui, editor: &mut Editor) {
    let mut actions = Vec::new();
    let focus = ui.memory(|memory| memory.focused());
    if std::mem::replace(&mut editor.focus, focus) != focus
        || ui.input(|input| input.pointer.any_pressed())
    {
        actions.push(Action::EndGesture);
    }
    // Before any field, which would undo only its own text.
    if editor.question.is_none() && !editor.picker.is_open() {
        let shifted = Modifiers::COMMAND | Modifiers::SHIFT;
        for (modifiers, key, action) in [
            (shifted, Key::Z, Action::Redo),
            (Modifiers::COMMAND, Key::Y, Action::Redo),
            (Modifiers::COMMAND, Key::Z, Action::Undo),
            (Modifiers::COMMAND, Key::S, Action::Save(Flow::Continue)),
        ] {
            if ui.input_mut(|input| input.consume_shortcut(&KeyboardShortcut::new(modifiers, key)))
            {
                ui.memory_mut(|memory| memory.stop_text_input());
                actions.push(action);
            }
        }
    }
    if let Some(flow) = editor.leaving.take() {
        ui.memory_mut(|memory| memory.stop_text_input());
        actions.push(Action::Leave(flow));
    }
    bars(ui, editor, &mut actions);
    let no_source = Source::default();
    let (draft, page) = (&editor.draft, editor.page);
    let mut form = Form {
        draft,
        source: draft.source().unwrap_or(&no_source),
        review: &editor.review,
        fitting: editor.fitting.as_ref().map(|fitting| fitting.progress()),
        actions: &mut actions,
    };
    widgets::fixed(Panel::left("pages"), 212.0).show(ui, |ui| {
        ui.add_enabled_ui(draft.source().is_some(), |ui| form.list(ui, page));
    });
    let width = (0.43 * ui.available_width()).min(680.0);
    widgets::fixed(Panel::right("preview"), width).show(ui, |ui| {
        match page {
            Page::Text(index) => reading(ui, draft.text(TEXTS[index].name).unwrap_or_default()),
            _ => editor.preview.show(ui, !editor.review.has_errors()),
        }
        ui.horizontal_wrapped(|ui| {
            let mut button = |label: &str, help: &str, is_stop: bool, action| {
                let button = ui.add_enabled(is_stop || editor.review.can_run(), Button::new(label));
                form.act_if(button.on_hover_text(help).clicked(), action);
            };
            let label = match page {
                Page::Block(_) => "Try this block",
                _ => "Try a whole session",
            };
            let help = "Take part as a participant would. Nothing is stored.";
            button(label, help, false, Action::Try);
            let progress = editor.pilot.as_ref().map(|pilot| pilot.progress());
            let label = progress.as_deref().unwrap_or("Run a pilot");
            let help = "Simulated participants take the study, and their report opens";
            button(label, help, progress.is_some(), Action::Pilot(None));
            let experiment = (editor.review.experiment.as_ref())
                .filter(|_| editor.review.can_run() && progress.is_none());
            ui.add_enabled_ui(experiment.is_some(), |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                ui.menu_button("Plant an effect", |ui| {
                    ScrollArea::vertical().show(ui, |ui| {
                        for (words, effect) in
                            experiment.iter().flat_map(|study| pilot::effects(study))
                        {
                            form.act_if(ui.button(words).clicked(), Action::Pilot(Some(effect)));
                        }
                    });
                })
            });
        });
        ui.separator();
        editor.comparison.show(ui);
        form.summary(ui, editor.page);
    });
    let frame = theme::bar().inner_margin(14);
    CentralPanel::no_frame().frame(frame).show(ui, |ui| {
        let area = ScrollArea::vertical().id_salt(page).auto_shrink(false);
        area.show(ui, |ui| {
            ui.set_max_width(ui.available_width().min(760.0) - 6.0);
            ui.push_id(editor.generation, |ui| form.page(ui, page));
        });
    });
    question(ui, editor, &mut actions);
    // So that a field that is left by a click on Save is saved.
    actions.sort_by_key(|action| !matches!(action, Action::EndGesture | Action::Edit(_)));
    editor.actions.append(&mut actions);
    editor.picked = editor.picked.take().or(editor.picker.show(ui.ctx()));
}

/// A text as the participant reads it, but smaller.
fn reading(ui: &mut Ui, markdown: &str) {
    let height = 0.62 * ui.available_width() + 30.0;
    let area = ScrollArea::vertical().id_salt("reading").max_height(height);
    area.auto_shrink(false).show(ui, |ui| {
        prose::show(ui, &shoal_session::paragraphs(markdown), 0.72);
    });
}

fn bars(ui: &mut Ui, editor: &Editor, actions: &mut Vec<Action>) {
    let (draft, is_saved) = (&editor.draft, editor.draft.is_saved());
    let goes_home = widgets::top_bar(ui, &editor.title(), |ui| {
        let start = Flow::Open(Some(draft.path().to_owned()));
        let runs = widgets::accented_button(ui, "Run participants", editor.review.can_run());
        actions.extend(runs.then_some(Action::Save(start)));
        let save = if is_saved { "Saved" } else { "Save" };
        for (label, keys, is_enabled, action) in [
            (save, "Ctrl+S", !is_saved, Action::Save(Flow::Continue)),
            ("Redo", "Ctrl+Y", draft.can_redo(), Action::Redo),
            ("Undo", "Ctrl+Z", draft.can_undo(), Action::Undo),
        ] {
            let button = Button::new(label).min_size(egui::vec2(62.0, 0.0));
            let button = ui.add_enabled(is_enabled, button).on_hover_text(keys);
            actions.extend(button.clicked().then_some(action));
        }
        let plan = ui.add_enabled(
            is_saved && editor.review.can_run(),
            Button::new("Preregistration"),
        );
        let plan = plan
            .on_hover_text("Write the design and the planned analysis as a Word document")
            .on_disabled_hover_text("Fix any errors and save the study first");
        actions.extend(plan.clicked().then_some(Action::Preregister));
        crate::files::show_button(ui, "Show folder", paths::parent(draft.path()));
    });
    actions.extend(goes_home.then_some(Action::Leave(Flow::Home)));
    let conflicts: Vec<_> = draft.conflicts().map(paths::name).collect();
    if conflicts.is_empty() && editor.notice.is_none() {
        return;
    }
    Panel::bottom("notice").frame(theme::bar().fill(theme::SURFACE)).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| match &editor.notice {
            _ if !conflicts.is_empty() => {
                ui.colored_label(WARNING, format!("Another program has changed {}, and so have you. Nothing is saved until you choose which version to keep.", conflicts.join(" and ")));
                actions.extend(widgets::button(ui, "Load theirs").then_some(Action::KeepMine(false)));
                actions.extend(widgets::button(ui, "Keep mine").then_some(Action::KeepMine(true)));
            }
            Some(Ok(text)) => drop(ui.colored_label(SUCCESS, text)),
            Some(Err(problem)) => drop(ui.vertical(|ui| widgets::problem(ui, problem, ERROR))),
            None => {}
        });
    });
}

fn question(ui: &Ui, editor: &Editor, actions: &mut Vec<Action>) {
    let (heading, text, answers) = match editor.question.clone() {
        None => return,
        Some(Question::Unsaved(then)) => (
            "Save your changes?",
            "If you do not save them, they will be lost.".to_owned(),
            vec![
                ("Save", Action::Save(then.clone())),
                ("Do not save", Action::Discard(then)),
            ],
        ),
        Some(Question::SecondDesign(why, then)) => (
            "Collection has begun",
            why,
            vec![("Save anyway", Action::SaveAnyway(then))],
        ),
    };
    let is_dismissed = widgets::dialog(ui, heading, |ui| {
        ui.label(text);
        ui.horizontal(|ui| {
            for (label, action) in answers.into_iter().chain([("Cancel", Action::Cancel)]) {
                actions.extend(widgets::button(ui, label).then_some(action));
            }
        });
    });
    actions.extend(is_dismissed.then_some(Action::Cancel));
}
