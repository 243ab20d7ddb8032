//! Never regenerate these fixtures: they stand for the folders that users have.

use crate::support::{Lab, repository, rows};

fn opens_exports_and_replays(fixture: &str) -> Lab {
    let lab = Lab::new();
    lab.copy_in(
        &repository("crates/shoal-cli/tests/fixtures").join(fixture),
        "",
    );
    let stored = ["--results", "simulated-results"];
    assert!(
        lab.ok(&[&["status"], &stored[..]].concat())
            .contains("Withdrawn     1  SIM002")
    );
    let (now, then) = (
        rows(&lab.ok(&[&["export"], &stored[..]].concat())),
        rows(&lab.read("simulated-votes.csv")),
    );
    assert_eq!(now.len(), then.len());
    let header = |csv: &str| csv.lines().next().unwrap().to_owned();
    assert!(
        header(&lab.ok(&[&["export"], &stored[..]].concat()))
            .starts_with(&header(&lab.read("simulated-votes.csv"))),
        "released columns keep their places"
    );
    for (now, then) in now.iter().zip(&then) {
        assert!(
            then.iter().all(|(column, cell)| now[column] == *cell),
            "{then:?}"
        );
        if !then.contains_key("clip") || fixture == "format-3" {
            let shown = |name: &str| now["options"].split('|').any(|level| level == name);
            let clip = ["flat", "deep"].into_iter().find(|name| shown(name));
            assert_eq!(
                now["clip"],
                clip.map_or(String::new(), |name| format!("{name}.csv"))
            );
            assert_eq!(now["clip_start_seconds"].is_empty(), clip.is_none());
        }
        let replay = lab.ok(&[
            &[
                "replay",
                &then["participant"],
                &then["trial_index"],
                "--check",
            ],
            &stored[..],
        ]
        .concat());
        assert!(replay.contains(&then["state_hash"]));
    }
    if fixture == "format-2" {
        // It shows models beside recordings, so it takes the upgrade step.
        lab.edit(
            "experiment.toml",
            "[study]",
            "[study]\nkeep_old_stimuli = true",
        );
    }
    assert!(
        lab.ok(&["check"]).contains(&then[0]["design"]),
        "an update must not change a study's design"
    );
    assert_eq!(
        lab.json(&["report", "simulated-results", "--format", "json"])["simulated"],
        true
    );
    lab.ok(&[&["pilot", "--participants", "1"], &stored[..]].concat());
    lab
}

#[test]
fn a_folder_of_format_1_opens_exports_and_replays() {
    opens_exports_and_replays("format-1");
}

#[test]
fn a_folder_with_videos_and_each_way_to_answer_does_too() {
    opens_exports_and_replays("format-3-answers");
}

/// It has a model matched to a recording, an exclusion, a gap, and the record of its export.
#[test]
fn a_folder_of_format_3_does_too_and_its_export_is_found() {
    let lab = opens_exports_and_replays("format-3");
    let run = lab.run(&["status", "--results", "simulated-results"]);
    assert!(
        run.stdout.contains("SIM003 (by hand: =came late, twice)")
            && run.stderr.contains("cost SIM004 1 vote")
    );
    let erased = lab.ok(&[
        "withdraw",
        "SIM001",
        "--yes",
        "--results",
        "simulated-results",
    ]);
    assert!(
        erased.contains("Took the rows of SIM001 out of")
            && !lab.read("simulated-votes.csv").contains("SIM001")
    );
}

/// It has recordings, each model, 3D, a search, groups, and sessions online and in VR.
#[test]
fn a_folder_of_format_2_does_too_and_its_lists_are_read() {
    let lab = opens_exports_and_replays("format-2");
    let run = |args: &[&str]| {
        let run = lab.run(&[args, &["--results", "simulated-results"]].concat());
        run.stdout + &run.stderr
    };
    assert!(run(&["payments"]).contains("simulated-b4ea66575bc8,SIM040,finished"));
    assert!(
        !lab.has("simulated-results/private"),
        "it is what people share"
    );
    let stored = repository("crates/shoal-cli/tests/fixtures/format-2/simulated-results/private");
    let ids = std::fs::read_dir(stored.join("recruiter-ids")).unwrap();
    let ids: Vec<_> = ids.map(|entry| entry.unwrap().path()).collect();
    assert!(!ids.is_empty());
    for file in ids {
        let moved = lab
            .path("simulated-results-private")
            .join(file.strip_prefix(&stored).unwrap());
        assert_eq!(std::fs::read(moved).unwrap(), std::fs::read(file).unwrap());
    }
    lab.rename("simulated-results-private", "left behind");
    assert!(run(&["status"]).contains("recruiters' ids is missing"));
    lab.rename("left behind", "simulated-results-private");
    assert!(run(&["withdraw", "SIM040", "--yes"]).contains("kept no record of its exports"));
    assert!(run(&["replay", "SIM003", "1", "--check"]).contains("saw this in VR"));

    // As a backup, it knows another station that has held this session.
    lab.copy_in(&lab.path("simulated-results"), "copy");
    let quoted = |name| serde_json::to_string(&lab.path(name).canonicalize().unwrap()).unwrap();
    let moves = lab
        .read("moves.json")
        .replace("\"FROM\"", &quoted("simulated-results"))
        .replace("\"TO\"", &quoted("copy"));
    lab.write("home/shoal-results/moves.json", moves);
    let erased = run(&["withdraw", "SIM001", "--yes"]);
    assert!(
        erased.contains("/studies/everything/results on lab-2") && !lab.has("copy/sessions/SIM001"),
        "{erased}"
    );
}
