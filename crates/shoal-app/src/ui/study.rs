//! Parts that the editor and the start screen both show of a study's files.

use egui::{Id, RichText, ScrollArea, TextEdit, Ui, vec2};
use shoal_study::experiment::templates::blanks::Blank;
use similar::{ChangeTag, TextDiff};

use super::widgets;
use crate::theme::{MUTED, TEXT, WARNING};

/// What the field of that blank holds.
pub(crate) fn typed(ui: &Ui, id: Id, blank: &Blank) -> String {
    let kept = ui.data(|data| data.get_temp(id));
    kept.or(blank.answer.clone()).unwrap_or_default()
}

/// A field for a blank in `text`, over the sentence that it makes. Returns what it holds, which egui keeps under `id`.
pub(crate) fn blank(ui: &mut Ui, id: Id, text: &str, blank: &Blank) -> String {
    let colour = if blank.answer.is_some() {
        TEXT
    } else {
        WARNING
    };
    let label = ui.colored_label(colour, format!("Fill in: {}", blank.wanted));
    let mut typed = typed(ui, id, blank);
    let field = TextEdit::singleline(&mut typed)
        .id(id)
        .desired_width(f32::INFINITY)
        .margin(vec2(7.0, 4.0));
    if ui.add(field).labelled_by(label.id).gained_focus() {
        label.scroll_to_me(None);
    }
    widgets::small(ui, &blank.sentence(text, &typed), MUTED);
    ui.data_mut(|data| data.insert_temp(id, typed.clone()));
    typed
}

/// The lines of an experiment file that are not the same as before, but for comments.
pub(crate) fn changes(ui: &mut Ui, before: &str, now: &str, max_height: f32) {
    let [before, now] = [before, now].map(|text| {
        let lines = text.lines().map(str::trim);
        Vec::from_iter(lines.filter(|line| !line.is_empty() && !line.starts_with('#')))
    });
    let diff = TextDiff::from_slices(&before, &now);
    let [removed, added] = [ChangeTag::Delete, ChangeTag::Insert].map(|tag| {
        let changes = diff.iter_all_changes().filter(|change| change.tag() == tag);
        Vec::from_iter(changes.map(|change| change.value()))
    });
    // A line that is both removed and added has only moved.
    let only = |own: &[&str], other: &[&str], mark: &str| {
        let changed = own.iter().filter(|line| !other.contains(line));
        Vec::from_iter(changed.map(|line| format!("{mark}: {line}")))
    };
    let mut lines = [only(&removed, &added, "Was"), only(&added, &removed, "Now")].concat();
    lines.dedup();
    if lines.is_empty() {
        let text = "The experiment file has the same lines as before, so either their order or a recording has changed.";
        return widgets::small(ui, text, WARNING);
    }
    ScrollArea::vertical()
        .id_salt("changes")
        .max_height(max_height)
        .show(ui, |ui| ui.label(RichText::new(lines.join("\n")).small()));
}
