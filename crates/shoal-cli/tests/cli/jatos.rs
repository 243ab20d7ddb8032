//! `shoal jatos`. The fixture has what a real JATOS server stored of three simulated people, and the
//! folder in which their study was packed. The browser tests run the page.

use std::io::{Cursor, Read, Write};

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::support::{Lab, repository, rows};

const FIXTURE: &str = "crates/shoal-cli/tests/fixtures/jatos-1";
/// The keys that each of them pressed.
const PRESSED: [&str; 3] = ["122", "211", "1"];

/// A lab with the fixture's study, and its lines as if people had sent them.
fn with_lines() -> (Lab, Vec<String>) {
    let (lab, fixture) = (Lab::new(), repository(FIXTURE));
    for name in ["experiment.toml", "text.md", "simulated-lines.txt"] {
        lab.copy_in(&fixture.join(name), name);
    }
    lab.copy_in(&fixture.join("simulated-results"), "results/test-simulated");
    let text = lab
        .read("simulated-lines.txt")
        .replace("\"is_simulated\":true", "\"is_simulated\":false");
    let lines = text
        .lines()
        .filter(|line| !line.is_empty())
        .map(str::to_owned)
        .collect();
    (lab, lines)
}

fn id_in(line: &str) -> String {
    let line: serde_json::Value = serde_json::from_str(line).unwrap();
    line["participant"].as_str().unwrap().to_owned()
}

/// Returns all that is printed.
fn import(lab: &Lab, lines: &[String]) -> String {
    lab.write("export.txt", lines.join("\n"));
    let run = lab.run(&["jatos", "import", "export.txt"]);
    assert_eq!(run.code, Some(0), "{}", run.stderr);
    lab.delete("export.txt");
    run.stdout + &run.stderr
}

fn pressed(lab: &Lab, args: &[&str]) -> Vec<String> {
    let votes = rows(&lab.ok(&[&["export"], args].concat()));
    let people = votes.chunk_by(|one, other| one["participant"] == other["participant"]);
    people
        .map(|own| own.iter().map(|vote| &*vote["position"]).collect())
        .collect()
}

fn files_in(bytes: Vec<u8>) -> Vec<(String, Vec<u8>)> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).unwrap();
    let length = archive.len();
    let file = |index| {
        let (mut file, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        (file.enclosed_name().unwrap().display().to_string(), bytes)
    };
    (0..length).map(file).collect()
}

#[test]
fn stored_lines_come_in_as_simulated_and_replay_with_the_texts_of_their_day() {
    let (lab, lines) = with_lines();
    lab.write("text.md", "# Edited since");
    lab.edit("experiment.toml", "[20, 60]", "[30, 70]");
    assert!(
        lab.ok(&["jatos", "import", "simulated-lines.txt"])
            .starts_with("Imported 3 new simulated sessions")
    );
    let (simulated, id) = (["--results", "results/test-simulated"], id_in(&lines[0]));
    assert!(!lab.has("results/test"));
    assert_eq!(pressed(&lab, &simulated), PRESSED);
    let votes = rows(&lab.ok(&[&["export"], &simulated[..]].concat()));
    assert!(
        votes
            .iter()
            .all(|vote| vote["simulated"] == "true" && vote["options"].contains("60"))
    );
    assert_eq!(votes[0]["background_why"], "'=Så");
    assert_eq!(votes[6]["session_status"], "left");
    let consent = lab.read(&format!("results/test-simulated/sessions/{id}/consent.md"));
    assert!(consent.starts_with("# Words") && consent.matches("sets cookies").count() == 1);
    for trial in ["1", "2", "3"] {
        lab.ok(&[&["replay", "--check", &id, trial], &simulated[..]].concat());
    }
}

