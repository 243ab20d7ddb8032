//! `shoal pilot --url`: many at once, while the server is killed and other commands run.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::{Server, study};
use crate::support::{Lab, rows};

const SIMULATED: [&str; 2] = ["--results", "results/test-simulated"];

/// `SHOAL_KILLS=200` makes it the manual's measurement.
#[test]
fn kills_under_load_lose_and_double_no_confirmed_vote() {
    let kills: usize = std::env::var("SHOAL_KILLS").map_or(12, |kills| kills.parse().unwrap());
    let people = 6 * kills;
    let lab = study(
        "[between]\nshape = [\"disc\", \"fish\"]\n[online]\nid_parameter = \"PID\"\n[[question]]\nid = \"q\"\nwhen = \"separation\"\nprompt = \"?\"",
    );
    let mut server = Server::start(&lab, &["--simulated"]);
    let mut pilot = lab.command(&[
        "pilot",
        "--url",
        &server.url,
        "--participants",
        &people.to_string(),
        "--at-once",
        "24",
        "--verbose",
    ]);
    let mut pilot = pilot
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut confirmed, mut killed) = (Vec::new(), 0);
    for line in BufReader::new(pilot.stderr.take().unwrap())
        .lines()
        .map(Result::unwrap)
    {
        assert!(!line.starts_with("error"), "{line}");
        confirmed.extend(
            line.split_once(" saved answer ")
                .map(|(id, answer)| (id.to_owned(), answer.parse::<usize>().unwrap())),
        );
        if killed < kills && confirmed.len() > 15 * (killed + 1) {
            server = server.restart(&lab, &["--simulated"]);
            killed += 1;
        }
    }
    let output = pilot.wait_with_output().unwrap();
    let summary = String::from_utf8(output.stdout).unwrap();
    println!("{killed} kills, {} votes\n{summary}", confirmed.len());
    assert!(output.status.success() && killed == kills && !summary.contains("sent again: 0."));

    let votes = rows(&lab.ok(&[&["export"], &SIMULATED[..]].concat()));
    let mut stored: Vec<_> = votes
        .iter()
        .map(|vote| {
            (
                vote["participant"].clone(),
                vote["trial_index"].parse::<usize>().unwrap() + 1,
            )
        })
        .collect();
    confirmed.sort();
    stored.sort();
    assert_eq!((stored.len(), stored), (3 * people, confirmed));
    assert!(
        votes
            .iter()
            .all(|vote| vote["simulated"] == "true" && !vote["asked_q"].is_empty())
    );
    let slots: BTreeSet<usize> = votes
        .iter()
        .map(|vote| vote["slot"].parse().unwrap())
        .collect();
    assert_eq!(slots, (1..=people).collect());
    let mut groups = BTreeMap::<_, usize>::new();
    votes
        .iter()
        .for_each(|vote| *groups.entry(&vote["between_shape"]).or_default() += 1);
    assert_eq!(
        groups.into_values().collect::<Vec<_>>(),
        [3 * people / 2; 2]
    );
    assert_eq!(
        lab.ok(&[&["payments", "--finished"], &SIMULATED[..]].concat())
            .lines()
            .count(),
        people
    );
    lab.ok(&[&["status"], &SIMULATED[..]].concat());
    assert!(!lab.has("results/test"));
}

#[test]
fn other_commands_work_while_people_take_part_and_a_planted_taste_comes_through() {
    let lab = Lab::new();
    lab.ok(&["init", "--template", "turing"]);
    lab.edit(
        "experiment.toml",
        "id = \"turing\"\ntitle",
        "id = \"test\"\ntitle",
    );
    lab.edit("experiment.toml", "repeat = 8", "repeat = 3");
    let server = Server::start(&lab, &["--simulated"]);
    let pilot = |people: &str| {
        lab.command(&[
            "pilot",
            "--url",
            &server.url,
            "--participants",
            people,
            "--prefer",
            "correct=0.9",
            "--speed",
            "40",
        ])
        .stdout(Stdio::null())
        .spawn()
        .unwrap()
    };
    assert!(pilot("2").wait().unwrap().success());
    let (mut running, run) = (pilot("24"), |args: &[&str]| {
        lab.run(&[args, &SIMULATED[..]].concat())
    });
    let withdrawal = run(&["withdraw", "SIM001", "--yes"]);
    assert_eq!(withdrawal.code, Some(0), "{}", withdrawal.stderr);
    while running.try_wait().unwrap().is_none() {
        for command in ["status", "export", "report"] {
            let outcome = run(&[command]);
            assert!(
                outcome.code == Some(0) && !outcome.stderr.contains("sessions/"),
                "{command}: {}",
                outcome.stderr
            );
        }
    }
    assert!(running.wait().unwrap().success());
    let report: serde_json::Value =
        serde_json::from_str(&run(&["report", "--format", "json"]).stdout).unwrap();
    assert!(
        report["participants"] == 25
            && report["detections"][0]["correct"]["estimate"].as_f64() > Some(0.75)
    );
    assert_eq!(run(&["replay", "SIM002", "1", "--check"]).code, Some(0));
}
