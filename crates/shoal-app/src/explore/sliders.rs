//! One control for every flock setting, made from the model's own list.

use egui::{Grid, Id, ScrollArea, Slider, SliderClamping, Ui};
use shoal_sim::{Setting, SettingKind, Value};
use shoal_view::{BoidShape, Camera, MODEL, StimulusSpec};

use super::draft::Draft;
use crate::theme;

/// A slider ends at this many times the default. Any allowed value can be typed beside it.
const DEFAULTS_ON_A_SLIDER: f64 = 4.0;
const MOST_WITH_NO_DEFAULT: f64 = 200.0;
const MOST_DEPTH_ON_THE_SLIDER: f64 = 1600.0;
const MOST_BOIDS_ON_THE_SLIDER: f64 = 5000.0;

pub(super) fn show(ui: &mut Ui, draft: &mut Draft) {
    ui.spacing_mut().slider_width = 122.0;
    ui.spacing_mut().interact_size.x = 58.0;
    ui.visuals_mut().slider_trailing_fill = true;
    ui.visuals_mut().widgets.inactive.bg_fill = theme::EDGE;
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        Grid::new("settings").num_columns(2).show(ui, |ui| {
            model_and_look(ui, draft);
            for setting in draft.params().settings() {
                row(ui, setting, draft);
            }
        });
    });
}

fn model_and_look(ui: &mut Ui, draft: &mut Draft) {
    let models: Vec<_> = StimulusSpec::models()
        .map(|one| (one.model_name(), one.model_name()))
        .collect();
    if let Some(model) = choice(ui, MODEL, &models, draft.params().model_name()) {
        draft.set(MODEL, &Value::parse(model));
    }
    let look = &mut draft.look;
    look.shape = choice(ui, "shape", &BoidShape::NAMED, look.shape).unwrap_or(look.shape);
    look.camera = choice(ui, "camera", &Camera::NAMED, look.camera).unwrap_or(look.camera);
    let (label, mut zoom) = (ui.label("zoom").id, look.zoom.unwrap_or(1.0));
    ui.add(
        Slider::new(&mut zoom, 1.0..=12.0)
            .logarithmic(true)
            .max_decimals(1),
    )
    .labelled_by(label);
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
    let picked = radios(ui, all, current);
    ui.end_row();
    picked
}

fn radios<T: Copy + PartialEq>(ui: &mut Ui, all: &[(&str, T)], current: T) -> Option<T> {
    let clicked = |ui: &mut Ui| {
        all.iter()
            .filter(|(name, value)| ui.radio(*value == current, *name).clicked())
            .last()
            .map(|one| one.1)
    };
    ui.horizontal(clicked).inner
}

fn row(ui: &mut Ui, setting: &Setting, draft: &mut Draft) {
    let key = setting.key();
    let label = ui.label(key).on_hover_text(setting.help()).id;
    if draft.factor() == Some(key) {
        ui.weak("differs by panel");
    } else if let Some(value) = draft
        .params()
        .get(key)
        .and_then(|value| control(ui, setting, value, &draft.defaults(), label))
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
fn control(
    ui: &mut Ui,
    setting: &Setting,
    value: Value,
    defaults: &StimulusSpec,
    label: Id,
) -> Option<Value> {
    match (setting.kind(), value) {
        (
            SettingKind::Number { min, max } | SettingKind::Integer { min, max },
            Value::Number(mut number),
        ) => {
            let default = defaults.get(setting.key())?.as_number()?;
            let is_amount = setting.key() == "amount";
            let end = if is_amount {
                MOST_BOIDS_ON_THE_SLIDER
            } else if setting.key() == "depth" {
                MOST_DEPTH_ON_THE_SLIDER
            } else if default == 0.0 {
                max.min(MOST_WITH_NO_DEFAULT)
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
            let all: Vec<_> = words.iter().map(|&word| (word, word)).collect();
            radios(ui, &all, current.as_str()).map(Value::parse)
        }
        (_, Value::Flag(mut on)) => ui
            .checkbox(&mut on, "")
            .labelled_by(label)
            .changed()
            .then_some(Value::Flag(on)),
        _ => None,
    }
}
