//! `kind = "search"`, from the file to the report.

use serde_json::Value;

use crate::support::{Lab, rows};

fn search(rest: &str) -> Lab {
    let lab = Lab::new();
    lab.study(&format!(
        "[flock]\namount = 3\n[[trial]]\nkind = \"search\"\nprompt = \"?\"\nrepeat = 10\n{rest}"
    ));
    lab
}

fn covers(interval: &Value, value: f64, width: f64) -> bool {
    let [low, high] = ["low", "high"].map(|end| interval[end].as_f64().unwrap());
    (low..=high).contains(&value) && high - low < width
}

#[test]
fn a_planted_optimum_is_found_from_the_folder_and_from_the_table_alone() {
    let lab = search(
        "search = { separation = [20, 100], speed = [0.4, 4], heading_noise = [0, 90] }\nfixed = { steering = 0.07 }",
    );
    let report = lab.json(&[
        "pilot",
        "--participants",
        "60",
        "--prefer",
        "separation=45,speed=1.5",
        "--spread",
        "0.1",
        "--trade-off",
        "0.6",
        "--format",
        "json",
    ]);
    let found = &report["searches"][0];
    assert!(
        covers(&found["optimum"]["separation"], 45.0, 20.0)
            && covers(&found["optimum"]["speed"], 1.5, 0.8),
        "{found}"
    );
    assert!(
        found["settings"]["heading_noise"]["flat"] == true
            && covers(&found["optimum"]["heading_noise"], 0.0, 90.1)
    );
    let findings = report["findings"].to_string();
    assert!(
        findings.contains("with more separation, less speed")
            && findings.contains("no clear effect of heading noise")
            && !findings.contains("edge"),
        "{findings}"
    );

    lab.ok(&[
        "export",
        "--results",
        "results/test-simulated",
        "-o",
        "votes.csv",
    ]);
    lab.delete("results");
    assert_eq!(
        lab.json(&["report", "votes.csv", "--format", "json"])["searches"],
        report["searches"]
    );
    let text = lab.ok(&["report", "votes.csv"]);
    let pasted: String = text[text.find("[stimulus.best]").unwrap()..]
        .split_inclusive('\n')
        .take_while(|line| *line != "\n")
        .collect();
    assert!(
        pasted.contains("steering = 0.07")
            && pasted.contains("amount = 3")
            && !pasted.contains("alignment"),
        "{pasted}"
    );
    lab.study(&format!("{pasted}[stimulus.other]\n[[trial]]\nprompt = \"?\"\nvary = {{ stimulus = [\"best\", \"other\"] }}"));
    lab.ok(&["check", "--strict"]);
    for file in ["r.html", "r.docx", "r.md", "r.tex"] {
        lab.ok(&["report", "votes.csv", "-o", file]);
    }
    assert!(
        lab.read("r.html").contains("how the estimate settled")
            && lab.read("r.html").contains("separation and speed")
    );

    let bare: String = rows(&lab.read("votes.csv"))
        .iter()
        .map(|vote| {
            [
                "participant",
                "kind",
                "factor",
                "options",
                "choice",
                "analysed",
            ]
            .map(|name| vote[name].as_str())
            .join(",")
                + "\n"
        })
        .collect();
    lab.write(
        "bare.csv",
        format!("participant,kind,factor,options,choice,analysed\n{bare}"),
    );
    assert!(covers(
        &lab.json(&["report", "bare.csv", "--format", "json"])["searches"][0]["optimum"]["separation"],
        45.0,
        20.0
    ));
    lab.edit(
        "bare.csv",
        ",true\n",
        ",true\nX,search,separation speed,separation=3|separation=4,separation=4,true\n",
    );
    assert!(
        lab.fails(1, &["report", "bare.csv"])
            .contains("a number for every setting")
    );
}

#[test]
fn an_optimum_beyond_the_range_is_called_an_edge_and_no_taste_finds_nothing() {
    let lab = search("search = { separation = [20, 100], speed = [1, 4] }");
    let report = lab.json(&[
        "pilot",
        "--prefer",
        "separation=110,speed=0.8",
        "--spread",
        "0.1",
        "--format",
        "json",
    ]);
    let settings = &report["searches"][0]["settings"];
    assert_eq!(
        [&settings["separation"]["edge"], &settings["speed"]["edge"]],
        ["high", "low"]
    );
    let text = lab.ok(&["pilot", "--fresh", "--prefer", "uniform"]);
    assert!(
        text.contains("no best combination was found") && !text.contains("[stimulus"),
        "{text}"
    );
}

