//! A recording through `measure`, `fit`, the window and the report.

use super::Desktop;
use crate::recordings::{TRACKS, film};
use crate::support::{Lab, rows};

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn a_fitted_model_is_shown_beside_its_recording_with_feedback() {
    let lab = Lab::new();
    film(&lab);
    assert!(
        lab.ok(&[&["measure"], &TRACKS[..]].concat())
            .contains("Polarisation")
    );
    let fitted = lab.ok(&[&["fit"], &TRACKS[..]].concat());
    lab.study(&format!(
        "[display]\nmin_view_seconds = 0\nfixation_seconds = 0.2\nshape = \"swimmer\"\n[schedule]\npractice = false\n\
         [stimulus.real]\ntracks = \"fish.csv\"\nfps = 12\nbody_length = 48\n{fitted}\n[[trial]]\nkind = \"detect\"\nprompt = \"Which is real?\"\n\
         real = \"real\"\nvary = {{ stimulus = [\"fitted-burst-coast\"] }}\nrepeat = 2\nfeedback = true\nclip_seconds = 10"
    ));
    let desktop = Desktop::new(1280, 720);
    let mut app = desktop.launch(&lab, &[]);
    app.consent();
    app.pass("Instructions");
    app.wait_for("Trial 1 ready");
    let picture = app.screenshot();
    let lit = picture
        .panels()
        .into_iter()
        .map(|panel| picture.boid_pixels(panel).len())
        .collect::<Vec<_>>();
    assert!(
        lit.len() == 2 && lit[0] > 300 && lit[0].abs_diff(lit[1]) < lit[0] / 2,
        "{lit:?}"
    );
    app.answer(1, "1");
    app.pass("Feedback");
    app.wait_for("Trial 2 ready");
    drop(app);

    // The session goes on from its own copy of the recording.
    lab.edit("fish.csv", "\n1,fish0,", "\n1,fish0,1");
    let mut app = desktop.launch(&lab, &["--participant", "P001"]);
    ["Start", "Resume", "Instructions"]
        .into_iter()
        .for_each(|screen| app.pass(screen));
    app.wait_for("Trial 2 ready");
    app.wait_until("the same few words in both panels", |app| {
        let picture = app.screenshot();
        let lit: Vec<_> = picture
            .panels()
            .into_iter()
            .map(|panel| picture.boid_pixels(panel).len())
            .collect();
        std::thread::sleep(std::time::Duration::from_millis(500));
        let later = app.screenshot();
        lit.len() == 2
            && picture
                .panels()
                .into_iter()
                .all(|panel| picture.boid_pixels(panel) == later.boid_pixels(panel))
    });
    app.answer(2, "1");
    app.pass("Feedback");
    app.pass("Farewell Finished");

    lab.delete("fish.csv");
    let votes = rows(&lab.ok(&["export"]));
    assert!(
        votes
            .iter()
            .all(|vote| vote["correct"] == vote["options"].starts_with("real").to_string())
    );
    assert_eq!(votes[1]["clip_ended"], "true");
    for trial in ["1", "2"] {
        lab.ok(&["replay", "P001", trial, "--check"]);
    }
    lab.ok(&["report", "-o", "report.html"]);
    assert!(lab.read("report.html").contains("How each stimulus moved"));
}
