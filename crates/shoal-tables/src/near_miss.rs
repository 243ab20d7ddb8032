//! What to say of a file with no header that can be read: the columns seen, and the flags to try.

use shoal_base::problem::{Part, suggest};
use shoal_base::{Place, Problem};

use crate::cell::quoted;
use crate::header::Layout;
use crate::roles::Names;

const MAX_LISTED: usize = 30;
/// What other programs call each role.
const SYNONYMS: [(&str, &[&str]); 13] = [
    (
        "participant",
        &[
            "observer",
            "subject",
            "subj",
            "subject_id",
            "participant_id",
            "respondent",
            "respondent_id",
            "responseid",
            "prolific_pid",
            "pid",
            "person",
            "rater",
            "user",
            "worker",
            "id",
        ],
    ),
    ("condition", &["scene", "cond", "context"]),
    (
        "first",
        &[
            "condition_1",
            "left",
            "option_1",
            "option_a",
            "item_1",
            "stimulus_1",
            "a",
        ],
    ),
    (
        "second",
        &[
            "condition_2",
            "right",
            "option_2",
            "option_b",
            "item_2",
            "stimulus_2",
            "b",
        ],
    ),
    ("first_chosen", &["a_wins", "wins_a", "left_wins"]),
    (
        "second_chosen",
        &["selection", "b_wins", "wins_b", "right_wins"],
    ),
    ("options", &["shown", "alternatives"]),
    (
        "choice",
        &[
            "response",
            "answer",
            "chosen",
            "selected",
            "picked",
            "preferred",
        ],
    ),
    ("rating", &["score", "realism", "likert"]),
    ("level", &["stimulus", "item", "category", "option"]),
    ("votes", &["count", "n", "freq", "frequency", "total"]),
    ("winner", &["won"]),
    ("loser", &["lost"]),
];
const SHAPES: &str = "Name your columns with --column ROLE=NAME. The roles are:
    a row for each answer   participant, and choice with options, or rating with level
    a row for each pair     first, second, and second_chosen, first_chosen or choice
    a row for each person   a choice or rating for each question, as in --column \"rating=Q3_*\"
    totals                  level and votes; winner, loser and count; or first, second, first_chosen and second_chosen";

/// The row that came closest to being a header, by the roles and then the names in it.
#[derive(Default)]
pub(crate) struct NearMiss(Option<((usize, usize), usize, Names)>);

/// The roles that the layout needs, and no column plays.
fn missing(layout: Layout, names: &Names) -> Vec<&'static str> {
    let required = layout.required().iter().copied();
    required.filter(|role| !names.has(role)).collect()
}

/// How many of the roles that it needs are played.
fn present(layout: Layout, names: &Names) -> usize {
    layout.required().len() - missing(layout, names).len()
}

impl NearMiss {
    pub(crate) fn consider(&mut self, row: usize, names: &Names) {
        let found = Layout::NATIVE.map(|layout| present(layout, names));
        let most = found.into_iter().max();
        let roles = most.filter(|&found| found > 1).unwrap_or(0);
        let is_word = |name: &&String| name.starts_with(char::is_alphabetic);
        let words = names.plain.iter().filter(is_word).count();
        // Below the header, a row of text must not outdo it.
        let width = match &self.0 {
            Some(((_, best), earlier, _)) if *earlier != row && *best > 1 && words < 2 * best => 0,
            _ => words,
        };
        let score = (roles + usize::from(names.has_assignments()), width);
        if words > 0 && self.0.as_ref().is_none_or(|(best, ..)| score > *best) {
            self.0 = Some((score, row, names.clone()));
        }
    }

    pub(crate) fn problem(self, source: &str) -> Problem {
        let Some((_, row, names)) = self.0 else {
            return Problem::new(
                source,
                "no header of a vote, count or run table was found",
                "Name the columns in one of the first rows.",
            );
        };
        let place = Place::file(source).at(Part::Row(row));
        let written = || names.written.iter().filter(|name| !name.is_empty());
        let listed = written().take(MAX_LISTED).map(|name| quoted(name));
        let mut seen = Vec::from_iter(listed).join(", ");
        if let more @ 1.. = written().count().saturating_sub(MAX_LISTED) {
            seen += &format!(" and {more} more");
        }
        if let Some(role) = names.unmatched.first() {
            let wanted = quoted(&role.name);
            let cause = format!("--column names {wanted}, and the columns are {seen}");
            let mut close: Vec<_> = written().map(String::as_str).collect();
            close.retain(|name| strsim::jaro_winkler(name, &role.name) > 0.8);
            let next_step = if close.is_empty() {
                "Use one of those names.".into()
            } else {
                suggest(&role.name, close)
            };
            return Problem::new(place, cause, next_step);
        }
        let nearest = (Layout::NATIVE.into_iter())
            .filter(|&layout| present(layout, &names) > 1)
            .map(|layout| missing(layout, &names))
            .min_by_key(Vec::len);
        let cause = match &nearest {
            Some(missing) => format!("the header has no column `{}`", missing.join("` or `")),
            None => "no header of a vote, count or run table was found".into(),
        };
        let flags = guess(&names, &nearest.unwrap_or_default());
        let next_step = match flags.is_empty() {
            true => SHAPES.into(),
            false => format!(
                "If that is what they hold, add: {}\n  {SHAPES}",
                flags.join(" ")
            ),
        };
        Problem::new(place, format!("{cause}. The columns are {seen}"), next_step)
    }
}

/// Flags that may make the header readable.
fn guess(names: &Names, missing: &[&str]) -> Vec<String> {
    let mut found: Vec<(&str, usize)> = Vec::new();
    let find = |is_it: &dyn Fn(&str) -> bool| names.plain.iter().position(|name| is_it(name));
    for role in missing {
        let place = find(&|name| strsim::jaro_winkler(name, role) > 0.85);
        found.extend(place.map(|place| (*role, place)));
    }
    for (role, synonyms) in SYNONYMS.iter().filter(|(role, _)| !names.has(role)) {
        let place = synonyms.iter().find_map(|word| find(&|name| name == *word));
        if let Some(place) = place
            && found
                .iter()
                .all(|&(taken, at)| taken != *role && at != place)
        {
            found.push((role, place));
        }
    }
    if let ([("votes", place)], 2) = (&found[..], names.plain.len()) {
        found.insert(0, ("level", 1 - place));
    }
    // An answer about one stimulus is a rating of it.
    let has = |role| names.has(role) || found.iter().any(|&(guessed, _)| guessed == role);
    if has("level") && !has("options") && !has("first") && !has("rating") {
        for (role, _) in found.iter_mut().filter(|(role, _)| *role == "choice") {
            *role = "rating";
        }
    }
    let is_bare = |name: &str| name.chars().all(|c| c.is_alphanumeric() || c == '_');
    let flag = |(role, place): (&str, usize)| match &names.written[place] {
        name if is_bare(name) => format!("--column {role}={name}"),
        _ => format!("--column {role}={}", names.plain[place]),
    };
    let settles_answers =
        |(role, _): &(&str, usize)| ["choice", "rating", "options"].contains(role);
    let lacks_options =
        names.has("choice") && !names.has("options") && !found.iter().any(settles_answers);
    let mut flags: Vec<_> = found.into_iter().map(flag).collect();
    if lacks_options {
        flags.push("--options \"A|B|C\"".into());
    }
    flags
}
