//! The headings of survey tools' exports.

use shoal_base::Problem;

use super::HeldRow;
use crate::header::Header;

const MAX_TITLE_CHARACTERS: usize = 100;

/// Each column's heading. Takes out of `rows` those that go on with the header: Qualtrics has a row
/// of questions and one of import ids, and SurveyMonkey one that names the parts of each question.
pub(super) fn take_titles(
    header: &Header,
    rows: &mut Vec<HeldRow>,
    warnings: &mut Vec<Problem>,
) -> Vec<String> {
    let mut titles = header.names.written.clone();
    if let Some((_, parts)) = rows.first().filter(|row| names_parts(&titles, &row.1)) {
        let mut question = String::new();
        for (title, part) in titles.iter_mut().zip(parts) {
            if !title.is_empty() {
                question.clone_from(title);
            }
            if !["", "Response", "Open-Ended Response"].contains(&part.as_str()) {
                *title = format!("{question} - {part}");
            }
        }
        rows.remove(0);
    }
    let has_ids = |row: &HeldRow| row.1.iter().any(|cell| cell.starts_with("{\"ImportId\""));
    let Some(ids) = rows.iter().take(2).position(has_ids) else {
        return titles;
    };
    for row in rows.drain(..=ids).filter(|row| !has_ids(row)) {
        for (title, question) in titles.iter_mut().zip(row.1) {
            if !question.is_empty() {
                *title = question;
            }
        }
    }
    // A preview is the researcher's own try.
    let status = header.names.places("status");
    let is_preview = |(_, cells): &HeldRow| {
        let mut cells = status.iter().filter_map(|&at| cells.get(at));
        cells.any(|cell| cell == "Survey Preview")
    };
    if let Some((number, _)) = rows.iter().find(|row| is_preview(row)) {
        warnings.push(Problem::new(
            header.place_of(*number),
            "this row is marked as a preview, and is counted like any other",
            "Delete the previews, unless they are participants'.",
        ));
    }
    titles
}

/// Whether `row` has no respondent, and a name for each column that has no heading.
fn names_parts(headings: &[String], row: &[String]) -> bool {
    let is_named = |(heading, part): (&String, &String)| !heading.is_empty() || !part.is_empty();
    headings[0] == "Respondent ID"
        && row.first().is_some_and(String::is_empty)
        && headings.iter().zip(row).all(is_named)
}

pub(super) fn shortened(title: &str) -> String {
    let characters = title.trim().chars().take(MAX_TITLE_CHARACTERS);
    String::from_iter(characters).replace('|', "/")
}

/// What several headings share, and what is each one's own: `How real? [Mine]` gives `How real?` and `Mine`.
pub(super) fn tell_apart(titles: &[&str]) -> (Option<String>, Vec<String>) {
    let starts = titles[0]
        .match_indices(['[', '(', '_', ':', '-', '.', ' '])
        .map(|(at, mark)| (&titles[0][..at + mark.len()], mark));
    let is_shared = |start: &str| {
        titles
            .iter()
            .all(|title| title.len() > start.len() && title.starts_with(start))
    };
    // A point or a hyphen before a digit is part of a number.
    let splits_number = |(start, mark): &(&str, &str)| {
        let before = &start[..start.len() - mark.len()];
        titles[0][start.len()..].starts_with(|c: char| c.is_ascii_digit())
            && (*mark == "." && before.ends_with(|c: char| c.is_ascii_digit())
                || *mark == "-" && before.ends_with([' ', '_', '[']))
    };
    let starts: Vec<_> = starts
        .filter(|found @ (start, _)| titles.len() > 1 && is_shared(start) && !splits_number(found))
        .collect();
    // "Flock A" stays whole where a stronger mark sets it off.
    let strong = starts.iter().rfind(|(_, mark)| *mark != " ");
    let start = strong.or(starts.last()).map_or("", |(start, _)| start);
    let closing = match start.chars().last() {
        Some('[') => "]",
        Some('(') => ")",
        _ => "",
    };
    let own = |title: &&str| {
        let rest = &title[start.len()..];
        shortened(rest.strip_suffix(closing).unwrap_or(rest))
    };
    let shared = shortened(start.trim_end_matches(['[', '(', '_', ':', '-', '.', ' ']));
    let shared = (!shared.is_empty()).then_some(shared);
    (shared, titles.iter().map(own).collect())
}
