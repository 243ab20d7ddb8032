//! What to say of a table whose header is not known: the flags to try.

use shoal_base::{Problem, distinct};
use shoal_sheet::{Header, Row, Sheet, grouped, is_among};

use crate::layout::{ANSWERS, Layout};

const PEOPLE: &str = "participant subject subj observer respondent rater listener viewer judge annotator student worker user person prolific pid responseid runid id";
/// What other programs call each role, in lower case and with no punctuation. A name may also end in one of these.
const SYNONYMS: [(&str, &str); 11] = [
    ("condition", "scene cond context"),
    ("first_chosen", "awins winsa leftwins isaselected"),
    ("second_chosen", "selection bwins winsb rightwins"),
    ("options", "shown alternatives"),
    ("rating", "score realism likert sliderresponse ratingscore"),
    (
        "choice",
        "response answer chosen selected picked preferred buttonpressed keys",
    ),
    (
        "level",
        "stimulus item category option model clip video movie image images videoname",
    ),
    ("votes", "count n freq frequency total"),
    ("winner", "won"),
    ("loser", "lost"),
    ("block", "question"),
];
const SHAPES: &str = "Name your columns with --column ROLE=NAME. The roles are:
    a row for each answer   participant, and choice with options, rating with level, or answer (yes or no) with level
    a row for each pair     first, second, and second_chosen, first_chosen, choice or preference
    a row for each person   a choice or rating for each question, as in --column \"rating=Q3_*\"
    totals                  level and votes; winner, loser and count; or first, second, first_chosen and second_chosen";

fn rows_with(sheet: &Sheet, test: impl Fn(&Row<'_>) -> bool) -> usize {
    sheet.rows().filter(test).count()
}

/// The column with no role that seems to say who answered.
pub(crate) fn person_column(sheet: &Sheet) -> Option<usize> {
    let is_filled =
        |&at: &usize| 2 * rows_with(sheet, |row| row.given(Some(at)).is_some()) > sheet.len();
    sheet.header.called(PEOPLE).into_iter().find(is_filled)
}

/// Whether these columns are headed as people are, such as `user1` or `P01`.
pub(crate) fn are_people(header: &Header, columns: &[usize]) -> bool {
    let stem = |at: usize| header.plain[at].trim_end_matches(|c: char| !c.is_alphabetic());
    columns
        .iter()
        .all(|&at| is_among(stem(at), PEOPLE) || stem(at) == "p")
}

pub(crate) fn for_unknown(sheet: &Sheet) -> Problem {
    let (header, flags) = (&sheet.header, &sheet.reading);
    if !sheet.has_header {
        let way = |people| {
            let meaning = format!("it holds ratings, with a {people} for each person");
            (
                meaning,
                format!(
                    "{} --participant-per-{people}",
                    flags.spell_role("rating", "*")
                ),
            )
        };
        let next_step = format!(
            "{}\n  Otherwise add a first row that names the columns.",
            flags.ways(["row", "column"].map(way))
        );
        return header.problem(
            "there is no header: the first row holds only numbers",
            next_step,
        );
    }
    let missing = |layout: Layout| {
        Vec::from_iter(
            layout
                .required()
                .iter()
                .copied()
                .filter(|role| !header.has(role)),
        )
    };
    let is_near = |layout: &Layout| layout.required().len() - missing(*layout).len() > 1;
    let nearest = Layout::NATIVE
        .into_iter()
        .filter(is_near)
        .map(missing)
        .min_by_key(Vec::len);
    let cause = match &nearest {
        Some(missing) => format!("the header has no column `{}`", missing.join("` or `")),
        None => "no header of a vote, count or run table was found".into(),
    };
    match guess(sheet, &nearest.unwrap_or_default()).join(" ") {
        flags if flags.is_empty() => header.refusal(&cause, SHAPES),
        flags => header.refusal(
            &cause,
            format!("If that is what they hold, add: {flags}\n  {SHAPES}"),
        ),
    }
}

/// Each role that a column's name suggests, with that column.
fn by_name<'a>(sheet: &Sheet, missing: &[&'a str]) -> Vec<(&'a str, usize)> {
    let header = &sheet.header;
    let mut found = Vec::from_iter(person_column(sheet).map(|place| ("participant", place)));
    found.extend(sides(header));
    for role in missing {
        let is_close = |&at: &usize| strsim::jaro_winkler(&header.plain[at], role) > 0.85;
        found.extend(header.unspoken().find(is_close).map(|place| (*role, place)));
    }
    for (role, synonyms) in SYNONYMS {
        let is_open = |&at: &usize| {
            found
                .iter()
                .all(|&(guessed, place)| guessed != role && place != at)
        };
        // A survey's headings are whole questions, which may end in any word.
        let rank = |at: usize| {
            let (name, is_short) = (
                header.plain[at].replace('_', ""),
                header.plain[at].matches('_').count() < 3,
            );
            let is_it =
                |word: &str| name == word || is_short && word.len() > 3 && name.ends_with(word);
            let index = synonyms.split(' ').position(is_it)?;
            Some((!is_among(&name, synonyms), index, at))
        };
        let best = header.unspoken().filter(is_open).filter_map(rank).min();
        found.extend(best.map(|(.., place)| (role, unpacked(sheet, place))));
    }
    found.retain(|(role, _)| !header.has(role));
    found
}

/// Where most of a column's cells hold a page's answers, the column of the commonest answer among them.
fn unpacked(sheet: &Sheet, column: usize) -> usize {
    let start = format!("{}.", sheet.header.written[column]);
    let parts = sheet
        .header
        .unspoken()
        .filter(|&at| sheet.header.written[at].starts_with(&start));
    let numbers = |&at: &usize| {
        rows_with(sheet, |row| {
            row.value(Some(at)).is_ok_and(|value| value.is_some())
        })
    };
    Vec::from_iter([column].into_iter().chain(parts))
        .into_iter()
        .rev()
        .max_by_key(numbers)
        .unwrap_or(column)
}

