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
            .contains("stimulus: each level has appeared in each position 20 times")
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
fn an_idle_key_stops_collection_and_never_the_results() {
    let lab = Lab::new();
    lab.study("keep_old_stimuli = true\n[flock]\npredator = false\namount = 3\n[[trial]]\nprompt = \"?\"\nvary = { flee_boost = [1, 2] }");
    lab.collect(3);
    lab.edit("experiment.toml", "keep_old_stimuli = true", "");
    for command in ["check", "plan", "pilot", "render"] {
        assert!(
            lab.fails(1, &[command])
                .contains("`flee_boost` changes nothing")
        );
    }
    lab.ok(&["status"]);
    lab.ok(&["withdraw", "P002", "--yes"]);
    assert_eq!(lab.exported_ids(&[]), ["P001", "P003"]);
    let report = lab.ok(&["report", "--format", "markdown"]);
    assert!(
        report.contains("changes nothing, since there is no predator"),
        "{report}"
    );
}

#[test]
fn a_flag_that_changes_nothing_is_refused() {
    let lab = Lab::new();
    lab.write("fish.csv", "frame,id,x,y\n0,a,0,0\n1,a,5,0\n2,a,9,3\n");
    let measure = "measure fish.csv --fps 10 --body-length 5";
    for (code, command, said) in [
        (
            2,
            "simulate --set predator=false --set predator_speed=9",
            "predator = true",
        ),
        (2, "simulate --set speed=1 --set speed=2", "set again"),
        (2, "explore --set max_pitch=60", "`depth` above 0"),
        (2, "render --trial 1 --set max_pitch=60", "`depth` above 0"),
        (2, "render --set amount=5 --camera orbit", "--camera follow"),
        (2, "render --set amount=5 --seconds 3", "one picture"),
        (1, "epidemic --set recovery_seconds=3", "recovery = true"),
        (1, &format!("{measure} --part head"), "no body parts"),
        (1, &format!("{measure} --z up"), "no z column"),
    ] {
        let error = lab.fails(code, &Vec::from_iter(command.split(' ')));
        assert!(error.contains(said), "{command}: {error}");
    }
}

#[test]
fn the_neighbour_search_can_be_timed_with_rules_that_have_no_strength() {
    let command = "simulate --steps 2 --set cohesion=50 --set separation=8 --set separation_weight=0 --set alignment_weight=0 --set cohesion_weight=0";
    Lab::new().ok(&Vec::from_iter(command.split(' ')));
}
