//! Settings, conditions and levels by the names that a paper would give them.

use std::collections::BTreeSet;

use shoal_analysis::Ranked;
use shoal_analysis::conclusion::Conclusion;
use shoal_analysis::contrast::By;
use shoal_document::number::trimmed;
use shoal_document::{list, list_with};
use shoal_study::experiment::NO_TRAINING;
use shoal_votes::{Condition, Level, STIMULUS};

pub(crate) fn setting(key: &str) -> String {
    match key {
        "amount" => "flock size".into(),
        "" => "condition".into(),
        _ if shoal_view::StimulusSpec::is_setting(key) => key.replace('_', " "),
        _ => key.into(),
    }
}

/// `50 fish, speed 2`. `label` gives a named stimulus' own.
pub(crate) fn condition(condition: &Condition, label: &dyn Fn(&str) -> Option<String>) -> String {
    let part = |(key, value): &(String, Level)| match (key.as_str(), value.to_string()) {
        ("", text) => text,
        ("amount", count) => format!("{count} fish"),
        ("depth", depth) if depth == "0" => "no depth".into(),
        ("predator", flag) if flag == "true" => "a predator".into(),
        ("predator", flag) if flag == "false" => "no predator".into(),
        ("training", block) if block == NO_TRAINING => "no training".into(),
        ("training", block) => format!("the training “{block}”"),
        (STIMULUS, name) => label(&name).unwrap_or(name),
        (key, text) => format!("{} {text}", setting(key).replace('_', " ")),
    };
    match condition.settings() {
        [] => "no stated condition".into(),
        settings => settings.iter().map(part).collect::<Vec<_>>().join(", "),
    }
}

/// A level inside a sentence.
pub(crate) fn level(level: &Level) -> String {
    match level {
        Level::Number(_) => level.to_string(),
        _ => format!("“{level}”"),
    }
}

/// A level that starts a sentence.
pub(crate) fn the_level(level: &Level) -> String {
    match level {
        Level::Number(_) => format!("The level {level}"),
        _ => format!("“{level}”"),
    }
}

pub(crate) fn ranked(ranked: &Ranked) -> String {
    level(&ranked.level)
}

/// Crossed keys by the names that the JSON has for them.
fn key_names(keys: &[String]) -> BTreeSet<&str> {
    fn name(key: &str) -> &str {
        match key {
            "amount" => "flock size",
            "" => "condition",
            key => key,
        }
    }
    keys.iter().map(|key| name(key)).collect()
}

/// What the sides of a comparison differ in, for the JSON.
pub(crate) fn by_name(by: &By) -> String {
    match by {
        By::Keys(keys) => list(key_names(keys)),
        By::Question(id) | By::KeyOfSearch(id) => id.clone(),
        By::Combination(keys) => format!(
            "the combination of {}",
            list(keys.iter().map(|key| setting(key)))
        ),
    }
}

/// The same in prose.
pub(crate) fn by(by: &By) -> String {
    let words = match by {
        // One test of several keys does not show that each of them matters.
        By::Keys(keys) => list_with(key_names(keys), ", ", "or"),
        By::KeyOfSearch(key) => setting(key),
        By::Question(_) | By::Combination(_) => by_name(by),
    };
    words.replace('_', " ")
}

/// The sentences that are marked true.
pub(crate) fn those_that_hold(sentences: &[(bool, &str)]) -> Vec<String> {
    let holding = sentences.iter().filter(|(holds, _)| *holds);
    holding
        .map(|(_, sentence)| (*sentence).to_owned())
        .collect()
}

pub(crate) const UNBOUNDED: &str = "There are too few answers, or they vary too little, to say how large a difference there can be.";

pub(crate) const CONFOUNDED: &str = "the levels kept to their places on screen, so a liking for a level cannot be told from a liking for a place";

/// `40% to 60%`.
pub(crate) fn band(margin: f64) -> String {
    let end = |side: f64| trimmed(100.0 * (0.5 + side * margin), 1);
    format!("{}% to {}%", end(-1.0), end(1.0))
}

/// Says that these `things` are equivalent. `unit` follows the margin's number.
pub(crate) fn equivalent(found: &Conclusion, things: &str, unit: &str) -> String {
    let margin = found.equivalence.as_ref().map_or(0.0, |test| test.margin);
    format!(
        "{things} were about the same for the average participant, within a margin of {}{unit}",
        trimmed(100.0 * margin, 1)
    )
}
