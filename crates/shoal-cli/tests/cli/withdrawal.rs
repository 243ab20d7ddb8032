//! `shoal withdraw` and `shoal renumber`: the right person, and all of them.

use std::io::Write;

use crate::support::{Lab, SMALL_BLOCK, rows};

const A: &str = "a/results/test";
const B: &str = "b/results/test";
const P001: &str = "results/test/sessions/P001";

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
fn a_bare_id_of_format_1_holds_in_its_own_folder_and_only_asks_elsewhere() {
    let lab = two_stations();
    lab.ok(&["renumber", "P001", "B001", "--results", B]);
    let of_b = token(&lab, B, "P002");
    lab.write(&format!("{B}/withdrawn.csv"), "participant\nP002\n");
    assert_eq!(lab.exported_ids(&["--results", B]), ["B001"]);
    lab.delete(&format!("{B}/sessions/P002"));
    for station in [B, A, B] {
        lab.ok(&["backup", "--results", station]);
    }
    let said = lab.fails(1, &["withdraw", "P002", "--results", B, "--yes"]);
    assert!(
        said.contains("or a namesake") && said.contains(&of_b),
        "{said}"
    );
    assert_eq!(
        std::fs::read_dir(lab.path("net/sessions")).unwrap().count(),
        4
    );
    assert_eq!(lab.exported_ids(&["--results", A]), ["P001", "P002"]);
    assert!(
        lab.fails(1, &["export", "--results", A, B])
            .contains("or a namesake")
    );
    lab.ok(&["restore", "--results", B]);
    assert!(!lab.has(&format!("{B}/sessions/P002")));

    lab.ok(&[
        "withdraw",
        "P002",
        "--results",
        "net",
        "--session",
        &of_b,
        "--yes",
    ]);
    lab.ok(&["renumber", "P002", "A002", "--results", A]);
    assert_eq!(
        lab.exported_ids(&["--results", A, B]),
        ["A002", "B001", "P001"]
    );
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
fn every_copy_that_shoal_wrote_is_erased_and_nobody_else_s() {
    let lab = Lab::backed_up(3);
    let votes = lab.read(&format!("{P001}/votes.csv"));
    lab.copy_in(
        &lab.path("results/test/sessions"),
        "results/test/sessions - Copy",
    );
    lab.write(
        "usb/sessions/P001 (conflicted copy)/votes.csv",
        &votes[..votes.len() - 300],
    );
    lab.write("net/sessions/P001/votes (conflicted copy).csv", &votes);
    lab.write("net/sessions/P001/.DS_Store", b"\0\0Bud1");
    for file in ["votes-1.csv", "votes-1.xlsx"] {
        lab.ok(&["export", "-o", &format!("results/test-exports/{file}")]);
    }
    lab.ok(&[
        "report",
        "-o",
        "results/test-exports/report-2026-03-01-120000.html",
    ]);
    for killed in ["results/test-exports/.tmp-a1B2c3", ".tmp-d4E5f6"] {
        lab.write(killed, &votes);
    }
    lab.ok(&["withdraw", "P001", "--yes"]);
    let mut open = vec![lab.path("")];
    while let Some(path) = open.pop() {
        match std::fs::read_dir(&path) {
            Ok(entries) => open.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => assert!(
                path.ends_with("withdrawn.csv")
                    || !std::fs::read_to_string(&path).unwrap().contains("P001"),
                "{path:?}"
            ),
        }
    }
    let left = std::fs::read_dir(lab.path("results/test-exports")).unwrap();
    assert_eq!(left.count(), 1);
    assert_eq!(
        lab.read("results/test-exports/votes-1.csv"),
        lab.ok(&["export"])
    );
    assert!(
        lab.has("results/test/sessions - Copy/P002/votes.csv") && !lab.has("net/sessions/P001")
    );
}

#[test]
fn anything_else_that_may_hold_them_is_named_and_left_until_it_is_gone() {
    let lab = Lab::backed_up(2);
    let votes = lab.read(&format!("{P001}/votes.csv"));
    let zipped = |text: &str| {
        let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        archive
            .start_file("data.csv", zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(text.as_bytes()).unwrap();
        archive.finish().unwrap().into_inner()
    };
    let utf16 = votes.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let worked_on = lab.ok(&["export"]).replacen('\n', ",my notes\n", 1);
    let files: [(&str, Vec<u8>); 9] = [
        ("thesis/votes.csv", votes.clone().into()),
        (
            "usb/sessions/P002/votes.csv",
            (lab.read("usb/sessions/P002/votes.csv") + &votes).into(),
        ),
        ("results/test/sessions/loose.csv", votes.clone().into()),
        ("results/test/old.zip", zipped(&votes)),
        ("results/test.zip", zipped(&votes)),
        ("results/test-exports/mine.csv", worked_on.into()),
        ("usb/notes/unicode.txt", utf16),
        ("usb/all.7z", b"7z".into()),
        ("net/sessions/P002/stray.csv", votes.clone().into()),
    ];
    files
        .iter()
        .for_each(|(name, bytes)| lab.write(name, bytes));
    lab.write("net/others.zip", zipped("P0012,P002"));
    lab.write("net/film.mp4", b"\0\0\0 P001 \0\xff\xfe\0\0");
    lab.write("thesis/notes.txt", "P001 came late");
    let run = lab.run(&["withdraw", "P001", "--yes"]);
    assert!(
        run.code == Some(1) && !run.stdout.contains("Erased P001 from results"),
        "{}",
        run.stdout
    );
    for (name, _) in files {
        assert!(
            run.stderr.replace('\\', "/").contains(name),
            "{name}: {}",
            run.stderr
        );
        lab.delete(name);
    }
    let run = lab.run(&["withdraw", "P001", "--yes"]);
    assert!(
        run.code == Some(0) && run.stderr.contains("notes.txt"),
        "{}",
        run.stderr
    );
}

#[test]
#[cfg(unix)]
fn what_a_link_leads_to_is_erased_too() {
    let lab = Lab::backed_up(1);
    for (link, target) in [
        (P001, "home"),
        ("usb/sessions/P001/votes.csv", "linked.csv"),
    ] {
        lab.rename(link, target);
        std::os::unix::fs::symlink(lab.path(target), lab.path(link)).unwrap();
    }
    lab.ok(&["withdraw", "P001", "--yes"]);
    assert!(!lab.has(P001) && !lab.has("home") && !lab.has("linked.csv"));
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
fn nothing_of_the_user_s_or_of_another_person_s_is_deleted_with_them() {
    let lab = Lab::backed_up(3);
    let [own, other] = ["P001", "P002"].map(|id| lab.read(&format!("usb/sessions/{id}/votes.csv")));
    lab.copy_in(&lab.path(P001), "results/test/P001 vs P002");
    lab.rename("net/sessions/P003", "net/sessions/P001/P003");
    lab.write(
        "usb/sessions/P002/session.json",
        lab.read(&format!("{P001}/session.json")),
    );
    let kept = [
        ("results/test/P001 vs P002/notes.txt", "mine".into()),
        ("results/test/sessions/merged/votes.csv", own + &other),
        ("results/test/.tmp-backup/notes.txt", "mine".into()),
        (
            "results/test-exports/cleaned.csv",
            lab.ok(&["export"]).replace("finished", "checked"),
        ),
        ("usb/sessions/P002/votes.csv", other),
        (
            "net/sessions/P001/P003/votes.csv",
            lab.read("usb/sessions/P003/votes.csv"),
        ),
    ];
    kept.iter().for_each(|(name, text)| lab.write(name, text));
    let said = lab
        .fails(1, &["withdraw", "P001", "--yes"])
        .replace('\\', "/");
    for (name, text) in kept {
        assert_eq!(lab.read(name), text);
    }
    for named in [
        "vs P002/notes.txt",
        "merged/votes.csv",
        "cleaned.csv",
        "P002/session.json",
    ] {
        assert!(said.contains(named), "{named}: {said}");
    }
    assert!(!lab.has(P001) && !lab.has("results/test/P001 vs P002/votes.csv"));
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
fn a_file_of_theirs_in_a_namesake_s_folder_is_named() {
    let lab = two_stations();
    lab.write(
        "net/sessions/P002/stray.csv",
        lab.read(&format!("{B}/sessions/P002/votes.csv")),
    );
    assert!(
        lab.fails(1, &["withdraw", "P002", "--results", B, "--yes"])
            .contains("stray.csv")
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

#[test]
fn a_withdrawal_survives_a_spreadsheet_s_dropping_the_zeros_of_an_id() {
    let lab = Lab::new();
    lab.study(&format!("[station]\nprefix = \"0\"\n{SMALL_BLOCK}"));
    lab.collect(2);
    lab.copy_in(&lab.path("results/test"), "stale");
    lab.run(&["withdraw", "0001", "--yes"]);
    lab.edit("results/test/withdrawn.csv", "0001,", "1,");
    assert_eq!(
        lab.exported_ids(&["--results", "results/test", "stale"]),
        ["0002"]
    );
}
