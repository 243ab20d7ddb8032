//! Named stimuli.

use crate::support::Study;

const STUDY: &str = r#"
[flock]
amount = 3
[stimulus.wide]
label = "Far apart"
separation = 90
[stimulus.3d]
model = "boids"
cohesion = 80
[stimulus.plain]
[[trial]]
prompt = "?"
vary = { stimulus = ["wide", "3d", "plain"] }
for_each = { amount = [3, 4] }
[[trial]]
id = "pairs"
kind = "pair"
prompt = "?"
vary = { stimulus = ["wide", "3d", "plain"] }
"#;

fn edited(from: &str, to: &str) -> Study {
    assert!(STUDY.contains(from), "{from}");
    Study::new(&STUDY.replace(from, to))
}

#[test]
fn a_name_or_a_setting_changes_the_design_and_a_label_does_not() {
    let design = |from, to| edited(from, to).load().unwrap().design();
    let first = design("", "");
    assert_eq!(design("Far apart", "Other"), first);
    assert_ne!(design("plain", "usual"), first);
    assert_ne!(design("cohesion = 80", "cohesion = 81"), first);
}

#[test]
fn mistakes_are_named() {
    for (from, to, said) in [
        ("\"3d\", \"plain\"]", "\"3d\", \"plian\"]", "plain"),
        ("\"3d\", \"plain\"]", "\"3d\", \"3D\"]", "listed twice"),
        ("stimulus.plain", "stimulus.NA", "could be mistaken for"),
        ("stimulus.plain", "stimulus.1e3", "could be mistaken for"),
        ("stimulus.plain", "stimulus.\"a|b\"", "the character '|'"),
        ("stimulus.plain", "stimulus.WIDE", "could not tell"),
        ("[stimulus.plain]", "[stimulus]\nspeed = 1", "needs a name"),
        ("label =", "lable =", "label"),
        ("\"boids\"", "\"birds\"", "boids"),
        ("cohesion = 80", "cohesion = -1", "stimulus.3d.cohesion"),
    ] {
        edited(from, to).assert_refused(said);
    }
}

#[test]
fn one_that_undoes_a_condition_or_equals_another_is_warned_of() {
    let warnings = edited("separation = 90", "amount = 3").warnings();
    assert!(
        warnings.contains("keeps amount at 3")
            && warnings.contains("`wide` and `plain` are the same"),
        "{warnings}"
    );
}
