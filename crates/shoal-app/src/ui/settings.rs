//! A model's settings, as the explorer and the editor both show them.

use egui::{Slider, SliderClamping};
use shoal_draft::defaults_for;
use shoal_sim::{Setting, SettingKind};
use shoal_view::StimulusSpec;

/// A slider ends at this many times the default. Any allowed value can be typed beside it.
const DEFAULTS_ON_A_SLIDER: f64 = 4.0;
const MOST_WITH_NO_DEFAULT: f64 = 200.0;
const MOST_DEPTH: f64 = 1600.0;
const MOST_BOIDS: f64 = 5000.0;

/// In the order in which each group first comes up.
pub(crate) fn grouped<'a>(
    settings: impl IntoIterator<Item = &'a Setting>,
) -> Vec<(&'static str, Vec<&'a Setting>)> {
    let mut groups: Vec<(_, Vec<_>)> = Vec::new();
    for setting in settings {
        let group = setting.group();
        match groups.iter_mut().find(|(name, _)| *name == group) {
            Some((_, members)) => members.push(setting),
            None => groups.push((group, vec![setting])),
        }
    }
    groups
}

pub(crate) fn find(model: &StimulusSpec, key: &str) -> Option<&'static Setting> {
    let settings = defaults_for(model, key)?.settings();
    settings.iter().find(|setting| setting.key() == key)
}

/// None for a setting that is no number.
pub(crate) fn slider<'a>(
    model: &StimulusSpec,
    setting: &Setting,
    number: &'a mut f64,
) -> Option<Slider<'a>> {
    let (min, max, decimals) = match setting.kind() {
        SettingKind::Number { min, max } => (min, max, 3),
        SettingKind::Integer { min, max } => (min, max, 0),
        _ => return None,
    };
    let key = setting.key();
    let end = match (key, defaults_for(model, key)?.get(key)?.as_number()?) {
        ("amount", _) => MOST_BOIDS,
        ("depth", _) => MOST_DEPTH,
        (_, 0.0) => max.min(MOST_WITH_NO_DEFAULT),
        (_, default) => max.min(DEFAULTS_ON_A_SLIDER * default),
    };
    let slider = Slider::new(number, min..=end).clamping(SliderClamping::Never);
    Some(slider.logarithmic(key == "amount").max_decimals(decimals))
}
