//! The collector, with no HTTP in front of it.

use std::fs;
use std::time::{Duration, Instant};

use shoal_pilot::{Move, Preference, Voter, unseen};
use shoal_session::{Ending, Event, Position, Record, Session};
use shoal_store::folder::{Header, Key, Mode};
use shoal_store::online::{Collector, RecruiterId, Refusal};

use crate::support::{SMALL, Study};

const NO_WAIT: &str = "min_view_seconds = 0";

fn open(study: &Study) -> Collector {
    let opened = Collector::open(study.load().unwrap(), &study.path("data"), Mode::Real);
    opened.unwrap().0
}

fn key(digit: &str) -> Key {
    Key::of_secret(&digit.repeat(32)).unwrap()
}

fn next_record(collector: &Collector, session: &mut Session) -> Record {
    let voter = Voter::new(Preference::Uniform, 1, collector.experiment());
    while session.unsaved().is_none() {
        match voter.next_move(session) {
            Move::Wait(time) => {
                session.handle(Event::StimulusReady);
                session.advance(time, None);
            }
            Move::Send(event) => session.handle(event),
            Move::Confirm => session.handle(Event::Confirm(unseen(session))),
        }
    }
    session.unsaved().unwrap().clone()
}

#[test]
fn a_server_knows_that_someone_under_way_has_an_earlier_design() {
    let study = Study::new(SMALL);
    open(&study).admit(&key("a"), None, None).unwrap();
    assert!(!open(&study).may_resume_another_design());
    study.rewrite(&SMALL.replace("60", "99"));
    assert!(open(&study).may_resume_another_design());
}

