//! How a simulated participant answers a question: at random.

use rand::Rng;
use rand::seq::IndexedRandom;
use shoal_session::{Event, Form};

/// What they do next; none once `answer` is as they want it. `random` starts the same each time.
pub(super) fn next_event(form: &Form, answer: &str, random: &mut impl Rng) -> Option<Event> {
    let options: Vec<usize> = (0..form.options().len()).collect();
    let typed = match *form {
        Form::Choice(_) | Form::Scale(_) | Form::Several(_) => {
            let first = *options.choose(random)?;
            let mut is_wanted = |option| {
                matches!(form, Form::Several(_)) && random.random_bool(0.3) || option == first
            };
            return options
                .into_iter()
                .find(|&option| is_wanted(option) && !form.is_selected(answer, option))
                .map(Event::Select);
        }
        Form::Number { min, max } => {
            let low = min.unwrap_or(max.map_or(0.0, |max| (max - 100.0).max(max.min(1.0) - 1.0)));
            let high = max.unwrap_or(low + 100.0);
            let number = random.random_range(low..=high);
            let spellings = [0, 2, 6, 12].map(|decimals| format!("{number:.decimals$}"));
            let mut spellings = spellings.into_iter().skip(usize::from(high - low < 5.0));
            spellings
                .find(|text| form.accept(text).is_some())
                .unwrap_or(low.to_string())
        }
        Form::Text => "A simulated answer".into(),
    };
    answer.is_empty().then_some(Event::Type(typed))
}
