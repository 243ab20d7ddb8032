//! A restore loses no vote that the results folder has.

use std::fs;

use shoal_session::Screen;
use shoal_store::copies::{Copies, moves};
use shoal_store::folder::Store;

use crate::support::{SMALL, Steering, Study, id};

const VOTES: &str = "data/sessions/P001/votes.csv";

#[test]
fn a_session_that_went_on_in_two_places_is_changed_in_neither() {
    let study = Study::new(&format!("{SMALL}repeat = 2"));
    let mut lab = study.lab();
    lab.begin(None).unwrap();
    lab.play_until(|session| session.answered() == 1);
    study.copy("data", "usb");
    lab.play_until(|session| session.answered() == 2);
    drop(lab);
    let mut lab = study.lab_in("usb");
    lab.resume(&id("P001")).unwrap();
    lab.play_to_end();

    let before = study.files("data/sessions");
    let restoration = study.restore("usb");
    assert!(study.files("data/sessions") == before);
    assert!(
        restoration.problems[0]
            .cause
            .to_string()
            .contains("differs")
    );
}

#[test]
fn later_votes_stay_when_a_row_that_the_backup_has_was_deleted() {
    let study = Study::new(&format!("{SMALL}repeat = 2"));
    let mut lab = study.lab();
    lab.begin(None).unwrap();
    lab.play_until(|session| session.answered() == 2);
    study.copy("data", "usb");
    lab.play_until(|session| session.answered() == 3);
    drop(lab);
    let whole = fs::read_to_string(study.path(VOTES)).unwrap();
    let lines: Vec<_> = whole.split_inclusive('\n').collect();
    fs::write(study.path(VOTES), [lines[0], lines[1], lines[3]].concat()).unwrap();
    assert!(study.restore("usb").problems.is_empty());
    assert_eq!(fs::read_to_string(study.path(VOTES)).unwrap(), whole);
}

#[test]
fn a_last_answer_that_only_the_next_folder_has_is_noticed() {
    let study = Study::new(&format!(
        "{SMALL}[[question]]\nid = \"q\"\nwhen = \"after\"\nprompt = \"?\""
    ));
    let mut lab = study.lab();
    lab.begin(None).unwrap();
    lab.play_to(Screen::Question(0));
    study.copy("data", "stale");
    lab.play_to_end();
    let [home, stale, next] = ["home", "stale", "data"].map(|name| study.path(name));
    moves::note(&home, &stale, &next).unwrap();
    let copies = Copies::new(Store::open(&stale).unwrap(), None).with_home(&home);
    assert!(
        copies.missed_in_successors(&[])[0]
            .cause
            .to_string()
            .contains("lacks some of them")
    );
}

/// Two people have finished, with an answer to a question and four votes each.
fn finished_study() -> Study {
    let question = "[[question]]\nid = \"q\"\nprompt = \"?\"\noptions = [\"å\"]\n";
    let study = Study::new(&format!("{question}{SMALL}id = \"små\"\nrepeat = 2"));
    (0..2).for_each(|_| study.lab().take_part());
    study
}

#[test]
fn with_no_backup_one_bad_byte_costs_the_line_that_it_is_in_and_no_other() {
    let study = finished_study();
    let (whole, before) = (fs::read(study.path(VOTES)).unwrap(), study.votes(&["data"]));
    let is_near_a_line_end =
        |at: usize| whole[at.saturating_sub(1)..whole.len().min(at + 2)].contains(&b'\n');
    for at in (0..whole.len()).filter(|&at| at % 41 == 0 || is_near_a_line_end(at)) {
        for bad in [0xff, b'\n', b'x']
            .into_iter()
            .filter(|&bad| bad != whole[at])
        {
            let mut damaged = whole.clone();
            damaged[at] = bad;
            fs::write(study.path(VOTES), damaged).unwrap();
            study.copies().restore(&[], false).unwrap();
            let line = whole[..at].iter().filter(|&&byte| byte == b'\n').count();
            let mut expected = before.clone();
            // The header row can be written anew, and a line end belongs to no row.
            let is_lost = line > 0 && whole[at] != b'\n';
            if is_lost {
                expected.remove(line - 1);
            }
            assert_eq!(study.votes(&["data"]), expected, "{bad} at {at}");
            let warnings = study.results(&["data"]).unwrap().warnings().to_vec();
            assert_eq!(
                warnings
                    .iter()
                    .any(|warning| warning.cause.to_string().contains("cost P001 1 vote")),
                is_lost
            );
            assert!(study.status().is_sound());
        }
    }
}

#[test]
fn a_backup_that_turns_up_fills_the_gap_and_a_gap_in_a_backup_is_filled() {
    let study = finished_study();
    study.copy("data", "late");
    let whole = study.files("data/sessions");
    for (file, at) in [
        (VOTES, 1_500),
        ("data/sessions/P001/events.jsonl", 40),
        ("data/sessions/P001/consent.md", 2),
    ] {
        let mut bytes = fs::read(study.path(file)).unwrap();
        bytes[at] = 0xff;
        fs::write(study.path(file), bytes).unwrap();
    }
    let problems = study.copies().restore(&[], false).unwrap().problems;
    assert!(
        matches!(&problems[..], [gaps] if gaps.cause.to_string().contains("2 lines")),
        "{problems:?}"
    );
    assert_eq!(study.column(&["data"], "session_status"), ["finished"; 7]);
    let back_up = || {
        study
            .copies()
            .back_up(&study.path("usb"), None)
            .unwrap()
            .standing
            .faults
    };
    assert_eq!(back_up(), []);
    assert_eq!(study.restore("late").problems, []);
    assert_eq!(back_up(), []);
    assert!(study.files("data/sessions") == whole && study.files("usb/sessions") == whole);
}

#[test]
fn a_lost_file_of_votes_is_not_restored_as_an_empty_one() {
    let study = Study::new(SMALL);
    let mut lab = study.lab();
    lab.begin(None).unwrap();
    lab.play_until(|session| session.answered() == 1);
    drop(lab);
    fs::remove_file(study.path(VOTES)).unwrap();
    assert_eq!(
        study.copies().restore(&[], false).unwrap().restored,
        [""; 0]
    );
    assert!(!study.status().is_sound());
}

#[test]
fn a_file_that_a_spreadsheet_has_saved_is_left_as_it_is() {
    let study = finished_study();
    let saved = fs::read_to_string(study.path(VOTES))
        .unwrap()
        .replace("true", "TRUE");
    fs::write(study.path(VOTES), &saved).unwrap();
    let problems = study.copies().restore(&[], false).unwrap().problems;
    assert!(
        problems[0].cause.to_string().contains("none of its rows"),
        "{problems:?}"
    );
    assert_eq!(fs::read_to_string(study.path(VOTES)).unwrap(), saved);
}
