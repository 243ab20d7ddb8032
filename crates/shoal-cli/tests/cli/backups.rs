//! A backup is a real second copy: `shoal backup`, `status` and `restore`.

use std::fs;

use crate::support::{Lab, SMALL_BLOCK};

const P002: &str = "results/test/sessions/P002";

#[test]
fn an_unplugged_backup_is_not_made_again_until_it_is_given_up() {
    let lab = Lab::backed_up(2);
    lab.rename("usb", "unplugged");
    for is_empty_mount_point in [false, true] {
        if is_empty_mount_point {
            fs::create_dir(lab.path("usb")).unwrap();
        }
        let run = lab.run(&["backup"]);
        assert!(
            run.code == Some(1) && !run.stdout.contains("usb") && run.stdout.contains("same drive")
        );
        assert!(
            lab.fails(1, &["withdraw", "P001", "--yes"])
                .contains("usb: P001 may still be")
        );
        assert!(!lab.has("usb/sessions"));
    }
    assert!(
        lab.fails(1, &["backup", "--forget", "net"])
            .contains("still there")
    );
    lab.delete("unplugged");
    lab.ok(&["backup", "--forget", "usb"]);
    lab.ok(&["backup"]);
    assert_eq!(lab.exported_ids(&["--results", "usb"]), ["P002"]);
}

#[test]
#[cfg(unix)]
fn home_is_expanded_another_system_s_path_is_out_of_reach_and_old_copies_there_are_erased() {
    let lab = Lab::new();
    // Where format 1 put them.
    lab.study(&format!("backups = [\"./~/x\", \"./E:/x\"]\n{SMALL_BLOCK}"));
    lab.collect(2);
    lab.study(&format!(
        "backups = [\"~/x\", \"E:/x\", 'F:\\x']\n{SMALL_BLOCK}"
    ));
    lab.write(
        "results/test/shoal-results.json",
        r#"{"format":1,"study":"test","mode":"real","backups":[]}"#,
    );
    let run = lab.run(&["check"]);
    assert!(
        run.code == Some(0) && run.stderr.contains("E:/x cannot be reached"),
        "{}",
        run.stderr
    );
    assert!(
        lab.fails(1, &["backup"])
            .contains("F:/x: the folder cannot be reached")
    );
    assert!(lab.has("home/x/sessions/P001") && !lab.has("F:"));
    lab.ok(&["withdraw", "P001", "--yes"]);
    for folder in ["home/x", "~/x", "E:/x"] {
        assert!(
            !lab.has(&format!("{folder}/sessions/P001"))
                && lab.has(&format!("{folder}/sessions/P002"))
        );
    }
}

#[test]
fn whatever_is_lost_or_damaged_is_noticed_and_restored_to_the_byte() {
    type Mishap = fn(&Lab);
    let mishaps: [Mishap; 10] = [
        |lab| {
            let strangers = lab.read("results/test/sessions/P001/votes.csv");
            let votes = format!("{P002}/votes.csv");
            lab.write(
                &votes,
                lab.read(&votes) + strangers.split_once('\n').unwrap().1,
            );
        },
        |lab| lab.delete(P002),
        |lab| {
            // As format 1 left a backup.
            lab.delete(P002);
            lab.delete("usb/stations");
            lab.delete("net/stations");
        },
        |lab| lab.delete("results"),
        |lab| lab.delete(&format!("{P002}/session.json")),
        |lab| lab.delete(&format!("{P002}/consent.md")),
        |lab| lab.write(&format!("{P002}/events.jsonl"), ""),
        |lab| lab.edit(&format!("{P002}/votes.csv"), ",true,", ",false,"),
        |lab| {
            lab.edit(
                &format!("{P002}/session.json"),
                "\"slot\": 2",
                "\"slot\": 7",
            )
        },
        |lab| lab.write("results/test/withdrawn.csv", ""),
    ];
    for (number, mishap) in mishaps.into_iter().enumerate() {
        let lab = Lab::backed_up(3);
        lab.ok(&["withdraw", "P003", "--yes"]);
        let before = lab.ok(&["export"]);
        mishap(&lab);
        let run = lab.run(&["status"]);
        assert!(
            run.code == Some(1) && !run.stdout.contains("all whole"),
            "{number}: {}",
            run.stdout
        );
        lab.ok(&["restore"]);
        assert!(lab.ok(&["status"]).contains("Withdrawn     1"), "{number}");
        assert_eq!(lab.ok(&["export"]), before, "{number}");
        assert_eq!(lab.ok(&["restore"]), "Nothing needed restoring.\n");
    }
}

