//! The `presets` template, from the window to the report.

use super::Desktop;
use crate::support::{Lab, rows};

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn named_stimuli_are_shown_resumed_replayed_and_reported() {
    let lab = Lab::new();
    lab.ok(&["init", "--template", "presets"]);
    lab.fill_blanks();
    lab.edit(
        "experiment.toml",
        "[display]",
        "[display]\nmin_view_seconds = 0.2\nfixation_seconds = 0.2",
    );
    let desktop = Desktop::new(1280, 720);
    let mut app = desktop.launch(&lab, &[]);
    app.consent();
    app.pass("Instructions");
    app.answer(0, "1");
    app.pass("Begin");
    app.answer(1, "2");
    app.wait_for("Trial 2 ready");
    drop(app);

    let mut app = desktop.launch(&lab, &["--participant", "P001"]);
    ["Start", "Resume", "Instructions"]
        .into_iter()
        .for_each(|screen| app.pass(screen));
    (2..=4).for_each(|trial| app.answer(trial, "2"));
    app.pass("Farewell Finished");
    let votes = rows(&lab.ok(&["export"]));
    assert_eq!(votes.len(), 5);
    for vote in &votes[1..] {
        assert_eq!(vote["options"].split('|').nth(1).unwrap(), vote["choice"]);
        lab.ok(&["replay", "P001", &vote["trial_index"], "--check"]);
    }
    assert!(lab.ok(&["report"]).contains("The thesis' winner"));
}
