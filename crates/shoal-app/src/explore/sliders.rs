//! One control for every flock setting, made from the model's own list.

use egui::{CollapsingHeader, Grid, Id, ScrollArea, Slider, Ui};
use shoal_sim::{Setting, SettingKind, Value};
use shoal_study::experiment::keys;
use shoal_view::{BoidShape, Camera, MODEL, StimulusSpec};

use super::draft::Draft;
use crate::ui::{settings, widgets};

pub(super) fn show(ui: &mut Ui, draft: &mut Draft) {
    ui.spacing_mut().slider_width = 122.0;
    ui.spacing_mut().interact_size.x = 58.0;
    ui.spacing_mut().indent = 14.0;
    ui.visuals_mut().widgets.inactive.bg_fill = crate::theme::EDGE;
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        Grid::new("look")
            .num_columns(2)
            .show(ui, |ui| model_and_look(ui, draft));
        for (group, members) in settings::grouped(draft.params().settings()) {
            let rows = |ui: &mut Ui| members.iter().for_each(|setting| row(ui, setting, draft));
            let grid = Grid::new(group).num_columns(2).min_col_width(146.0);
            CollapsingHeader::new(widgets::strong_text(ui, group))
                .default_open(true)
                .show_unindented(ui, |ui| grid.show(ui, rows));
        }
    });
}

fn model_and_look(ui: &mut Ui, draft: &mut Draft) {
    let names = StimulusSpec::models().map(|model| model.model_name());
    let models = Vec::from_iter(names.map(|name| (name, name)));
    if let Some(model) = choice(ui, "Model", &models, draft.params().model_name()) {
        draft.set(MODEL, &Value::parse(model));
    }
    let look = &mut draft.look;
    look.shape = choice(ui, keys::SHAPE.label, &BoidShape::NAMED, look.shape).unwrap_or(look.shape);
    look.camera =
        choice(ui, keys::CAMERA.label, &Camera::NAMED, look.camera).unwrap_or(look.camera);
    let label = ui.label(keys::ZOOM.label).on_hover_text(keys::ZOOM.help).id;
    let mut zoom = look.zoom.unwrap_or(1.0);
    let slider = Slider::new(&mut zoom, 1.0..=12.0).logarithmic(true);
    ui.add(slider.max_decimals(1)).labelled_by(label);
    look.zoom = (zoom != 1.0).then_some(zoom);
    ui.end_row();
}

/// A row of radio buttons, and the one that was just picked.
fn choice<T: Copy + PartialEq>(
    ui: &mut Ui,
    label: &str,
    all: &[(&str, T)],
    current: T,
) -> Option<T> {
    ui.label(label);
    let picked = ui.horizontal(|ui| widgets::radios(ui, all.iter().copied(), current));
    ui.end_row();
    picked.inner
}

fn row(ui: &mut Ui, setting: &Setting, draft: &mut Draft) {
    let key = setting.key();
    let help = format!("{}\nIn a file: {key}", setting.help().replace('`', ""));
    let label = ui.label(setting.label()).on_hover_text(help).id;
    if draft.factor() == Some(key) {
        ui.weak("differs by panel");
    } else if let Some(value) = control(ui, setting, draft.params(), label) {
        draft.set(key, &value);
    }
    ui.end_row();
    if key == "alignment" && draft.factor() != Some(key) {
        let mut follows = draft.alignment_follows();
        ui.label("");
        if ui.checkbox(&mut follows, "follows cohesion").changed() {
            match draft.params().get(key) {
                Some(value) if !follows => draft.set(key, &value),
                _ => draft.let_alignment_follow(),
            }
        }
        ui.end_row();
    }
}

/// The new value, if the user changed it.
fn control(ui: &mut Ui, setting: &Setting, model: &StimulusSpec, label: Id) -> Option<Value> {
    match (setting.kind(), model.get(setting.key())?) {
        (SettingKind::Number { .. } | SettingKind::Integer { .. }, Value::Number(mut number)) => {
            let slider = settings::slider(model, setting, &mut number)?
                .update_while_editing(false)
                .custom_formatter(|number, _| number.to_string());
            let slider = ui.add(slider).labelled_by(label);
            slider.changed().then_some(Value::Number(number))
        }
        (SettingKind::Word(words), Value::Word(current)) => {
            let all = words.iter().map(|&word| (word, word));
            let picked = ui.horizontal(|ui| widgets::radios(ui, all, current.as_str()));
            picked.inner.map(Value::parse)
        }
        (_, Value::Flag(mut on)) => {
            let checkbox = ui.checkbox(&mut on, "").labelled_by(label);
            checkbox.changed().then_some(Value::Flag(on))
        }
        _ => None,
    }
}
