//! Who is owed the recruiter's link, and what the consent text says online.

use shoal_session::{Ending, Screen, Word};
use shoal_study::experiment::Experiment;

use super::{Person, RECRUITER, Server, holders, study};
use crate::support::Lab;

const FINISHED: &str = "https://recruiter.example/done?cc=CODE&id=finisher";
const LEFT: &str = "https://recruiter.example/left";

#[test]
fn a_finisher_keeps_the_completion_link_and_nobody_takes_part_twice() {
    let lab = study(&format!("{RECRUITER}\nleave_url = \"{LEFT}\""));
    let mut server = Server::start(&lab, &[]);
    let [mut finisher, mut leaver] =
        ["finisher", "leaver"].map(|id| Person::arrive(&lab, &server, Some(id)));
    finisher.save(&server, 4);
    leaver.save(&server, 2).leave(&server, true);
    let check_other_browser = |server: &Server| {
        for (id, link) in [("finisher", FINISHED), ("LEAVER", LEFT)] {
            let stranger = Person::arrive(&lab, server, Some(id));
            assert_eq!(stranger.turned_away(), Some(Word::TakenPartText));
            assert_eq!(stranger.state().return_link.as_deref(), Some(link));
            assert!(
                !server
                    .post(&stranger.opening().to_string())
                    .1
                    .contains("WEB00")
            );
        }
    };
    check_other_browser(&server);

    for (person, link) in [(&mut finisher, FINISHED), (&mut leaver, LEFT)] {
        person
            .session()
            .advance(std::time::Duration::from_secs(1), None);
        person.leave(&server, false);
        assert_eq!(person.state().return_link.as_deref(), Some(link));
        check_other_browser(&server);
        server = server.restart(&lab, &[]);
        person.reload(&server);
        assert_eq!(
            person.session().screen(),
            Screen::Farewell(Ending::PartlyErased)
        );
        assert_eq!(person.state().return_link.as_deref(), Some(link));
    }
    check_other_browser(&server);
    assert_eq!(holders(&lab.path(""), "finisher"), 0);
}

#[test]
fn the_stock_consent_says_what_is_stored_online_and_the_stored_copy_is_what_was_shown() {
    for (template, online, before, added) in [
        ("thesis", "", "**Your rights", &["network address"][..]),
        (
            "thesis",
            RECRUITER,
            "**Your rights",
            &["network address", "signed up"],
        ),
        ("swedish", "", "**Dina rättigheter", &["nätverksadress"]),
    ] {
        let lab = Lab::new();
        lab.ok(&["init", "--template", template]);
        lab.fill_blanks();
        lab.write("experiment.toml", lab.read("experiment.toml") + online);
        let server = Server::start(&lab, &[]);
        let mut person = Person::arrive(&lab, &server, Some("abc"));
        let shown = person.session().script().consent.clone();
        person.save(&server, 1).reload(&server);
        assert_eq!(person.session().script().consent, shown);
        lab.collect(1);
        let study = Experiment::load(&lab.path("")).unwrap().study.id;
        let stored = |id| lab.read(&format!("results/{study}/sessions/{id}/consent.md"));
        let (online, in_lab) = (stored("WEB001"), stored("P001"));
        assert_eq!(shoal_session::paragraphs(&online), shown);
        assert_eq!(
            shown.len(),
            shoal_session::paragraphs(&in_lab).len() + added.len()
        );
        for words in added {
            assert!(online.find(words).unwrap() < online.find(before).unwrap());
            assert!(!in_lab.contains(words));
        }
    }
}

#[test]
fn a_study_s_own_consent_text_gets_the_addition_at_its_end_unless_that_is_empty() {
    let stock = format!("# Words\n\n{}", Word::StoredOnline.default_text());
    for (rest, expected) in [
        ("", &*stock),
        (
            "[online.words]\nstored_online = \"Ours\"",
            "# Words\n\nOurs",
        ),
        ("[online.words]\nstored_online = \"\"", "# Words"),
    ] {
        let lab = study(rest);
        let server = Server::start(&lab, &[]);
        Person::arrive(&lab, &server, None).save(&server, 1);
        assert_eq!(
            lab.read("results/test/sessions/WEB001/consent.md"),
            expected
        );
    }
}
