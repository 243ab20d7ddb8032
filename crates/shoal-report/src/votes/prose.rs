//! Settings, conditions and levels by the names that a paper would give them.

use shoal_study::experiment::STIMULUS;
use shoal_tables::{Condition, Level};

use crate::alpha::Alpha;
use crate::document::apa;
use crate::document::number::counted;

pub(super) fn setting(key: &str) -> String {
    match key {
        "amount" => "flock size".into(),
        "" => "condition".into(),
        _ if shoal_view::StimulusSpec::is_setting(key) => key.replace('_', " "),
        _ => key.into(),
    }
}

/// `50 fish, speed 2`. `label` gives a named stimulus' own.
pub(super) fn condition(condition: &Condition, label: &dyn Fn(&str) -> Option<String>) -> String {
    let part = |(key, value): &(String, Level)| match (key.as_str(), value.to_string()) {
        ("", text) => text,
        ("amount", count) => format!("{count} fish"),
        ("depth", depth) if depth == "0" => "no depth".into(),
        ("predator", flag) if flag == "true" => "a predator".into(),
        ("predator", flag) if flag == "false" => "no predator".into(),
        (STIMULUS, name) => label(&name).unwrap_or(name),
        (key, text) => format!("{} {text}", setting(key).replace('_', " ")),
    };
    match condition.settings() {
        [] => "no stated condition".into(),
        settings => settings.iter().map(part).collect::<Vec<_>>().join(", "),
    }
}

/// A level inside a sentence.
pub(super) fn level(level: &Level) -> String {
    match level {
        Level::Number(_) => level.to_string(),
        _ => format!("“{level}”"),
    }
}

/// A level that starts a sentence.
pub(super) fn the_level(level: &Level) -> String {
    match level {
        Level::Number(_) => format!("The level {level}"),
        _ => format!("“{level}”"),
    }
}

/// Says so if `floor`, the smallest p-value that a test can give these people, is not significant.
pub(super) fn out_of_reach(people: usize, floor: f64, alpha: Alpha) -> Option<String> {
    (!alpha.rejects_value(floor)).then(|| {
        let digits = apa::bounded(floor.min(1.0), if floor < 1e-3 { 12 } else { 4 });
        format!(
            "With {} this test cannot reach significance, whatever they answer: its smallest possible {} is {}.",
            counted(people, "participant"),
            apa::symbol("p"),
            digits.trim_end_matches('0').trim_end_matches('.')
        )
    })
}

/// The chance that all of `people` happen on the same one of the orders of `items`.
pub(super) fn same_order(people: usize, items: usize) -> f64 {
    let orders: f64 = (1..=items.min(100)).map(|item| item as f64).product();
    orders.powf(1.0 - people as f64)
}

/// A paragraph of the sentences that are marked true, and not empty.
pub(super) fn those_that_hold(sentences: &[(bool, &str)]) -> String {
    let holding = sentences
        .iter()
        .filter(|sentence| sentence.0 && !sentence.1.is_empty());
    holding
        .map(|sentence| sentence.1)
        .collect::<Vec<_>>()
        .join(" ")
}

pub(super) const UNBOUNDED: &str =
    "The data is too little or too uniform to say how large a difference it rules out.";

pub(super) const CONFOUNDED: &str = "always or nearly always stood in the same place on screen, so level and place are confounded: a liking for it cannot be told from a liking for that place";
