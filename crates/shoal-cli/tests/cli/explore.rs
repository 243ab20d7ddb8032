//! `shoal explore` and `shoal epidemic --watch`.

use crate::support::Lab;

#[test]
fn settings_are_checked_before_a_window_is_tried() {
    let lab = Lab::new();
    assert!(
        lab.fails(2, &["explore", "--set", "cohesoin=5"])
            .contains("Did you mean `cohesion`?")
    );
    assert!(
        lab.fails(2, &["epidemic", "--watch", "--set", "mask_share=2"])
            .contains("from 0 to 1")
    );
}

#[cfg(all(feature = "gui", target_os = "linux"))]
mod in_a_window {
    use shoal_view::palette;

    use crate::support::Lab;
    use crate::window::{App, Desktop};

    /// What the last frame cost, as the trace has it.
    fn cost(app: &App<'_>) -> String {
        app.trace()
            .last()
            .unwrap()
            .split('\t')
            .nth(1)
            .unwrap()
            .to_owned()
    }

    #[test]
    #[ignore = "needs Xvfb, openbox, xdotool and ImageMagick"]
    fn a_boid_can_be_inspected_and_a_trial_previewed() {
        let (lab, desktop) = (Lab::new(), Desktop::new(1400, 900));
        let mut app = desktop.launch(&lab, &["explore", "--set", "predator=false"]);
        app.wait_for("Explore playing");
        app.screenshot_with("a flock", |picture| {
            picture
                .panels()
                .first()
                .is_some_and(|&tank| !picture.boid_pixels(tank).is_empty())
        });
        app.keys(&["space"]);
        app.wait_for("paused");
        app.keys(&["r"]);
        app.wait_for("paused 0 2");
        let tank = app.screenshot().panels()[0];
        app.click(tank.centre());
        app.wait_for("selected");
        app.screenshot_with("the range of alignment", |picture| {
            picture.patches(palette::SUCCESS, 3).len() > 10
        });

        app.keys(&["p"]);
        app.point([tank.left + 200, tank.bottom - 60]);
        app.screenshot_with("the predator at the pointer", |picture| {
            picture
                .patches(palette::PREDATOR, 60)
                .iter()
                .any(|shape| shape.centre()[0].abs_diff(tank.left + 200) < 10)
        });

        app.keys(&["p", "s"]);
        app.screenshot_with("five schools", |picture| {
            picture
                .panels()
                .iter()
                .filter(|panel| panel.size()[1] > 130 && !picture.boid_pixels(**panel).is_empty())
                .count()
                == 5
        });
        app.close();
        assert_eq!(app.exit_code(), Some(0));
        assert!(
            app.output()
                .contains("vary = { separation = [20, 40, 60, 80, 100] }"),
            "{}",
            app.output()
        );
    }

    #[test]
    #[ignore = "needs Xvfb, openbox, xdotool and ImageMagick"]
    fn draw_calls_and_entities_do_not_grow_with_the_flock() {
        let (lab, desktop) = (Lab::new(), Desktop::new(1400, 900));
        let [few, many] = ["amount=5", "amount=20000"].map(|amount| {
            let mut app = desktop.launch(
                &lab,
                &["explore", "--set", amount, "--set", "start=scatter"],
            );
            app.screenshot_with("a flock", |picture| {
                picture.patches(palette::BOID, 4).len() > 3
            });
            app.keys(&["space"]);
            app.wait_for("paused");
            app.keys(&["r"]);
            app.wait_for("paused 0 2");
            cost(&app)
        });
        assert_eq!(few, many);
    }

    #[test]
    #[ignore = "needs Xvfb, openbox, xdotool and ImageMagick"]
    fn a_watched_outbreak_spreads_until_the_time_in_its_row() {
        let (lab, desktop) = (Lab::new(), Desktop::new(1400, 900));
        lab.ok(&[
            "epidemic",
            "--replicates",
            "1",
            "--set",
            "initial_infected=1",
            "--set",
            "separation=100",
            "-o",
            "run.csv",
        ]);
        let milliseconds: f64 = crate::support::rows(&lab.read("run.csv"))[0]["time_ms"]
            .parse()
            .unwrap();
        let mut app = desktop.launch(&lab, &["epidemic", "--watch"]);
        app.screenshot_with("the healthy", |picture| {
            picture.patches(palette::ACCENT, 10).len() > 50
        });
        app.keys(&["3"]);
        app.wait_for("All infected");
        assert_eq!(
            app.showing(),
            format!(
                "Outbreak 1: All infected after {:.3} s",
                milliseconds / 1000.0
            )
        );
        app.screenshot_with("the infected", |picture| {
            picture.patches(palette::PREDATOR, 10).len() > 50
        });
    }
}