#[test]
fn a_vote_that_is_confirmed_at_the_second_try_reaches_the_backup() {
    let study = Study::new(&format!("backups = [\"usb\"]\n{SMALL}{NO_WAIT}"));
    let [votes, copy] =
        ["data", "usb"].map(|folder| study.path(&format!("{folder}/sessions/P001/votes.csv")));
    let collector = open(&study);
    let mut session = collector.admit(&key("a"), None, None).unwrap().start();
    let (vote, before) = (
        next_record(&collector, &mut session),
        fs::read(&votes).unwrap(),
    );
    collector.save(&key("a"), 0, &vote).unwrap();
    let after = fs::read(&votes).unwrap();
    fs::write(&votes, before).unwrap();
    drop(collector.finish(Duration::from_secs(120)));
    for _ in 0..3 {
        collector.back_up();
        std::thread::sleep(Duration::from_millis(200));
    }
    // As when the first try wrote the row, and then failed to sync it.
    fs::write(&votes, &after).unwrap();
    collector.save(&key("a"), 0, &vote).unwrap();
    let start = Instant::now();
    while fs::read(&copy).unwrap() != after {
        assert!(start.elapsed() < Duration::from_secs(30));
        collector.back_up();
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn a_running_server_names_a_lost_session_and_knows_its_recruiter_s_id_once_it_is_restored() {
    let study = Study::new(&format!("backups = [\"usb\"]\n{SMALL}"));
    let (collector, id) = (open(&study), RecruiterId::new("abc"));
    collector.admit(&key("a"), id.as_ref(), None).unwrap();
    drop((collector.finish(Duration::from_secs(120)), collector));
    fs::remove_dir_all(study.path("data")).unwrap();

    let collector = open(&study);
    drop(collector.finish(Duration::from_secs(120)));
    let warning = collector.backups().remove(0).warnings().next().unwrap();
    assert!(warning.cause.to_string().contains("has lost it"));
    study.restore("usb");
    assert_eq!(
        collector.admit(&key("b"), id.as_ref(), None).unwrap_err(),
        Refusal::UsedRecruiterId
    );
}

#[test]
fn someone_whose_session_is_damaged_at_a_restart_waits_and_gets_no_second_one() {
    let study = Study::new(SMALL);
    open(&study).admit(&key("a"), None, None).unwrap();
    study.copy("data", "usb");
    fs::write(study.path("data/sessions/P001/votes.csv"), "edited\n").unwrap();
    let collector = open(&study);
    let come_back = || collector.come_back(&key("a"), None, None);
    assert!(matches!(come_back(), Err(Refusal::Trouble(_))));
    study.restore("usb");
    assert_eq!(come_back().unwrap().unwrap().participant.as_str(), "P001");
}

/// Moves a session's consent by so many minutes, which stands in for the clock moving the other way.
fn move_consent(study: &Study, id: &str, minutes: i64) {
    let path = study.path(&format!("data/sessions/{id}/session.json"));
    let mut header: Header = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    header.consent_time += chrono::Duration::minutes(minutes);
    fs::write(path, serde_json::to_string_pretty(&header).unwrap()).unwrap();
}

#[test]
fn a_vote_is_refused_until_its_wait_has_passed_by_the_server_s_clock() {
    let study = Study::new(&format!("{SMALL}min_view_seconds = 600"));
    let collector = open(&study);
    let mut session = collector.admit(&key("a"), None, None).unwrap().start();
    let first = next_record(&collector, &mut session);
    assert_eq!(collector.save(&key("a"), 0, &first), Err(Refusal::TooSoon));
    move_consent(&study, "P001", -9);
    assert_eq!(collector.save(&key("a"), 0, &first), Err(Refusal::TooSoon));
    move_consent(&study, "P001", -60);
    // Sent again after a lost reply, it is confirmed at once.
    for _ in 0..2 {
        collector.save(&key("a"), 0, &first).unwrap();
    }
    // Time that was saved up before one vote does not count towards the next.
    session.saved();
    let second = next_record(&collector, &mut session);
    assert_eq!(collector.save(&key("a"), 1, &second), Err(Refusal::TooSoon));
    collector.save(&key("a"), 1, &Record::Left).unwrap();
    assert_eq!(study.column(&["data"], "trial_index"), ["1"]);

    // A clock that has been set back holds nobody up.
    let mut session = collector.admit(&key("b"), None, None).unwrap().start();
    move_consent(&study, "P002", 60);
    let vote = next_record(&collector, &mut session);
    collector.save(&key("b"), 0, &vote).unwrap();
}

#[test]
fn someone_who_hurries_holds_no_place_until_their_vote_is_taken() {
    let study = Study::new(&format!(
        "[plan]\nparticipants = 2\n{SMALL}min_view_seconds = 600"
    ));
    let collector = open(&study);
    let mut session = collector.admit(&key("a"), None, None).unwrap().start();
    let vote = next_record(&collector, &mut session);
    assert_eq!(collector.save(&key("a"), 0, &vote), Err(Refusal::TooSoon));
    for digit in ["b", "c"] {
        collector.admit(&key(digit), None, None).unwrap();
    }
    collector.save(&key("c"), 0, &Record::Left).unwrap();
    move_consent(&study, "P001", -11);
    collector.save(&key("a"), 0, &vote).unwrap();
    let refusal = collector.admit(&key("d"), None, None).unwrap_err();
    assert_eq!(refusal, Refusal::Full);
}

#[test]
fn someone_who_answers_nothing_holds_a_place_for_five_minutes_however_often_they_reload() {
    let plan = "[plan]\nparticipants = 2\n[online]\nidle_minutes = 60";
    let study = Study::new(&format!("{plan}\n{SMALL}{NO_WAIT}"));
    let collector = open(&study);
    collector.admit(&key("a"), None, None).unwrap();
    let mut session = collector.admit(&key("b"), None, None).unwrap().start();
    let vote = next_record(&collector, &mut session);
    collector.save(&key("b"), 0, &vote).unwrap();
    drop(collector);
    for (minutes, expected) in [(-4, Err(Refusal::Full)), (-2, Ok(()))] {
        move_consent(&study, "P001", minutes);
        move_consent(&study, "P002", minutes);
        let collector = open(&study);
        collector.come_back(&key("a"), None, None).unwrap();
        assert_eq!(collector.admit(&key("c"), None, None).map(drop), expected);
    }
    let refusal = open(&study).admit(&key("d"), None, None).unwrap_err();
    assert_eq!(refusal, Refusal::Full);
}

#[test]
fn someone_whom_the_rules_exclude_holds_no_place() {
    let rules = "[plan]\nparticipants = 1\n[exclude]\nmax_failed_attention = 0";
    let trials = SMALL.replace("[schedule]", "[schedule]\nattention_checks = 1");
    let study = Study::new(&format!("{rules}\n{trials}{NO_WAIT}"));
    let collector = open(&study);
    for (digit, is_attentive) in [("a", false), ("b", true)] {
        let mut session = collector.admit(&key(digit), None, None).unwrap().start();
        for answers in 0..3 {
            let mut record = next_record(&collector, &mut session);
            if let Record::Answer(answer) = &mut record {
                answer.selected = (answer.selected + usize::from(!is_attentive)) % 3;
            }
            collector.save(&key(digit), answers, &record).unwrap();
            session.saved();
        }
    }
    let refusal = collector.admit(&key("c"), None, None).unwrap_err();
    assert_eq!(refusal, Refusal::Full);
    assert_eq!(study.column(&["data"], "slot"), ["1"; 6]);
}

#[test]
fn an_id_whose_session_was_deleted_to_start_over_bars_nobody() {
    let (study, id) = (Study::new(SMALL), RecruiterId::new("abc"));
    open(&study).admit(&key("a"), id.as_ref(), None).unwrap();
    let refusal = || open(&study).has_place_for(id.as_ref()).err();
    fs::write(study.path("data/sessions/P001/votes.csv"), "damaged\n").unwrap();
    assert_eq!(refusal(), Some(Refusal::UsedRecruiterId));
    fs::remove_dir_all(study.path("data/sessions/P001")).unwrap();
    assert_eq!(refusal(), None);
    open(&study).admit(&key("b"), id.as_ref(), None).unwrap();
    assert_eq!(refusal(), Some(Refusal::UsedRecruiterId));
}

/// Answers both trials of [`SMALL`].
fn finish(collector: &Collector, key: &Key, id: Option<&RecruiterId>) {
    let mut session = collector.admit(key, id, None).unwrap().start();
    for answers in 0..2 {
        let vote = next_record(collector, &mut session);
        collector.save(key, answers, &vote).unwrap();
        session.saved();
    }
}

/// Replaces the last place where a text stands in one of P001's files.
fn damage(study: &Study, file: &str, from: &str, to: &str) {
    let path = study.path(&format!("data/sessions/P001/{file}"));
    let text = fs::read_to_string(&path).unwrap();
    let (before, after) = text.rsplit_once(from).unwrap();
    fs::write(path, format!("{before}{to}{after}")).unwrap();
}

#[test]
fn a_finisher_whose_session_is_damaged_is_still_paid_and_can_still_erase_it() {
    for (file, from, to) in [
        ("votes.csv", "participant", "rubbish\n"),
        ("session.json", "\"trials\"", "trials"),
        (
            "session.json",
            "\"model_version\": ",
            "\"model_version\": 9",
        ),
        ("consent.md", "Words", "Other words"),
    ] {
        let study = Study::new(&format!("{SMALL}{NO_WAIT}"));
        let id = RecruiterId::new("abc");
        finish(&open(&study), &key("a"), id.as_ref());
        finish(&open(&study), &key("b"), None);
        damage(&study, file, from, to);

        let collector = open(&study);
        let is_paid = Err(Refusal::SpentRecruiterId { had_finished: true });
        assert_eq!(collector.has_place_for(id.as_ref()), is_paid, "{to}");
        let screen = collector.come_back(&key("a"), None, None).unwrap().unwrap();
        assert!(matches!(screen.position, Position::Ended(Ending::Finished)));
        assert_eq!(screen.participant.as_str(), "P001");

        collector.save(&key("a"), 0, &Record::Erase).unwrap();
        assert_eq!(
            collector.finish(Duration::from_secs(120))[0].remaining(),
            []
        );
        assert!(!study.path("data/sessions/P001").exists(), "{to}");
        assert!(collector.had_finished_when_erased(&key("a")), "{to}");
        assert_eq!(collector.has_place_for(id.as_ref()), is_paid, "{to}");
        assert_eq!(study.column(&["data"], "participant"), ["P002"; 2]);
    }
}

#[test]
fn someone_who_left_a_session_that_is_damaged_since_can_erase_it_and_has_not_finished() {
    let study = Study::new(SMALL);
    let collector = open(&study);
    collector.admit(&key("a"), None, None).unwrap();
    collector.save(&key("a"), 0, &Record::Left).unwrap();
    damage(&study, "session.json", "\"trials\"", "trials");
    let screen = collector.come_back(&key("a"), None, None).unwrap().unwrap();
    assert!(matches!(screen.position, Position::Ended(Ending::Kept)));
    collector.save(&key("a"), 0, &Record::Erase).unwrap();
    assert_eq!(
        collector.finish(Duration::from_secs(120))[0].remaining(),
        []
    );
    assert!(!study.path("data/sessions/P001").exists());
    assert!(!collector.had_finished_when_erased(&key("a")));
}

#[test]
fn a_vote_that_is_sent_again_after_a_gap_is_confirmed_and_counts_once() {
    // Trials of two sizes, so that an answer cannot pass for one to the trial before.
    let pair =
        "[[trial]]\nid = \"two\"\nprompt = \"?\"\nvary = { separation = [20, 40] }\nrepeat = 2";
    let three = SMALL.replace("[[trial]]", "[[trial]]\nid = \"three\"");
    let (schedule, three) = three.split_once("[[trial]]").unwrap();
    let study = Study::new(&format!(
        "{schedule}{pair}\n{NO_WAIT}\n[[trial]]{three}{NO_WAIT}"
    ));
    let collector = open(&study);
    let mut session = collector.admit(&key("a"), None, None).unwrap().start();
    for answers in 0..4 {
        let mut vote = next_record(&collector, &mut session);
        if let Record::Answer(answer) = &mut vote {
            answer.selected = session.trial().unwrap().panels.len() - 1;
        }
        for _ in 0..2 {
            collector.save(&key("a"), answers, &vote).unwrap();
        }
        session.saved();
        if answers == 1 {
            let path = study.path("data/sessions/P001/votes.csv");
            let rows = fs::read_to_string(&path).unwrap();
            fs::write(path, rows.replacen("P001", "P0?1", 1)).unwrap();
            study.copies().restore(&[], false).unwrap();
        }
    }
    assert_eq!(study.column(&["data"], "trial_index"), ["2", "3", "4"]);
}

#[test]
fn no_vote_is_taken_from_someone_who_agreed_to_a_text_with_blanks() {
    let study = Study::new(&format!("{SMALL}{NO_WAIT}"));
    fs::write(study.path("text.md"), "Ask [FILL IN: who].").unwrap();
    let checkpoint = open(&study).admit(&key("a"), None, None).unwrap();
    fs::write(study.path("text.md"), "Ask Åke.").unwrap();
    let collector = open(&study);
    let vote = next_record(&collector, &mut checkpoint.start());
    let refusal = collector.save(&key("a"), 0, &vote);
    assert!(
        matches!(refusal, Err(Refusal::Trouble(problem)) if problem.cause.to_string().contains("blanks"))
    );
    collector.save(&key("a"), 0, &Record::Erase).unwrap();
}
