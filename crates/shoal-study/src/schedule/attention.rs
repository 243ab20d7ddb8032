//! The stimulus of an attention check: two sound schools, and one flock that does not school.

use shoal_sim::{FlockParams, Value};

use super::PlannedPanel;

/// The block that attention checks are filed under.
pub const ATTENTION_BLOCK: &str = "attention";
/// The level that passes the check.
pub const BROKEN_LEVEL: &str = "scattered";

/// The same in every study, so that no setting of the study's own can blur the difference.
pub(super) fn panels() -> Vec<PlannedPanel> {
    let panel = |level: &str, settings: &[(&str, &str)]| {
        let mut flock = FlockParams::default();
        for (key, value) in [("amount", "50"), ("predator", "false")]
            .iter()
            .chain(settings)
        {
            flock
                .set(key, &Value::parse(value))
                .expect("the settings below are valid");
        }
        PlannedPanel {
            level: level.to_owned(),
            flock,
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
