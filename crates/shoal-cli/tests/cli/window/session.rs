//! Whole sessions, from the start screen to the report.

use std::thread::sleep;
use std::time::Duration;

use super::picture::crowding;
use super::{App, Desktop, small_lab, thesis_lab};
use crate::support::{Lab, rows};

/// Checks that every panel holds moving boids, and returns the number of the tightest.
fn inspect(app: &mut App<'_>, count: usize) -> usize {
    let before = app.screenshot_with("all panels", |picture| picture.panels().len() == count);
    let panels = before.panels();
    assert!(
        panels.iter().all(|panel| panel.size() == panels[0].size()),
        "{panels:?}"
    );
    let in_top_row = panels
        .iter()
        .filter(|panel| panel.top == panels[0].top)
        .count();
    assert_eq!(
        in_top_row, 3,
        "five stand three over two, and three in a row"
    );
    sleep(Duration::from_millis(300));
    app.screenshot_with("boids moving in every panel", |after| {
        panels.iter().all(|&panel| {
            let (was, is) = (before.boid_pixels(panel), after.boid_pixels(panel));
            was.len() >= 10
                && is.len() >= 10
                && is.iter().filter(|pixel| was.contains(pixel)).count() < is.len() * 3 / 4
        })
    });
    // 30 world units: boids at separation 20 have neighbours this close, and the others hardly any.
    let reach = 30.0 * panels[0].size()[0] as f64 / 1600.0;
    let crowding: Vec<_> = panels
        .iter()
        .map(|&panel| crowding(&before.boid_pixels(panel), reach))
        .collect();
    (0..count)
        .max_by(|&a, &b| crowding[a].total_cmp(&crowding[b]))
        .unwrap()
        + 1
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and ImageMagick"]
fn the_thesis_runs_from_consent_to_report() {
    let (lab, desktop) = (thesis_lab(), Desktop::new(1280, 720));
    let mut app = desktop.launch(&lab, &[]);
    app.consent();
    (0..3).for_each(|question| app.reply(question, &["1"]));
    app.pass("Instructions");
    app.answer(0, "1");
    app.pass("Begin");
    let (positions, mut tightest) = ([4, 2, 5, 3, 1, 2], Vec::new());
    for (trial, position) in (1..).zip(positions) {
        app.wait_for(&format!("Trial {trial}"));
        tightest.push(inspect(&mut app, if trial <= 3 { 5 } else { 3 }));
        app.wait_for(&format!("Trial {trial} ready"));
        // A first thought, then the answer by mouse, digit row or numpad in turn.
        app.keys(&[if position == 1 { "2" } else { "1" }]);
        match trial % 3 {
            0 => app.click(app.screenshot().panels()[position - 1].centre()),
            1 => app.keys(&[&position.to_string()]),
            _ => app.keys(&[&format!("KP_{position}")]),
        }
        app.screenshot_with("the selection", |picture| {
            picture.outlined() == Some(position)
        });
        app.keys(&["Return"]);
    }
    app.finish();
    app.wait_for("Start ready");

    lab.ok(&["export", "-o", "votes.csv"]);
    let votes = rows(&lab.read("votes.csv"));
    assert_eq!((votes.len(), votes[0]["analysed"].as_str()), (7, "false"));
    let report = lab.json(&["report", "votes.csv", "--format", "json"]);
    assert_eq!(report["simulated"], false);
    for ((vote, position), tightest) in votes[1..].iter().zip(positions).zip(tightest) {
        let options: Vec<_> = vote["options"].split('|').collect();
        assert_eq!(
            (vote["position"].as_str(), vote["choice"].as_str()),
            (position.to_string().as_str(), options[position - 1])
        );
        if vote["factor"] == "separation" {
            assert_eq!(options[tightest - 1], "20", "{vote:?}");
        }
        assert!(
            vote["frames_shown"].parse::<u32>().unwrap() > 0
                && vote["response_ms"].parse::<u32>().unwrap() >= 1000
        );
        let is_its_table = |table: &&serde_json::Value| {
            table["block"] == vote["block"] && table["condition"] == vote["condition"]
        };
        let table = report["tables"]
            .as_array()
            .unwrap()
            .iter()
            .find(is_its_table)
            .unwrap();
        let chosen =
            |level: &serde_json::Value| u64::from(level.as_f64() == vote["choice"].parse().ok());
        assert_eq!(
            table["observed"],
            serde_json::json!(
                table["levels"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(chosen)
                    .collect::<Vec<_>>()
            )
        );
    }

    drop(app);
    let mut replay = desktop.launch(&lab, &["replay", "P001", "2"]);
    replay.wait_for(&format!("Replay ended {}", votes[2]["state_hash"]));
    replay.screenshot_with("the answer", |picture| {
        picture.outlined() == Some(positions[1])
    });
    replay.keys(&["Escape"]);
    assert_eq!(replay.exit_code(), Some(0));
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and ImageMagick"]
fn a_study_mixes_choices_pairs_and_ratings() {
    let (lab, desktop) = (Lab::new(), Desktop::new(1280, 720));
    lab.ok(&["init", "--template", "mixed"]);
    lab.fill_blanks();
    lab.edit(
        "experiment.toml",
        "[display]",
        "[display]\nmin_view_seconds = 0\nfixation_seconds = 0.2",
    );
    let mut app = desktop.launch(&lab, &[]);
    app.consent();
    let mut rests = 0;
    loop {
        app.wait_until("a screen that takes input", |app| {
            app.showing().ends_with("ready")
                && !["Fixation", "Consent"]
                    .iter()
                    .any(|screen| app.showing().starts_with(screen))
        });
        let showing = app.showing();
        rests += usize::from(showing.contains("Rest"));
        match showing.split(' ').collect::<Vec<_>>()[..] {
            ["Trial", "6", _] => {
                // The attention check: the broken flock is the least crowded on screen.
                let picture =
                    app.screenshot_with("three panels", |picture| picture.panels().len() == 3);
                let crowding: Vec<_> = picture
                    .panels()
                    .iter()
                    .map(|&panel| crowding(&picture.boid_pixels(panel), 60.0))
                    .collect();
                let broken = (0..3)
                    .min_by(|&a, &b| crowding[a].total_cmp(&crowding[b]))
                    .unwrap();
                app.answer(6, &(broken + 1).to_string());
            }
            ["Trial", index, _] => app.answer(index.parse().unwrap(), "2"),
            ["Handover", _] => break,
            _ => app.keys(&["Return"]),
        }
        app.wait_until("the next screen", |app| app.showing() != showing);
    }
    let votes = rows(&lab.ok(&["export"]));
    let analysed = |kind: &str| {
        votes
            .iter()
            .filter(|vote| vote["kind"] == kind && vote["analysed"] == "true")
            .count()
    };
    assert_eq!(
        (
            analysed("choice"),
            analysed("pair"),
            analysed("rating"),
            rests,
            votes.len()
        ),
        (2, 3, 3, 2, 12)
    );
    assert_eq!(votes[6]["attention_passed"], "true");
    assert!(votes.iter().filter(|vote| vote["role"] != "attention").all(
        |vote| vote[if vote["kind"] == "rating" {
            "rating"
        } else {
            "position"
        }] == "2"
    ));
    let report = lab.ok(&["report"]);
    assert!(
        ["best", "pairs", "ratings"]
            .iter()
            .all(|block| report.contains(block)),
        "{report}"
    );
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and ImageMagick"]
fn a_killed_session_resumes_at_the_same_trial() {
    let lab = small_lab(
        "[schedule]\npractice = false\n[[trial]]\nprompt = \"?\"\nvary = { separation = [30, 60, 90] }\nrepeat = 3",
    );
    let desktop = Desktop::new(1280, 720);
    let mut app = desktop.launch(&lab, &[]);
    app.consent();
    app.pass("Instructions");
    for trial in 1..=3 {
        app.answer(trial, &trial.to_string());
        app.wait_until("the next screen", |app| {
            !app.showing().ends_with("selected")
        });
        assert_eq!(
            rows(&lab.read("results/test/sessions/P001/votes.csv")).len(),
            trial,
            "saved before the next screen"
        );
        if trial < 3 {
            drop(app);
            app = desktop.launch(&lab, &["run", "--participant", "p001"]);
            app.pass("Start");
            app.pass("Resume");
            app.pass("Instructions");
        }
    }
    app.wait_for("Farewell Finished");
    let votes = rows(&lab.ok(&["export"]));
    let seen: Vec<_> = votes
        .iter()
        .map(|vote| {
            (
                vote["participant"].as_str(),
                vote["position"].as_str(),
                vote["gap_seconds"].is_empty(),
            )
        })
        .collect();
    assert_eq!(
        seen,
        [
            ("P001", "1", true),
            ("P001", "2", false),
            ("P001", "3", false)
        ]
    );
    drop(app);
    lab.ok(&["status"]);
    assert!(
        desktop
            .launch(&lab, &["run", "--participant", "p001"])
            .exit_code()
            == Some(1)
            && lab.read("log.txt").contains("has been used")
    );
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and ImageMagick"]
fn with_no_experiment_file_the_session_is_a_demonstration_stored_apart() {
    let (lab, desktop) = (Lab::new(), Desktop::new(1280, 720));
    let mut app = desktop.launch(&lab, &["--windowed"]);
    app.consent();
    app.wait_for("Question");
    assert!(
        lab.read("results/boid-realism-demonstration/sessions/P001/session.json")
            .contains("\"demonstration\"")
    );
    assert!(!lab.path("results/boid-realism").exists());
}
