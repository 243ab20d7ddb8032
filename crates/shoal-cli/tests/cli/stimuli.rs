//! Named stimuli, from the file to the report.

use serde_json::json;

use crate::support::{Lab, rows};

const LABEL: &str = "<b>A & B</b> 100% _x_";
const STIMULI: &str = r#"
[flock]
speed = 4
amount = 3
[stimulus.wide]
label = "<b>A & B</b> 100% _x_"
separation = 90
[stimulus.3d]
model = "boids"
speed = 2
cohesion = 80
[stimulus.plain]
"#;
const BLOCKS: &str = r#"
[[trial]]
prompt = "?"
vary = { stimulus = ["wide", "3d", "plain"] }
fixed = { separation = 30 }
for_each = { amount = [3, 4] }
[[trial]]
id = "pairs"
kind = "pair"
prompt = "?"
vary = { stimulus = ["wide", "3d", "plain"] }
[[trial]]
id = "ratings"
kind = "rating"
prompt = "?"
scale = ["No", "", "Yes"]
vary = { stimulus = ["wide", "3d"] }
[[trial]]
prompt = "?"
vary = { speed = [1, 5] }
for_each = { stimulus = ["wide", "3d"] }
"#;

fn study() -> Lab {
    let lab = Lab::new();
    lab.study(&format!("{STIMULI}{BLOCKS}"));
    lab
}

#[test]
fn each_kind_is_piloted_balanced_replayed_exported_and_reported() {
    let lab = study();
    assert!(
        lab.ok(&["check"])
            .contains("3d: separation 30, cohesion 80")
    );
    lab.ok(&[
        "pilot",
        "--participants",
        "60",
        "--prefer",
        "stimulus=wide",
        "--results",
        "p",
    ]);
    assert!(
        lab.ok(&["status", "--results", "p"])
            .contains("stimulus: each level has stood in each position 20 times")
    );
    lab.ok(&["replay", "SIM001", "2", "--check", "--results", "p"]);
    lab.ok(&["render", "--values", "--width", "400"]);
    lab.ok(&["export", "--results", "p", "-o", "votes.csv"]);
    for vote in rows(&lab.read("votes.csv")) {
        let (block, choice) = (vote["block"].as_str(), vote["choice"].as_str());
        let expected = match (block, choice) {
            ("stimulus", "wide") => ["90", "4"],
            ("stimulus", "3d") => ["30", "2"],
            ("stimulus", "plain") => ["30", "4"],
            ("speed", _) if vote["condition"] == "stimulus=wide" => ["90", choice],
            _ => continue,
        };
        assert_eq!([&vote["separation"], &vote["speed"]], expected);
    }

    let report = lab.json(&["report", "p", "--format", "json"]);
    let pooled = &report["tables"][2];
    assert_eq!(
        (&pooled["lead"]["winner"], &pooled["peak"]),
        (&json!("wide"), &json!(null))
    );
    assert_eq!(report["pairs"][0]["highest"], "wide");
    assert_eq!(report["ratings"][0]["highest"], "wide");
    assert_eq!(report["stimuli"][0]["differences"]["separation"], 90);
    let from_table = lab.json(&["report", "votes.csv", "--format", "json"]);
    assert_eq!(from_table["tables"], report["tables"]);
    for (format, label) in [
        ("text", LABEL),
        ("html", "&lt;b&gt;A &amp; B"),
        ("latex", "100\\%"),
        ("markdown", "\\_x\\_"),
    ] {
        for input in [
            &["p"][..],
            &["votes.csv", "--experiment", "experiment.toml"],
        ] {
            let text = lab.ok(&[&["report", "--format", format], input].concat());
            assert!(
                text.matches(label).count() > 4 && text.contains("how the stimuli differ"),
                "{text}"
            );
        }
    }
}

#[test]
fn a_name_or_a_setting_changes_the_design_and_a_label_does_not() {
    let lab = study();
    let design = || lab.ok(&["check"]).lines().next().unwrap().to_owned();
    let first = design();
    lab.edit("experiment.toml", LABEL, "Other");
    assert_eq!(design(), first);
    lab.write(
        "experiment.toml",
        lab.read("experiment.toml").replace("plain", "usual"),
    );
    let renamed = design();
    lab.edit("experiment.toml", "cohesion = 80", "cohesion = 81");
    assert!(renamed != first && design() != renamed);
}

#[test]
fn mistakes_are_named() {
    for (from, to, said) in [
        ("\"3d\", \"plain\"]", "\"3d\", \"plian\"]", "plain"),
        ("\"3d\", \"plain\"]", "\"3d\", \"3D\"]", "listed twice"),
        ("stimulus.plain", "stimulus.NA", "as a word"),
        ("stimulus.plain", "stimulus.1e3", "as a word"),
        ("stimulus.plain", "stimulus.\"a|b\"", "the character '|'"),
        ("stimulus.plain", "stimulus.WIDE", "could not tell"),
        ("[stimulus.plain]", "[stimulus]\nspeed = 1", "needs a name"),
        ("label =", "lable =", "label"),
        ("\"boids\"", "\"birds\"", "boids"),
        ("cohesion = 80", "cohesion = -1", "stimulus.3d.cohesion"),
    ] {
        let lab = study();
        lab.edit("experiment.toml", from, to);
        let error = lab.fails(1, &["check"]);
        assert!(error.contains(said) && error.contains("line"), "{error}");
    }
    let lab = study();
    lab.edit("experiment.toml", "separation = 90", "amount = 3");
    let warnings = lab.run(&["check"]).stderr;
    assert!(
        warnings.contains("keeps amount at 3")
            && warnings.contains("`wide` and `plain` are the same"),
        "{warnings}"
    );
}
