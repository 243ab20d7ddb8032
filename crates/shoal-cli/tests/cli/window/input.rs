//! Only what the participant means is an answer.

use std::thread::sleep;
use std::time::Duration;

use shoal_view::palette;

use super::{Desktop, small_lab};
use crate::support::rows;

const TRIALS: &str = "[schedule]\npractice = false\n[[trial]]\nprompt = \"?\"\nvary = { separation = [20, 40, 60, 80, 100] }\nrepeat = 3";
/// Long enough for the guard to lapse and a held key to start repeating.
const A_WHILE: Duration = Duration::from_millis(1500);

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and ImageMagick"]
fn held_keys_and_double_clicks_answer_nothing() {
    let (lab, desktop) = (small_lab(TRIALS), Desktop::new(1280, 720));
    let mut app = desktop.launch(&lab, &[]);
    app.consent();
    app.wait_for("Instructions ready");
    app.xdotool(&["keydown", "Return"]);
    app.wait_for("Trial 1 ready");
    app.click(app.screenshot().panels()[0].centre());
    sleep(A_WHILE);
    assert_eq!(app.showing(), "Trial 1 selected", "a held Enter confirmed");
    app.xdotool(&["keyup", "Return", "keydown", "2"]);
    let picture = app.screenshot_with("the selection", |picture| picture.outlined() == Some(2));
    app.click(
        picture
            .patches(palette::ACCENT, 2_000)
            .last()
            .unwrap()
            .centre(),
    );

    app.wait_for("Trial 2 ready");
    sleep(A_WHILE);
    assert_eq!(app.showing(), "Trial 2 ready", "a held digit selected");
    app.xdotool(&["keyup", "2"]);
    app.point(picture.panels()[2].centre());
    app.xdotool(&["click", "--repeat", "2", "--delay", "80", "1"]);
    sleep(A_WHILE);
    assert_eq!(
        app.showing(),
        "Trial 2 selected",
        "a double click confirmed"
    );
    app.xdotool(&["mousedown", "1", "key", "Return"]);

    app.wait_for("Trial 3 ready");
    app.xdotool(&["mouseup", "1"]);
    sleep(A_WHILE);
    assert_eq!(app.showing(), "Trial 3 ready", "a held button selected");
    let votes = rows(&lab.ok(&["export"]));
    assert_eq!(
        votes
            .iter()
            .map(|vote| vote["position"].as_str())
            .collect::<Vec<_>>(),
        ["2", "3"]
    );
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and ImageMagick"]
fn clicks_land_on_the_right_panel_at_every_scale() {
    for (scale, width, height) in [("1", 1280, 720), ("1.5", 1920, 1080), ("2", 2560, 1440)] {
        let lab = small_lab(&format!(
            "screen_width_cm = 50\nviewing_distance_cm = 60\n{TRIALS}"
        ));
        let desktop = Desktop::new(width, height);
        let mut app = desktop.launch_with(&lab, &[], &[("WINIT_X11_SCALE_FACTOR", scale)]);
        app.consent();
        app.pass("Instructions");
        app.wait_for("Trial 1 ready");
        let panels = app
            .screenshot_with("five panels", |picture| picture.panels().len() == 5)
            .panels();
        // Far corners, where a wrong scale would miss.
        for (number, panel) in (1..).zip(&panels) {
            app.click(if number % 2 == 0 {
                [panel.left + 2, panel.top + 2]
            } else {
                [panel.right - 2, panel.bottom - 2]
            });
            app.screenshot_with("the selection", |picture| {
                picture.outlined() == Some(number)
            });
        }
        app.keys(&["Return"]);
        app.wait_for("Trial 2");

        let vote = &rows(&lab.ok(&["export"]))[0];
        let (number, pixels) = (
            |column: &str| vote[column].parse::<f64>().unwrap(),
            panels[0].size()[0] as f64,
        );
        let degrees = 2.0
            * (pixels / f64::from(width) * 50.0 / 2.0 / 60.0)
                .atan()
                .to_degrees();
        assert_eq!(vote["position"], "5");
        assert!(
            (number("panel_width_px") - pixels).abs() <= 3.0
                && (number("panel_width_deg") - degrees).abs() < 0.1,
            "{vote:?}"
        );
        assert!(
            (number("boid_px") - pixels / 100.0).abs() < 0.1,
            "a boid is 16 of the world's 1600"
        );
        let header: serde_json::Value =
            serde_json::from_str(&lab.read("results/test/sessions/P001/session.json")).unwrap();
        let display = &header["display"];
        assert_eq!(
            (display["scale_factor"].as_f64(), &display["window_px"]),
            (scale.parse().ok(), &serde_json::json!([width, height]))
        );
        assert!(display["measured_refresh_hz"].as_f64().unwrap() > 0.0 && display["adapter"] != "");
    }
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and ImageMagick"]
fn losing_focus_covers_the_trial_and_is_recorded_like_a_resize() {
    let (lab, desktop) = (small_lab(TRIALS), Desktop::new(1400, 900));
    let mut app = desktop.launch(&lab, &["--windowed"]);
    app.consent();
    app.pass("Instructions");
    app.wait_for("Trial 1 ready");
    let window = String::from_utf8(desktop.tool("xdotool", &["getactivewindow"])).unwrap();
    let other_lab = small_lab(TRIALS);
    let mut other = desktop.launch(&other_lab, &["--windowed"]);
    other.wait_for("Start ready");
    other.xdotool(&["getactivewindow", "windowmove", "1300", "850"]);
    app.wait_for("Paused ready");
    app.screenshot_with("no flocks", |picture| picture.panels().is_empty());
    drop(other);

    app.wait_for("Trial 1 ready");
    app.xdotool(&["windowsize", "--sync", window.trim(), "1000", "640"]);
    sleep(A_WHILE);
    app.answer(1, "1");
    app.wait_for("Trial 2");
    let vote = &rows(&lab.ok(&["export"]))[0];
    let number = |column: &str| vote[column].parse::<u32>().unwrap();
    assert!(
        number("focus_losses") == 1 && number("resizes") >= 1 && number("paused_ms") >= 500,
        "{vote:?}"
    );
}
