//! Sliders, graded pairs, yes or no, and examples, by mouse and by keyboard.

use super::{Desktop, small_lab};
use crate::support::rows;

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and ImageMagick"]
fn each_way_to_answer_is_stored_as_it_was_given() {
    let block = |id: &str, kind: &str, keys: &str| {
        format!(
            "[[trial]]\nid = \"{id}\"\nkind = \"{kind}\"\nprompt = \"?\"\nvary = {{ separation = [20, 60] }}\n{keys}\n"
        )
    };
    let lab = small_lab(
        &[
            "[schedule]\npractice = false\n[flock]\namount = 5\npredator = false\n".to_owned(),
            block(
                "examples",
                "watch",
                "captions = [\"Tight\", \"Loose\"]\ntogether = true",
            ),
            block(
                "sliders",
                "rating",
                "slider = [\"Fake\", \"Real\"]\ntogether = true\nrepeat = 2",
            ),
            block(
                "grades",
                "pair",
                "scale = [\"Far left\", \"Left\", \"Alike\", \"Right\", \"Far right\"]\nrepeat = 2",
            ),
            block("swarm", "yes-no", "yes = \"A swarm\"\nno = \"No swarm\""),
        ]
        .concat(),
    );
    let desktop = Desktop::new(1280, 720);
    let mut app = desktop.launch(&lab, &[]);
    app.consent();
    app.pass("Instructions");
    app.wait_to_read("Loose");
    app.pass("Trial 1");

    app.pass("Instructions");
    app.wait_for("Trial 2 ready");
    let ([_, below], panels) = (app.find("Fake"), app.screenshot().panels());
    let [first, second] = [0, 1].map(|panel| panels[panel].centre()[0]);
    app.click([first, below - 24]);
    app.wait_to_read("50");
    app.keys(&["Return"]);
    app.point([second, below - 24]);
    app.xdotool(&["mousedown", "1", "sleep", "0.3"]);
    app.point([1275, 300]);
    app.xdotool(&["sleep", "0.3", "mouseup", "1"]);
    app.wait_to_read("100");
    app.keys(&["Return"]);
    app.wait_for("Trial 3 ready");
    for key in ["2", "Up", "Right", "1", "Home"] {
        app.xdotool(&["key", key, "sleep", "0.3"]);
    }
    app.keys(&["Return"]);

    app.pass("Instructions");
    app.wait_for("Trial 4 ready");
    app.press("Far left");
    app.wait_for("Trial 4 selected");
    app.keys(&["Return"]);
    app.answer(5, "3");
    app.pass("Instructions");
    app.wait_for("Trial 6 ready");
    app.press("No swarm");
    app.wait_for("Trial 6 selected");
    app.keys(&["Return"]);
    app.answer(7, "1");
    app.pass("Farewell Finished");

    let votes = rows(&lab.ok(&["export"]));
    let answers = (votes.iter()).map(|vote| {
        ["position", "rating", "preference", "answer"]
            .map(|column| &*vote[column])
            .join(",")
    });
    assert_eq!(
        Vec::from_iter(answers),
        [
            ",,,", "1,50,,", "2,100,,", "1,0,,", "2,61,,", "1,,-2,", ",,0,", "1,,,no", "1,,,yes"
        ]
    );
    for trial in 1..=7 {
        lab.ok(&["replay", "P001", &trial.to_string(), "--check"]);
    }
}
