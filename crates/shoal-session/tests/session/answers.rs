//! Sliders, grades, yes or no, and examples: what each takes, and what its row holds.

use shoal_session::{
    Answer, Confirmation, Event, Kind, Notice, PlannedTrial, Response, Role, Screen, columns,
};

use crate::support::{MS, Person, choice, rating, texts};

fn sliders() -> PlannedTrial {
    let response = Response::Slider {
        ends: ["Fake".into(), "Real".into()],
        is_together: true,
    };
    PlannedTrial {
        kind: Kind::Rating,
        response,
        ..choice()
    }
}

fn answered(trial: &PlannedTrial, point: usize) -> Person {
    let mut person = Person::at(trial.clone());
    person.press(Event::Select(point));
    person.confirm();
    assert_eq!(
        trial.answer_in(&person.votes()[0]),
        Some(Answer::Point(point))
    );
    person
}

#[test]
fn no_slider_has_a_value_until_it_is_touched_and_all_must_be() {
    let mut person = Person::at(sliders());
    person.send(Event::Slide { panel: 0, to: 10 });
    person.session.advance(1_000 * MS, None);
    person.send(Event::Select(1));
    person.send(Event::Slide { panel: 3, to: 10 });
    assert_eq!(person.session.selected(), None);

    person.send(Event::Slide { panel: 0, to: 0 });
    person.send(Event::Nudge { panel: 0, by: -10 });
    person.send(Event::Nudge { panel: 2, by: 1 });
    person.confirm();
    assert_eq!(
        person.session.selected(),
        Some(&Answer::Sliders(vec![Some(0), None, Some(51)]))
    );
    assert!(person.votes().is_empty());

    person.send(Event::Slide { panel: 1, to: 250 });
    person.confirm();
    let vote = person.votes().remove(0);
    assert_eq!(
        sliders().answer_in(&vote),
        Some(Answer::Sliders(vec![Some(0), Some(100), Some(51)]))
    );
    let cells = |row: &_| {
        ["choice", "position", "rating", "scale_points", "options"]
            .map(|name| columns::named(name).unwrap().write(row))
            .join(" ")
    };
    assert_eq!(
        Vec::from_iter(sliders().rows_of(vote).iter().map(cells)),
        [
            "40 1 0 101 40|20|60",
            "20 2 100 101 40|20|60",
            "60 3 51 101 40|20|60"
        ]
    );
}

#[test]
fn a_page_cannot_send_too_few_sliders_or_one_off_the_scale() {
    for (values, is_taken) in [
        (vec![1, 2, 3], true),
        (vec![1, 2], false),
        (vec![], false),
        (vec![1, 2, 101], false),
    ] {
        let sent = Confirmation {
            selected: 0,
            sliders: values,
            viewing: Default::default(),
            seen: Default::default(),
            is_automated: None,
        };
        assert_eq!(sent.vote(&sliders()).is_some(), is_taken);
    }
}

#[test]
fn a_grade_is_the_steps_from_the_middle_and_a_tie_chooses_nothing() {
    for wanted in [
        &["-2 40 1", "-1 40 1", "0  ", "1 20 2", "2 20 2"][..],
        &["-1 40 1", "0  ", "1 20 2"],
        &["-2 40 1", "-1 40 1", "1 20 2", "2 20 2"],
    ] {
        let trial = PlannedTrial {
            kind: Kind::Pair,
            response: Response::Scale(texts(wanted)),
            panels: choice().panels[..2].into(),
            ..choice()
        };
        for (point, wanted) in wanted.iter().enumerate() {
            let person = answered(&trial, point);
            assert_eq!(
                person.cells(["preference", "choice", "position"]).join(" "),
                *wanted
            );
            assert_eq!(person.cells(["rating"]), [""]);
        }
    }
}

#[test]
fn yes_is_right_for_the_real_level_alone_and_feedback_says_what_it_was() {
    for (real, point, wanted) in [
        ("40", 0, "yes true"),
        ("40", 1, "no false"),
        ("fish", 0, "yes false"),
        ("fish", 1, "no true"),
    ] {
        let trial = PlannedTrial {
            kind: Kind::RealOrNot,
            response: Response::Scale(texts(&["Yes", "No"])),
            real: Some(real.into()),
            feedback: true,
            ..rating()
        };
        let person = answered(&trial, point);
        assert_eq!(person.cells(["answer", "correct"]).join(" "), wanted);
        assert_eq!(
            person.cells(["kind", "choice", "rating", "scale_points"]),
            ["yes-no", "40", "", ""]
        );
        let told = Notice::FeedbackOnOne {
            is_real: real == "40",
            is_correct: wanted.ends_with("true"),
        };
        assert_eq!(person.session.screen(), Screen::Notice(told));
    }
}

#[test]
fn an_example_must_be_watched_and_is_neither_answered_nor_counted() {
    let example = PlannedTrial {
        kind: Kind::Watch,
        role: Role::Example,
        response: Response::Captions(texts(&["Real"])),
        ..rating()
    };
    let mut person = Person::new(vec![example, choice()], Vec::new());
    person.play_to(Screen::Trial);
    person.session.advance(900 * MS, None);
    person.confirm();
    assert_eq!(
        (person.session.answered(), &*person.session.progress_text()),
        (0, "Example")
    );
    person.session.advance(100 * MS, None);
    person.confirm();
    assert_eq!(
        person.cells(["role", "analysed", "choice", "position"]),
        ["example", "false", "", ""]
    );
    assert_eq!(person.session.progress(), (0, 1));
}
