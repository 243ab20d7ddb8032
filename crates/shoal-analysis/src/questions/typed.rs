//! Which answers may have been typed. They can identify a person, so a report prints them only on request.

use std::collections::{BTreeMap, BTreeSet};

use shoal_votes::{Device, Family, Form, SEPARATOR, Venue};

use super::number;
use crate::context::Context;
use crate::table::Participant;

/// An answer that this many people gave alike is taken for an option, where the options are unknown.
const FEWEST_ALIKE: usize = 3;
/// In a column of unknown type, a larger number may be a telephone number or someone's id.
const LARGEST_QUANTITY: f64 = 9_999.0;

/// Those of the answers that must not be printed. Each is given with its participant.
pub(crate) fn withheld<'a>(
    id: &str,
    is_about_trials: bool,
    given: &[(u32, &'a str)],
    context: &Context<'_>,
) -> BTreeSet<&'a str> {
    if context.typed_answers {
        return BTreeSet::new();
    }
    let answers = given.iter().map(|&(_, answer)| answer);
    let form = super::form(id, is_about_trials, context);
    if form == Some(&Form::Text) || context.columns.form(id, is_about_trials) == Some(&Form::Text) {
        return answers.collect();
    }
    let mut people: BTreeMap<&str, BTreeSet<u32>> = BTreeMap::new();
    for &(person, answer) in given {
        for part in answer.split(SEPARATOR) {
            people.entry(part).or_default().insert(person);
        }
    }
    let is_printable =
        |part: &str| is_offered(id, form, part) || people[part].len() >= FEWEST_ALIKE;
    answers
        .filter(|answer| {
            !is_offered(id, form, answer) && !answer.split(SEPARATOR).all(is_printable)
        })
        .collect()
}

/// Whether an answer is known to be an option or a plain quantity.
fn is_offered(id: &str, form: Option<&Form>, answer: &str) -> bool {
    match form {
        Some(Form::Text) => false,
        Some(Form::Scale(_) | Form::Number { .. }) => number(answer).is_some(),
        // An export says that the answers were selected, without listing the options.
        Some(Form::Choice(options) | Form::Several(options)) => {
            options.is_empty() || options.iter().any(|option| option == answer)
        }
        None => {
            let is_shoals_word = match id {
                "venue" => Venue::ALL.iter().any(|venue| venue.name() == answer),
                "browser" => Family::ALL.iter().any(|family| family.name() == answer),
                "device" => Device::ALL.iter().any(|device| device.name() == answer),
                "medium" => Participant::MEDIA.contains(&answer),
                _ => false,
            };
            is_shoals_word || number(answer).is_some_and(|value| value.abs() <= LARGEST_QUANTITY)
        }
    }
}
