//! What a session leaves on the disk.

use std::time::Duration;

use crate::support::{SMALL, Steering, Study, id, seeded};
use proptest::prelude::*;
use shoal_pilot::unseen;
use shoal_session::{BROKEN_LEVEL, Ending, Event, FrameSetup, Screen, Seen};
use shoal_store::lab::Lab;
use shoal_store::replay::Replay;

const MS: Duration = Duration::from_millis(1);
const PERIOD: Option<FrameSetup> = Some(FrameSetup {
    refresh_period: Duration::from_millis(20),
    fullscreen: true,
});

fn at_first_trial(study: &Study) -> Lab {
    let mut lab = study.lab();
    lab.begin(None).unwrap();
    lab.play_to(Screen::Trial);
    lab
}

fn confirm(lab: &mut Lab) {
    lab.send(Event::Confirm(unseen(lab.now())));
}

#[test]
fn without_consent_nothing_is_stored() {
    let study = Study::new(SMALL);
    let mut lab = study.lab();
    let before = study.files("data");
    for way_out in [
        vec![Event::Decline],
        vec![Event::AskToLeave, Event::Leave { keep: true }],
    ] {
        lab.begin(Some(&id("Someone"))).unwrap();
        for event in [
            Event::Continue,
            Event::Tick(0),
            Event::Tick(2),
            Event::Continue,
        ] {
            lab.press(event);
        }
        assert_eq!(
            lab.now().screen(),
            Screen::Consent,
            "two of three statements are not consent"
        );
        way_out.into_iter().for_each(|event| lab.press(event));
        assert_eq!(lab.now().screen(), Screen::Farewell(Ending::NothingStored));
        lab.press(Event::Continue);
        assert!(lab.session().is_none() && study.files("data") == before);
    }
}

#[test]
fn a_session_keeps_what_was_shown_and_agreed_to() {
    let study = Study::new(&format!("min_age = 21\n{SMALL}"));
    let source = study.load().unwrap().source;
    study.lab().take_part();
    study.rewrite(SMALL);
    std::fs::write(study.path("text.md"), "Changed").unwrap();
    let session = study.store().session(&id("P001")).unwrap();
    let kept = session.experiment().unwrap();
    assert_eq!(
        (kept.source, kept.texts.consent.as_str()),
        (source, "# Words")
    );
    assert_eq!(
        (
            session.header.consent_statements[0].as_str(),
            session.header.model_version
        ),
        ("I am 21 or over.", 1)
    );
}

#[test]
fn a_row_has_the_level_and_the_settings_of_the_chosen_panel() {
    let study = Study::new(SMALL);
    let mut lab = at_first_trial(&study);
    lab.advance(15_250 * MS, None);
    lab.send(Event::Select(2));
    confirm(&mut lab);
    let vote = &study.votes(&["data"])[0];
    assert_eq!([&vote["position"], &vote["response_ms"]], ["3", "15250"]);
    assert_eq!(vote["options"].split('|').nth(2), Some(&*vote["choice"]));
    assert_eq!(vote["separation"], vote["choice"]);
}

#[test]
fn one_can_leave_from_every_screen_and_keep_or_erase() {
    let question = "[[question]]\nid = \"q\"\nprompt = \"?\"\n";
    let stops = [
        (Screen::Question(0), 0),
        (Screen::Fixation, 0),
        (Screen::Trial, 1),
        (Screen::Farewell(Ending::Finished), 2),
    ];
    for ((screen, answered), keep) in stops
        .into_iter()
        .flat_map(|stop| [(stop, true), (stop, false)])
    {
        let study = Study::new(&format!("backups = [\"copy\"]\n{question}{SMALL}"));
        let mut lab = study.lab();
        lab.begin(None).unwrap();
        lab.play_until(|session| session.screen() == screen && session.answered() == answered);
        lab.press(Event::AskToLeave);
        lab.press(Event::Leave { keep });
        lab.play_to_end();
        lab.settle_backups();
        for folder in ["data", "copy"] {
            assert_eq!(
                study.votes(&[folder]).len(),
                if keep { answered } else { 0 }
            );
            assert_eq!(study.path(folder).join("sessions/P001").exists(), keep);
        }
        let overview = lab.overview().unwrap();
        assert_eq!(
            (overview.next_id.as_str(), overview.resumable().count()),
            ("P002", 0)
        );
        lab.take_part();
        assert_eq!(
            study.column(&["data"], "slot").pop().unwrap(),
            if keep && answered == 2 { "2" } else { "1" }
        );
    }
}

#[test]
fn attention_checks_are_scored_and_not_analysed() {
    let study = Study::new(&SMALL.replace("practice = false", "attention_checks = 2"));
    let mut lab = study.lab();
    lab.begin(None).unwrap();
    lab.play_until(|session| {
        session.screen() == Screen::Trial
            && session.trial().unwrap().block == "attention"
            && session.wait().is_zero()
    });
    lab.press(Event::Select(
        lab.now()
            .trial()
            .unwrap()
            .panels
            .iter()
            .position(|panel| panel.level != BROKEN_LEVEL)
            .unwrap(),
    ));
    confirm(&mut lab);
    lab.play_to_end();
    assert_eq!(
        study.column(&["data"], "attention_passed"),
        ["", "", "false", "", "true"]
    );
    assert_eq!(
        study.column(&["data"], "analysed"),
        ["false", "true", "false", "true", "false"]
    );
}

#[test]
fn a_replay_is_checked_against_the_stored_hash() {
    let study = Study::new(SMALL);
    study.lab().take_part();
    let replay = || Replay::of(&study.store().session(&id("P001")).unwrap(), 2);
    assert_eq!(
        (replay().unwrap().answer.index().unwrap() + 1).to_string(),
        study.column(&["data"], "position")[1]
    );
    let header = study.path("data/sessions/P001/session.json");
    let json = std::fs::read_to_string(&header).unwrap();
    std::fs::write(&header, json.replace("\"amount\": \"", "\"amount\": \"1")).unwrap();
    assert!(
        replay()
            .unwrap_err()
            .cause
            .to_string()
            .contains("not what was shown")
    );
}

fn any_event() -> impl Strategy<Value = Event> {
    prop_oneof![
        6 => Just(Event::Continue),
        3 => (0..5usize).prop_map(Event::Select),
        3 => Just(Event::Confirm(Seen::default())),
        3 => Just(Event::StimulusReady),
        2 => Just(Event::Stay),
        2 => Just(Event::Focus(true)),
        1 => prop::sample::select(vec![Event::AskToLeave, Event::Focus(false), Event::Tick(9), Event::Type("x".into()), Event::Skip, Event::Back, Event::Leave { keep: true }]),
    ]
}

proptest! {
    #![proptest_config(seeded(25))]

    #[test]
    fn whatever_is_pressed_the_disk_holds_exactly_the_answered_trials(steps in prop::collection::vec((any_event(), 0..1500u32), 0..80)) {
        let study = Study::new(&format!("[display]\nmin_view_seconds = 1\n{SMALL}"));
        let mut lab = at_first_trial(&study);
        for (event, wait) in steps {
            lab.advance(wait * MS, PERIOD);
            lab.send(event);
            let Some(session) = lab.session() else { break };
            let times = study.column(&["data"], "response_ms");
            prop_assert_eq!(times.len(), session.answered());
            prop_assert!(times.iter().all(|time| time.parse::<u32>().unwrap() >= 1000));
        }
    }
}
