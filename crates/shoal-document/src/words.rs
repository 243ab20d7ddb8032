//! Lists, capitals and italics.

use std::fmt::Display;

/// Switches italics on and off. Unicode keeps this code point for a program's own use.
pub(crate) const ITALIC: char = '\u{fdd0}';

pub fn italic(text: &str) -> String {
    format!("{ITALIC}{text}{ITALIC}")
}

/// `a, b and c`, cut short after a dozen.
pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    list_with(items, ", ", "and")
}

/// The same, with semicolons where an item has a comma of its own.
pub fn series(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    let has_commas = items.iter().any(|item| item.contains(", "));
    list_with(items, if has_commas { "; " } else { ", " }, "and")
}

pub fn list_with(
    items: impl IntoIterator<Item = impl Display>,
    separator: &str,
    conjunction: &str,
) -> String {
    const MOST: usize = 12;
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if items.len() > MOST + 1 {
        let more = items.len() - MOST;
        items.truncate(MOST);
        items.push(format!("{more} more"));
    }
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => {
            format!("{} {conjunction} {last}", rest.join(separator))
        }
        _ => items.concat(),
    }
}

/// Only a first word of plain small letters gets a capital, so that a name such as `iPad` stays as it is.
pub fn capitalised(mut text: String) -> String {
    let first = text.split([' ', ':', ',']).next().unwrap_or_default();
    if first.len() > 1 && first.bytes().all(|letter| letter.is_ascii_lowercase()) {
        text[..1].make_ascii_uppercase();
    }
    text
}