#[test]
fn parts_doubles_and_foreign_lines_in_any_order_end_as_one_clean_import_does() {
    let (clean, lines) = with_lines();
    import(&clean, &lines);
    assert_eq!(pressed(&clean, &[]), PRESSED);
    let expected = [clean.ok(&["export"]), clean.ok(&["payments"])];
    for seed in 0..6 {
        let ((lab, _), mut random) = (with_lines(), ChaCha8Rng::seed_from_u64(seed));
        for share in [0.6, 0.8, 1.0] {
            let mut export = vec![
                "{\"rt\":512}".to_owned(),
                lines[1].replace("\"test\"", "\"other\""),
            ];
            for line in lines.iter().filter(|_| random.random_bool(share)) {
                export.extend([
                    line.clone(),
                    line.clone(),
                    line[..line.len() / 2].to_owned(),
                ]);
            }
            export.shuffle(&mut random);
            assert!(import(&lab, &export).contains("2 lines did not come from this study"));
        }
        assert_eq!(
            [lab.ok(&["export"]), lab.ok(&["payments"])],
            expected,
            "seed {seed}"
        );
        lab.ok(&["status"]);
    }
}

#[test]
fn what_stays_out_is_named() {
    let (lab, mut lines) = with_lines();
    let first = id_in(&lines[0]);
    lines.remove(3);
    let consent = lines
        .iter()
        .rposition(|line| line.contains("Consent"))
        .unwrap();
    let last = id_in(&lines.remove(consent));
    let printed = import(&lab, &lines);
    assert!(
        printed.contains(&format!(
            "{first}: the export lacks their record 4, so 2 later records stayed out"
        )),
        "{printed}"
    );
    assert!(printed.contains(&format!("{last}: the export lacks their consent")));
    assert_eq!(pressed(&lab, &[]), ["1", "211"]);

    for (from, to, cause) in [
        ("\"version\":\"v", "\"version\":\"v0", "not packed here"),
        (
            "\"checksum\":\"t",
            "\"checksum\":\"t0",
            "plans other trials",
        ),
        (
            "selected\\\":",
            "selected\\\":7",
            "not what their session asks for",
        ),
    ] {
        let (lab, lines) = with_lines();
        let printed = import(
            &lab,
            &Vec::from_iter(lines.iter().map(|line| line.replace(from, to))),
        );
        assert_eq!(printed.matches(cause).count(), 3, "{printed}");
    }
}

#[test]
fn an_archive_and_its_folder_are_read_and_a_wrong_file_is_refused() {
    let (lab, lines) = with_lines();
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (number, line) in lines.iter().enumerate() {
        let name = format!("study_result_1/comp-result_{number}/data.txt");
        lab.write(&format!("unpacked/{name}"), format!("\u{feff}{line}\r\n"));
        archive
            .start_file(name, SimpleFileOptions::default())
            .unwrap();
        archive.write_all(line.as_bytes()).unwrap();
    }
    let bytes = archive.finish().unwrap().into_inner();
    lab.write("all.jrzip", &bytes);
    lab.write("cut.jrzip", &bytes[..bytes.len() / 2]);
    lab.write("metadata.csv", "Result ID,State\n1,FINISHED\n");
    lab.write("other.txt", lines[0].replace("\"test\"", "\"fish\""));
    lab.write("newer.txt", "{\"shoal\":2,\"more\":1}");
    lab.ok(&["jatos", "pack", "-o", "study.jzip"]);
    for (file, cause) in [
        ("cut.jrzip", "cut short"),
        ("metadata.csv", "holds no answers"),
        ("other.txt", "of the study `fish`"),
        ("newer.txt", "a newer Shoal"),
        ("study.jzip", "a study to upload"),
    ] {
        let run = lab.run(&["jatos", "import", file]);
        assert!(
            run.code == Some(1) && run.stderr.contains(cause),
            "{}",
            run.stderr
        );
    }
    assert!(
        lab.ok(&["jatos", "import", "all.jrzip"])
            .starts_with("Imported 3 new sessions")
    );
    assert!(
        lab.ok(&["jatos", "import", "unpacked"])
            .contains("Already there: 3.")
    );
}

