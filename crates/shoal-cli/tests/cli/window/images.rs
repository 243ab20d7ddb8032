//! Images as stimuli in the window.

use shoal_view::palette::Colour;

use super::{Desktop, small_lab};
use crate::support::rows;

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn each_panel_shows_the_image_that_its_vote_names() {
    let lab = small_lab(
        "[schedule]\npractice = false\n[stimulus.red]\nimage = \"red.png\"\n[stimulus.green]\nimage = \"green.png\"\n\
         [[trial]]\nkind = \"pair\"\nprompt = \"?\"\nvary = { stimulus = [\"red\", \"green\"] }\nrepeat = 2",
    );
    let colours = [("red", [200, 30, 30, 255]), ("green", [30, 160, 60, 255])];
    for (name, [red, green, blue, alpha]) in colours {
        let mut image = tiny_skia::Pixmap::new(400, 300).unwrap();
        image.fill(tiny_skia::Color::from_rgba8(red, green, blue, alpha));
        lab.write(&format!("{name}.png"), image.encode_png().unwrap());
    }
    let desktop = Desktop::new(1280, 720);
    let mut app = desktop.launch(&lab, &["run"]);
    app.consent();
    app.pass("Instructions");
    let seen = [1, 2].map(|trial| {
        app.wait_for(&format!("Trial {trial} ready"));
        let places = |picture: &super::picture::Picture| {
            colours.map(|(_, colour)| picture.patches(Colour(colour), 100_000))
        };
        let [red, green] = places(&app.screenshot_with("both images", |picture| {
            places(picture).iter().all(|found| found.len() == 1)
        }));
        let [width, height] = red[0].size();
        assert!((3 * width).abs_diff(4 * height) < 12, "{red:?}");
        app.answer(trial, "1");
        if red[0].left < green[0].left {
            "red|green"
        } else {
            "green|red"
        }
    });
    app.finish();
    let votes = rows(&lab.ok(&["export"]));
    assert_eq!(
        Vec::from_iter(votes.iter().map(|vote| &vote["options"])),
        seen
    );
}
