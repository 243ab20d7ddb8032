//! `[plan]`, the preregistration, and what the report makes of both.

use crate::support::{Lab, SMALL_BLOCK};

const SECOND: &str =
    "[[trial]]\nprompt = \"?\"\nvary = { speed = [1, 2] }\nfixed = { amount = 3 }\nrepeat = 6";

fn planned(plan: &str) -> Lab {
    let lab = Lab::new();
    lab.study(&format!("[plan]\n{plan}\n{SMALL_BLOCK}\n{SECOND}"));
    lab
}

#[test]
fn the_preregistration_has_its_headings_and_owns_up_to_blanks_and_collected_data() {
    let lab =
        planned("participants = 30\nprimary = \"speed\"\nhypothesis = \"Slow <b>fish</b> win.\"");
    let (text, check) = (lab.ok(&["plan"]), lab.ok(&["check"]));
    let headings: Vec<_> = text
        .lines()
        .filter_map(|line| line.strip_prefix("## "))
        .collect();
    assert_eq!(
        headings,
        [
            "Hypothesis",
            "Design",
            "Sample and power",
            "Stopping rule",
            "Exclusions",
            "Analysis",
            "Design fingerprint",
            "References"
        ]
    );
    let design = check
        .split("design ")
        .nth(1)
        .unwrap()
        .split(')')
        .next()
        .unwrap();
    assert!(
        text.contains(design)
            && text.contains("stops when 30 participants")
            && !text.contains("<b>")
            && !text.contains("FILL IN"),
        "{text}"
    );
    lab.ok(&["plan", "-o", "plan.docx"]);
    assert!(
        std::fs::read(lab.path("plan.docx"))
            .unwrap()
            .starts_with(b"PK")
    );
    assert!(
        lab.fails(1, &["plan", "-o", "text.md"]).contains("text.md")
            && lab.read("text.md") == "# Words"
    );
    lab.collect(1);
    assert!(lab.ok(&["plan"]).contains("Collection has begun"));
    let blank = planned("").run(&["plan"]);
    assert!(blank.stdout.contains("FILL IN") && blank.stderr.matches("warning").count() == 2);
    // With no `primary`, every block has a main question.
    let whole = planned("participants = 30\nhypothesis = 'H'").run(&["plan"]);
    assert!(!whole.stderr.contains("warning") && !whole.stdout.contains("FILL IN"));
}

#[test]
fn the_report_is_interim_until_the_first_stored_number_and_lists_each_departure() {
    let lab = planned("participants = 3\nprimary = \"speed\"");
    let report = |args: &[&str]| lab.json(&[&["report", "--format", "json"], args].concat());
    let departures = |args: &[&str]| report(args)["plan"]["departures"].to_string();
    lab.collect(2);
    assert!(
        lab.ok(&["report"]).starts_with("Interim report")
            && lab.ok(&["status"]).contains("2 of 3 have finished")
    );
    assert_eq!(departures(&[]), "[]");

    // Moving the goalposts changes nothing but the list.
    lab.edit(
        "experiment.toml",
        "participants = 3\nprimary = \"speed\"",
        "participants = 2\nprimary = \"separation\"",
    );
    assert!(report(&[])["interim"] == true && report(&[])["plan"]["primary"] == "speed");
    assert!(lab.ok(&["status"]).contains("2 of 3 have finished"));
    assert!(departures(&[]).contains("was 3, and is 2 in the experiment file now"));
    lab.collect(1);
    assert!(
        report(&[])["interim"] == false
            && departures(&["results/test"]).contains("“separation” in a later session")
    );
    lab.collect(1);
    lab.write(
        "rules.toml",
        lab.read("experiment.toml") + "[exclude]\nunfinished = false",
    );
    let all = departures(&[
        "results/test",
        "--alpha",
        "0.1",
        "--margin",
        "0.3",
        "--experiment",
        "rules.toml",
    ]);
    assert!(
        [
            "past the planned number",
            "10%",
            "--margin",
            "exclusion rules"
        ]
        .iter()
        .all(|part| all.contains(part)),
        "{all}"
    );
}

#[test]
fn a_plan_that_came_after_the_first_participant_is_not_declared() {
    let lab = planned("");
    lab.collect(1);
    assert!(
        lab.ok(&["report"])
            .contains("No number of participants was declared")
    );
    lab.edit(
        "experiment.toml",
        "[plan]",
        "[plan]\nprimary = \"speed\"\nparticipants = 2",
    );
    lab.collect(1);
    let text = lab.ok(&["report"]);
    assert!(
        text.contains("none counts as declared") && !text.contains("Primary."),
        "{text}"
    );
}

