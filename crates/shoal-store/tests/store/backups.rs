//! Backups, and withdrawal from them.

use std::fs;

use crate::support::{SMALL, Steering, Study, id};
use shoal_session::{Ending, Event, Screen};
use shoal_store::origin::{Origin, OutputKind};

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
    assert!(study.status().backups[0].1.is_err());

    fs::remove_file(study.path("usb")).unwrap();
    lab.look_at_backups();
    lab.settle_backups();
    assert!(
        lab.backups()[0].failure.is_none()
            && matches!(&study.status().backups[0].1, Ok(found) if study.status().compared == 1 && found.faults.is_empty())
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
    let problems = study.status().backups.remove(1).1.unwrap().faults;
    assert_eq!(
        problems[0].place.to_string(),
        format!("{}, line 2", copy.display())
    );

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
    let token = study.column(&["data"], "session_token")[2].clone();
    let remaining = study.withdraw("p002").unwrap().remaining;
    assert!(matches!(&remaining[..], [usb] if usb.place.to_string().contains("usb")));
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
    let only_the_list = [(
        "withdrawn.csv".into(),
        format!("participant,session_token\nP002,{token}\n").into_bytes(),
    )];
    let unfinished = (format!("erasing-{token}-P002").into(), Vec::new());
    assert_eq!(traces("data"), [unfinished, only_the_list[0].clone()]);
    assert_eq!(traces("net"), only_the_list);
    for stale in ["other station", "unplugged/copy"] {
        assert_eq!(
            study.column(&[stale, "data"], "participant"),
            ["P001", "P001", "P003", "P003"]
        );
    }

    fs::rename(study.path("unplugged"), study.path("usb")).unwrap();
    assert!(!study.status().is_sound());
    fs::remove_dir_all(study.path("other station")).unwrap();
    let mut lab = study.lab();
    assert!(lab.begin(Some(&id("P002"))).is_err());
    lab.take_part();
    lab.settle_backups();
    assert!(traces("usb/copy") == only_the_list && traces("data") == only_the_list);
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
    study.withdraw("P001").unwrap();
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
            .withdraw("P001")
            .unwrap_err()
            .cause
            .to_string()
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
            remaining(list)
                .unwrap_err()
                .place
                .to_string()
                .contains("withdrawn.csv"),
            "{list}"
        );
    }
}

#[test]
fn a_withdrawal_erases_a_renamed_copy_even_if_its_votes_are_damaged() {
    let study = backed_up(2);
    study.copy("data/sessions/P001", "data/sessions/P001 (2)");
    fs::write(study.path("data/sessions/P001 (2)/votes.csv"), "edited\n").unwrap();
    study.withdraw("P001").unwrap();
    assert!(!study.path("data/sessions/P001 (2)").exists());
    assert_eq!(study.column(&["data"], "participant"), ["P002", "P002"]);
}

#[test]
fn a_backup_that_is_unplugged_between_participants_stops_being_up_to_date() {
    let study = backed_up(1);
    let lab = study.lab();
    lab.settle_backups();
    fs::rename(study.path("usb"), study.path("unplugged")).unwrap();
    lab.look_at_backups();
    lab.settle_backups();
    assert!(lab.backups()[0].failure.is_some() && !study.path("usb").exists());
}

#[test]
fn someone_who_erases_themselves_and_the_experimenter_hear_of_a_copy_that_remains() {
    for is_unplugged in [false, true] {
        let study = backed_up(0);
        let mut lab = study.lab();
        lab.begin(None).unwrap();
        lab.play_until(|session| session.answered() == 1);
        lab.settle_backups();
        if is_unplugged {
            fs::rename(study.path("usb"), study.path("unplugged")).unwrap();
        }
        lab.press(Event::AskToLeave);
        lab.press(Event::Leave { keep: false });
        let is_called_erased = lab.now().screen() == Screen::Farewell(Ending::Erased);
        lab.settle_backups();
        let remaining = lab.erasures()[0].remaining();
        assert_eq!(
            remaining
                .iter()
                .any(|place| place.place.to_string().contains("usb")),
            is_unplugged
        );
        assert_eq!(
            lab.erasures()[0]
                .summary("erase again")
                .contains("some of their data may remain"),
            is_unplugged
        );
        assert!(!(is_called_erased && is_unplugged));
        assert!(!study.path("net/sessions/P001").exists());
    }
}

#[test]
fn a_second_station_is_warned_of_a_shared_prefix_before_anyone_has_taken_part() {
    let study = backed_up(0);
    let warnings = |folder| {
        let mut lab = study.lab_in(folder);
        lab.settle_backups();
        let all = lab.overview().unwrap().warnings;
        all.iter()
            .filter(|one| one.cause.to_string().contains("prefix P"))
            .count()
    };
    assert_eq!((warnings("data"), warnings("b")), (0, 1));
    study.rewrite(&format!(
        "backups = [\"net\"]\n[station]\nprefix = \"B\"\n{SMALL}"
    ));
    assert_eq!(warnings("b"), 0);
    study.rewrite(&format!("backups = [\"net\"]\n{SMALL}"));
    fs::rename(study.path("data"), study.path("moved")).unwrap();
    assert_eq!(
        warnings("moved"),
        0,
        "a folder that has moved is the same station"
    );
}

