//! The settings that are searched. A place from 0 to 1 spans the range of each on a log scale.

use shoal_sim::{FitRange, FitTarget, TICKS_PER_SECOND, Value};
use shoal_tracks::Measures;
use shoal_view::{BODY, StimulusSpec};

/// The model's ranges for a school with these measures.
pub(crate) fn of(stimulus: &StimulusSpec, real: Measures) -> Vec<FitRange> {
    let body = f64::from(BODY);
    let target = FitTarget {
        speed: (real.speed.unwrap_or(1.0) * body / f64::from(TICKS_PER_SECOND)).clamp(0.01, 20.0),
        speed_variation: real.speed_cv.unwrap_or(0.3).clamp(0.01, 1.5),
        spacing: (real.nearest_neighbour.unwrap_or(1.0) * body).clamp(4.0, 250.0),
    };
    stimulus
        .model()
        .map_or(Vec::new(), |model| model.fit_ranges(target))
}

/// The place at which the search starts.
pub(crate) fn start(knob: &FitRange) -> f64 {
    (knob.start / knob.low).ln() / (knob.high / knob.low).ln()
}

/// Each value has three digits, so that what is printed is what was measured.
pub(crate) fn turned(model: &StimulusSpec, knobs: &[FitRange], places: &[f64]) -> StimulusSpec {
    let mut spec = model.clone();
    for (knob, place) in knobs.iter().zip(places) {
        let value = knob.low * (knob.high / knob.low).powf(*place);
        spec.set(knob.key, &Value::parse(&format!("{value:.2e}")))
            .expect("each range lies within its setting's");
    }
    spec
}

/// The unit is one step of one fish in a small school.
pub(crate) fn cost_of_a_tick(stimulus: &StimulusSpec) -> f64 {
    let animals = stimulus.animals() as f64;
    let model = stimulus.model();
    match model.is_some_and(|model| model.about().compares_all_pairs) {
        true => animals * (1.0 + animals / 100.0),
        false if stimulus.has_depth() => 12.0 + animals * (2.5 + animals / 250.0),
        false => 8.0 + animals * (1.5 + animals / 500.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_model_takes_the_whole_of_its_ranges_for_any_recording() {
        for size in [None, Some(0.0), Some(1.0), Some(1e9)] {
            let real = Measures {
                speed: size,
                speed_cv: size,
                nearest_neighbour: size,
                ..Measures::default()
            };
            for model in StimulusSpec::models() {
                let knobs = of(&model, real);
                assert!(
                    knobs.iter().all(|knob| (0.0..=1.0).contains(&start(knob))),
                    "{knobs:?}"
                );
                let [low, high] =
                    [0.0, 1.0].map(|place| turned(&model, &knobs, &vec![place; knobs.len()]));
                assert!(
                    knobs
                        .iter()
                        .all(|knob| low.get(knob.key) != high.get(knob.key))
                );
            }
        }
    }
}
