use std::fs;

use serde_json::{Value, json};

use crate::support::{Lab, repository};

/// Runs a pilot of a template in a new folder, whose results are in `votes`.
fn pilot(template: &str, prefer: &str, participants: &str) -> Lab {
    let lab = Lab::new();
    lab.ok(&["init", ".", "--template", template]);
    lab.ok(&[
        "pilot",
        "--prefer",
        prefer,
        "--participants",
        participants,
        "--results",
        "votes",
    ]);
    lab
}

fn report(lab: &Lab, args: &[&str]) -> Value {
    lab.json(&[&["report", "--format", "json"], args].concat())
}

fn thesis_lab() -> Lab {
    let lab = Lab::new();
    lab.write(
        "counts.csv",
        fs::read(repository("results/published/thesis-2017.csv")).unwrap(),
    );
    lab
}

#[test]
fn the_extension_picks_the_format_and_charts_are_linked() {
    let lab = thesis_lab();
    for (file, start) in [
        ("r.txt", "Results"),
        ("r.JSON", "{"),
        ("r.html", "<!DOCTYPE"),
        ("r.tex", "\\documentclass"),
        ("paper/r.md", "# Results"),
    ] {
        assert_eq!(
            lab.ok(&["report", "counts.csv", "-o", file, "--charts", "figures"]),
            ""
        );
        assert!(lab.read(file).starts_with(start), "{file}");
    }
    assert!(
        lab.read("paper/r.md")
            .contains("(../figures/figure-01-the-main-results.svg)")
    );
    assert!(
        lab.read("figures/figure-02-separation.svg")
            .contains("<svg")
    );
}

#[test]
fn data_is_never_overwritten_and_wrong_usage_exits_2() {
    let lab = thesis_lab();
    let counts = lab.read("counts.csv");
    lab.write("counts.txt", &counts);
    assert!(
        lab.fails(1, &["report", "counts.txt", "-o", "counts.txt"])
            .contains("also an input")
    );
    for args in [
        ["-o", "counts.csv"],
        ["-o", "r.pdf"],
        ["-o", "r"],
        ["--alpha", "5"],
        ["--alpha", "0"],
    ] {
        lab.fails(2, &[&["report", "counts.txt"], &args[..]].concat());
    }
    assert_eq!(
        (lab.read("counts.csv"), lab.read("counts.txt")),
        (counts.clone(), counts)
    );
    assert!(
        lab.fails(1, &["report", "absent.csv"])
            .contains("absent.csv")
    );
    assert!(lab.fails(1, &["report"]).contains("no results here yet"));
}

#[test]
fn alpha_changes_the_verdict() {
    let lab = thesis_lab();
    let cohesion_at_100 =
        |alpha| report(&lab, &["counts.csv", "--alpha", alpha])["tables"][6]["significant"].clone();
    assert_eq!(
        [cohesion_at_100("0.05"), cohesion_at_100("10%")],
        [false, true]
    );
}

#[test]
fn a_folder_and_its_exports_give_the_same_numbers() {
    let lab = pilot("mixed", "separation=55", "12");
    let original = report(&lab, &["votes"]);
    assert_eq!(
        (&original["simulated"], &original["participants"]),
        (&json!(true), &json!(12))
    );
    for file in ["votes.csv", "votes.xlsx"] {
        lab.ok(&["export", "--results", "votes", "-o", file]);
        let again = report(&lab, &[file]);
        for key in ["simulated", "tables", "ratings", "pairs", "quality"] {
            assert_eq!(again[key], original[key], "{file}: {key}");
        }
    }
    let methods = lab.ok(&["report", "--results", "votes", "--format", "markdown"]);
    assert!(
        methods.contains("rated one school on a 5-point scale")
            && methods.contains("Williams Latin squares")
    );

    // An earlier export cannot bring back someone who has withdrawn.
    lab.ok(&["withdraw", "SIM003", "--results", "votes", "--yes"]);
    assert_eq!(report(&lab, &["votes", "votes.csv"])["participants"], 11);
}

#[test]
fn exclusions_are_counted_and_other_rules_are_post_hoc() {
    let lab = pilot("mixed", "uniform", "2");
    assert_eq!(
        report(&lab, &["votes", "--experiment", "experiment.toml"])["exclusions"]["post_hoc"],
        false
    );
    let rules = "[exclude]\nunfinished = true\nmin_response_ms = 1000\nmax_response_ms = 60000\nmax_late_frame_share = 0.1\nfocus_lost = true";
    lab.write(
        "strict.toml",
        lab.read("experiment.toml").replace("[exclude]", rules),
    );
    assert_eq!(
        report(&lab, &["votes", "--experiment", "strict.toml"])["exclusions"]["post_hoc"],
        true
    );

    lab.write(
        "by-hand.csv",
        "participant,factor,options,choice,role,attention_passed,session_status,response_ms,frames_shown,late_frames,focus_losses
kept,speed,1|2,1,trial,,finished,1000,100,10,0
left,speed,1|2,2,trial,,left,500,100,0,0
dozed,speed,1|2,2,trial,,finished,5000,100,0,0
dozed,check,a|b,a,attention,false,finished,5000,100,0,0
hasty,speed,1|2,2,trial,,finished,999,100,0,0
slow,speed,1|2,2,trial,,finished,60001,100,0,0
jerky,speed,1|2,2,trial,,finished,5000,100,11,0
away,speed,1|2,2,trial,,finished,5000,100,0,1
",
    );
    let strict = report(&lab, &["by-hand.csv", "--experiment", "strict.toml"]);
    let removed = strict["exclusions"]["rules"].as_array().unwrap();
    assert_eq!(
        removed
            .iter()
            .map(|rule| &rule["votes"])
            .collect::<Vec<_>>(),
        [1; 6]
    );
    assert_eq!(
        (
            &removed[1]["participants"],
            &strict["tables"][0]["observed"]
        ),
        (&json!(["dozed"]), &json!([1, 0]))
    );
    assert_eq!(
        strict["quality"]["display"],
        json!({ "recorded": 7, "late_frames": 2, "low_frame_rate": 4, "lost_focus": 1, "resized": 0 })
    );
    assert!(
        lab.ok(&["report", "by-hand.csv", "--experiment", "strict.toml"])
            .contains("post hoc")
    );
}

