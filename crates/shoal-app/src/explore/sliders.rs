//! One control for every flock setting, made from the model's own list.

use egui::{Grid, Id, ScrollArea, Slider, SliderClamping, Ui};
use shoal_sim::{FlockParams, Setting, SettingKind, Value};

use super::draft::Draft;
use crate::theme;

/// A slider ends at this many times the default. Any allowed value can be typed beside it.
const DEFAULTS_ON_A_SLIDER: f64 = 4.0;
const MOST_BOIDS_ON_THE_SLIDER: f64 = 5000.0;

pub(super) fn show(ui: &mut Ui, draft: &mut Draft) {
    ui.spacing_mut().slider_width = 122.0;
    ui.spacing_mut().interact_size.x = 58.0;
    ui.visuals_mut().slider_trailing_fill = true;
    ui.visuals_mut().widgets.inactive.bg_fill = theme::EDGE;
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        Grid::new("settings").num_columns(2).show(ui, |ui| {
            for setting in FlockParams::settings() {
                row(ui, setting, draft);
            }
        });
    });
}

fn row(ui: &mut Ui, setting: &Setting, draft: &mut Draft) {
    let key = setting.key();
    let label = ui.label(key).on_hover_text(setting.help()).id;
    if draft.factor() == Some(key) {
        ui.weak("differs by panel");
    } else if let Some(value) = draft
        .params()
        .get(key)
        .and_then(|value| control(ui, setting, value, label))
    {
        draft.set(key, &value);
    }
    ui.end_row();
    if key == "alignment" && draft.factor() != Some(key) {
        let mut follows = draft.alignment_follows();
        ui.label("");
        match (
            ui.checkbox(&mut follows, "follows cohesion").changed(),
            draft.params().get(key),
        ) {
            (true, Some(value)) if !follows => draft.set(key, &value),
            (true, _) => draft.let_alignment_follow(),
            (false, _) => {}
        }
        ui.end_row();
    }
}

/// The new value, if the user changed it.
fn control(ui: &mut Ui, setting: &Setting, value: Value, label: Id) -> Option<Value> {
    match (setting.kind(), value) {
        (
            SettingKind::Number { min, max } | SettingKind::Integer { min, max },
            Value::Number(mut number),
        ) => {
            let default = FlockParams::default().get(setting.key())?.as_number()?;
            let is_amount = setting.key() == "amount";
            let end = if is_amount {
                MOST_BOIDS_ON_THE_SLIDER
            } else {
                max.min(DEFAULTS_ON_A_SLIDER * default)
            };
            let decimals = if matches!(setting.kind(), SettingKind::Integer { .. }) {
                0
            } else {
                3
            };
            let slider = Slider::new(&mut number, min..=end)
                .logarithmic(is_amount)
                .clamping(SliderClamping::Never)
                .update_while_editing(false)
                .max_decimals(decimals)
                .custom_formatter(|number, _| number.to_string());
            ui.add(slider)
                .labelled_by(label)
                .changed()
                .then_some(Value::Number(number))
        }
        (SettingKind::Word(words), Value::Word(current)) => {
            let choices = ui.horizontal(|ui| {
                words
                    .iter()
                    .filter(|&&word| ui.radio(current == word, word).clicked())
                    .last()
                    .copied()
            });
            choices.inner.map(Value::parse)
        }
        (_, Value::Flag(mut on)) => ui
            .checkbox(&mut on, "")
            .labelled_by(label)
            .changed()
            .then_some(Value::Flag(on)),
        _ => None,
    }
}
