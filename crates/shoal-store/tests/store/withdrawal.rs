//! A withdrawal erases the right person, and all of them.

use std::fs;
use std::io::Write;

use shoal_store::folder::Token;
use shoal_store::origin::OutputKind;

use crate::desk::{BLOCK, Desk, RESULTS, ids_in, worded};
use crate::support::id;

const A: &str = "a/results/test";
const B: &str = "b/results/test";
const P001: &str = "results/test/sessions/P001";

/// Two stations that were both left at the prefix P, and met at the backup `net` afterwards.
fn two_stations() -> Desk {
    let desk = Desk::new(BLOCK, 0);
    for (station, results) in [("a", A), ("b", B)] {
        desk.write(&format!("{station}/text.md"), "# Words");
        desk.write(
            &format!("{station}/experiment.toml"),
            desk.read("experiment.toml"),
        );
        desk.collect(station, 2);
        desk.open(results).back_up(&desk.path("net"), None).unwrap();
    }
    desk
}

#[test]
fn a_bare_id_of_format_1_holds_in_its_own_folder_and_only_asks_elsewhere() {
    let desk = two_stations();
    let ids = |folders: &[&str]| ids_in(&desk.table(folders));
    let renumber = |results, from, to| {
        let copies = desk.open(results);
        copies
            .store
            .renumber(&id(from), None, &id(to), &copies.every_copy())
            .unwrap();
        desk.back_up(results);
    };
    renumber(B, "P001", "B001");
    let of_b = desk.column(&[B], "session_token").pop().unwrap();
    desk.write(&format!("{B}/withdrawn.csv"), "participant\nP002\n");
    assert_eq!(ids(&[B]), ["B001"]);
    desk.delete(&format!("{B}/sessions/P002"));
    for station in [B, A, B] {
        desk.back_up(station);
    }
    let copies = desk.open(B);
    let erasure = (copies.prepare_withdrawal(&id("P002"), None))
        .and_then(|withdrawal| copies.withdraw(&withdrawal));
    let said = worded(&erasure.map_or_else(|refusal| vec![refusal], |erasure| erasure.remaining));
    assert!(
        said.contains("or someone else with the same id") && said.contains(&of_b),
        "{said}"
    );
    assert_eq!(fs::read_dir(desk.path("net/sessions")).unwrap().count(), 4);
    assert_eq!(ids(&[A]), ["P001", "P002"]);
    assert!(
        desk.results(&[A, B])
            .unwrap_err()
            .to_string()
            .contains("or someone else with the same id")
    );
    desk.restore_all(B);
    assert!(!desk.has(&format!("{B}/sessions/P002")));

    let token = Token::parse(&of_b).unwrap();
    assert_eq!(desk.erase_at("net", "P002", Some(&token)).remaining, []);
    renumber(A, "P002", "A002");
    assert_eq!(ids(&[A, B]), ["A002", "B001", "P001"]);
}

#[test]
fn every_copy_that_shoal_wrote_is_erased_and_nobody_else_s() {
    let desk = Desk::backed_up(3);
    let votes = desk.read(&format!("{P001}/votes.csv"));
    desk.copy("results/test/sessions", "results/test/sessions - Copy");
    desk.write(
        "usb/sessions/P001 (conflicted copy)/votes.csv",
        &votes[..votes.len() - 300],
    );
    desk.write("net/sessions/P001/votes (conflicted copy).csv", &votes);
    desk.write("net/sessions/P001/.DS_Store", b"\0\0Bud1");
    desk.output("results/test-exports/votes-1.csv", OutputKind::VoteTable);
    desk.output("results/test-exports/votes-1.xlsx", OutputKind::Workbook);
    desk.output(
        "results/test-exports/report-2026-03-01-120000.html",
        OutputKind::Report,
    );
    for killed in ["results/test-exports/.tmp-a1B2c3", ".tmp-d4E5f6"] {
        desk.write(killed, &votes);
    }
    desk.erase("P001");
    let mut open = vec![desk.path("")];
    while let Some(path) = open.pop() {
        match fs::read_dir(&path) {
            Ok(entries) => open.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => assert!(
                path.ends_with("withdrawn.csv")
                    || !fs::read_to_string(&path).unwrap().contains("P001"),
                "{path:?}"
            ),
        }
    }
    let left = fs::read_dir(desk.path("results/test-exports")).unwrap();
    assert_eq!(left.count(), 1);
    assert_eq!(
        desk.read("results/test-exports/votes-1.csv"),
        desk.table(&[RESULTS])
    );
    assert!(
        desk.has("results/test/sessions - Copy/P002/votes.csv") && !desk.has("net/sessions/P001")
    );
}

