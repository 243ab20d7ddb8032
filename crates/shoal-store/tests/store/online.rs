//! The collector, with no HTTP in front of it.

use std::fs;
use std::time::{Duration, Instant};

use shoal_session::{Event, Record, Session};
use shoal_store::folder::{Key, Mode};
use shoal_store::online::{Collector, RecruiterId, Refusal};
use shoal_store::pilot::{Move, Preference, Voter, unseen};

use crate::support::{SMALL, Study};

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
    let study = Study::new(&format!("backups = [\"usb\"]\n{SMALL}"));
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
    assert!(warning.cause.contains("has lost it"));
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
