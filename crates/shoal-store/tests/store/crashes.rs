//! Power cuts, failing drives and edited files.

use std::fs;

use crate::support::{SMALL, Steering, Study, id};
use shoal_session::{Notice, Screen};
use shoal_store::folder::StoredSession;

const VOTES: &str = "data/sessions/P001/votes.csv";

/// A session that stopped after `answered` trials, as a kill leaves it.
fn interrupted(rest: &str, answered: usize) -> Study {
    let study = Study::new(rest);
    let mut lab = study.lab();
    lab.begin(None).unwrap();
    lab.play_until(|session| session.screen() == Screen::Trial && session.answered() == answered);
    study
}

#[test]
fn cut_at_any_byte_a_session_keeps_every_whole_vote_and_resumes() {
    let study = interrupted(&format!("{SMALL}repeat = 2"), 2);
    let (whole, events) = (
        fs::read(study.path(VOTES)).unwrap(),
        study.path("data/sessions/P001/events.jsonl"),
    );
    let before = study.votes(&["data"]);
    // A line is whole once its last character is there.
    let line_ends: Vec<usize> = (0..whole.len())
        .filter(|&index| whole[index] == b'\n')
        .collect();
    for cut in 0..=whole.len() {
        fs::write(study.path(VOTES), &whole[..cut]).unwrap();
        fs::write(&events, "").unwrap();
        let kept = line_ends[1..].iter().filter(|&&end| end <= cut).count();
        let is_torn = cut > 0 && !line_ends.iter().any(|&end| cut == end || cut == end + 1);
        let session = StoredSession::read(&study.path("data/sessions/P001")).unwrap();
        assert_eq!(
            (session.answered(), session.faults.len()),
            (kept, usize::from(is_torn)),
            "cut at {cut}"
        );
        assert_eq!(study.votes(&["data"]), before[..kept]);

        // Resuming syncs to disk, so it is tried around each line end and at every 50th byte.
        if cut % 50 == 0 || line_ends.iter().any(|&end| cut.abs_diff(end) <= 2) {
            let mut lab = study.lab();
            assert_eq!(
                lab.overview().unwrap().warnings.len(),
                usize::from(is_torn),
                "cut at {cut}"
            );
            let start = line_ends
                .iter()
                .rfind(|&&end| end < cut)
                .map_or(0, |end| end + 1);
            assert_eq!(
                session
                    .torn_files()
                    .iter()
                    .any(|file| fs::read(file).unwrap() == whole[start..cut]),
                is_torn
            );
            lab.resume(&id("P001")).unwrap();
            lab.play_to_end();
            let after = study.votes(&["data"]);
            assert!(
                after.len() == 4
                    && after[..kept]
                        .iter()
                        .zip(&before)
                        .all(|(a, b)| a["timestamp"] == b["timestamp"])
            );
            assert!(study.status().is_sound());
        }
    }
}

#[test]
fn any_other_file_cut_at_any_byte_is_named_and_costs_no_vote_silently() {
    let study = Study::new(&format!(
        "[[question]]\nid = \"q\"\nprompt = \"?\"\noptions = [\"å\"]\n{SMALL}"
    ));
    study.lab().take_part();
    for (name, whole) in study
        .files("data")
        .into_iter()
        .filter(|(name, _)| !name.starts_with(".locks"))
    {
        let (path, file) = (
            study.path("data").join(&name),
            name.file_name().unwrap().to_str().unwrap(),
        );
        for cut in 0..whole.trim_ascii_end().len() {
            fs::write(&path, &whole[..cut]).unwrap();
            let status = study.status();
            assert!(
                status
                    .damage
                    .iter()
                    .any(|problem| problem.place.to_string().contains(file)),
                "{file} cut at {cut}"
            );
            match status.sessions.first() {
                Some(session) => assert!(session.answered() == 2 || file == "votes.csv"),
                None => assert!(file == "session.json" && study.results(&["data"]).is_err()),
            }
        }
        fs::write(&path, &whole).unwrap();
    }
}