#[test]
fn anything_else_that_may_hold_them_is_named_and_left_until_it_is_gone() {
    let desk = Desk::backed_up(2);
    let votes = desk.read(&format!("{P001}/votes.csv"));
    let zipped = |text: &str| {
        let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        archive
            .start_file("data.csv", zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(text.as_bytes()).unwrap();
        archive.finish().unwrap().into_inner()
    };
    let utf16 = votes.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let worked_on = desk.table(&[RESULTS]).replacen('\n', ",my notes\n", 1);
    let files: [(&str, Vec<u8>); 9] = [
        ("thesis/votes.csv", votes.clone().into()),
        (
            "usb/sessions/P002/votes.csv",
            (desk.read("usb/sessions/P002/votes.csv") + &votes).into(),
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
        .for_each(|(name, bytes)| desk.write(name, bytes));
    desk.write("net/others.zip", zipped("P0012,P002"));
    desk.write("net/film.mp4", b"\0\0\0 P001 \0\xff\xfe\0\0");
    desk.write("thesis/notes.txt", "P001 came late");
    let erasure = desk.erase_at(RESULTS, "P001", None);
    let is_called_erased = |done: &String| {
        done.starts_with("Erased P001 from")
            && done.contains(&*desk.path(RESULTS).to_string_lossy())
    };
    assert!(!erasure.done.iter().any(is_called_erased), "{erasure:?}");
    let said = worded(&[erasure.remaining, erasure.warnings].concat());
    for (name, _) in files {
        assert!(said.contains(name), "{name}: {said}");
        desk.delete(name);
    }
    assert!(worded(&desk.erase("P001").warnings).contains("notes.txt"));
}

#[test]
#[cfg(unix)]
fn what_a_link_leads_to_is_erased_too() {
    let desk = Desk::backed_up(1);
    for (link, target) in [
        (P001, "home"),
        ("usb/sessions/P001/votes.csv", "linked.csv"),
    ] {
        desk.rename(link, target);
        std::os::unix::fs::symlink(desk.path(target), desk.path(link)).unwrap();
    }
    desk.erase("P001");
    assert!(!desk.has(P001) && !desk.has("home") && !desk.has("linked.csv"));
}

#[test]
fn nothing_of_the_user_s_or_of_another_person_s_is_deleted_with_them() {
    let desk = Desk::backed_up(3);
    let [own, other] =
        ["P001", "P002"].map(|id| desk.read(&format!("usb/sessions/{id}/votes.csv")));
    desk.copy(P001, "results/test/P001 vs P002");
    desk.rename("net/sessions/P003", "net/sessions/P001/P003");
    desk.write(
        "usb/sessions/P002/session.json",
        desk.read(&format!("{P001}/session.json")),
    );
    let kept = [
        ("results/test/P001 vs P002/notes.txt", "mine".into()),
        ("results/test/sessions/merged/votes.csv", own + &other),
        ("results/test/.tmp-backup/notes.txt", "mine".into()),
        (
            "results/test-exports/cleaned.csv",
            desk.table(&[RESULTS]).replace("finished", "checked"),
        ),
        ("usb/sessions/P002/votes.csv", other),
        (
            "net/sessions/P001/P003/votes.csv",
            desk.read("usb/sessions/P003/votes.csv"),
        ),
    ];
    kept.iter().for_each(|(name, text)| desk.write(name, text));
    let said = desk.erase_partly("P001");
    for (name, text) in kept {
        assert_eq!(desk.read(name), text);
    }
    for named in [
        "vs P002/notes.txt",
        "merged/votes.csv",
        "cleaned.csv",
        "P002/session.json",
    ] {
        assert!(said.contains(named), "{named}: {said}");
    }
    assert!(!desk.has(P001) && !desk.has("results/test/P001 vs P002/votes.csv"));
}

#[test]
fn a_bad_byte_hides_nobody_else_s_rows_from_the_safeguard() {
    let desk = Desk::new(&format!("{BLOCK}\nid = \"små\""), 2);
    let [own, other] = ["P001", "P002"].map(|id| format!("results/test/sessions/{id}/votes.csv"));
    let merged = [
        desk.read(&own).as_bytes(),
        desk.read(&other).as_bytes(),
        b"\xff\n",
    ]
    .concat();
    desk.write(&own, &merged);
    desk.delete("results/test/sessions/P002");
    desk.erase_partly("P001");
    assert_eq!(fs::read(desk.path(&own)).unwrap(), merged);
}

#[test]
fn a_file_of_theirs_in_a_namesake_s_folder_is_named() {
    let desk = two_stations();
    desk.write(
        "net/sessions/P002/stray.csv",
        desk.read(&format!("{B}/sessions/P002/votes.csv")),
    );
    assert!(worded(&desk.erase_at(B, "P002", None).remaining).contains("stray.csv"));
}

#[test]
fn a_withdrawal_survives_a_spreadsheet_s_dropping_the_zeros_of_an_id() {
    let desk = Desk::new(&format!("[station]\nprefix = \"0\"\n{BLOCK}"), 2);
    desk.copy("results/test", "stale");
    desk.erase_at(RESULTS, "0001", None);
    desk.edit("results/test/withdrawn.csv", "0001,", "1,");
    assert_eq!(ids_in(&desk.table(&["results/test", "stale"])), ["0002"]);
}
