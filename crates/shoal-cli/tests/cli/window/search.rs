//! A search with groups, a confidence question and an exit questionnaire.

use super::{Desktop, small_lab};
use crate::support::rows;

const STUDY: &str = r#"
[plan]
participants = 2
[schedule]
practice = false
[between]
shape = ["disc", "fish"]
[[trial]]
id = "best"
kind = "search"
prompt = "Which?"
search = { separation = [20, 100], speed = [1, 4] }
panels = 3
repeat = 2
[[question]]
id = "sure"
when = "best"
prompt = "How sure?"
scale = ["Guessing", "", "Certain"]
required = true
[[question]]
id = "age"
when = "after"
prompt = "Age?"
min = 18
max = 99
[[question]]
id = "cues"
when = "after"
type = "several"
prompt = "What did you go by?"
options = ["Speed", "Spacing", "Turns"]
[[question]]
id = "more"
when = "after"
prompt = "Anything else?"
"#;

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and ImageMagick"]
fn two_people_finish_a_search_in_two_groups_though_the_window_is_killed() {
    let (lab, desktop) = (small_lab(STUDY), Desktop::new(1280, 720));
    let mut app = desktop.launch(&lab, &[]);
    for id in ["P001", "P002"] {
        app.consent();
        app.pass("Instructions");
        for (trial, key) in [(1, "3"), (2, "1")] {
            app.wait_for(&format!("Trial {trial} ready"));
            app.screenshot_with("three panels", |picture| picture.panels().len() == 3);
            app.answer(trial, "2");
            // Enter alone skips nothing.
            app.pass("Question 0");
            app.reply(0, &[key]);
        }
        app.reply(1, &["4", "2"]);
        app.wait_for("Question 2 ready");
        if id == "P001" {
            drop(app);
            assert!(lab.ok(&["status"]).contains("P001 (last questions open)"));
            app = desktop.launch(&lab, &["--participant", id]);
            ["Start", "Resume"]
                .into_iter()
                .for_each(|screen| app.pass(screen));
        }
        app.reply(2, &["3", "2", "1", "2"]);
        app.wait_for("Question 3 ready");
        app.keys(&["o", "Return", "k"]);
        app.wait_for("Question 3 answered");
        app.keys(&["Tab"]);
        std::thread::sleep(std::time::Duration::from_millis(500));
        app.keys(&["Return"]);
        app.finish();
    }
    app.wait_for("Start ready");

    let votes = rows(&lab.ok(&["export"]));
    let column = |name: &str| {
        votes
            .iter()
            .map(|vote| vote[name].as_str())
            .collect::<Vec<_>>()
    };
    assert_eq!(column("asked_sure"), ["3", "1", "3", "1"]);
    assert_eq!(
        ["background_age", "background_cues", "background_more"].map(column),
        ["42", "Speed|Turns", "o\nk"].map(|answer| [answer; 4])
    );
    assert_ne!(column("between_shape")[0], column("between_shape")[2]);
    assert!(votes.iter().all(
        |vote| vote["options"].split('|').nth(1) == Some(&vote["choice"])
            && vote["factor"] == "separation speed"
    ));
    lab.ok(&["replay", "P002", "2", "--check"]);
    let report = lab.json(&["report", "--format", "json"]);
    assert_eq!(
        (&report["interim"], &report["searches"][0]["n"]),
        (&false.into(), &4.into())
    );
}
