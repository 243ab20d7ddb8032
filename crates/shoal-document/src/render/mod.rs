//! One file for each format.

pub mod docx;
mod drawing;
mod figure;
pub mod html;
mod labels;
pub mod latex;
pub mod markdown;
mod outline;
mod plot;
mod png;
mod snapshot;
mod svg;
pub mod text;

use shoal_base::text::printable;

use self::outline::{Block, Extent, Outline};
use crate::document::Document;
use crate::words::ITALIC;

/// Each figure as a file name and an SVG document.
pub fn charts(document: &Document) -> Vec<(String, String)> {
    let blocks = Outline::of(document, Extent::Whole).blocks();
    let file = |block| match block {
        Block::Figure(number, figure) => Some((figure.file_name(number), svg::file(&figure))),
        _ => None,
    };
    blocks.filter_map(file).collect()
}

/// The pieces of a text on one line, and whether each is in italics.
fn spans(text: &str) -> impl Iterator<Item = (bool, String)> {
    let pieces = text
        .split(ITALIC)
        .enumerate()
        .filter(|(_, piece)| !piece.is_empty());
    pieces.map(|(index, piece)| {
        let one_line = piece
            .replace(['\n', '\t', '\u{2028}', '\u{2029}'], " ")
            .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
        (index % 2 == 1, printable(&one_line).into_owned())
    })
}

/// A text on one line, with no italics.
pub fn plain(text: &str) -> String {
    spans(text).map(|(_, piece)| piece).collect()
}

/// A text's words, with a statistic such as `p = .013` or `[1, 2]` kept as one.
fn unbreakable(text: &str) -> Vec<String> {
    let mut units: Vec<String> = Vec::new();
    let mut is_glued = false;
    for word in text.split(' ').filter(|word| !word.is_empty()) {
        let is_relation = matches!(word, "=" | "<" | ">");
        match units.last_mut().filter(|_| is_glued || is_relation) {
            Some(unit) => unit.extend([" ", word]),
            None => units.push(word.to_owned()),
        }
        let opens_list =
            word.starts_with('[') || word.find('(').is_some_and(|at| at > 0) && !word.contains(')');
        is_glued = is_relation || opens_list && word.ends_with(',');
    }
    units
}

/// Each character between the one before it and the one after. Beyond the text's ends lies a space.
fn with_neighbours(text: &str) -> impl Iterator<Item = [char; 3]> {
    let previous = [' '].into_iter().chain(text.chars());
    let next = text.chars().skip(1).chain([' ']);
    (previous.zip(text.chars()).zip(next)).map(|((previous, own), next)| [previous, own, next])
}
