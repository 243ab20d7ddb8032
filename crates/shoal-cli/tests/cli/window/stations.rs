//! Two stations that share a backup, from the window to the report.

use super::{Desktop, small_lab};
use crate::support::rows;

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn two_stations_at_one_prefix_collect_withdraw_export_and_report() {
    let lab = small_lab(
        "[schedule]\npractice = false\n[[trial]]\nprompt = \"?\"\nvary = { separation = [20, 60] }",
    );
    lab.edit(
        "experiment.toml",
        "[display]",
        "backups = [\"net\"]\n[display]",
    );
    let desktop = Desktop::new(1280, 720);
    let collect = |station: &str, key: &str| {
        let mut app = desktop.launch(&lab, &["--results", station]);
        for _ in 0..2 {
            app.consent();
            app.pass("Instructions");
            app.answer(1, key);
            app.finish();
        }
        app.wait_for("Start ready");
        app.close();
        assert_eq!(app.exit_code(), Some(0));
        app.output()
    };
    assert_eq!(collect("a", "1"), "");
    // B has used the backup, and then collects while it is out of reach.
    let mut early = desktop.launch(&lab, &["--results", "b"]);
    early.wait_until("the warning", |app| {
        app.output().contains("also uses the id prefix P")
    });
    drop(early);
    lab.rename("net", "away");
    assert!(collect("b", "2").contains("this backup is behind") && !lab.has("net"));
    lab.rename("away", "net");

    lab.ok(&["backup", "--results", "b"]);
    lab.ok(&["withdraw", "P002", "--results", "b", "--yes"]);
    lab.ok(&["renumber", "P001", "B001", "--results", "b"]);
    lab.ok(&["backup", "--results", "a"]);
    for inputs in [&["a", "b"][..], &["net"]] {
        let votes = rows(&lab.ok(&[&["export", "--results"], inputs].concat()));
        let answers: Vec<_> = votes
            .iter()
            .map(|vote| format!("{} {}", vote["participant"], vote["position"]))
            .collect();
        assert_eq!(answers, ["B001 2", "P001 1", "P002 1"]);
        assert_eq!(
            lab.json(&[&["report", "--format", "json"], inputs].concat())["participants"],
            3
        );
    }
    ["a", "b", "net"]
        .iter()
        .for_each(|folder| drop(lab.ok(&["status", "--results", folder])));
}