#[test]
fn a_planted_preference_is_recovered_by_each_kind() {
    let mixed = report(&pilot("mixed", "separation=55", "31"), &["votes"]);
    assert!((mixed["tables"][0]["recommended"].as_f64().unwrap() - 55.0).abs() < 6.0);
    for kind in ["ratings", "pairs"] {
        assert_eq!(mixed[kind][0]["highest"], 60);
        assert!(mixed[kind][0]["test"]["p"].as_f64().unwrap() < 0.001);
    }
    let sizes = report(&pilot("flock-size", "amount=60", "31"), &["votes"]);
    assert!((sizes["tables"][2]["recommended"].as_f64().unwrap() - 60.0).abs() < 6.0);
    assert!(
        sizes["findings"][0]
            .as_str()
            .unwrap()
            .starts_with("Flock size: people")
    );
}

/// Forty studies of eight people, each with three tests: 6 of the 120 are expected to reject.
#[test]
fn pilots_with_no_preference_rarely_reject() {
    let lab = pilot("mixed", "uniform", "320");
    lab.ok(&["export", "--results", "votes", "-o", "all.csv"]);
    let all = lab.read("all.csv");
    let lines: Vec<&str> = all.lines().collect();
    let mut p_values = Vec::new();
    for rows in lines[1..].chunks((lines.len() - 1) / 40) {
        lab.write("part.csv", [&lines[..1], rows].concat().join("\n"));
        let part = report(&lab, &["part.csv", "--resamples", "199"]);
        p_values.extend(
            [
                &part["tables"][0]["p_participant"],
                &part["ratings"][0]["test"]["p"],
                &part["pairs"][0]["test"]["p"],
            ]
            .map(|p| p.as_f64().unwrap()),
        );
    }
    let below = |level: f64| p_values.iter().filter(|&&p| p <= level).count();
    assert_eq!(p_values.len(), 120);
    assert!(
        (1..=12).contains(&below(0.05)) && (35..=75).contains(&below(0.5)),
        "{p_values:?}"
    );
}

#[test]
fn methods_say_what_it_takes_to_rebuild_the_stimuli() {
    let lab = Lab::new();
    lab.ok(&["pilot", "--participants", "6", "--results", "p"]);
    let text = lab.ok(&["report", "p", "--format", "markdown", "--charts", "c"]);
    for phrase in [
        "Where cohesion was varied, alignment moved with it (50, 70 and 100)",
        "The separation (how far the fish keep from each other) took the levels 20, 40, 60, 80 and 100",
        "In the block “separation”, cohesion was 200 and alignment was 200.",
        "In the block “cohesion”, separation was 40.",
        "a rectangular tank of 100 by 75 body lengths",
        "the three rules of Reynolds (1987)",
        "Reynolds, C. W. (1987). Flocks, herds and schools",
        "| separation_weight | 8 | 8 |",
        "| speed | 2.5 | 2.5 |",
        "| width | 1600 | 1600 |",
        "figure-02-the-stimuli-by-separation.svg",
        "> **Note.** No conclusions can be drawn",
    ] {
        assert!(text.contains(phrase), "{phrase}: {text}");
    }
    lab.ok(&["report", "p", "-o", "r.docx"]);
    assert!(
        std::fs::read(lab.path("r.docx"))
            .unwrap()
            .starts_with(b"PK")
    );
    lab.fails(2, &["report", "p", "--format", "docx"]);
}

#[test]
fn the_first_screen_of_the_default_pilot_is_short_and_gives_one_answer() {
    let lab = Lab::new();
    lab.ok(&["pilot", "--results", "p"]);
    let page = lab.ok(&["report", "p", "--format", "markdown", "--charts", "c"]);
    let (first, _) = page.split_once("## Results").unwrap();
    let lines = || first.lines();
    assert_eq!(
        lines().filter(|line| line.starts_with("![")).count(),
        1,
        "{first}"
    );
    assert_eq!(
        lines()
            .filter(|line| line.starts_with("| Question"))
            .count(),
        1,
        "{first}"
    );
    let prose = lines().filter(|line| !line.starts_with(['|', '!', '#']));
    let words = prose
        .flat_map(str::split_whitespace)
        .filter(|word| word.contains(char::is_alphanumeric));
    assert!(words.count() < 120, "{first}");
    for phrase in [
        "Nobody was left out",
        "people chose 60 most often",
        "Separation is how far",
        "Cohesion changed with alignment, so either could matter",
    ] {
        assert!(first.contains(phrase), "{phrase}: {first}");
    }
    assert!(
        !page.contains("recommended") && !page.contains(" may "),
        "{page}"
    );
}
