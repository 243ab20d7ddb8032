//! Broken machines, failing drives and long sessions.

use std::fs;

use shoal_view::palette;

use super::picture::Area;
use super::{App, Desktop, small_lab};
use crate::support::rows;

const TRIALS: &str = "[schedule]\npractice = false\n[[trial]]\nprompt = \"?\"\nvary = { separation = [20, 40, 60, 80, 100] }\nrepeat = ";

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and ImageMagick"]
fn a_machine_that_cannot_show_a_window_says_what_it_lacks() {
    let (lab, desktop) = (small_lab(&format!("{TRIALS}1")), Desktop::new(640, 480));
    // The loader finds this first, and fails as it would with no such library.
    lab.write("broken/libxkbcommon-x11.so.0", "");
    let broken = lab.path("broken").display().to_string();
    let cases = [
        (vec![("DISPLAY", "")], "no display", "desktop"),
        (vec![("DISPLAY", "unix:4321")], "does not answer", "desktop"),
        (
            vec![
                ("VK_ICD_FILENAMES", "none.json"),
                ("VK_DRIVER_FILES", "none.json"),
            ],
            "no graphics driver",
            "mesa-vulkan-drivers",
        ),
        (
            vec![("LD_LIBRARY_PATH", broken.as_str())],
            "libxkbcommon-x11.so.0",
            "apt install libxkbcommon-x11-0",
        ),
    ];
    for (mut environment, cause, remedy) in cases {
        environment.push(("RUST_BACKTRACE", "1"));
        let mut app = desktop.launch_with(&lab, &[], &environment);
        assert_eq!(app.exit_code(), Some(1), "{}", app.output());
        let said = app.output();
        assert!(
            said.contains(cause) && said.contains(remedy) && said.lines().count() == 2,
            "{said}"
        );
    }
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and ImageMagick"]
fn a_vote_that_cannot_be_written_is_held_until_it_can() {
    let (lab, desktop) = (small_lab(&format!("{TRIALS}2")), Desktop::new(1280, 720));
    let mut app = desktop.launch(&lab, &[]);
    app.consent();
    app.pass("Instructions");
    fs::rename(lab.path("results"), lab.path("pulled")).unwrap();
    app.answer(1, "4");
    app.wait_for("Trouble");
    app.close();
    fs::rename(lab.path("pulled"), lab.path("results")).unwrap();
    app.keys(&["Tab", "Return"]);
    app.answer(2, "2");
    app.wait_for("Farewell Finished");
    let votes = rows(&lab.ok(&["export"]));
    assert_eq!(
        votes
            .iter()
            .map(|vote| vote["position"].as_str())
            .collect::<Vec<_>>(),
        ["4", "2"]
    );
}

/// Resident kilobytes, open files and entities, once this trial is reached.
fn footprint(app: &mut App<'_>, trial: usize) -> [usize; 3] {
    let reached = |app: &App<'_>| {
        app.showing()
            .strip_prefix("Trial ")
            .and_then(|rest| rest.split(' ').next()?.parse::<usize>().ok())
    };
    for step in (10..=trial).step_by(10) {
        app.wait_until("a later trial", |app| {
            reached(app).is_some_and(|index| index >= step)
        });
    }
    let number_after = |text: &str, label: &str| {
        text.split_once(label)
            .unwrap()
            .1
            .split_whitespace()
            .next()
            .unwrap()
            .parse()
            .unwrap()
    };
    // The fewest of several looks, since a vote may be being written.
    let files = (0..20)
        .map(|_| {
            fs::read_dir(format!("/proc/{}/fd", app.pid()))
                .unwrap()
                .count()
        })
        .min()
        .unwrap();
    let status = fs::read_to_string(format!("/proc/{}/status", app.pid())).unwrap();
    [
        number_after(&status, "VmRSS:"),
        files,
        number_after(app.trace().last().unwrap(), "entities="),
    ]
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and ImageMagick"]
fn memory_entities_and_files_stay_flat_over_500_trials() {
    let (lab, desktop) = (
        small_lab(&format!("settle_seconds = 0.5\n{TRIALS}560")),
        Desktop::new(480, 270),
    );
    let mut app = desktop.launch(
        &lab,
        &["pilot", "--watch", "--participants", "1", "--speed", "1000"],
    );
    let (early, late) = (footprint(&mut app, 50), footprint(&mut app, 550));
    println!("resident kB, open files, entities: {early:?} at trial 50, {late:?} at trial 550");
    assert!(
        late[0] < early[0] + 10_000 && late[1] <= early[1] && late[2] <= early[2],
        "{early:?} grew to {late:?}"
    );
    assert_eq!(app.exit_code(), Some(0));
    assert!(app.output().to_lowercase().contains("simulated"));
    assert_eq!(
        rows(&lab.ok(&["export", "--results", "results/test-simulated"])).len(),
        560
    );
    lab.ok(&[
        "replay",
        "SIM001",
        "560",
        "--check",
        "--results",
        "results/test-simulated",
    ]);
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and ImageMagick"]
fn draw_calls_and_entities_do_not_grow_with_the_flock() {
    let lab = small_lab(&format!(
        "settle_seconds = 0\n{TRIALS}1\nfor_each = {{ amount = [5, 5000] }}\nfixed = {{ cohesion = 50, start = \"scatter\" }}"
    ));
    let desktop = Desktop::new(640, 360);
    let mut app = desktop.launch(&lab, &[]);
    app.consent();
    app.pass("Instructions");
    let costs = [1, 2].map(|trial| {
        app.wait_for(&format!("Trial {trial} ready"));
        let cost = app
            .trace()
            .last()
            .unwrap()
            .split('\t')
            .nth(1)
            .unwrap()
            .to_owned();
        app.answer(trial, "1");
        cost
    });
    assert_eq!(costs[0], costs[1]);
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn with_no_window_manager_the_window_still_fills_the_screen() {
    let (lab, desktop) = (small_lab(&format!("{TRIALS}1")), Desktop::bare(1280, 720));
    let mut app = desktop.launch(&lab, &[]);
    app.press("Start session");
    let fills = |area: &Area| area.size() == [1280, 720];
    app.screenshot_with("a full screen", |picture| {
        picture.patches(palette::BACKGROUND, 1).iter().any(fills)
    });
}
