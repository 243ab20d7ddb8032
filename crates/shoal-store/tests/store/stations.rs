//! Ids and slots, on one folder and across several.

use crate::support::{SMALL, Steering, Study, id};
use shoal_export as export;
use shoal_store::folder::Mode;
use shoal_store::lab::Lab;

#[test]
fn an_id_is_never_used_twice_whatever_its_case() {
    let study = Study::new(SMALL);
    let mut lab = study.lab();
    lab.begin(Some(&id("Åsa Ö 1"))).unwrap();
    lab.play_to_end();
    let before = study.files("data/sessions");
    for spelling in ["Åsa Ö 1", "åsa ö 1", "A\u{30a}SA Ö 1"] {
        assert!(
            study
                .lab()
                .begin(Some(&id(spelling)))
                .unwrap_err()
                .cause
                .to_string()
                .contains("has been used")
        );
    }
    assert!(
        study.files("data/sessions") == before
            && study.column(&["data"], "participant")[0] == "Åsa Ö 1"
    );
}

#[test]
fn two_labs_on_one_folder_share_no_id_or_slot() {
    let study = Study::new(SMALL);
    let (mut first, mut second) = (study.lab(), study.lab());
    first.begin(None).unwrap();
    assert!(
        second.begin(Some(&id("p001"))).is_err(),
        "taken before consent too"
    );
    first.play_until(|session| session.answered() == 1);
    assert!(
        second.overview().unwrap().resumable().next().is_none()
            && second.resume(&id("P001")).is_err()
    );
    second.take_part();
    first.play_to_end();
    assert_eq!(study.column(&["data"], "slot"), ["1", "1", "2", "2"]);
}

#[test]
fn an_abandoned_session_keeps_its_votes_and_frees_its_slot() {
    let study = Study::new(SMALL);
    let mut lab = study.lab();
    lab.begin(None).unwrap();
    lab.play_until(|session| session.answered() == 1);
    drop(lab);
    let mut lab = study.lab();
    lab.take_part();
    lab.abandon(&id("P001")).unwrap();
    lab.take_part();
    assert_eq!(study.column(&["data"], "slot"), ["1", "2", "2", "1", "1"]);
    assert_eq!(
        study.column(&["data"], "session_status")[..2],
        ["abandoned", "finished"]
    );
    assert!(lab.resume(&id("P001")).is_err() && lab.abandon(&id("P002")).is_err());
}

#[test]
fn stations_merge_and_a_copy_counts_once() {
    let study = Study::new(SMALL);
    let mut lab = study.lab();
    lab.begin(None).unwrap();
    lab.play_until(|session| session.answered() == 1);
    study.copy("data", "early copy");
    lab.play_to_end();
    study.rewrite(&format!(
        "[station]\nprefix = \"B\"\nfirst_slot = 4\n{SMALL}"
    ));
    study.lab_in("b").take_part();
    let folders = ["early copy", "data", "b", "data", "early copy"];
    assert_eq!(
        study.column(&folders, "participant"),
        ["B001", "B001", "P001", "P001"]
    );
    assert_eq!(study.column(&folders, "slot"), ["4", "4", "1", "1"]);
    assert!(
        export::cautions(&study.results(&folders).unwrap()).is_empty(),
        "a station is no new design"
    );
}

#[test]
fn two_sessions_under_one_id_are_refused() {
    let study = Study::new(SMALL);
    ["data", "b"]
        .into_iter()
        .for_each(|folder| study.lab_in(folder).take_part());
    assert!(
        study
            .results(&["data", "b"])
            .unwrap_err()
            .cause
            .to_string()
            .contains("P001 also names a different session")
    );
}

#[test]
fn simulated_and_real_sessions_never_meet() {
    let study = Study::new(&format!("backups = [\"copy\"]\n{SMALL}"));
    let open = |folder: &str, mode| Lab::open(study.load().unwrap(), &study.path(folder), mode);
    let mut pilot = open("pilot", Mode::Simulated).unwrap();
    pilot.begin(Some(&id("SIM1"))).unwrap();
    pilot.play_to_end();
    assert!(pilot.backups().is_empty() && !study.path("copy").exists());
    let mut lab = study.lab();
    lab.take_part();
    lab.settle_backups();
    assert!(
        open("data", Mode::Simulated).is_err()
            && open("pilot", Mode::Real).is_err()
            && open("data", Mode::Demonstration).is_err()
    );
    assert!(
        study
            .results(&["data", "pilot"])
            .unwrap_err()
            .cause
            .to_string()
            .contains("must not be mixed")
    );
    study.copy("pilot/sessions", "data/sessions");
    assert!(
        study
            .results(&["data"])
            .unwrap_err()
            .cause
            .to_string()
            .contains("simulated votes")
    );
}

#[test]
fn a_changed_design_starts_its_own_balance_and_is_told_apart() {
    let study = Study::new(SMALL);
    study.lab().take_part();
    study.rewrite(&SMALL.replace("Which?", "Which is best?"));
    study.lab().take_part();
    let (results, designs) = (
        study.results(&["data"]).unwrap(),
        study.column(&["data"], "design"),
    );
    assert!(
        designs[0] != designs[2]
            && results.designs().len() == 2
            && export::cautions(&results)[0]
                .cause
                .to_string()
                .contains("2 unlike designs")
    );
    assert_eq!(study.column(&["data"], "slot"), ["1"; 4]);
}
