//! Which settings of each model are searched, and between which values.

use shoal_sim::{TICKS_PER_SECOND, Value};
use shoal_tracks::Measures;
use shoal_view::{BODY, StimulusSpec};

/// A setting, whose places from 0 to 1 span its range on a log scale.
pub(crate) struct Knob {
    key: &'static str,
    low: f64,
    high: f64,
    pub(crate) start: f64,
}

pub(crate) fn of(model: &StimulusSpec, real: Measures) -> Vec<Knob> {
    let speed = (real.speed.unwrap_or(1.0) * f64::from(BODY) / f64::from(TICKS_PER_SECOND))
        .clamp(0.01, 20.0);
    let spacing = (real.nearest_neighbour.unwrap_or(1.0) * f64::from(BODY)).clamp(4.0, 250.0);
    let bodies = spacing / f64::from(BODY);
    let variation = real.speed_cv.unwrap_or(0.3).clamp(0.01, 1.5);
    let ranges: &[(&str, f64, f64, f64)] = match model.model_name() {
        "zones" => &[
            ("speed", 0.5 * speed, speed, 2.5 * speed),
            ("turn_rate", 20.0, 120.0, 900.0),
            ("turn_noise", 1.0, 6.0, 60.0),
            ("repulsion_radius", 0.3 * bodies, bodies, 3.0 * bodies),
            (
                "orientation_width",
                0.1 * bodies,
                3.0 * bodies,
                15.0 * bodies,
            ),
            (
                "attraction_width",
                2.0 * bodies,
                12.0 * bodies,
                40.0 * bodies,
            ),
        ],
        "burst-coast" => &[
            ("speed", 0.7 * speed, 1.4 * speed, 4.0 * speed),
            ("speed_variation", 0.01, variation, 2.0),
            // With rarer kicks most samples show no turn, and the turn rate gives the search no slope.
            ("kick_seconds", 0.15, 0.3, 0.6),
            ("glide_seconds", 0.25, 0.8, 3.0),
            ("kick_noise", 3.0, 25.8, 90.0),
            ("attraction_strength", 0.005, 0.12, 1.0),
            ("alignment_strength", 0.005, 0.09, 1.0),
            ("wall_strength", 0.02, 0.15, 1.5),
            ("spacing", 0.25 * spacing, spacing, 4.0 * spacing),
            ("interaction_range", 30.0, 103.0, 500.0),
        ],
        _ => &[
            ("speed", 0.5 * speed, speed, 2.5 * speed),
            ("speed_variation", 0.01, variation, 2.0),
            ("heading_noise", 2.0, 40.0, 300.0),
            (
                "separation",
                0.5 * spacing,
                (1.3 * spacing).max(20.0).min(3.0 * spacing),
                4.0 * spacing,
            ),
            ("cohesion", 4.0 * spacing, 6.0 * spacing, 20.0 * spacing),
            ("alignment", spacing, 4.0 * spacing, 20.0 * spacing),
            ("alignment_weight", 0.02, 1.0, 8.0),
            ("cohesion_weight", 0.02, 0.7, 5.0),
            ("separation_weight", 1.0, 8.0, 20.0),
            ("steering", 0.005, 0.03, 0.15),
        ],
    };
    let knob = |&(key, low, start, high): &(&'static str, f64, f64, f64)| Knob {
        key,
        low,
        high,
        start: (start / low).ln() / (high / low).ln(),
    };
    ranges.iter().map(knob).collect()
}

/// Each value has three digits, so that what is printed is what was measured.
pub(crate) fn turned(model: &StimulusSpec, knobs: &[Knob], places: &[f64]) -> StimulusSpec {
    let mut spec = model.clone();
    for (knob, place) in knobs.iter().zip(places) {
        let value = knob.low * (knob.high / knob.low).powf(*place);
        spec.set(knob.key, &Value::parse(&format!("{value:.2e}")))
            .expect("each range lies within its setting's");
    }
    spec
}

/// In steps of one fish in a small school. At a kick, a fish looks at every other.
pub(crate) fn cost_of_a_tick(model: &StimulusSpec) -> f64 {
    let animals = model.animals() as f64;
    match model.has("kick_seconds") {
        true => animals * (1.0 + animals / 100.0),
        false if model.has_depth() => 12.0 + animals * (2.5 + animals / 250.0),
        false => 8.0 + animals * (1.5 + animals / 500.0),
    }
}