#[test]
fn a_tail_of_zeros_is_torn_but_an_edited_row_is_damage() {
    let study = interrupted(&format!("{SMALL}repeat = 2"), 2);
    let text = fs::read_to_string(study.path(VOTES)).unwrap();
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    for harmless in [
        format!("{text}\0\0\0\0"),
        format!("{text}\0\0,c0\n"),
        text.replace('\n', "\r\n"),
        format!("\u{feff}{text}\n"),
    ] {
        fs::write(study.path(VOTES), harmless).unwrap();
        assert_eq!(study.votes(&["data"]).len(), 2);
    }
    let edits = [
        (text.replacen(",true,", ",false,", 1), "line 2"),
        ([lines[0], lines[2]].concat(), "line 2"),
        (text.clone() + lines[2], "line 4"),
        (text.replace(',', ";"), "line 1"),
    ];
    for (edited, line) in edits {
        fs::write(study.path(VOTES), &edited).unwrap();
        assert!(
            study
                .results(&["data"])
                .unwrap_err()
                .place
                .to_string()
                .ends_with(&format!("votes.csv, {line}"))
        );
        assert!(study.lab().resume(&id("P001")).is_err() && !study.status().is_sound());
        assert_eq!(
            fs::read_to_string(study.path(VOTES)).unwrap(),
            edited,
            "left as it was found"
        );
    }
}

#[test]
fn a_resumed_session_keeps_its_schedule_even_if_the_study_has_changed() {
    let study = interrupted(SMALL, 1);
    let planned = study.store().session(&id("P001")).unwrap().header.trials;
    study.rewrite(&SMALL.replace("60", "99"));
    let mut lab = study.lab();
    let overview = lab.overview().unwrap();
    assert_eq!(
        (
            overview.resumable().next().unwrap().answered,
            overview.next_id.as_str()
        ),
        (1, "P002")
    );
    lab.resume(&id("p001")).unwrap();
    assert_eq!(
        (lab.now().screen(), lab.now().trial()),
        (Screen::Notice(Notice::Resume), Some(&planned[1]))
    );
    lab.play_to_end();
    let gaps = study.column(&["data"], "gap_seconds");
    assert!(gaps[0].is_empty() && gaps[1].parse::<f64>().unwrap() >= 0.0);
    assert!(lab.resume(&id("P001")).is_err());
}

#[test]
#[cfg(unix)] // Windows does not rename a folder with open files.
fn a_failed_write_holds_the_vote_until_a_retry_works() {
    let study = Study::new(SMALL);
    let mut lab = study.lab();
    lab.begin(None).unwrap();
    lab.play_to(Screen::Trial);
    fs::rename(study.path("data"), study.path("pulled")).unwrap();
    lab.play_to_end();
    lab.retry();
    assert!(lab.trouble().is_some() && !study.path("data").exists());
    assert_eq!(
        (lab.now().screen(), lab.now().answered()),
        (Screen::Trial, 0)
    );

    fs::rename(study.path("pulled"), study.path("data")).unwrap();
    // As a full disk leaves it: the start of the row got through.
    fs::write(
        study.path(VOTES),
        fs::read_to_string(study.path(VOTES)).unwrap() + "P001,sep",
    )
    .unwrap();
    let selected = lab.now().selected().unwrap().index().unwrap();
    lab.retry();
    lab.play_to_end();
    assert_eq!(
        study.column(&["data"], "position")[0],
        (selected + 1).to_string()
    );
    assert!(study.status().is_sound() && study.votes(&["data"]).len() == 2);
}

#[test]
#[cfg(unix)] // Windows does not rename a folder with open files.
fn a_session_can_move_to_another_folder_and_the_old_one_catches_up() {
    let study = Study::new(SMALL);
    let mut lab = study.lab();
    lab.take_part();
    lab.begin(None).unwrap();
    lab.play_until(|session| session.answered() == 1);
    fs::rename(study.path("data"), study.path("pulled")).unwrap();
    fs::write(study.path("data"), "a file where the drive was").unwrap();
    lab.play_to_end();
    assert!(lab.move_to(&study.path("text.md")).is_err() && lab.trouble().is_some());
    lab.move_to(&study.path("rescue")).unwrap();
    lab.play_to_end();
    lab.take_part();
    assert_eq!(
        study.column(&["rescue"], "participant"),
        ["P002", "P002", "P003", "P003"]
    );
    assert_eq!(
        study.column(&["pulled", "rescue"], "slot"),
        ["1", "1", "2", "2", "3", "3"]
    );

    lab.settle_backups();
    fs::remove_file(study.path("data")).unwrap();
    fs::rename(study.path("pulled"), study.path("data")).unwrap();
    lab.look_at_backups();
    lab.settle_backups();
    assert!(
        study
            .status()
            .sessions
            .iter()
            .map(StoredSession::status)
            .eq([shoal_session::SessionStatus::Finished; 3])
    );
}