#[test]
fn the_primary_block_leads_and_is_equivalent_only_when_it_is() {
    let lab = planned("participants = 60\nprimary = \"speed\"\nmargin = 0.1");
    let pilot = |args: &[&str]| {
        lab.json(&[&["pilot", "--fresh", "--format", "json", "--prefer"], args].concat())
    };
    let report = pilot(&["separation=40"]);
    let blocks = |key: &str| {
        Vec::from_iter(
            report[key]
                .as_array()
                .unwrap()
                .iter()
                .filter_map(|found| found["block"].as_str()),
        )
    };
    assert_eq!(blocks("conclusions"), ["speed"]);
    assert_eq!(report["conclusions"][0]["claim"], "equivalent");
    assert!(blocks("exploratory").contains(&"separation"));
    assert_eq!(report["findings"].as_array().unwrap().len(), 1);
    assert_eq!(
        (
            report["tables"].as_array().unwrap().len(),
            &report["participants"],
            &report["equivalence"][0]["equivalent"]
        ),
        (4, &60.into(), &true.into())
    );
    for args in [&["speed=1.45"][..], &["uniform", "--participants", "7"]] {
        assert_eq!(pilot(args)["equivalence"][0]["equivalent"], false);
    }
}

#[test]
fn an_edited_question_keeps_its_answers_apart_and_later_rules_are_a_departure() {
    let lab = planned(
        "participants = 4\nprimary = \"speed\"\n[[question]]\nid = \"q\"\nwhen = \"after\"\nprompt = \"Real?\"\noptions = [\"No\", \"Yes\"]",
    );
    let plan = lab.ok(&["plan"]);
    lab.collect(2);
    lab.edit("experiment.toml", "Real?", "Tired?");
    lab.edit(
        "experiment.toml",
        "[plan]",
        "[exclude]\nunfinished = false\n[plan]",
    );
    lab.collect(1);
    for vote in crate::support::rows(&lab.ok(&["export"])) {
        let is_later = vote["participant"] == "P003";
        assert_eq!(
            [
                vote["background_q"].is_empty(),
                vote["background_q__2"].is_empty()
            ],
            [is_later, !is_later]
        );
    }
    let report = lab.json(&["report", "--format", "json"]);
    let departures = report["plan"]["departures"].to_string();
    assert!(
        departures.contains("question q was changed")
            && departures.contains("exclusion rules changed"),
        "{departures}"
    );
    assert!(plan.contains(report["plan"]["experiment_sha256"].as_str().unwrap()));
    let text = lab.ok(&["report", "--full"]);
    assert!(
        text.contains("“Real?” (q)") && text.contains("“Tired?” (q__2)"),
        "{text}"
    );
}

#[test]
fn the_plan_and_the_report_name_each_recording_of_a_folder() {
    let lab = Lab::new();
    lab.ok(&["init", "--template", "turing"]);
    let file = lab.read("experiment.toml");
    let (before, tracks) = file.split_once("\ntracks = [").unwrap();
    let (_, after) = tracks.split_once(']').unwrap();
    let of_folder = format!("{before}\ntracks = \"tracks\"{after}");
    std::fs::write(lab.path("experiment.toml"), of_folder).unwrap();
    lab.ok(&["pilot", "--participants", "2", "--results", "p"]);
    let report = lab.ok(&["report", "p", "--format", "markdown"]);
    for text in [lab.ok(&["plan"]), report] {
        for number in 2..=8 {
            let row = format!("| simulated-stand-in-{number}.csv | 40 | 5 |");
            assert!(text.contains(&row), "{row}: {text}");
        }
    }
}

#[test]
fn a_margin_with_no_primary_block_applies_to_every_block_and_travels_with_the_export() {
    let lab = planned("margin = 0.3");
    lab.ok(&[
        "pilot",
        "--participants",
        "40",
        "--prefer",
        "uniform",
        "--results",
        "p",
    ]);
    lab.ok(&["export", "--results", "p", "-o", "votes.csv"]);
    let [folder, export] =
        ["p", "votes.csv"].map(|input| lab.json(&["report", input, "--format", "json"]));
    assert_eq!(folder["equivalence"].as_array().unwrap().len(), 2);
    assert_eq!(folder["conclusions"], export["conclusions"]);
}
