//! The session's rules: consent, honest input, leaving, and what a vote records.

use shoal_session::{
    Answer, BROKEN_LEVEL, Cover, Ending, Event, Form, FrameSetup, Notice, PlannedTrial, Record,
    Role, Screen, When,
};

use crate::support::{MS, Person, choice, question, rating};

#[test]
fn two_of_three_statements_are_not_consent() {
    for way_out in [
        vec![Event::Decline],
        vec![Event::AskToLeave, Event::Leave { keep: true }],
    ] {
        let mut person = Person::new(vec![choice()], Vec::new());
        for event in [
            Event::Continue,
            Event::Tick(0),
            Event::Tick(2),
            Event::Continue,
        ] {
            person.press(event);
        }
        assert_eq!(person.session.screen(), Screen::Consent);
        way_out.into_iter().for_each(|event| person.press(event));
        assert_eq!(
            person.session.screen(),
            Screen::Farewell(Ending::NothingStored)
        );
        assert_eq!(person.records, []);
    }
}

#[test]
fn a_double_click_does_not_reach_the_next_screen() {
    let mut person = Person::new(vec![choice()], Vec::new());
    person.press(Event::Continue);
    person.session.advance(300 * MS, None);
    person.send(Event::Decline);
    assert_eq!(person.session.screen(), Screen::Consent);
}

#[test]
fn no_answer_is_taken_early_or_unselected_and_the_last_selection_counts() {
    let mut person = Person::new(vec![choice(), choice()], Vec::new());
    person.play_to(Screen::Trial);
    person.session.advance(999 * MS, None);
    person.send(Event::Select(0));
    person.confirm();
    person.session.advance(MS, None);
    person.send(Event::Select(3));
    person.confirm();
    assert_eq!(
        (person.session.selected(), person.session.answered()),
        (None, 0)
    );

    person.send(Event::Select(0));
    person.session.advance(250 * MS, None);
    person.send(Event::Select(2));
    person.send(Event::Select(3));
    assert_eq!(person.session.selected(), Some(&Answer::Panel(2)));
    person.confirm();
    person.confirm();
    assert_eq!(
        (person.session.screen(), person.session.selected()),
        (Screen::Fixation, None)
    );
    assert_eq!(person.votes().len(), 1);
    assert_eq!(
        person.cells([
            "options",
            "position",
            "choice",
            "rating",
            "scale_points",
            "response_ms"
        ]),
        ["40|20|60", "3", "60", "", "", "1250"]
    );
}

#[test]
fn a_rating_is_a_point_of_the_scale_and_is_about_the_only_panel() {
    let mut person = Person::at(rating());
    person.press(Event::Select(4));
    assert_eq!(person.session.selected(), None);
    person.press(Event::Select(3));
    person.confirm();
    assert_eq!(
        person.cells(["position", "choice", "rating", "scale_points"]),
        ["1", "40", "4", "4"]
    );
    assert_eq!(
        rating().answer_in(&person.votes()[0]),
        Some(Answer::Point(3))
    );
}

#[test]
fn a_lost_focus_stops_the_clock_and_the_row_records_all_display_trouble() {
    let setup = Some(FrameSetup {
        refresh_period: 20 * MS,
        fullscreen: true,
    });
    let mut person = Person::at(choice());
    (0..50).for_each(|_| person.session.advance(20 * MS, setup));
    person.send(Event::Focus(false));
    person.session.advance(4_000 * MS, setup);
    person.send(Event::Select(0));
    assert_eq!(
        (person.session.cover(), person.session.viewing().stimulus),
        (Some(Cover::Paused), 1_000 * MS)
    );
    // A flicker on the way back is no second loss.
    for focused in [true, false, true] {
        person.send(Event::Focus(focused));
    }
    person.send(Event::Select(0));
    assert_eq!(
        person.session.selected(),
        None,
        "the click that brings the focus back"
    );
    person.send(Event::Resized);
    for frame in [29, 31, 440] {
        person.session.advance(frame * MS, setup);
    }
    person.send(Event::Select(0));
    person.confirm();
    for (column, cell) in [
        ("frames_shown", "53"),
        ("late_frames", "2"),
        ("worst_frame_ms", "440.0"),
        ("focus_losses", "1"),
        ("resizes", "1"),
        ("paused_ms", "4000"),
        ("response_ms", "1500"),
        ("frame_rate_hz", "35.3"),
        ("refresh_hz", "50.0"),
        ("fullscreen", "true"),
    ] {
        assert_eq!(person.cells([column]), [cell], "{column}");
    }
}

#[test]
fn an_attention_check_is_passed_by_picking_the_broken_panel_and_is_not_analysed() {
    for (broken, passed) in [(1, "true"), (2, "false")] {
        let mut check = PlannedTrial {
            role: Role::Attention,
            ..choice()
        };
        check.panels[broken].level = BROKEN_LEVEL.into();
        let mut person = Person::at(check);
        person.press(Event::Select(1));
        person.confirm();
        assert_eq!(
            person.cells(["attention_passed", "analysed"]),
            [passed, "false"]
        );
    }
}

#[test]
fn feedback_names_the_real_panel_and_comes_after_the_questions_about_the_trial() {
    for (selected, is_correct) in [(2, true), (0, false)] {
        let trial = PlannedTrial {
            real: Some("60".into()),
            feedback: true,
            ..choice()
        };
        let why = question("why", When::EachTrialOf("separation".into()), Form::Text);
        let mut person = Person::new(vec![trial], vec![why]);
        person.play_to(Screen::Trial);
        person.press(Event::Select(selected));
        person.confirm();
        assert_eq!(person.session.screen(), Screen::Question(0));
        person.press(Event::Skip);
        assert_eq!(
            person.session.screen(),
            Screen::Notice(Notice::Feedback {
                real: 2,
                is_correct
            })
        );
        assert_eq!(person.votes()[0].correct, Some(is_correct));
    }
}

#[test]
fn leaving_asks_for_the_record_that_keeps_or_erases() {
    for (keep, record, ending) in [
        (true, Record::Left, Ending::Kept),
        (false, Record::Erase, Ending::Erased),
    ] {
        let mut person = Person::at(choice());
        person.press(Event::AskToLeave);
        person.press(Event::Leave { keep });
        assert_eq!(person.records, [Record::Consent, record]);
        assert_eq!(person.session.screen(), Screen::Farewell(ending));
    }
}

#[test]
fn a_session_survives_serialising_on_every_screen() {
    let age = question("age", When::Before, Form::Text);
    let mut person = Person::new(vec![choice(), rating()], vec![age]);
    for _ in 0..20 {
        person.step();
        let copy = serde_json::from_str(&serde_json::to_string(&person.session).unwrap()).unwrap();
        assert_eq!(person.session, copy);
        person.session = copy;
    }
    assert_eq!(
        (person.session.screen(), person.votes().len()),
        (Screen::Done, 2)
    );
}
