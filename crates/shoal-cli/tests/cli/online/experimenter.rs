//! The experimenter's page: bursts, and setting people aside.

use shoal_session::Word;
use shoal_web::Outcome;

use super::{Person, Server, agent, holders, read, study};

#[test]
fn a_classroom_behind_one_address_gets_in_and_shows_as_a_burst() {
    let lab = study("[plan]\nparticipants = 101");
    let server = Server::start(&lab, &[]);
    let consent_from = |address: &str| {
        let mut person = Person::arrive(&lab, &server, None);
        let body = person.act().request().to_string();
        loop {
            let request = agent().post(format!("{}api", server.url));
            let (status, reply) = read(request.header("x-forwarded-for", address).send(&body));
            if person.client.receive(status, &reply) == Outcome::Done {
                break;
            }
            person.back_off();
        }
        assert_eq!(person.turned_away(), None);
        // Sent again, as after a lost reply, it is still one session.
        server.post(&body);
    };
    consent_from("198.51.100.9");
    assert!(
        server
            .get(&server.dashboard)
            .1
            .contains("There has been none.")
    );
    std::thread::scope(|scope| {
        for _ in 0..100 {
            scope.spawn(|| consent_from("203.0.113.7"));
        }
    });
    let page = server.get(&server.dashboard).1;
    let burst = page.split_once("100 sessions</strong> came from one address");
    let (burst, _) = burst.expect(&page).1.split_once("</p>").unwrap();
    assert!(
        burst.contains("WEB101") && !burst.contains("WEB001"),
        "{burst}"
    );
    assert_eq!(page.matches("sessions</strong>").count(), 1);
    assert!(!page.contains("203.0.113") && holders(&lab.path(""), "203.0.113") == 0);
}

#[cfg(unix)]
#[test]
fn excluding_someone_frees_their_place_reaches_the_backup_and_can_be_undone() {
    let lab = study("backups = [\"usb\"]\n[plan]\nparticipants = 1");
    let server = Server::start(&lab, &[]);
    Person::arrive(&lab, &server, None).save(&server, 4);
    let page = server.get(&server.dashboard).1;
    let (before, _) = page.split_once(" WEB001\">").unwrap();
    let session = format!("{} WEB001", before.rsplit('"').next().unwrap());
    let submit = |dashboard: &str, field: (&str, &str)| {
        let request = agent().post(format!("{dashboard}exclude"));
        read(request.send_form([("session", &*session), field]))
    };
    let newcomer = || Person::arrive(&lab, &server, None).turned_away();

    let wrong_secret = format!("{}experimenter/{}/", server.url, "0".repeat(32));
    assert_eq!(submit(&wrong_secret, ("why", "bot")).0, 404);
    assert!(
        submit(&server.dashboard, ("why", " "))
            .1
            .contains("no reason")
    );
    let reason = ("why", "<b>Så & så</b>");
    let (status, page) = submit(&server.dashboard, reason);
    assert!(
        status == 200 && page.contains("&lt;b&gt;Så &amp; så"),
        "{page}"
    );
    assert!(page.contains("0 of 1 have finished") && page.contains("<dt>Excluded</dt><dd>1</dd>"));
    assert!(page.contains("<dt>Finished</dt><dd>1</dd>"), "{page}");
    assert_eq!(newcomer(), None);

    assert!(
        submit(&server.dashboard, ("undo", ""))
            .1
            .contains("1 of 1 have finished")
    );
    assert_eq!(newcomer(), Some(Word::FullText));
    submit(&server.dashboard, reason);
    server.stop();
    assert_eq!(holders(&lab.path("usb"), reason.1), 1);
}

#[test]
fn a_withdrawal_tells_of_a_download_only_if_it_held_the_person() {
    let lab = study("");
    let server = Server::start(&lab, &[]);
    Person::arrive(&lab, &server, None).save(&server, 4);
    assert_eq!(server.get(&format!("{}votes.csv", server.dashboard)).0, 200);
    Person::arrive(&lab, &server, None).save(&server, 4);
    for (id, was_held) in [("WEB002", false), ("WEB001", true)] {
        let warnings = lab.run(&["withdraw", id, "--yes"]).stderr;
        assert_eq!(
            warnings.contains("sent to a browser"),
            was_held,
            "{warnings}"
        );
    }
}

#[test]
fn the_report_link_says_plainly_that_nobody_has_finished() {
    let lab = study("");
    let server = Server::start(&lab, &[]);
    let mut person = Person::arrive(&lab, &server, None);
    person.save(&server, 3);
    for name in ["report.html", "report.docx"] {
        let (status, page) = server.get(&format!("{}{name}", server.dashboard));
        assert_eq!(status, 409);
        assert!(page.contains("nobody to report on yet"), "{page}");
        assert!(!page.contains("--") && !page.contains("results"), "{page}");
    }
    person.save(&server, 1);
    assert_eq!(
        server.get(&format!("{}report.html", server.dashboard)).0,
        200
    );
}

#[test]
fn an_unfinished_erasure_stays_on_the_page_until_it_is_finished() {
    let lab = study("");
    let server = Server::start(&lab, &[]);
    Person::arrive(&lab, &server, None).save(&server, 4);
    lab.ok(&["export", "--output", "votes.csv"]);
    lab.write("votes.csv", lab.read("votes.csv") + "my note\n");
    lab.run(&["withdraw", "WEB001", "--yes"]);
    let has_notice = |server: &Server| {
        let (_, page) = server.get(&server.dashboard);
        page.contains("Not yet erased everywhere: WEB001.")
    };
    assert!(has_notice(&server));
    let server = server.restart(&lab, &[]);
    assert!(has_notice(&server));
    assert!(lab.run(&["status"]).stderr.contains("votes.csv"));
    std::fs::remove_file(lab.path("votes.csv")).unwrap();
    lab.ok(&["withdraw", "WEB001", "--yes"]);
    assert!(!has_notice(&server));
}