/// Flags that may make the header readable.
fn guess(sheet: &Sheet, missing: &[&str]) -> Vec<String> {
    let (header, mut found) = (&sheet.header, by_name(sheet, missing));
    if let ([("votes", place)], 2) = (&found[..], header.plain.len()) {
        found.insert(0, ("level", 1 - place));
    }
    let answer = found
        .iter()
        .find(|(role, _)| is_among(role, ANSWERS))
        .map(|&(_, at)| at);
    let goes_with_answers = |at| {
        answer.is_none()
            || rows_with(sheet, |row| {
                row.given(answer).and(row.given(Some(at))).is_some()
            }) > 0
    };
    found.retain(|&(role, at)| role != "level" || goes_with_answers(at));
    let roles = Vec::from_iter(found.iter().map(|&(role, _)| role));
    let has = |role| header.has(role) || roles.contains(&role);
    // A number that is given to one stimulus is a rating of it.
    let is_numeric = rows_with(sheet, |row| {
        row.value(answer).is_ok_and(|number| number.is_some())
    }) > 0;
    let is_rated = has("rating")
        || has("level") && has("choice") && is_numeric && !has("options") && !has("first");
    let values = distinct(sheet.rows().filter_map(|row| row.given(answer)).take(1_000));
    let is_yes_or_no = has("level")
        && !has("options")
        && !has("first")
        && !has("rating")
        && values.len() == 2
        && (!is_numeric || values.iter().all(|value| ["0", "1", "2"].contains(value)));
    let flag = |&(role, at): &(&str, usize)| {
        let role = match role {
            "choice" if is_yes_or_no => "answer",
            "level" if is_yes_or_no => role,
            "choice" if is_rated => Some("rating").filter(|_| !has("rating"))?,
            "level" if !(is_rated || has("votes") && !has("choice")) => return None,
            _ => role,
        };
        Some(sheet.reading.spell_role(role, &header.written[at]))
    };
    let mut flags = Vec::from_iter(found.iter().filter_map(flag));
    if header.has("choice") && !has("options") && !has("first") {
        flags.push("--column choice=choice".into());
    } else if header.has("rating") && !has("participant") {
        flags.push("--column rating=rating".into());
    } else if !ANSWERS.split(' ').chain(["votes"]).any(has) {
        flags.extend(unnamed_answers(sheet, &found));
    }
    flags
}

/// The flags for answers whose headings are the questions: the series that the most headings make, such as `Q3_*`.
fn unnamed_answers(sheet: &Sheet, found: &[(&str, usize)]) -> Vec<String> {
    let (header, flags) = (&sheet.header, &sheet.reading);
    let start = |at: usize| {
        let name = header.written[at].as_str();
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        (
            name.rfind('[')
                .or(name.rfind(['_', '.']))
                .map_or(stem, |mark| &name[..=mark]),
            at,
        )
    };
    let left = header
        .unspoken()
        .filter(|at| found.iter().all(|(_, taken)| taken != at));
    let series = grouped(left.map(start));
    match series.iter().rev().max_by_key(|(_, columns)| columns.len()) {
        Some((start, columns)) if columns.len() > 1 => {
            let mut all = vec![flags.spell_role(
                "rating",
                &format!("{}*", Vec::from_iter(start.split_whitespace()).join(" ")),
            )];
            if are_people(header, columns) {
                all.extend((columns[0] > 0).then(|| flags.spell_role("level", &header.written[0])));
                all.push("--participant-per-column".into());
            }
            all
        }
        Some((_, columns)) if series.len() == 1 => {
            vec![flags.spell_role("choice", &header.written[columns[0]])]
        }
        _ => Vec::from_iter((!found.is_empty()).then(|| flags.spell_role("rating", "NAME"))),
    }
}

/// The columns of a pair's two sides, whose names differ only as `model1` and `model2` do.
fn sides(header: &Header) -> Vec<(&'static str, usize)> {
    let place = |name: String| {
        header
            .plain
            .iter()
            .position(|known| *known == name && !name.contains("wins"))
    };
    let twins = |[own, other, third]: [&str; 3]| {
        let twin = |at: usize| {
            let name = &header.plain[at];
            let before = name
                .strip_suffix(own)
                .filter(|rest| own == "1" || rest.is_empty() || rest.ends_with('_'));
            let after = name.strip_prefix(own).filter(|rest| rest.starts_with('_'));
            let with = |word: &str| {
                before
                    .map(|stem| format!("{stem}{word}"))
                    .or(after.map(|rest| format!("{word}{rest}")))
            };
            let second = place(with(other)?).filter(|_| with(third).and_then(place).is_none())?;
            Some([("first", at), ("second", second)])
        };
        Vec::from_iter(header.unspoken().filter_map(twin).flatten())
    };
    // A survey's Q3_1 and Q3_2 have no answer beside them.
    let is_answer = |name: String| {
        SYNONYMS[1..6]
            .iter()
            .any(|(role, words)| name == *role || is_among(&name, words))
    };
    let has_answer = header
        .plain
        .iter()
        .any(|name| is_answer(name.replace('_', "")));
    let mut all = [
        ["left", "right", "middle"],
        ["a", "b", "c"],
        ["1", "2", "3"],
    ]
    .into_iter()
    .map(twins);
    all.find(|found| has_answer && !found.is_empty())
        .unwrap_or_default()
}
