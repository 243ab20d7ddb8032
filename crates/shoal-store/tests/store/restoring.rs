//! A restore loses no vote that the results folder has.

use std::fs;

use shoal_session::Screen;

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
    assert!(restoration.problems[0].cause.contains("differs"));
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
    let stale = shoal_store::folder::Store::open(&study.path("stale")).unwrap();
    assert!(stale.behind_successor(&study.path("data")).is_some());
}