#[test]
fn a_restore_keeps_what_it_replaces_and_the_votes_that_the_backup_lacks() {
    let lab = Lab::backed_up(2);
    let (votes, before) = (format!("{P002}/votes.csv"), lab.ok(&["export"]));
    for backup in ["usb", "net"] {
        let rows: String = lab.read(&votes).split_inclusive('\n').take(3).collect();
        lab.write(&format!("{backup}/sessions/P002/votes.csv"), rows);
        lab.write(&format!("{backup}/sessions/P002/events.jsonl"), "");
    }
    lab.edit(&votes, ",true,", ",false,");
    let damaged = lab.read(&votes);
    lab.ok(&["restore"]);
    assert_eq!(lab.ok(&["export"]), before);
    assert_eq!(
        lab.read("results/test/set-aside/P002 1/votes.csv.damaged"),
        damaged
    );
    lab.ok(&["withdraw", "P002", "--yes"]);
    assert!(!lab.has("results/test/set-aside/P002 1"));
}

#[test]
fn a_restore_brings_back_nobody_who_withdrew_and_no_other_station_unasked() {
    let lab = Lab::backed_up(2);
    lab.write("b/text.md", "# Words");
    lab.write(
        "b/experiment.toml",
        lab.read("experiment.toml")
            .replace("\"usb\", \"net\"", "\"../net\""),
    );
    lab.collect_at("b", [None]);
    assert!(
        lab.ok(&["status"])
            .contains("1 session from other stations")
    );
    lab.rename("usb", "unplugged");
    lab.fails(1, &["withdraw", "P001", "--yes"]);
    lab.rename("unplugged", "usb");
    lab.delete("results/test/withdrawn.csv");
    lab.ok(&["restore"]);
    assert_eq!(lab.exported_ids(&[]), ["P002"]);
    lab.ok(&["restore", "--all"]);
    assert_eq!(lab.exported_ids(&[]), ["P002", "P003"]);
}

#[test]
fn stray_folders_and_changed_line_ends_are_no_damage_but_a_misplaced_session_is() {
    let lab = Lab::backed_up(2);
    let before = lab.ok(&["export"]);
    fs::create_dir(lab.path("results/test/sessions/New folder")).unwrap();
    lab.write(
        "results/test/sessions/@eaDir/P001/votes.csv@SynoEAStream",
        "x",
    );
    for session in [P002, "usb/sessions/P001"] {
        for file in fs::read_dir(lab.path(session))
            .unwrap()
            .map(|entry| entry.unwrap().path())
        {
            fs::write(
                &file,
                fs::read_to_string(&file).unwrap().replace('\n', "\r\n"),
            )
            .unwrap();
        }
    }
    lab.ok(&["backup"]);
    assert!(lab.ok(&["status"]).contains("all whole") && lab.ok(&["export"]) == before);
    lab.rename(P002, "results/test/sessions/New folder/P002");
    assert!(lab.fails(1, &["export"]).contains("New folder"));
}

#[test]
fn an_unplugged_backup_is_not_forgotten_with_the_marker_or_the_whole_folder() {
    for (lost, first) in [
        ("results", "restore"),
        ("results/test/shoal-results.json", "backup"),
    ] {
        let lab = Lab::backed_up(2);
        lab.rename("usb", "unplugged");
        lab.delete(lost);
        lab.run(&[first]);
        assert!(
            lab.fails(1, &["withdraw", "P001", "--yes"])
                .contains("usb: P001 may still be")
        );
        lab.fails(1, &["backup"]);
        assert!(!lab.has("usb"));
    }
}

#[test]
fn a_restore_from_one_folder_heeds_the_others_lists_and_remembers_it() {
    let lab = Lab::backed_up(2);
    lab.copy_in(&lab.path("usb"), "home/stale");
    lab.fails(1, &["withdraw", "P001", "--yes"]);
    lab.delete("results");
    lab.ok(&["restore", "--from", "home/stale"]);
    assert!(!lab.has("home/stale/sessions/P001"));
    assert_eq!(lab.exported_ids(&[]), ["P002"]);
    lab.ok(&["withdraw", "P002", "--yes"]);
    assert!(!lab.has("home/stale/sessions/P002"));
}

#[test]
fn export_and_report_name_a_session_that_only_the_backup_has() {
    let lab = Lab::backed_up(2);
    lab.delete(P002);
    for command in ["export", "report"] {
        assert_eq!(lab.run(&[command]).stderr.matches("has lost it").count(), 1);
    }
}

#[test]
fn a_backup_s_damaged_list_is_set_aside_and_written_anew() {
    let lab = Lab::backed_up(2);
    lab.ok(&["withdraw", "P001", "--yes"]);
    lab.write("usb/withdrawn.csv", "rubbish");
    assert!(
        lab.fails(1, &["status"])
            .contains("`shoal backup` in a backup")
    );
    lab.ok(&["backup"]);
    assert_eq!(
        lab.read("usb/withdrawn.csv"),
        lab.read("results/test/withdrawn.csv")
    );
    assert_eq!(lab.read("usb/set-aside/lists 1/withdrawn.csv"), "rubbish");
}
