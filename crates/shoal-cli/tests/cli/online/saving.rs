//! Each answer is stored once, whatever happens to the request, the disk or the study's file.

use shoal_session::{Ending, Notice, Screen, Word};
use shoal_web::Outcome;

use super::{Person, RECRUITER, Server, column, holders, study};
use crate::support::rows;

const QUESTION: &str = "[[question]]\nid = \"q\"\nwhen = \"after\"\nprompt = \"?\"";

#[test]
fn a_repeated_request_counts_once_also_across_a_kill() {
    let lab = study(&format!("{RECRUITER}\n{QUESTION}"));
    let mut server = Server::start(&lab, &[]);
    let mut person = Person::arrive(&lab, &server, Some("abc"));
    for _ in 0..5 {
        assert!(person.state().return_link.is_none());
        let request = person.act().request().to_string();
        let first = server.post(&request);
        server = server.restart(&lab, &[]);
        assert_eq!((first.0, &first), (200, &server.post(&request)));
        person.send(&server);
    }
    assert_eq!(
        person.state().return_link.as_deref(),
        Some("https://recruiter.example/done?cc=CODE&id=abc")
    );
    assert_eq!(column(&lab, "trial_index"), ["0", "1", "2"]);
    assert_eq!(
        lab.read("results/test/sessions/WEB001/events.jsonl")
            .lines()
            .count(),
        2
    );
    person.id = None;
    person.reload(&server);
    assert!(
        person.session().screen() == Screen::Farewell(Ending::Finished)
            && person.state().return_link.is_some()
    );
    lab.ok(&["status"]);
}

#[test]
fn a_second_tab_cannot_answer_a_trial_again() {
    let lab = study("");
    let server = Server::start(&lab, &[]);
    let [mut one, mut other] = [(); 2].map(|()| Person::arrive(&lab, &server, None));
    one.save(&server, 1);
    other.key = one.key.clone();
    other.reload(&server);
    other.voter = shoal_pilot::Voter::new(
        shoal_pilot::Preference::Uniform,
        2,
        &shoal_study::experiment::Experiment::load(&lab.path("")).unwrap(),
    );
    one.save(&server, 1);
    assert_eq!(
        [other.act().send(&server), other.send(&server)],
        [Outcome::Refused, Outcome::Done]
    );
    assert_eq!(
        (other.session().answered(), other.session().screen()),
        (1, Screen::Notice(Notice::Resume))
    );
    assert_eq!(column(&lab, "trial_index"), ["0"]);
}

#[test]
fn a_vote_is_held_while_the_disk_fails_and_a_torn_line_is_set_aside() {
    let lab = study("");
    let server = Server::start(&lab, &[]);
    let mut person = Person::arrive(&lab, &server, None);
    person.save(&server, 2).act();
    lab.rename("results/test/sessions", "gone");
    assert_eq!(person.send(&server), Outcome::Failed);
    assert!(person.session().answered() == 1 && person.client.request(None).unwrap().delay_ms > 0);
    lab.rename("gone", "results/test/sessions");
    let votes = "results/test/sessions/WEB001/votes.csv";
    lab.write(votes, lab.read(votes) + "WEB001,separ");
    person.save(&server, 2);
    assert_eq!(column(&lab, "trial_index"), ["0", "1", "2"]);
    assert!(server.get(&server.dashboard).1.contains("Latest messages"));
    lab.ok(&["status"]);
}

#[test]
fn a_session_keeps_its_study_and_nobody_consents_to_a_text_that_has_changed() {
    let lab = study("");
    let server = Server::start(&lab, &[]);
    let [mut early, mut reading] = [(); 2].map(|()| Person::arrive(&lab, &server, None));
    early.save(&server, 2);
    lab.write("text.md", "# Other words");
    lab.edit("experiment.toml", "[20, 40, 60]", "[25, 45]");
    let server = server.restart(&lab, &["--new-design"]);
    assert_eq!(
        [reading.act().send(&server), reading.send(&server)],
        [Outcome::Refused, Outcome::Done]
    );
    assert!(
        reading.session().screen() == Screen::Introduction
            && !lab.has("results/test/sessions/WEB002")
    );
    early.reload(&server);
    assert_eq!(early.session().script().consent[0].spans[0].text, "Words");
    early.save(&server, 2);
    assert!(
        column(&lab, "options")
            .iter()
            .all(|options| options.contains("60"))
    );
}

