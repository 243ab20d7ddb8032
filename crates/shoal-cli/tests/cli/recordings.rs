//! From a tracker's file to the finding, on a recording of our own making.

use crate::support::{Lab, repository, rows};

pub(crate) const TRACKS: [&str; 5] = ["fish.csv", "--fps", "12", "--body-length", "48"];
const REAL: &str = "[stimulus.real]\ntracks = \"fish.csv\"\nfps = 12\nbody_length = 48\n";
const DETECT: &str =
    "[[trial]]\nkind = \"detect\"\nprompt = \"?\"\nreal = \"real\"\nmin_view_seconds = 1\n";

/// A minute of six fish as a tracker would write it: whole pixels, 12 frames a second, and a lost frame.
pub(crate) fn film(lab: &Lab) {
    let settings = [
        "model=burst-coast",
        "amount=6",
        "speed=0.9",
        "speed_variation=0.45",
        "kick_seconds=0.3",
        "spacing=22",
    ];
    let sets = settings.into_iter().flat_map(|setting| ["--set", setting]);
    lab.ok(&["simulate", "--steps", "3600", "--trajectory", "raw.csv"]
        .into_iter()
        .chain(sets)
        .collect::<Vec<_>>());
    let mut text = String::from("frame,id,x,y\n");
    for row in rows(&lab.read("raw.csv")) {
        let [tick, x, y] = ["tick", "x", "y"].map(|column| row[column].parse::<f64>().unwrap());
        if tick % 5.0 == 0.0 && tick != 500.0 {
            text += &format!(
                "{},fish{},{:.0},{:.0}\n",
                tick / 5.0,
                row["boid"],
                3.0 * x,
                3.0 * y
            );
        }
    }
    lab.write("fish.csv", text);
}

fn filmed(study: &str) -> Lab {
    let lab = Lab::new();
    film(&lab);
    lab.study(study);
    lab
}

#[test]
fn a_printed_fit_gives_nothing_away_and_planted_skill_is_reported() {
    let lab = filmed("");
    let command = |name| [&[name], &TRACKS[..], &["--format", "json"]].concat();
    let (real, fit) = (lab.json(&command("measure")), lab.json(&command("fit")));
    assert_eq!(
        (&real["animals"], &real["seconds"], &real["speed"]),
        (&6.into(), &60.0.into(), &fit["real"]["speed"])
    );
    let settings: Vec<String> = fit["settings"]
        .as_object()
        .unwrap()
        .iter()
        .map(|(key, value)| format!("{key}={value}"))
        .collect();
    lab.study(&format!("{REAL}[stimulus.fit]\n{}\n[stimulus.plain]\n{DETECT}vary = {{ stimulus = [\"fit\", \"plain\"] }}\nrepeat = 8", settings.join("\n")));
    assert!(!lab.run(&["check"]).stderr.contains("giveaway"));
    let report = lab.json(&[
        "pilot",
        "--prefer",
        "stimulus=fit",
        "--participants",
        "60",
        "--format",
        "json",
    ]);
    let verdicts = |report: &serde_json::Value| {
        [0, 1].map(|level| {
            report["detections"][level]["verdict"]
                .as_str()
                .unwrap()
                .to_owned()
        })
    };
    assert_eq!(verdicts(&report), ["not_told_apart", "told_apart"]);
    assert_eq!(
        (
            &report["measures"][0]["speed"],
            report["measures"].as_array().unwrap().len()
        ),
        (&real["speed"], 3)
    );
    lab.ok(&[
        "export",
        "--results",
        "results/test-simulated",
        "-o",
        "votes.csv",
    ]);
    assert_eq!(
        lab.json(&["report", "votes.csv", "--format", "json"])["detections"],
        report["detections"]
    );
}

#[test]
fn the_export_scores_each_answer_about_a_recording() {
    let lab = filmed(&format!(
        "[schedule]\nattention_checks = 1\n{REAL}{DETECT}vary = {{ speed = [1] }}\nrepeat = 6"
    ));
    lab.collect(2);
    let mut votes = rows(&lab.ok(&["export"]));
    assert!(
        votes
            .iter()
            .all(|vote| vote["correct"].is_empty() == (vote["role"] == "attention"))
    );
    votes.retain(|vote| vote["analysed"] == "true");
    assert!(
        votes.len() == 12
            && votes
                .iter()
                .all(|vote| vote["correct"] == (vote["choice"] == "real").to_string())
    );
}