#[test]
fn a_withdrawal_reaches_the_backup_outlasts_every_import_and_names_what_jatos_has() {
    let (lab, lines) = with_lines();
    lab.edit(
        "experiment.toml",
        "[plan]",
        "backups = [\"backup\"]\n[plan]",
    );
    import(&lab, &lines);
    let id = id_in(lines.iter().find(|line| line.contains("\"bo\"")).unwrap());
    let result: u64 = id.trim_start_matches("TRY").parse().unwrap();
    assert!(lab.has(&format!("backup/sessions/{id}")));
    lab.delete("simulated-lines.txt");
    let run = lab.run(&["withdraw", &id, "--yes"]);
    assert!(
        run.code == Some(0) && run.stderr.contains(&format!("from result ID {result} on")),
        "{}",
        run.stderr
    );
    assert!(import(&lab, &lines).contains(&format!("{id}: result ID {result}, {}\n", result + 1)));
    assert_eq!(pressed(&lab, &[]), ["122", "1"]);
    assert!(!lab.has(&format!("backup/sessions/{id}")) && !lab.ok(&["payments"]).contains("bo"));
}

#[test]
fn a_backup_brings_back_what_was_packed_and_the_study_s_identity_on_jatos() {
    let (lab, lines) = with_lines();
    lab.edit(
        "experiment.toml",
        "[plan]",
        "backups = [\"backup\"]\n[plan]",
    );
    let pack = || {
        lab.ok(&["jatos", "pack", "-o", "study.jzip"]);
        files_in(std::fs::read(lab.path("study.jzip")).unwrap()).remove(0)
    };
    let description = pack();
    lab.copy_in(
        &lab.path("results/test-simulated/jatos"),
        "results/test/jatos",
    );
    lab.ok(&["backup"]);
    lab.delete("results");
    lab.ok(&["restore"]);
    import(&lab, &lines);
    assert_eq!(pressed(&lab, &[]), PRESSED);
    assert!(pack() == description);
}

#[test]
fn one_recruit_counts_once_and_two_people_with_one_id_both_count() {
    let (lab, lines) = with_lines();
    let again = Vec::from_iter(lines.iter().map(|line| line.replace("\"bo\"", "\"ANN\"")));
    assert!(import(&lab, &again).contains("The plan has 1 of its 4"));
    let votes = rows(&lab.ok(&["export"]));
    assert_eq!(
        [&votes[0]["excluded"], &votes[3]["excluded"]],
        ["", "by_hand"]
    );
    assert_eq!(lab.ok(&["payments", "--finished"]), "ann\n");
    lab.ok(&["exclude", &votes[3]["participant"], "--undo"]);
    assert!(import(&lab, &again).contains("The plan has 2 of its 4"));

    let ((lab, _), first) = (with_lines(), id_in(&lines[0]));
    let namesakes = Vec::from_iter(
        lines
            .iter()
            .map(|line| line.replace(&votes[3]["participant"], &first)),
    );
    assert!(import(&lab, &namesakes).contains(&format!("the later one goes by {first}-2")));
    assert!(!import(&lab, &namesakes).contains("goes by"));
    assert_eq!(pressed(&lab, &[]), PRESSED);
}

#[test]
fn a_pack_opens_only_what_the_folder_knows_to_be_free_and_keeps_the_slots_of_those_under_way() {
    let (lab, lines) = with_lines();
    let pack = || {
        lab.ok(&["jatos", "pack", "-o", "study.jzip"]);
        let files = files_in(std::fs::read(lab.path("study.jzip")).unwrap());
        assert!(files.iter().any(|(name, _)| name.ends_with("/4.json")));
        let (_, bundle) = files
            .iter()
            .find(|(name, _)| name.ends_with("study.json"))
            .unwrap();
        let bundle: serde_json::Value = serde_json::from_slice(bundle).unwrap();
        (
            bundle["open_slots"].to_string(),
            bundle["settled_places"].as_array().unwrap().len(),
        )
    };
    // The first has finished on JATOS, which must go on counting them.
    let first = id_in(&lines[0]);
    import(
        &lab,
        &Vec::from_iter(lines.iter().filter(|line| id_in(line) != first).cloned()),
    );
    assert_eq!(pack(), ("[1,3,4]".into(), 1));
    let advises_a_pack = || import(&lab, &lines).contains("pack and upload");
    assert!(!advises_a_pack());
    lab.ok(&["exclude", &first, "--why", "A test"]);
    assert!(advises_a_pack());
    assert_eq!((pack(), advises_a_pack()), (("[1,3,4]".into(), 2), false));
    lab.ok(&["exclude", &first, "--undo"]);
    lab.edit("experiment.toml", "participants = 4", "participants = 3");
    assert_eq!(pack(), ("[3]".into(), 2));
}

