//! The stimulus of an attention check: two sound schools, and one flock that does not school.

use shoal_session::{BROKEN_LEVEL, PlannedPanel};
use shoal_sim::Value;
use shoal_view::{BoidShape, Camera, Look, StimulusSpec};

/// Swimmers are too slim to be seen from as far as discs, and a study that zooms wants large fish throughout.
pub(super) fn look(shape: BoidShape, study_zooms: bool) -> Look {
    let mut look = Look {
        shape,
        ..Look::default()
    };
    if study_zooms || shape == BoidShape::Swimmer {
        (look.zoom, look.camera) = (Some(2.5), Camera::Follow);
    }
    // The question is about fish.
    if shape == BoidShape::Walker {
        look.shape = BoidShape::Fish;
    }
    look
}

/// The same in every study, so that no setting of the study's own can blur the difference.
pub(super) fn panels(has_depth: bool) -> Vec<PlannedPanel> {
    let panel = |level: &str, settings: &[(&str, &str)]| {
        let mut stimulus = StimulusSpec::default();
        let depth = if has_depth { "600" } else { "0" };
        let shared = [("amount", "50"), ("predator", "false"), ("depth", depth)];
        for (key, value) in shared.iter().chain(settings) {
            stimulus
                .set(key, &Value::parse(value))
                .expect("the settings below are valid");
        }
        PlannedPanel {
            level: level.to_owned(),
            stimulus,
        }
    };
    vec![
        panel("school-a", &[("separation", "40")]),
        panel("school-b", &[("separation", "50")]),
        panel(
            BROKEN_LEVEL,
            &[
                ("separation", "150"),
                ("alignment_weight", "0"),
                ("cohesion_weight", "0"),
                ("start", "scatter"),
            ],
        ),
    ]
}
