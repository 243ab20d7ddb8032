//! `shoal withdraw` and `shoal renumber`: the right person, and all of them.

use crate::support::{Lab, SMALL_BLOCK, rows};

const A: &str = "a/results/test";
const B: &str = "b/results/test";

/// Two stations that were both left at the prefix P, and met at the backup `net` afterwards.
fn two_stations() -> Lab {
    let lab = Lab::new();
    lab.study(SMALL_BLOCK);
    for station in ["a", "b"] {
        let file = format!("{station}/experiment.toml");
        lab.write(&format!("{station}/text.md"), "# Words");
        lab.write(&file, lab.read("experiment.toml"));
        lab.collect_at(station, [None, None]);
        lab.edit(&file, "[[trial]]", "backups = [\"../net\"]\n[[trial]]");
        lab.ok(&["backup", "--experiment", &file]);
    }
    lab
}

fn token(lab: &Lab, results: &str, id: &str) -> String {
    let votes = rows(&lab.ok(&["export", "--results", results]));
    votes.iter().find(|vote| vote["participant"] == id).unwrap()["session_token"].clone()
}

#[test]
fn a_withdrawal_leaves_a_namesake_in_the_backup_and_the_export() {
    let lab = two_stations();
    let (of_a, of_b) = (token(&lab, A, "P002"), token(&lab, B, "P002"));
    lab.ok(&["export", "--results", A, "-o", "a.csv"]);
    for _ in 0..2 {
        let run = lab.run(&["withdraw", "P002", "--results", B, "--yes"]);
        assert!(
            run.code == Some(0) && run.stderr.contains("left alone"),
            "{}",
            run.stderr
        );
        [A, B]
            .iter()
            .for_each(|station| drop(lab.ok(&["backup", "--results", station])));
    }
    lab.ok(&["renumber", "P001", "B001", "--results", B]);
    for inputs in [&["--results", A, B][..], &["--results", "net"]] {
        let votes = lab.ok(&[&["export"], inputs].concat());
        assert!(votes.contains(&of_a) && !votes.contains(&of_b));
        assert_eq!(lab.exported_ids(inputs), ["B001", "P001", "P002"]);
    }
    lab.ok(&["status", "--results", A]);
    assert_eq!(
        lab.json(&["report", B, "a.csv", "--format", "json"])["participants"],
        3
    );
}

#[test]
fn a_clash_is_named_and_renumbering_lets_both_be_analysed_and_withdrawn() {
    let lab = two_stations();
    lab.ok(&["export", "--results", B, "-o", "before.csv"]);
    assert!(
        lab.fails(1, &["export", "--results", A, B])
            .contains("shoal renumber \"P001\"")
    );
    assert!(
        lab.run(&["status", "--results", A])
            .stderr
            .contains("also names a different session")
    );
    assert!(
        lab.fails(1, &["renumber", "P001", "p002", "--results", B])
            .contains("has been used")
    );
    let stored = lab.read(&format!("{B}/sessions/P001/votes.csv"));
    for (id, new) in [("P001", "X"), ("X", "B001"), ("P002", "B002")] {
        lab.ok(&["renumber", id, new, "--results", B]);
    }
    assert_eq!(lab.read(&format!("{B}/sessions/P001/votes.csv")), stored);
    assert_eq!(
        lab.exported_ids(&["--results", A, B]),
        ["B001", "B002", "P001", "P002"]
    );
    assert_eq!(
        lab.json(&["report", "net", "before.csv", "--format", "json"])["participants"],
        4
    );
    lab.ok(&["replay", "B001", "1", "--check", "--results", "net"]);

    // Both know themselves as P002.
    let of_b = token(&lab, "net", "B002");
    assert!(
        lab.fails(1, &["withdraw", "P002", "--results", "net", "--yes"])
            .contains(&of_b)
    );
    lab.ok(&[
        "withdraw",
        "P002",
        "--results",
        "net",
        "--session",
        &of_b,
        "--yes",
    ]);
    assert_eq!(
        lab.exported_ids(&["--results", A, B, "net"]),
        ["B001", "P001", "P002"]
    );
    assert!(!lab.has(&format!("{B}/sessions/P002")));
}

