//! Fits labels into the room that a figure has for them.

use unicode_width::UnicodeWidthStr;

use super::drawing::{Anchor, Drawing, Text};
use super::plain;

/// The width of an average letter at the usual size.
pub(super) const LETTER: f64 = 7.4;
pub(super) const LINE: f64 = 16.0;

/// Writes a figure's title at its top. Returns the y below it.
pub(super) fn title(drawing: &mut Drawing, title: &str) -> f64 {
    let mut y = 0.0;
    for line in wrapped(title, (drawing.width / 8.2) as usize, 3) {
        y += LINE + 2.0;
        drawing.write(Text {
            size: 14.0,
            is_bold: true,
            ..Text::new(line, [4.0, y - 2.0], Anchor::Start)
        });
    }
    y
}

/// Cut in the middle, since labels that begin alike differ at their ends.
pub(super) fn shortened(text: &str, most: usize) -> String {
    let text = plain(text);
    if text.width() <= most {
        return text;
    }
    let take = |letters: &mut dyn Iterator<Item = char>, room: usize| {
        let mut taken = String::new();
        taken.extend(letters.scan(0, |used, letter| {
            *used += letter.to_string().width().max(1);
            (*used <= room).then_some(letter)
        }));
        taken
    };
    let end: String = take(&mut text.chars().rev(), most / 3)
        .chars()
        .rev()
        .collect();
    format!(
        "{}…{end}",
        take(&mut text.chars(), most.saturating_sub(most / 3 + 1))
    )
}

/// Broken between words, or after a hyphen. The last line takes what is left.
pub(super) fn wrapped(text: &str, letters: usize, most_lines: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in plain(text).split_inclusive([' ', '-']) {
        let is_last = lines.len() == most_lines;
        match lines.last_mut() {
            Some(line) if is_last || line.width() + word.trim_end().width() <= letters => {
                *line += word
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
        .iter()
        .map(|line| shortened(line.trim_end(), letters))
        .collect()
}
