//! Backups, and withdrawal from them.

use std::fs;

use shoal_study::store::backup::Standing;

use crate::support::{SMALL, Steering, Study, id};

fn backed_up(participants: usize) -> Study {
    let study = Study::new(&format!("backups = [\"usb/copy\", \"net\"]\n{SMALL}"));
    let mut lab = study.lab();
    (0..participants).for_each(|_| lab.take_part());
    lab.settle_backups();
    study
}

#[test]
fn each_vote_reaches_the_backups_as_it_is_given() {
    let study = backed_up(1);
    let mut lab = study.lab();
    lab.begin(None).unwrap();
    lab.play_until(|session| session.answered() == 1);
    lab.settle_backups();
    assert_eq!(study.files("net/sessions"), study.files("data/sessions"));
    assert_eq!(study.votes(&["usb/copy"]).len(), 3);
}

#[test]
fn a_failing_backup_warns_stops_nothing_and_catches_up() {
    let study = Study::new(&format!("backups = [\"usb/copy\"]\n{SMALL}"));
    fs::write(study.path("usb"), "not a folder").unwrap();
    let mut lab = study.lab();
    lab.settle_backups();
    assert!(lab.backups()[0].failure.is_some(), "known before consent");
    lab.take_part();
    lab.settle_backups();
    assert!(matches!(
        study.status().backups[0].1,
        Standing::Unreachable(_)
    ));

    fs::remove_file(study.path("usb")).unwrap();
    lab.retry_backups();
    lab.settle_backups();
    assert!(
        lab.backups()[0].failure.is_none()
            && matches!(study.status().backups[0].1, Standing::Matches(1))
    );
}

#[test]
fn a_changed_backup_is_named_and_a_good_one_is_never_overwritten_by_damage() {
    let study = backed_up(2);
    let (copy, original) = (
        study.path("net/sessions/P002/votes.csv"),
        study.path("data/sessions/P001/votes.csv"),
    );
    fs::write(
        &copy,
        fs::read_to_string(&copy).unwrap().replace("P002", "P003"),
    )
    .unwrap();
    let Standing::Differs(problems) = &study.status().backups[1].1 else {
        panic!("the change went unnoticed")
    };
    assert_eq!(problems[0].place, copy.display().to_string());

    let good = study.files("usb/copy");
    fs::write(&original, "").unwrap();
    study.lab().settle_backups();
    assert!(study.files("usb/copy") == good && study.votes(&["data", "usb/copy"]).len() == 4);
}

#[test]
fn a_withdrawal_leaves_only_the_id_and_cannot_be_undone_by_a_stale_copy() {
    let study = backed_up(3);
    study.copy("data", "other station");
    fs::rename(study.path("usb"), study.path("unplugged")).unwrap();
    let erasures = study
        .store()
        .withdraw(&id("p002"), &study.store().known_backups())
        .unwrap();
    assert_eq!(
        erasures
            .iter()
            .map(|erasure| erasure.failure.is_some())
            .collect::<Vec<_>>(),
        [true, false]
    );
    let traces = |folder| {
        let mentions = |(name, bytes): &(std::path::PathBuf, Vec<u8>)| {
            format!("{name:?}{}", String::from_utf8_lossy(bytes))
                .to_uppercase()
                .contains("P002")
        };
        study
            .files(folder)
            .into_iter()
            .filter(mentions)
            .collect::<Vec<_>>()
    };
    let only_the_list = [("withdrawn.csv".into(), b"participant\nP002\n".to_vec())];
    assert!(traces("data") == only_the_list && traces("net") == only_the_list);
    for stale in ["other station", "unplugged/copy"] {
        assert_eq!(
            study.column(&[stale, "data"], "participant"),
            ["P001", "P001", "P003", "P003"]
        );
    }

    fs::rename(study.path("unplugged"), study.path("usb")).unwrap();
    assert!(!study.status().is_sound());
    let mut lab = study.lab();
    assert!(lab.begin(Some(&id("P002"))).is_err());
    lab.take_part();
    lab.settle_backups();
    assert_eq!(traces("usb/copy"), only_the_list);
    assert_eq!(
        (
            study.column(&["data"], "participant")[5].as_str(),
            study.column(&["data"], "slot")[5].as_str()
        ),
        ("P004", "2")
    );
}

#[test]
fn results_restored_from_a_stale_copy_learn_of_withdrawals_and_ids_from_the_backup() {
    let study = backed_up(1);
    study.copy("data", "stale");
    let mut lab = study.lab();
    lab.take_part();
    lab.settle_backups();
    study
        .store()
        .withdraw(&id("P001"), &study.store().known_backups())
        .unwrap();
    let mut restored = study.lab_in("stale");
    restored.settle_backups();
    assert!(study.votes(&["stale"]).is_empty() && !study.path("net/sessions/P001").exists());
    assert_eq!(restored.overview().unwrap().next_id, "P003");
}

#[test]
fn a_running_session_cannot_be_withdrawn() {
    let study = Study::new(SMALL);
    let mut lab = study.lab();
    lab.begin(None).unwrap();
    lab.play_until(|session| session.answered() == 1);
    assert!(
        study
            .store()
            .withdraw(&id("P001"), &[])
            .unwrap_err()
            .cause
            .contains("open in another window")
    );
    assert_eq!(study.votes(&["data"]).len(), 1);
}

#[test]
fn the_list_survives_a_spreadsheet_and_an_emptied_one_is_refused() {
    let study = backed_up(3);
    let remaining = |list: &str| {
        fs::write(study.path("data/withdrawn.csv"), list).unwrap();
        study
            .results(&["data"])
            .map(|results| results.sessions().len())
    };
    for list in [
        "\u{feff}Participant\r\np002\r\n\r\n",
        "sep=;\nP001 to P003\n\"when\";\"participant\"\nMay;\"P002\"\n;\n",
    ] {
        assert_eq!(remaining(list), Ok(2), "{list}");
    }
    for list in ["", "participant\n", "P002\n", "participant\nP0/2\n"] {
        assert!(
            remaining(list).unwrap_err().place.contains("withdrawn.csv"),
            "{list}"
        );
    }
}

#[test]
fn a_withdrawal_erases_a_renamed_copy_even_if_its_votes_are_damaged() {
    let study = backed_up(2);
    study.copy("data/sessions/P001", "data/sessions/P001 (2)");
    fs::write(study.path("data/sessions/P001 (2)/votes.csv"), "edited\n").unwrap();
    study.store().withdraw(&id("P001"), &[]).unwrap();
    assert!(!study.path("data/sessions/P001 (2)").exists());
    assert_eq!(study.column(&["data"], "participant"), ["P002", "P002"]);
}
