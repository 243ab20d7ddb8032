//! Whatever befalls the results or a backup is noticed, and mended from what is left.

use std::fs;

use shoal_store::folder::Store;

use crate::desk::{BLOCK, Desk, RESULTS, worded};

const P002: &str = "results/test/sessions/P002";

#[test]
fn whatever_is_lost_or_damaged_is_noticed_and_restored_to_the_byte() {
    type Mishap = fn(&Desk);
    let mishaps: [Mishap; 10] = [
        |desk| {
            let strangers = desk.read("results/test/sessions/P001/votes.csv");
            let votes = format!("{P002}/votes.csv");
            desk.write(
                &votes,
                desk.read(&votes) + strangers.split_once('\n').unwrap().1,
            );
        },
        |desk| desk.delete(P002),
        |desk| {
            // As format 1 left a backup.
            desk.delete(P002);
            desk.delete("usb/stations");
            desk.delete("net/stations");
        },
        |desk| desk.delete("results"),
        |desk| desk.delete(&format!("{P002}/session.json")),
        |desk| desk.delete(&format!("{P002}/consent.md")),
        |desk| desk.write(&format!("{P002}/events.jsonl"), ""),
        |desk| desk.edit(&format!("{P002}/votes.csv"), ",true,", ",false,"),
        |desk| {
            desk.edit(
                &format!("{P002}/session.json"),
                "\"slot\": 2",
                "\"slot\": 7",
            )
        },
        |desk| desk.write("results/test/withdrawn.csv", ""),
    ];
    for (number, mishap) in mishaps.into_iter().enumerate() {
        let desk = Desk::backed_up(3);
        desk.erase("P003");
        let before = desk.table(&[RESULTS]);
        mishap(&desk);
        let is_whole = desk.standing().is_ok_and(|status| status.damage.is_empty());
        assert!(!is_whole, "{number}");
        if !desk.has(RESULTS) {
            Store::remake(
                &desk.path(RESULTS),
                &Store::open(&desk.path("usb")).unwrap(),
            )
            .unwrap();
        }
        desk.restore_all(RESULTS);
        let status = desk.standing().unwrap();
        assert!(status.is_sound() && status.withdrawn.len() == 1, "{number}");
        assert_eq!(desk.table(&[RESULTS]), before, "{number}");
        assert!(desk.restore_all(RESULTS).is_empty(), "{number}");
    }
}

#[test]
fn a_restore_keeps_what_it_replaces_and_the_votes_that_the_backup_lacks() {
    let desk = Desk::backed_up(2);
    let (votes, before) = (format!("{P002}/votes.csv"), desk.table(&[RESULTS]));
    for backup in ["usb", "net"] {
        let rows: String = desk.read(&votes).split_inclusive('\n').take(3).collect();
        desk.write(&format!("{backup}/sessions/P002/votes.csv"), rows);
        desk.write(&format!("{backup}/sessions/P002/events.jsonl"), "");
    }
    desk.edit(&votes, ",true,", ",false,");
    let damaged = desk.read(&votes);
    desk.restore_all(RESULTS);
    assert_eq!(desk.table(&[RESULTS]), before);
    assert_eq!(
        desk.read("results/test/set-aside/P002 1/votes.csv.damaged"),
        damaged
    );
    desk.erase("P002");
    assert!(!desk.has("results/test/set-aside/P002 1"));
}

#[test]
fn stray_folders_and_changed_line_ends_are_no_damage_but_a_misplaced_session_is() {
    let desk = Desk::backed_up(2);
    let before = desk.table(&[RESULTS]);
    fs::create_dir(desk.path("results/test/sessions/New folder")).unwrap();
    desk.write(
        "results/test/sessions/@eaDir/P001/votes.csv@SynoEAStream",
        "x",
    );
    for session in [P002, "usb/sessions/P001"] {
        for file in fs::read_dir(desk.path(session))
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
    desk.back_up(RESULTS);
    assert!(desk.standing().unwrap().is_sound() && desk.table(&[RESULTS]) == before);
    desk.rename(P002, "results/test/sessions/New folder/P002");
    assert!(
        desk.results(&[RESULTS])
            .unwrap_err()
            .to_string()
            .contains("New folder")
    );
}

#[test]
fn a_backup_s_damaged_list_is_set_aside_and_written_anew() {
    let desk = Desk::backed_up(2);
    desk.erase("P001");
    desk.write("usb/withdrawn.csv", "rubbish");
    let status = desk.standing().unwrap();
    let (_, usb) = &status.backups[0];
    assert!(worded(&usb.as_ref().unwrap().faults).contains("`shoal backup` in a backup"));
    desk.back_up(RESULTS);
    assert_eq!(
        desk.read("usb/withdrawn.csv"),
        desk.read("results/test/withdrawn.csv")
    );
    assert_eq!(desk.read("usb/set-aside/lists 1/withdrawn.csv"), "rubbish");
}

#[test]
fn with_no_backup_a_restore_mends_the_marker_and_a_bad_byte_in_a_header() {
    let rest = "id = \"b\"\n[[question]]\nid = \"why\"\nprompt = \"Why?\"\nwhen = \"b\"\n[between]\nshape = [\"disc\", \"swimmer\"]";
    let desk = Desk::new(&format!("{BLOCK}\n{rest}"), 3);
    let header = "results/test/sessions/P002/session.json";
    let (whole, before) = (desk.read(header), desk.table(&[RESULTS]));
    let damage = |text: &str| {
        let mut bytes = whole.clone().into_bytes();
        bytes[whole.find(text).unwrap()] = 0xff;
        desk.write(header, bytes);
    };
    // Only its own line has the time of consent, so nothing tells what that was.
    damage("consent_time");
    let restoration = desk.open(RESULTS).restore(&[], false).unwrap();
    assert!(worded(&restoration.problems).contains("Connect a backup"));
    for text in ["panels", "\n  \"trials\"", " \"amount\""] {
        damage(text);
        desk.write("results/test/shoal-results.json", "{");
        desk.restore_all(RESULTS);
        assert_eq!(desk.read(header), whole);
    }
    assert!(desk.standing().unwrap().is_sound());
    assert_eq!(desk.table(&[RESULTS]), before);
}
