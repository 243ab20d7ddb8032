//! The record says what was seen, whatever happens to the window.

use super::{Desktop, small_lab};
use crate::support::rows;

const TRIALS: &str = "[schedule]\npractice = false\n[[trial]]\nprompt = \"?\"\nvary = { separation = [20, 40, 60, 80, 100] }\nrepeat = 2";

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and wmctrl"]
fn minimising_pauses_and_leaving_fullscreen_is_recorded() {
    let (lab, desktop) = (small_lab(&format!("{TRIALS}\n")), Desktop::new(1280, 720));
    let mut app = desktop.launch(&lab, &[]);
    app.consent();
    app.pass("Instructions");
    app.wait_for("Trial 1 ready");
    let window = String::from_utf8(desktop.tool("xdotool", &["getactivewindow"])).unwrap();
    app.xdotool(&["windowminimize", window.trim()]);
    app.wait_for("Paused ready");
    app.xdotool(&["windowactivate", window.trim()]);
    app.answer(1, "1");
    app.wait_for("Trial 2 ready");
    let top = app
        .screenshot_with("panels", |picture| picture.panels().len() == 5)
        .panels()[0]
        .top;
    desktop.tool(
        "wmctrl",
        &["-i", "-r", window.trim(), "-b", "remove,fullscreen"],
    );
    app.screenshot_with("a title bar above the panels", |picture| {
        picture
            .panels()
            .first()
            .is_some_and(|panel| panel.top > top)
    });
    app.answer(2, "1");
    app.finish();
    app.consent();
    app.wait_for("Instructions");

    let votes = rows(&lab.ok(&["export"]));
    assert!(
        votes[0]["focus_losses"] == "1" && votes[0]["paused_ms"].parse::<u32>().unwrap() >= 500,
        "{votes:?}"
    );
    assert_eq!(
        [&votes[0]["fullscreen"], &votes[1]["fullscreen"]],
        ["true", "false"]
    );
    assert_eq!(votes[0]["refresh_hz"], votes[1]["refresh_hz"]);
    // Each session asks for the whole screen anew.
    for id in ["P001", "P002"] {
        let header = lab.read(&format!("results/test/sessions/{id}/session.json"));
        assert!(
            header.contains("\"fullscreen\": true")
                && header.contains("\"software_renderer\": true")
        );
    }
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and xrandr"]
fn a_held_vote_outlasts_an_unplugged_monitor_and_an_interrupt() {
    let (lab, desktop) = (small_lab(TRIALS), Desktop::new(1280, 720));
    let mut app = desktop.launch(&lab, &[]);
    app.consent();
    app.pass("Instructions");
    lab.rename("results", "pulled");
    app.answer(1, "4");
    app.wait_for("Trouble");
    desktop.tool(
        "xrandr",
        &["--output", "screen", "--off", "--fb", "1280x720"],
    );
    std::thread::sleep(std::time::Duration::from_secs(2));
    assert!(app.is_running(), "{}", app.output());

    desktop.tool("kill", &["-INT", &app.pid().to_string()]);
    assert_eq!(app.exit_code(), Some(0));
    assert!(
        app.output().contains("the session was saved here"),
        "{}",
        app.output()
    );
    lab.rename("pulled", "results");
    lab.ok(&["restore"]);
    assert_eq!(rows(&lab.ok(&["export"]))[0]["position"], "4");
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn a_prompt_that_leaves_no_panels_takes_no_answer() {
    let lab = small_lab(&TRIALS.replace('?', &"Look at the fish. ".repeat(117)));
    assert!(lab.run(&["check"]).stderr.contains("too small to see"));
    let desktop = Desktop::new(960, 540);
    let mut app = desktop.launch(&lab, &[]);
    app.consent();
    app.pass("Instructions");
    app.wait_for("TooSmall ready");
    app.keys(&["1", "Return", "Escape"]);
    app.wait_for("Leaving");
    assert!(rows(&lab.ok(&["export"])).is_empty());
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and xset"]
fn the_screen_saver_waits_while_someone_watches() {
    let (lab, desktop) = (small_lab(TRIALS), Desktop::new(640, 360));
    let mut app = desktop.launch(&lab, &[]);
    app.consent();
    app.pass("Instructions");
    desktop.tool("xset", &["s", "noblank", "s", "3"]);
    let is_shown = |picture: &super::picture::Picture| {
        !picture
            .patches(shoal_view::palette::BACKGROUND, 1_000)
            .is_empty()
    };
    std::thread::sleep(std::time::Duration::from_secs(7));
    assert!(is_shown(&app.screenshot()));
    (1..=2).for_each(|trial| app.answer(trial, "1"));
    app.pass("Farewell Finished");
    app.screenshot_with("the screen saver", |picture| !is_shown(picture));
}