#[test]
fn the_results_folder_is_tried_before_each_consent() {
    let study = Study::new(SMALL);
    let mut lab = study.lab();
    fs::remove_dir_all(study.path("data")).unwrap();
    assert!(
        lab.begin(None)
            .unwrap_err()
            .cause
            .to_string()
            .contains("cannot write")
            && lab.session().is_none()
    );
}

#[test]
fn files_of_a_newer_format_are_refused() {
    for (file, format) in [
        ("data/shoal-results.json", 4),
        ("data/sessions/P001/session.json", 2),
    ] {
        let study = interrupted(SMALL, 1);
        fs::write(study.path(file), format!(r#"{{"format": {format}}}"#)).unwrap();
        assert!(
            study
                .results(&["data"])
                .unwrap_err()
                .cause
                .to_string()
                .contains("newer Shoal")
        );
    }
}

#[test]
fn a_header_that_disagrees_with_its_rows_is_damage() {
    let study = interrupted(SMALL, 1);
    let path = study.path("data/sessions/P001/session.json");
    let json = fs::read_to_string(&path).unwrap();
    for key in [
        "\"start_tick\": ",
        "\"slot\": ",
        "\"seed\": ",
        "\"design\": \"",
    ] {
        fs::write(&path, json.replace(key, &format!("{key}9"))).unwrap();
        assert!(
            study
                .results(&["data"])
                .unwrap_err()
                .cause
                .to_string()
                .contains("session.json"),
            "{key}"
        );
    }
}

#[test]
fn a_crash_after_the_last_vote_is_mended_with_the_very_line_that_was_lost() {
    let study = Study::new(SMALL);
    study.lab().take_part();
    let whole = study.files("data/sessions");
    fs::write(study.path("data/sessions/P001/events.jsonl"), "").unwrap();
    assert!(!study.status().is_sound());
    drop(study.lab());
    assert!(study.files("data/sessions") == whole);
}

#[test]
fn lost_and_edited_events_are_noticed() {
    let question = "[[question]]\nid = \"checksum\"\nprompt = \"?\"\noptions = [\"yes\"]\n";
    let study = interrupted(&format!("{question}{SMALL}repeat = 2"), 1);
    let mut lab = study.lab();
    lab.resume(&id("P001")).unwrap();
    lab.play_until(|session| session.answered() == 2);
    lab.press(shoal_session::Event::AskToLeave);
    lab.press(shoal_session::Event::Leave { keep: true });
    drop(lab);
    assert!(study.status().is_sound());
    let path = study.path("data/sessions/P001/events.jsonl");
    let text = fs::read_to_string(&path).unwrap();
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    let unsigned = |line: &&str| format!("{}}}\n", line.rsplit_once(",\"checksum").unwrap().0);
    for edited in [
        String::new(),
        lines[..1].concat(),
        lines[..2].concat(),
        [lines[0], lines[2]].concat(),
        text.replace("yes", "no"),
        text.replace("left", "abandoned"),
        lines.iter().map(unsigned).collect(),
    ] {
        fs::write(&path, &edited).unwrap();
        let damage = study.status().damage;
        assert!(
            damage[0].place.to_string().contains("events.jsonl"),
            "{edited}"
        );
    }
}

#[test]
fn a_session_that_crashed_at_its_last_vote_can_be_abandoned_at_its_questions() {
    let study = Study::new(&format!(
        "{SMALL}[[question]]\nid = \"q\"\nwhen = \"after\"\nprompt = \"?\""
    ));
    let mut lab = study.lab();
    lab.begin(None).unwrap();
    lab.play_to(Screen::Question(0));
    drop(lab);
    fs::write(study.path("data/sessions/P001/events.jsonl"), "").unwrap();
    shoal_store::lab::abandon(&study.store(), &id("P001")).unwrap();
    assert!(study.status().is_sound());
}

#[test]
fn a_move_to_the_folder_above_takes_the_session_along_and_frees_no_slot() {
    let study = Study::new(SMALL);
    let mut lab = study.lab_in("above/data");
    lab.take_part();
    lab.begin(None).unwrap();
    lab.play_until(|session| session.answered() == 1);
    lab.move_to(&study.path("above")).unwrap();
    lab.play_to_end();
    lab.take_part();
    assert_eq!(study.column(&["above"], "slot"), ["2", "2", "3", "3"]);
}