/// The places that a withdrawal names.
fn left_of(study: &Study, who: &str) -> Vec<String> {
    let remaining = study.withdraw(who).unwrap().remaining;
    remaining
        .into_iter()
        .map(|problem| problem.place.to_string())
        .collect()
}

#[test]
fn a_stray_copy_of_their_answers_is_named_and_another_person_s_is_not() {
    let study = Study::new(&format!("{SMALL}[[question]]\nid = \"q\"\nprompt = \"?\""));
    (0..2).for_each(|_| study.lab().take_part());
    for (who, copy) in [("P001", "theirs.jsonl"), ("P002", "other.jsonl")] {
        let events = study.path(&format!("data/sessions/{who}/events.jsonl"));
        fs::copy(events, study.path("data").join(copy)).unwrap();
    }
    for _ in 0..2 {
        assert!(matches!(&left_of(&study, "P001")[..], [one] if one.ends_with("theirs.jsonl")));
    }
}

#[test]
fn a_recruiter_s_id_in_a_copy_of_the_folder_is_named() {
    let study = Study::new(SMALL);
    study.lab().take_part();
    let token = &study.column(&["data"], "session_token")[0];
    let ids = study.path("data - Copy/private/recruiter-ids");
    fs::create_dir_all(&ids).unwrap();
    fs::write(ids.join(token), "abc\n").unwrap();
    assert!(matches!(&left_of(&study, "P001")[..], [one] if one.ends_with(token)));
}

#[test]
fn a_stored_recording_is_not_taken_for_someone_whose_id_is_a_number() {
    let study = Study::new(SMALL);
    let mut lab = study.lab();
    lab.begin(Some(&id("12"))).unwrap();
    lab.play_to_end();
    let (folder, tracks) = (study.path("data/recordings"), "frame,id,x,y\n12,0,1,1\n");
    fs::create_dir(&folder).unwrap();
    let name = shoal_base::digest::sha256(tracks.as_bytes()) + ".csv";
    for name in [&name, "mine.csv"] {
        fs::write(folder.join(name), tracks).unwrap();
    }
    assert!(matches!(&left_of(&study, "12")[..], [one] if one.ends_with("mine.csv")));
}

#[test]
fn another_person_s_votes_are_not_erased_with_a_folder_that_has_no_header() {
    let study = Study::new(SMALL);
    (0..2).for_each(|_| study.lab().take_part());
    let [own, other] = ["P001", "P002"].map(|id| study.path("data/sessions").join(id));
    fs::remove_file(own.join("session.json")).unwrap();
    let both = [&own, &other].map(|one| fs::read_to_string(one.join("votes.csv")).unwrap());
    fs::write(own.join("votes.csv"), both.concat()).unwrap();
    assert!(
        left_of(&study, "P001")
            .iter()
            .any(|one| one.ends_with("votes.csv"))
    );
    assert_eq!(
        fs::read_to_string(own.join("votes.csv")).unwrap(),
        both.concat()
    );
}

#[test]
fn an_export_is_not_written_if_someone_in_it_has_withdrawn_meanwhile() {
    let study = backed_up(2);
    let (origin, path) = (Origin::of(&[study.path("data")]), study.path("votes.csv"));
    study.withdraw("P001").unwrap();
    let refusal = origin
        .write(&path, b"P001", OutputKind::VoteTable)
        .unwrap_err();
    assert!(refusal.place.to_string().contains("P001") && !path.exists());
}

#[test]
fn a_recruit_s_abandoned_attempt_goes_with_them_but_their_finished_session_not_with_that() {
    for (who, left) in [("P002", 0), ("P001", 1)] {
        let study = Study::new(SMALL);
        let mut lab = study.lab();
        lab.begin(None).unwrap();
        lab.play_until(|session| session.answered() == 1);
        drop(lab);
        study.lab().abandon(&id("P001")).unwrap();
        study.lab().take_part();
        let ids = study.store().private_folder().join("recruiter-ids");
        fs::create_dir_all(&ids).unwrap();
        for token in study.column(&["data"], "session_token") {
            fs::write(ids.join(token), "erin").unwrap();
        }
        let erasure = study.withdraw(who).unwrap();
        assert_eq!((erasure.remaining.len(), erasure.warnings.len()), (0, left));
        assert_eq!(study.store().session_folders().unwrap().len(), left);
        assert_eq!(fs::read_dir(ids).unwrap().count(), left);
    }
}
