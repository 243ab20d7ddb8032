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
            .contains("still exists")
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