#[cfg(unix)]
#[test]
fn a_recruiter_s_id_stands_in_one_file_of_each_copy_until_its_owner_is_erased() {
    let lab = study(&format!("backups = [\"usb\"]\n{RECRUITER}"));
    let (mut server, ids) = (
        Server::start(&lab, &[]),
        ["id-finishes", "id-is-withdrawn", "id-erases", "id-leaves"],
    );
    let mut people = ids.map(|id| Person::arrive(&lab, &server, Some(id)));
    for (person, records) in people.iter_mut().zip([4, 2, 2, 2]) {
        person.save(&server, records);
    }
    assert!(lab.ok(&["status"]).contains("Not compared: 4 sessions"));
    lab.ok(&["backup"]);
    lab.ok(&["export", "-o", "votes.csv"]);
    assert_eq!(ids.map(|id| holders(&lab.path(""), id)), [2; 4]);
    assert_eq!(
        [
            holders(&lab.path(""), "127.0.0.1"),
            holders(&lab.path(""), &people[0].key)
        ],
        [0, 0]
    );
    lab.delete("votes.csv");

    lab.ok(&["withdraw", "WEB002", "--yes"]);
    people[2].leave(&server, false);
    people[3].leave(&server, true);
    assert_eq!(
        [people[1].act().send(&server), people[1].send(&server)],
        [Outcome::Refused, Outcome::Done]
    );
    server.stop();
    assert_eq!(ids.map(|id| holders(&lab.path(""), id)), [2, 0, 0, 2]);
    let status = lab.ok(&["status"]);
    assert!(
        !lab.has("usb/sessions/WEB003") && status.contains("matches by checksum (2 sessions)"),
        "{status}"
    );
    lab.delete("results");
    lab.ok(&["restore"]);
    assert!(
        lab.fails(1, &["withdraw", "id-leaves", "--yes"])
            .contains("shoal payments")
    );
    server = Server::start(&lab, &[]);
    for person in &mut people[1..3] {
        person.reload(&server);
        assert_eq!(
            person.session().screen(),
            Screen::Farewell(Ending::PartlyErased)
        );
    }
    let listed = rows(&lab.ok(&["payments"])).into_iter().map(|row| {
        format!(
            "{} {} {}",
            row["recruiter_id"], row["participant"], row["session_status"]
        )
    });
    assert_eq!(
        listed.collect::<Vec<_>>(),
        ["id-finishes WEB001 finished", "id-leaves WEB004 left"]
    );
    assert_eq!(lab.ok(&["payments", "--finished"]), "id-finishes\n");
    assert_eq!(holders(&lab.path(""), "id-erases"), 0);
}

#[test]
fn the_report_tells_lab_from_online_and_compares_them() {
    let lab = study("[display]\nscreen_width_cm = 50\nviewing_distance_cm = 60");
    let server = Server::start(&lab, &[]);
    for _ in 0..6 {
        Person::arrive(&lab, &server, None).save(&server, 4);
    }
    assert!(!lab.ok(&["report", "--full"]).contains("50 cm"));
    lab.collect(7);
    lab.ok(&["export", "-o", "votes.csv"]);
    let slots: std::collections::BTreeSet<_> = column(&lab, "slot").into_iter().collect();
    assert_eq!(slots.len(), 13);
    for input in ["results/test", "votes.csv"] {
        assert!(lab.ok(&["report", input]).contains("--by venue"));
        let report = lab.json(&["report", input, "--by", "venue", "--format", "json"]);
        let groups = report["by"][0]["groups"]
            .as_array()
            .unwrap_or_else(|| panic!("{report}"));
        let sizes: Vec<_> = groups
            .iter()
            .map(|group| format!("{} {}", group["name"], group["participants"]))
            .collect();
        assert_eq!(
            (sizes.join(" "), &report["online"]["participants"]),
            ("\"lab\" 7 \"online\" 6".into(), &6.into())
        );
    }
}

#[test]
fn whoever_leaves_at_the_last_questions_has_finished_and_a_try_out_never_becomes_real() {
    let lab = study(&format!("{RECRUITER}\n{QUESTION}"));
    let server = Server::start(&lab, &["--simulated"]);
    let mut person = Person::arrive(&lab, &server, Some("abc"));
    let server = server.restart(&lab, &[]);
    assert_eq!(
        [person.act().send(&server), person.send(&server)],
        [Outcome::Refused, Outcome::Done]
    );
    person.save(&server, 4).leave(&server, true);
    assert!(
        person
            .state()
            .return_link
            .as_ref()
            .unwrap()
            .contains("cc=CODE")
    );
    assert_eq!(lab.ok(&["payments", "--finished"]), "abc\n");
}

#[test]
fn a_browser_has_words_of_its_own() {
    let lab = study(
        "[words]\nnothing_stored = \"Lab\"\nconfirm = \"Both\"\n[online.words]\nnothing_stored = \"Web\"",
    );
    let mut person = Person::arrive(&lab, &Server::start(&lab, &[]), None);
    let shown = [Word::NothingStored, Word::Confirm, Word::ChoiceHint]
        .map(|word| person.session().script().words.get(word).to_owned());
    assert_eq!(shown, ["Web", "Both", "Select one answer."]);
}
