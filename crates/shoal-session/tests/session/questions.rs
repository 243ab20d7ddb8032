//! Questions before, during and after the trials.

use shoal_session::{Ending, Event, Form, Question, Record, Screen, When};

use crate::support::{Person, choice, question, texts};

#[test]
fn only_an_allowed_answer_goes_on_and_going_back_replaces_it() {
    let years = Form::Number {
        min: Some(18.0),
        max: Some(99.0),
    };
    let questions = vec![
        Question {
            is_required: true,
            ..question("age", When::Before, years)
        },
        question("games", When::Before, Form::Choice(texts(&["No", "Yes"]))),
        question("why", When::After, Form::Text),
        question(
            "sure",
            When::EachTrialOf("separation".into()),
            Form::Scale(texts(&["a", "b", "c"])),
        ),
        question("cues", When::After, Form::Several(texts(&["x", "y", "z"]))),
    ];
    let mut person = Person::new(vec![choice()], questions);
    person.play_to(Screen::Question(0));
    for refused in [
        Event::Skip,
        Event::Back,
        Event::Select(0),
        Event::Type("17".into()),
        Event::Type("twenty".into()),
    ] {
        person.press(refused);
        person.press(Event::Continue);
        assert_eq!(person.session.screen(), Screen::Question(0));
    }
    for event in [
        Event::Type("20".into()),
        Event::Continue,
        Event::Continue,
        Event::Back,
        Event::Type(" 21,5".into()),
        Event::Continue,
        Event::Select(1),
        Event::Skip,
    ] {
        person.press(event);
    }
    person.play_to(Screen::Question(3));
    person.press(Event::Back);
    assert_eq!(
        person.session.screen(),
        Screen::Question(3),
        "a vote cannot be gone back to"
    );
    for event in [
        Event::Select(2),
        Event::Continue,
        Event::Type("a secret".into()),
        Event::Continue,
        Event::Select(2),
        Event::Select(1),
        Event::Select(0),
        Event::Select(1),
        Event::Select(7),
        Event::Continue,
    ] {
        person.press(event);
    }
    assert_eq!(person.session.screen(), Screen::Farewell(Ending::Finished));
    let replies = person.records.iter().filter_map(|record| match record {
        Record::Reply(reply) => Some((&*reply.question, reply.trial, &*reply.answer)),
        _ => None,
    });
    assert_eq!(
        replies.collect::<Vec<_>>(),
        [
            ("age", None, "20"),
            ("age", None, "21.5"),
            ("games", None, ""),
            ("sure", Some(1), "3"),
            ("why", None, "a secret"),
            ("cues", None, "x|z"),
        ]
    );
}

#[test]
fn a_number_is_taken_only_when_it_is_plain() {
    let metres = Form::Number {
        min: Some(0.0),
        max: Some(3.0),
    };
    assert_eq!(metres.accept("1,755").as_deref(), Some("1.755"));
    let form = Form::Number {
        min: None,
        max: None,
    };
    let cases = [
        ("-0", Some("0")),
        ("007", Some("7")),
        ("2,5", Some("2.5")),
        ("1,000", None),
        ("1.000", None),
        ("-12.500", None),
        ("1234.567", Some("1234.567")),
        ("0.125", Some("0.125")),
        ("0,125", Some("0.125")),
        ("2.1250", Some("2.125")),
        ("２５", Some("25")),
        ("－１．５", Some("-1.5")),
        ("１，０００", None),
        ("1e3", None),
        ("inf", None),
        ("NaN", None),
        ("-", None),
        ("1 2", None),
        ("", None),
    ];
    for (typed, stored) in cases {
        assert_eq!(form.accept(typed).as_deref(), stored, "{typed}");
        assert!(stored.is_none_or(|stored| form.can_give(stored)), "{typed}");
    }
}
