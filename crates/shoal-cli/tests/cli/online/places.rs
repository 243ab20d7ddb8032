//! Who gets a place, and which.

use std::time::Duration;

use shoal_session::Word;
use shoal_web::Outcome;

use super::{Person, RECRUITER, Server, column, study};

#[test]
fn looking_holds_no_place_and_the_study_closes_at_its_number() {
    let lab = study(&format!("[plan]\nparticipants = 2\n{RECRUITER}"));
    let server = Server::start(&lab, &[]);
    let [mut late, mut first, mut second] =
        ["late", "first", "second"].map(|id| Person::arrive(&lab, &server, Some(id)));
    assert!(shoal_files::paths::entries(&lab.path("results/test/sessions")).is_empty());
    first.save(&server, 4);
    second.save(&server, 2);
    assert_eq!(late.save(&server, 1).turned_away(), Some(Word::FullText));
    assert_eq!(
        late.state().return_link.as_deref(),
        Some("https://recruiter.example/full")
    );
    assert!(
        server
            .get(&server.dashboard)
            .1
            .contains("turned away for now")
    );

    second.leave(&server, true);
    std::thread::sleep(Duration::from_millis(1_100));
    late.reload(&server);
    late.save(&server, 4);
    assert_eq!(column(&lab, "slot").concat(), "1112222");
    assert_eq!(
        Person::arrive(&lab, &server, Some("later")).turned_away(),
        Some(Word::FullText)
    );
    assert!(
        server
            .get(&server.dashboard)
            .1
            .contains("2 of 2 have finished")
    );
}

#[test]
fn a_silent_session_gives_up_its_slot_and_can_still_finish() {
    let lab = study("[online]\nidle_minutes = 0.01");
    let server = Server::start(&lab, &[]);
    let [mut silent, mut next] = [(); 2].map(|()| Person::arrive(&lab, &server, None));
    silent.save(&server, 2);
    std::thread::sleep(Duration::from_millis(700));
    assert!(
        server
            .get(&server.dashboard)
            .1
            .contains("<dt>Dropped out</dt><dd>1</dd>")
    );
    next.save(&server, 4);
    silent.save(&server, 2);
    assert_eq!(column(&lab, "slot"), ["1"; 6]);
    assert_eq!(column(&lab, "session_status"), ["finished"; 6]);
}

#[test]
fn each_recruiter_s_id_gets_one_session() {
    let lab = study(RECRUITER);
    let server = Server::start(&lab, &[]);
    for id in [
        None,
        Some(""),
        Some("{{%PROLIFIC_PID%}}"),
        Some("=1+1"),
        Some("../x"),
        Some("a&cc=b"),
    ] {
        assert_eq!(
            Person::arrive(&lab, &server, id).turned_away(),
            Some(Word::NoIdText),
            "{id:?}"
        );
    }
    let [mut first, mut twin] = ["Abc", "abc"].map(|id| Person::arrive(&lab, &server, Some(id)));
    first.save(&server, 1);
    assert_eq!(twin.save(&server, 1).turned_away(), Some(Word::UsedIdText));

    // As after a kill between the session and its id.
    lab.delete("private/test/recruiter-ids");
    std::fs::create_dir(lab.path("private/test/recruiter-ids")).unwrap();
    let server = server.restart(&lab, &[]);
    first.reload(&server);
    assert_eq!(
        Person::arrive(&lab, &server, Some("ABC")).turned_away(),
        Some(Word::UsedIdText)
    );
    first.id = None;
    first.reload(&server);
    assert_eq!(first.act().send(&server), Outcome::Done);

    // They have lost their key.
    lab.ok(&["abandon", "WEB001"]);
    let server = server.restart(&lab, &[]);
    assert_eq!(
        Person::arrive(&lab, &server, Some("abc"))
            .save(&server, 2)
            .turned_away(),
        None
    );
    let server = server.restart(&lab, &[]);
    assert_eq!(
        Person::arrive(&lab, &server, Some("abc")).turned_away(),
        Some(Word::UsedIdText)
    );
}
