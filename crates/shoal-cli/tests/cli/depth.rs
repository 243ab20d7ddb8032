//! 3D from the command line: models, recordings and designs.

use crate::support::{Lab, SMALL_BLOCK, rows};

/// Three fish climb a helix of radius 4 bodies, at 3 bodies a second round it and 1 upwards.
fn helix(lab: &Lab) {
    let mut text = String::from("frame,id,x,y,z\n");
    for (frame, id) in (0..=480).flat_map(|frame| (0..3).map(move |id| (frame, id))) {
        let seconds = f64::from(frame) / 24.0;
        let (sin, cos) = (0.75 * seconds).sin_cos();
        text += &format!(
            "{frame},{id},{},{},{}\n",
            40.0 * cos,
            40.0 * sin,
            10.0 * seconds + 20.0 * f64::from(id)
        );
    }
    lab.write("fish.csv", text);
}

const TRACKS: [&str; 5] = ["fish.csv", "--fps", "24", "--body-length", "10"];
const REAL: &str = "[stimulus.real]\ntracks = \"fish.csv\"\nfps = 24\nbody_length = 10\n";

#[test]
fn a_recording_is_measured_with_its_depth() {
    let lab = Lab::new();
    helix(&lab);
    for (z, speed, spacing) in [
        ("up", 10_f64.sqrt(), 2.0),
        ("down", 10_f64.sqrt(), 2.0),
        ("ignore", 3.0, 0.0),
    ] {
        let found = lab.json(&[&["measure", "--z", z, "--format", "json"][..], &TRACKS].concat());
        for (key, expected) in [("speed", speed), ("nearest_neighbour", spacing)] {
            assert!(
                (found[key].as_f64().unwrap() - expected).abs() < 0.01,
                "{z}: {found}"
            );
        }
    }
    let refusal = lab.fails(
        1,
        &[&["fit", "--model", "burst-coast"][..], &TRACKS].concat(),
    );
    assert!(
        refusal.contains("is flat, and the recording has depth"),
        "{refusal}"
    );
}

#[test]
fn a_trajectory_in_3d_has_z_and_measures_as_it_was_simulated() {
    let lab = Lab::new();
    lab.ok(&[
        "simulate",
        "--set",
        "model=zones",
        "--steps",
        "1200",
        "--trajectory",
        "zones.csv",
    ]);
    assert!(lab.read("zones.csv").starts_with("tick,boid,x,y,z\n"));
    let speed = lab.json(&["measure", "zones.csv", "--format", "json"])["speed"]
        .as_f64()
        .unwrap();
    assert!((speed - 3.0).abs() < 0.01, "{speed}");
}

#[test]
fn a_simulation_beside_a_3d_recording_takes_its_depth() {
    let lab = Lab::new();
    helix(&lab);
    let detect = "[[trial]]\nkind = \"detect\"\nprompt = \"?\"\nreal = \"real\"\nmin_view_seconds = 1\nvary = { model = [\"boids\", \"burst-coast\"] }";
    lab.study(&format!("{REAL}z = \"up\"\n{detect}"));
    let warnings = lab.run(&["check"]).stderr;
    assert_eq!(warnings.matches("bodies deep").count(), 1, "{warnings}");
    lab.collect(1);
    for vote in rows(&lab.ok(&["export"])) {
        lab.ok(&["replay", "P001", &vote["trial_index"], "--check"]);
    }
    // 240 units and a body more on each side, where a body is 16 and not 10.
    let votes = rows(&lab.ok(&["export"]));
    assert!(
        votes
            .iter()
            .filter(|vote| vote["model"] != "burst-coast")
            .all(|vote| (410.0..=416.0).contains(&vote["depth"].parse().unwrap()))
    );
}

#[test]
fn depth_can_be_a_named_stimulus_a_group_or_a_search_and_checks_follow_it() {
    let trial = "[[trial]]\nprompt = \"?\"\nrepeat = 4\n";
    for (study, prefer, finding) in [
        (
            format!(
                "[stimulus.flat]\n[stimulus.deep]\ndepth = 500\n{trial}vary = {{ stimulus = [\"flat\", \"deep\"] }}"
            ),
            "stimulus=deep",
            "People chose “deep” most often",
        ),
        (
            format!("[between]\ndepth = [0, 500]\n{trial}vary = {{ separation = [20, 50, 80] }}"),
            "separation=20@depth=0,separation=80@depth=500",
            "the answers depended on depth",
        ),
        (
            format!(
                "{trial}kind = \"search\"\nsearch = {{ depth = [100, 900], max_pitch = [5, 60] }}"
            ),
            "depth=500,max_pitch=30",
            "max pitch",
        ),
    ] {
        let lab = Lab::new();
        lab.study(&format!("[schedule]\nattention_checks = 1\n{study}"));
        let report = lab
            .ok(&["pilot", "--prefer", prefer, "--results", "pilot"])
            .replace('_', " ");
        assert!(report.contains(finding), "{report}");
        for check in rows(&lab.ok(&["export", "--results", "pilot"]))
            .iter()
            .filter(|vote| vote["role"] == "attention")
        {
            assert_eq!(
                check["depth"] == "0",
                check.get("between_depth").is_some_and(|depth| depth == "0")
            );
        }
    }
}

#[test]
fn a_table_with_votes_from_vr_says_that_it_pools_them() {
    let lab = Lab::new();
    let mut table = String::from("participant,factor,options,choice,medium\n");
    for (person, trial) in (0..12).flat_map(|person| (0..2).map(move |trial| (person, trial))) {
        let medium = ["screen", "vr"][usize::from(person < 5 || person == 5 && trial == 0)];
        table += &format!("p{person},speed{trial},1|2,{},{medium}\n", 1 + person % 2);
    }
    lab.write("votes.csv", table);
    let report = lab.json(&["report", "votes.csv", "--by", "medium", "--format", "json"]);
    assert_eq!(
        ["screen", "vr", "both"].map(|key| report["media"][key].as_u64().unwrap()),
        [6, 5, 1]
    );
    assert_eq!(report["by"][0]["groups"].as_array().unwrap().len(), 3);
    assert!(
        lab.ok(&["report", "votes.csv"])
            .contains("Votes from VR and from screens are pooled")
    );
}

#[test]
#[cfg(any(target_os = "linux", not(feature = "gui")))] // Elsewhere a window opens to say so, and waits.
fn the_window_refuses_a_study_that_requires_vr() {
    let lab = Lab::new();
    lab.study(&format!("[online]\nvr = \"require\"\n{SMALL_BLOCK}"));
    let refusal = lab.fails(1, &["run"]);
    assert!(
        refusal.contains("requires VR, which only the web page has") && !lab.has("results"),
        "{refusal}"
    );
}