#[test]
fn a_recording_is_stored_once_backed_up_restored_and_outlives_the_study() {
    let lab = filmed(&format!(
        "backups = [\"usb\"]\n{REAL}{DETECT}vary = {{ speed = [1] }}"
    ));
    lab.collect(2);
    let names = |folder| {
        shoal_files::paths::entries(&lab.path(folder))
            .iter()
            .map(|file| shoal_files::paths::name(file))
            .collect::<Vec<_>>()
    };
    let stored = names("results/test/recordings");
    assert_eq!((stored.len(), &stored), (1, &names("usb/recordings")));

    lab.edit("fish.csv", "\n1,fish0,", "\n1,fish0,1");
    assert!(
        lab.run(&["check"])
            .stderr
            .contains("differ from those of 2 earlier sessions")
    );
    lab.delete("fish.csv");
    lab.ok(&["replay", "P001", "1", "--check"]);
    let warnings = lab.run(&["status"]).stderr;
    assert!(
        warnings.contains("fish.csv") && !warnings.contains("differ from"),
        "{warnings}"
    );

    lab.edit(
        &format!("results/test/recordings/{}", stored[0]),
        "\n0,0,",
        "\n0,0,1",
    );
    assert!(
        lab.fails(1, &["replay", "P001", "1", "--check"])
            .contains("shoal restore")
    );
    lab.fails(1, &["status"]);
    assert!(lab.json(&["report", "--format", "json"])["measures"][0]["speed"].is_null());
    lab.ok(&["restore"]);
    lab.delete("usb/recordings");
    lab.fails(1, &["status"]);
    lab.ok(&["backup"]);
    lab.ok(&["status"]);
    lab.ok(&["withdraw", "P002", "--yes"]);
    ["experiment.toml", "results"]
        .into_iter()
        .for_each(|name| lab.delete(name));
    lab.ok(&["replay", "P001", "1", "--check", "--results", "usb"]);
}

#[test]
fn the_stand_in_is_called_simulated_also_in_an_export() {
    let lab = Lab::new();
    lab.ok(&["init", "--template", "turing"]);
    assert!(
        lab.run(&["check"])
            .stderr
            .contains("is a simulated stand-in")
    );
    lab.collect(1);
    lab.ok(&["export", "-o", "votes.csv"]);
    for report in [lab.ok(&["report"]), lab.ok(&["report", "votes.csv"])] {
        assert!(
            report.contains("was a simulated stand-in") && !report.contains("from the recording")
        );
    }
}

#[test]
fn a_pair_block_is_matched_and_what_is_left_is_named_in_check_the_plan_and_the_report() {
    let block =
        "[[trial]]\nkind = \"pair\"\nprompt = \"?\"\nvary = { stimulus = [\"real\", \"boids\"] }";
    let lab = filmed(&format!("{REAL}[stimulus.boids]\n{block}"));
    let texts = |results: &str| {
        lab.ok(&["pilot", "--participants", "2", "--results", results]);
        lab.ok(&["replay", "SIM001", "1", "--check", "--results", results]);
        let check = lab.run(&["check"]);
        let others = [&["plan"][..], &["report", results, "--format", "markdown"]];
        let [plan, report] = others.map(|command| lab.ok(command).replace('\n', " "));
        [check.stdout + &check.stderr, plan, report]
    };
    for text in texts("matched") {
        assert!(
            text.contains("matched to") && !text.contains("has a predator"),
            "{text}"
        );
    }
    let votes = rows(&lab.ok(&["export", "--results", "matched"]));
    assert!(
        votes
            .iter()
            .all(|vote| vote["amount"] == "6" && vote["predator"] != "true")
    );

    lab.edit(
        "experiment.toml",
        "[stimulus.boids]",
        "[stimulus.boids]\npredator = true\namount = 7",
    );
    for text in texts("by-hand") {
        assert!(
            text.contains("has a predator") && text.contains("has 7 animals"),
            "{text}"
        );
    }
    let report = lab.json(&["report", "by-hand", "--format", "json"]);
    assert_eq!(report["stimuli"][1]["differences"]["predator"], true);
    assert_eq!(report["unmatched"].as_array().unwrap().len(), 2);
}

#[test]
fn sessions_from_before_matching_are_reported_as_they_were_shown() {
    let lab = Lab::new();
    lab.copy_in(&repository("crates/shoal-cli/tests/fixtures/format-2"), "");
    let report = lab.ok(&["report", "simulated-results", "--format", "markdown"]);
    for phrase in [
        "In the block models, the simulations were not matched",
        "boids has a predator, and the recording deep none",
        "boids has a tank of 100.0 by 75.0 bodies",
        "zones has no walls",
    ] {
        assert!(report.contains(phrase), "{phrase}: {report}");
    }
    assert!(!report.contains("least distance from the drawn wall"));
}
