//! The stimulus of an attention check: two sound schools, and one flock that does not school.

use shoal_sim::Value;
use shoal_view::StimulusSpec;

use super::PlannedPanel;

/// The block that attention checks are filed under.
pub const ATTENTION_BLOCK: &str = "attention";
/// The level that passes the check.
pub const BROKEN_LEVEL: &str = "scattered";

/// The same in every study, so that no setting of the study's own can blur the difference.
pub(super) fn panels() -> Vec<PlannedPanel> {
    let panel = |level: &str, settings: &[(&str, &str)]| {
        let mut stimulus = StimulusSpec::default();
        for (key, value) in [("amount", "50"), ("predator", "false")]
            .iter()
            .chain(settings)
        {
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
