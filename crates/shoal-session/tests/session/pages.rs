//! What the text screens offer, and what stands under a trial.

use shoal_session::{Element, Event, Form, Screen, When, Word};

use crate::support::{MS, Person, choice, question, rating, texts};

/// Each button's event, and whether it can be pressed.
fn buttons(person: &Person) -> Vec<(Event, bool)> {
    let buttons = person.session.page().unwrap().buttons.into_iter();
    buttons
        .map(|button| (button.event, button.is_enabled))
        .collect()
}

#[test]
fn consent_can_always_be_declined_and_only_given_with_every_tick() {
    let mut person = Person::new(vec![choice()], Vec::new());
    person.play_to(Screen::Consent);
    for statement in 0..3 {
        assert_eq!(
            buttons(&person),
            [(Event::Continue, false), (Event::Decline, true)]
        );
        person.press(Event::Tick(statement));
    }
    assert_eq!(
        buttons(&person),
        [(Event::Continue, true), (Event::Decline, true)]
    );
}

#[test]
fn a_question_shows_its_selection_and_offers_a_way_back_from_the_second_on() {
    let labels = texts(&["Low", "High"]);
    let scale = |id| question(id, When::Before, Form::Scale(labels.clone()));
    let mut person = Person::new(vec![choice()], vec![scale("first"), scale("second")]);
    person.play_to(Screen::Question(0));
    assert_eq!(
        buttons(&person),
        [(Event::Continue, false), (Event::Skip, true)]
    );
    person.play_to(Screen::Question(1));
    person.press(Event::Select(1));
    assert_eq!(
        buttons(&person),
        [
            (Event::Continue, true),
            (Event::Skip, true),
            (Event::Back, true)
        ]
    );
    let selected = Some(1);
    assert!(
        person
            .session
            .page()
            .unwrap()
            .body
            .contains(&Element::Scale { labels, selected })
    );
}

#[test]
fn a_trial_has_no_page_and_its_hint_follows_the_wait_and_the_selection() {
    for trial in [choice(), rating()] {
        let mut person = Person::at(trial);
        assert_eq!(person.session.page(), None);
        let words = person.session.script().words.clone();
        let wait = words.get(Word::Wait).replace("{seconds}", "1");
        assert_eq!(person.session.trial_hint(), wait);
        person.session.advance(1_000 * MS, None);
        assert_eq!(person.session.trial_hint(), words.get(Word::Select));
        person.send(Event::Select(2));
        assert_eq!(
            person.session.trial_hint(),
            "You selected 3. Confirm, or select another."
        );
    }
}
