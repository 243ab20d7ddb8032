//! 3D in the window.

use shoal_view::palette;

use super::picture::{Area, Picture};
use super::{Desktop, small_lab};
use crate::support::{Lab, rows};

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn the_three_d_template_runs_and_replays() {
    let lab = Lab::new();
    lab.ok(&["init", "--template", "three-d"]);
    lab.fill_blanks();
    lab.edit(
        "experiment.toml",
        "min_view_seconds = 15.0",
        "min_view_seconds = 0.3\nfixation_seconds = 0.2",
    );
    let desktop = Desktop::new(1280, 720);
    let mut app = desktop.launch(&lab, &[]);
    app.consent();
    app.pass("Instructions");
    app.answer(0, "1");
    app.pass("Begin");
    for trial in 1..=12 {
        if trial == 7 {
            app.pass("Rest");
        }
        app.answer(trial, "2");
    }
    app.pass("Farewell Finished");
    drop(app);
    let votes = rows(&lab.ok(&["export"]));
    let of_depth = |depth: &str| {
        votes[1..]
            .iter()
            .filter(|vote| vote["depth"] == depth && vote["medium"] == "screen")
            .count()
    };
    assert_eq!([of_depth("0"), of_depth("600")], [6, 6]);
    for vote in &votes {
        lab.ok(&["replay", "P001", &vote["trial_index"], "--check"]);
    }
}

/// The inside of the one large outline.
fn panel(picture: &Picture) -> Area {
    let outlines = picture.patches(palette::PANEL_EDGE, 1_000);
    let Area {
        left,
        top,
        right,
        bottom,
    } = outlines
        .into_iter()
        .max_by_key(|area| area.size()[1])
        .unwrap();
    Area {
        left: left + 1,
        top: top + 1,
        right: right - 1,
        bottom: bottom - 1,
    }
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn the_window_draws_a_scene_as_render_does() {
    let settings = [
        "speed=0",
        "steering=0",
        "predator=false",
        "amount=14",
        "width=200",
        "height=150",
        "depth=110",
        "start=\"scatter\"",
    ];
    let trial = "[[trial]]\nkind = \"rating\"\nscale = [\"No\", \"Yes\"]\nprompt = \"?\"\nvary = { cohesion = [200, 201] }";
    let lab = small_lab(&format!(
        "[schedule]\npractice = false\n[flock]\n{}\n{trial}",
        settings.join("\n")
    ));
    let desktop = Desktop::new(1280, 720);
    let mut app = desktop.launch(&lab, &[]);
    app.consent();
    app.pass("Instructions");
    app.wait_for("Trial 1 ready");
    let shown = app.screenshot();
    app.answer(1, "1");
    app.wait_for("Trial 2 ready");
    let (area, votes) = (panel(&shown), rows(&lab.ok(&["export"])));
    let [width, height] = area.size().map(|side| side.to_string());
    let differing = |seed: &str| {
        let mut args = vec![
            "render", "--seed", seed, "--width", &width, "--height", &height,
        ];
        args.extend(settings.iter().flat_map(|setting| ["--set", setting]));
        lab.ok(&args);
        let drawn = desktop.tool(
            "convert",
            &[
                lab.path("flock.png").to_str().unwrap(),
                "-depth",
                "8",
                "ppm:-",
            ],
        );
        shown.share_unlike(area, &Picture::from_ppm(&drawn))
    };
    let [same, other] = [&votes[0]["seed"], "1"].map(differing);
    println!("{same} of the pixels differ, and {other} with another seed");
    // The tails beat on.
    assert!(same < 0.012 && other > 4.0 * same);
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn a_drag_turns_the_explorers_view() {
    let (lab, desktop) = (Lab::new(), Desktop::new(1400, 860));
    let mut app = desktop.launch(&lab, &["explore", "--set", "depth=600"]);
    app.wait_for("Explore playing");
    app.keys(&["space"]);
    app.wait_for("Explore paused");
    let before = app.screenshot();
    let area = panel(&before);
    let [x, y] = area.centre();
    app.point([x, y]);
    app.xdotool(&["mousedown", "1", "sleep", "0.3"]);
    app.point([x + 120, y + 60]);
    app.wait_for("turned");
    app.xdotool(&["mouseup", "1"]);
    assert_ne!(before.boid_pixels(area), app.screenshot().boid_pixels(area));
}