#[test]
fn a_table_with_no_tokens_is_asked_about_and_never_silently_cut() {
    let lab = Lab::backed_up(2);
    lab.ok(&["withdraw", "P001", "--yes"]);
    lab.write(
        "old.csv",
        "participant,factor,options,choice\nP001,speed,1|2,2\n",
    );
    assert!(
        lab.fails(1, &["report", "results/test", "old.csv"])
            .contains("has withdrawn")
    );
}

#[test]
fn a_folder_that_took_the_results_place_is_found_by_withdraw_status_and_restore() {
    let lab = Lab::new();
    lab.study(SMALL_BLOCK);
    lab.collect(1);
    lab.write(
        "experiment.toml",
        lab.read("experiment.toml") + "\n[station]\nprefix = \"Q\"",
    );
    lab.rename("results/test", "first");
    lab.collect(2);
    lab.rename("results/test", "rescue");
    lab.rename("first", "results/test");
    shoal_store::copies::moves::note(
        &lab.path("home"),
        &lab.path("results/test"),
        &lab.path("rescue"),
    )
    .unwrap();
    lab.ok(&["withdraw", "Q001", "--yes"]);
    assert!(!lab.has("rescue/sessions/Q001"));
    assert!(lab.run(&["export"]).stderr.contains("lacks some of them"));
    lab.ok(&["restore"]);
    assert_eq!(lab.exported_ids(&[]), ["P001", "Q002"]);
    assert_eq!(lab.run(&["export"]).stderr, "");
    lab.rename("rescue", "unplugged");
    assert!(
        lab.fails(1, &["withdraw", "Q002", "--yes"])
            .contains("rescue")
    );
}

#[test]
fn another_station_s_person_is_erased_only_by_their_token() {
    let lab = two_stations();
    lab.collect_at("a", [None]);
    let of_a = token(&lab, A, "P003");
    assert!(
        lab.fails(1, &["withdraw", "P003", "--results", B, "--yes"])
            .contains(&of_a)
    );
    // Format 1 kept no record of whose they were. Nor is the other station in the study's folder.
    lab.delete("experiment.toml");
    lab.delete("net/stations");
    lab.fails(1, &["withdraw", "P003", "--results", B, "--yes"]);
    lab.ok(&["restore", "--results", B]);
    assert!(lab.has("net/sessions/P003") && !lab.has(&format!("{B}/sessions/P003")));
    lab.ok(&[
        "withdraw",
        "P003",
        "--results",
        B,
        "--session",
        &of_a,
        "--yes",
    ]);
    // So that a program which knows no tokens refuses the folder.
    assert!(lab.read("net/shoal-results.json").contains("\"format\": 3"));

    lab.write(&format!("{A}/loose.csv"), "P003");
    lab.ok(&[
        "export",
        "--results",
        A,
        "-o",
        "a/results/test-exports/votes.csv",
    ]);
    let run = lab.run(&["backup", "--results", A]);
    assert!(
        run.code == Some(1)
            && run.stdout.contains("P003 has withdrawn")
            && run.stderr.contains("loose.csv")
    );
    let export = lab.read("a/results/test-exports/votes.csv");
    assert!(
        !lab.has(&format!("{A}/sessions/P003"))
            && export.contains("P002")
            && !export.contains("P003")
    );
}

#[test]
fn a_station_that_is_gone_can_be_given_up() {
    let lab = two_stations();
    lab.ok(&["restore", "--all", "--results", A]);
    lab.ok(&["backup", "--results", A]);
    let withdraw = ["withdraw", "P002", "--results", B, "--yes"];
    lab.delete("a");
    assert!(lab.fails(1, &withdraw).contains("--forget"));
    lab.ok(&["backup", "--results", B, "--forget", A]);
    lab.ok(&withdraw);
}