#[test]
fn a_recruit_who_erased_before_any_import_does_not_count_again() {
    let (lab, lines) = with_lines();
    let mut erasure: serde_json::Value = serde_json::from_str(&lines[0]).unwrap();
    erasure["entry"] = serde_json::json!({ "Record": "\"Erase\"" });
    let others = lines.iter().filter(|line| id_in(line) != id_in(&lines[0]));
    let export = others
        .map(|line| line.replace("\"bo\"", "\"ann\""))
        .chain([erasure.to_string()]);
    assert!(
        import(&lab, &Vec::from_iter(export))
            .contains("the recruiter's id of someone who has withdrawn")
    );
    import(&lab, &lines[..4]);
    assert_eq!(pressed(&lab, &[]), ["1"]);
    assert!(!lab.ok(&["payments"]).contains("\nann,"));
}

#[test]
fn pack_refuses_what_needs_a_server_that_decides() {
    for (template, from, to, cause) in [
        ("search", "", "", "learns from earlier participants"),
        (
            "turing",
            "feedback = false",
            "feedback = true",
            "feedback needs the right answers",
        ),
        ("thesis", "participants = 31", "", "how many will take part"),
        (
            "turing",
            "participants = 48",
            "participants = 5000",
            "JATOS takes an upload of 2 GB",
        ),
    ] {
        let lab = Lab::new();
        lab.ok(&["init", "--template", template]);
        lab.write(
            "experiment.toml",
            lab.read("experiment.toml").replace(from, to),
        );
        let run = lab.run(&["jatos", "pack", "--simulated", "-o", "study.jzip"]);
        assert!(
            run.code == Some(1) && run.stderr.contains(cause),
            "{}",
            run.stderr
        );
        assert!(!lab.has("study.jzip"));
    }
    let lab = Lab::new();
    lab.ok(&["init"]);
    assert!(
        lab.run(&["jatos", "pack", "-o", "study.jzip"])
            .stderr
            .contains("no real vote is taken")
    );
}

#[test]
fn a_bundle_names_no_level_or_file_and_is_its_own_study_on_a_shared_server() {
    let pack = |template| {
        let lab = Lab::new();
        lab.ok(&["init", "--template", template]);
        let source = lab
            .read("experiment.toml")
            .replace("participants = ", "participants = 2 # ");
        lab.write("experiment.toml", source);
        [(); 2].map(|()| {
            lab.ok(&["jatos", "pack", "--simulated", "-o", "study.jzip"]);
            files_in(std::fs::read(lab.path("study.jzip")).unwrap())
        })
    };
    let ([turing, again], [other, _], [videos, _]) =
        (pack("turing"), pack("turing"), pack("videos"));
    // The first file describes the study to JATOS.
    assert!(turing[0] == again[0] && turing[0] != other[0]);
    for (name, bytes) in turing.iter().chain(&videos) {
        assert!(
            !name.contains("stand-in") && !name.ends_with(".toml") && !name.ends_with(".csv"),
            "{name}"
        );
        if name.ends_with("/1.json") || name.ends_with("/2.json") {
            let schedule: serde_json::Value = serde_json::from_slice(bytes).unwrap();
            let trials = schedule["trials"].as_array().unwrap();
            for trial in trials.iter().filter(|trial| trial["role"] != "attention") {
                let panels = trial["panels"].as_array().unwrap();
                assert!(trial["seed"] == 0 && panels[0]["level"] == "", "{trial}");
                assert!(panels.iter().all(|panel| *panel == panels[0]));
            }
        }
    }
    let has =
        |files: &[(String, Vec<u8>)], end: &str| files.iter().any(|(name, _)| name.ends_with(end));
    assert!(has(&turing, "/2.json") && has(&turing, ".reel") && has(&videos, ".mp4"));
}
