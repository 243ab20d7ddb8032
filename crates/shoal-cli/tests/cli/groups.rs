//! `[between]`, and the answers to questions, in the report.

use crate::support::Lab;

const BETWEEN: &str = "[between]\nshape = [\"disc\", \"fish\"]\n[[trial]]\nprompt = \"?\"\nvary = { separation = [20, 40, 60, 80] }\n";

#[test]
fn groups_are_compared_by_name_in_every_kind_with_and_without_conditions() {
    for kind in [
        "repeat = 4",
        "kind = \"pair\"",
        "kind = \"rating\"\nscale = [\"a\", \"\", \"\", \"\", \"b\"]",
    ] {
        for conditions in ["fixed = { amount = 3 }", "for_each = { amount = [3, 4] }"] {
            let lab = Lab::new();
            lab.study(&format!("{BETWEEN}{kind}\n{conditions}"));
            let findings = |prefer: &str| {
                lab.json(&[
                    "pilot",
                    "--fresh",
                    "--participants",
                    "24",
                    "--prefer",
                    prefer,
                    "--format",
                    "json",
                ])["findings"]
                    .to_string()
            };
            let (alike, unlike) = (
                findings("separation=40"),
                findings("separation=20@shape=disc,separation=80@shape=fish"),
            );
            assert!(unlike.contains("depended on shape"), "{unlike}");
            assert!(
                !unlike.contains("flock size and shape")
                    && !unlike.contains("no clear difference by flock size or shape"),
                "{unlike}"
            );
            assert!(
                alike.contains("shape") && !alike.contains("depended on"),
                "{alike}"
            );
            lab.ok(&[
                "export",
                "--results",
                "results/test-simulated",
                "-o",
                "votes.csv",
            ]);
            let report = lab.json(&["report", "votes.csv", "--format", "json"]);
            assert_eq!(
                report["findings"].as_array().unwrap().len(),
                unlike.matches("\",\"").count() + 1
            );
            assert_eq!(
                report["between"],
                serde_json::json!([{ "group": "shape=disc", "participants": 12 }, { "group": "shape=fish", "participants": 12 }])
            );
        }
    }
}

#[test]
fn by_a_number_is_a_trend_with_the_planted_slope() {
    let lab = Lab::new();
    let row = |who: u32| {
        format!(
            "{who},size,10|20|30|40,{},{},{}\n",
            10 + 10 * (who / 10),
            20 + who,
            who % 3
        )
    };
    lab.write(
        "votes.csv",
        "participant,factor,options,choice,age,code\n".to_owned()
            + &(0..40).map(row).collect::<String>(),
    );
    let by = &lab.json(&["report", "votes.csv", "--by", "age", "--format", "json"])["by"][0];
    // Least squares through a staircase of four steps of ten: 125 / 133.25.
    assert!(
        (by["slopes"][0]["slope"]["estimate"].as_f64().unwrap() - 125.0 / 133.25).abs() < 1e-9,
        "{by}"
    );
    assert!(
        by["tested"] == "trend"
            && by["test"]["p"].as_f64().unwrap() < 0.001
            && by["groups"].as_array().unwrap().len() == 3
    );
    assert_eq!(
        lab.json(&["report", "votes.csv", "--by", "code", "--format", "json"])["by"][0]["tested"],
        "between_participants"
    );
}

#[test]
fn every_type_of_question_is_summed_up_as_the_export_has_it() {
    let lab = Lab::new();
    lab.ok(&["init", "--template", "search"]);
    lab.write(
        "experiment.toml",
        lab.read("experiment.toml")
            + "[[question]]\nid = \"age\"\nprompt = \"?\"\nmin = 18\nmax = 80\n",
    );
    lab.ok(&["pilot", "--participants", "12"]);
    let votes = crate::support::rows(&lab.ok(&[
        "export",
        "--results",
        "results/search-simulated",
        "--analysed",
    ]));
    let report = lab.json(&[
        "report",
        "results/search-simulated",
        "--by",
        "age",
        "--format",
        "json",
    ]);
    let summary = |id: &str| {
        report["questions"]
            .as_array()
            .unwrap()
            .iter()
            .find(|one| one["id"] == id)
            .unwrap()
    };
    let mean = |column: &str| {
        votes
            .iter()
            .map(|vote| vote[column].parse::<f64>().unwrap())
            .sum::<f64>()
            / 120.0
    };
    for (id, column) in [("sure", "asked_sure"), ("age", "background_age")] {
        assert!((summary(id)["mean"]["estimate"].as_f64().unwrap() - mean(column)).abs() < 1e-9);
    }
    assert_eq!(
        summary("cues")["counts"]["Their speed"],
        votes
            .iter()
            .filter(|vote| vote["background_cues"].contains("Their speed"))
            .count()
            / 10
    );
    assert!(summary("comment")["answered"] == 12 && report["searches_by"][0]["tested"] == "trend");
    assert!(
        lab.fails(1, &["report", "results/search-simulated", "--by", "sure"])
            .contains("after each trial")
    );
}