#[test]
fn groups_that_differ_get_an_optimum_each_and_no_pooled_one() {
    let lab = search(
        "search = { separation = [20, 100], speed = [1, 4] }\n[between]\nshape = [\"disc\", \"fish\"]",
    );
    let report = lab.json(&[
        "pilot",
        "--participants",
        "40",
        "--prefer",
        "separation=40@shape=disc,separation=75@shape=fish,speed=2",
        "--format",
        "json",
    ]);
    let searches = report["searches"].as_array().unwrap();
    assert_eq!(searches[0]["conditions_disagree"], true);
    assert!(
        covers(&searches[1]["optimum"]["separation"], 40.0, 25.0)
            && covers(&searches[2]["optimum"]["separation"], 75.0, 25.0)
    );
    let findings = report["findings"].to_string();
    assert!(
        findings.contains("the best separation depends on shape")
            && !findings.contains("all conditions"),
        "{findings}"
    );
}

#[test]
fn any_number_of_settings_and_panels_gives_different_panels_within_the_ranges() {
    let six = "separation = [20, 60], cohesion = [80, 300], speed = [1, 4], steering = [0.005, 0.2], view_angle = [90, 360], heading_noise = [0, 50]";
    for (ranges, rest, panels) in [
        ("amount = [2, 10]", "", 9),
        (six, "", 2),
        (
            "speed_variation = [0.1, 0.5]",
            "fixed = { model = \"burst-coast\" }",
            3,
        ),
    ] {
        let lab = search(&format!(
            "search = {{ {ranges} }}\npanels = {panels}\n{rest}"
        ));
        assert!(
            !lab.ok(&["pilot", "--participants", "5"])
                .contains("confounded")
        );
        for vote in rows(&lab.ok(&["export", "--results", "results/test-simulated"])) {
            let shown: std::collections::BTreeSet<_> = vote["options"].split('|').collect();
            assert_eq!(shown.len(), panels);
            for (part, range) in vote["choice"].split(' ').zip(vote["ranges"].split(' ')) {
                let ((key, value), (low, high)) = (
                    part.split_once('=').unwrap(),
                    range.split_once('=').unwrap().1.split_once("..").unwrap(),
                );
                assert!(
                    vote[key] == value
                        && (low.parse::<f64>().unwrap()..=high.parse().unwrap())
                            .contains(&value.parse().unwrap()),
                    "{vote:?}"
                );
            }
        }
        lab.ok(&[
            "replay",
            "SIM005",
            "4",
            "--check",
            "--results",
            "results/test-simulated",
        ]);
    }
}

#[test]
fn mistakes_are_named_and_broken_corners_measured() {
    for (rest, said) in [
        ("search = { speed = [4, 1] }", "not above the first"),
        ("search = { speed = [1, 2, 3] }", "two ends"),
        ("search = { predator = [false, true] }", "varies numbers"),
        ("search = { amount = [1, 3] }", "too few for 5"),
        ("search = { amount = [1.5, 30] }", "whole number"),
        ("search = { sped = [1, 3] }", "speed"),
        ("search = {}", "1 to 6"),
        ("vary = { speed = [1, 3] }", "no levels"),
        ("search = { speed = [1, 3] }\npanels = 10", "9"),
        (
            "search = { speed = [1, 3] }\nfixed = { speed = 2 }",
            "twice",
        ),
        (
            "search = { speed = [1, 3] }\n[between]\nspeed = [1, 2]",
            "[between] sets",
        ),
        (
            "search = { separation = [20, 30] }\nfixed = { model = \"burst-coast\" }",
            "no setting of",
        ),
    ] {
        let error = search(rest).fails(1, &["check"]);
        assert!(
            error.contains(said) && error.contains("line"),
            "{rest}: {error}"
        );
    }
    // The triangle above the diagonal is an eighth of this square.
    let warning = search("search = { separation = [20, 100], cohesion = [60, 140] }")
        .run(&["check"])
        .stderr;
    assert!(
        (10..=15).any(|percent| warning.contains(&format!("about {percent}% of its ranges"))),
        "{warning}"
    );
}
