//! Settings as a study gives them, and the stimulus that they add up to. Each model takes those that it has.

use shoal_base::problem::suggest;
use shoal_base::{Problem, Remedy};
use shoal_files::toml_reader::Item;
use shoal_sim::Value;
use shoal_view::{Footage, MODEL, Matching, StimulusSpec};

/// A key, its value, and where that is written.
pub(super) type Assignment<'a> = (&'a str, &'a Value, &'a Item<'a>);

/// The value in a model's own spelling, so that "60", 60 and 60.0 are one level.
pub(super) fn read(key: &str, item: &Item<'_>) -> Result<Value, Problem> {
    let (value, mut refusal) = (item.setting()?, None);
    for mut model in StimulusSpec::models().filter(|model| model.has(key)) {
        match set(&mut model, (key, &value, item)) {
            Ok(()) => return Ok(model.get(key).unwrap_or(value)),
            Err(problem) => refusal = refusal.or(Some(problem)),
        }
    }
    Err(refusal.unwrap_or_else(|| {
        item.problem(
            format!("unknown flock setting `{key}`"),
            suggest(key, StimulusSpec::keys()),
        )
    }))
}

fn set(spec: &mut StimulusSpec, (key, value, item): Assignment<'_>) -> Result<(), Problem> {
    let whose = match spec.is_boids() || key == MODEL {
        true => String::new(),
        false => format!("in the {} model, ", spec.model_name()),
    };
    spec.set(key, value).map_err(|error| {
        item.problem(
            format!("{whose}{error}"),
            Remedy::syntax("Use a value that it allows."),
        )
    })
}

/// Later assignments go over earlier ones, and all over what it takes from `real`.
pub(super) fn stimulus(
    assignments: &[Assignment<'_>],
    real: Option<&Footage>,
    matching: Matching,
) -> Result<StimulusSpec, Problem> {
    let mut spec = StimulusSpec::default();
    if let Some(&model) = assignments.iter().rfind(|&&(key, ..)| key == MODEL) {
        set(&mut spec, model)?;
    }
    if let Some(real) = real {
        spec.match_to(real, matching);
    }
    for (index, &assignment @ (key, ..)) in assignments.iter().enumerate() {
        let is_last = assignments[index + 1..]
            .iter()
            .all(|&(later, ..)| later != key);
        if is_last && key != MODEL && spec.has(key) {
            set(&mut spec, assignment)?;
        }
    }
    Ok(spec)
}
