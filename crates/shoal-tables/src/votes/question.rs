//! Where another program's table keeps its answers.

use std::collections::BTreeSet;

use shoal_base::Problem;
use shoal_session::Kind;
use shoal_votes::label::{Level, folded};

use super::survey;
use crate::cell::{Row, quoted};
use crate::header::{Column, Header};
use crate::{Reading, is_code_for_no_answer};

/// Where a row has one answer.
pub(super) enum Question {
    Totals {
        winner: Column,
        loser: Column,
        count: Column,
    },
    Pair {
        first: Column,
        second: Column,
        chosen: Chosen,
    },
    /// With no column of options, each row was offered `offered`.
    Choice {
        choice: Column,
        options: Column,
        offered: String,
        /// Answers that stand for no answer.
        codes: Vec<Level>,
        block: String,
    },
    /// With no column for the level, it is `name`.
    Rating {
        rating: usize,
        level: Column,
        name: String,
    },
}

pub(super) enum Chosen {
    /// Whether it was the first, and whether it was the second. One column is enough.
    Flags([Column; 2]),
    Named(Column),
}

/// One answer, given `times` times.
pub(super) struct Answer {
    pub(super) kind: Kind,
    pub(super) options: String,
    pub(super) choice: String,
    pub(super) times: u64,
}

impl Question {
    /// None for a question that was skipped.
    pub(super) fn answer(&self, row: &Row<'_>) -> Result<Option<Answer>, Problem> {
        let level = |column: Column| match row.label(column)? {
            text if text.contains('|') => Err(row.bad_cell(
                column,
                "but a level cannot hold a vertical bar",
                "Replace the bar.",
            )),
            text => Ok(text),
        };
        let (kind, options, choice, times) = match self {
            Self::Totals {
                winner,
                loser,
                count,
            } => {
                let times = match count {
                    Some(_) => row.count(*count)?.ok_or_else(|| row.empty_cell(*count))?,
                    None => 1,
                };
                let mut pair = [level(*winner)?, level(*loser)?];
                pair.sort_unstable();
                (Kind::Pair, pair.join("|"), level(*winner)?, times)
            }
            Self::Pair {
                first,
                second,
                chosen,
            } => {
                let answers = match chosen {
                    Chosen::Flags(columns) => &columns[..],
                    Chosen::Named(column) => &[*column],
                };
                if answers.iter().all(|&answer| row.text(answer).is_empty()) {
                    return Ok(None);
                }
                let pair = [level(*first)?, level(*second)?];
                let choice = match chosen {
                    Chosen::Flags(columns) => marked_side(row, *columns)?.map(|side| pair[side]),
                    Chosen::Named(column) => row.given(*column).map(|name| match &*folded(name) {
                        side if pair.iter().any(|level| folded(level) == side) => name,
                        "left" | "first" => pair[0],
                        "right" | "second" => pair[1],
                        _ => name,
                    }),
                };
                let Some(choice) = choice else {
                    return Ok(None);
                };
                (Kind::Pair, pair.join("|"), choice, 1)
            }
            Self::Choice {
                choice,
                options: column,
                offered,
                codes,
                ..
            } => {
                let options = column.map_or(offered.as_str(), |_| row.text(*column));
                let text = row.text(*choice);
                let parse = |text: &str| Level::parse(text.trim(), row.header.decimals);
                let is_offered = || options.split('|').any(|one| parse(one) == parse(text));
                if text.is_empty()
                    || codes.contains(&parse(text))
                    || row.given(*choice).is_none() && !is_offered()
                {
                    return Ok(None);
                }
                if column.is_none() && !is_offered() {
                    let fault = format!("which is not among the options {}", quoted(options));
                    return Err(row.bad_cell(
                        *choice,
                        &fault,
                        "Add it to --options, or empty the cell if it stands for no answer.",
                    ));
                }
                (Kind::Choice, options.to_owned(), level(*choice)?, 1)
            }
            Self::Rating {
                rating,
                level: column,
                name,
            } => {
                // Such as a row for a screen of instructions.
                if row.text(Some(*rating)).is_empty() && row.text(*column).is_empty() {
                    return Ok(None);
                }
                let name = column.map_or(Ok(name.as_str()), |_| level(*column))?;
                (Kind::Rating, name.to_owned(), name, 1)
            }
        };
        Ok(Some(Answer {
            kind,
            options,
            choice: choice.to_owned(),
            times,
        }))
    }
}

fn marked_side(row: &Row<'_>, [first, second]: [Column; 2]) -> Result<Option<usize>, Problem> {
    Ok(match (row.flag(first)?, row.flag(second)?) {
        (Some(true), Some(true)) => {
            return Err(row.problem(
                "both of the pair are marked as chosen",
                "Mark one, or neither if there was no answer.",
            ));
        }
        (Some(true), _) => Some(0),
        (_, Some(true)) => Some(1),
        (Some(false), None) if second.is_none() => Some(1),
        (None, Some(false)) if first.is_none() => Some(0),
        _ => None,
    })
}

/// Whether each row offers two options, and not always the same two.
pub(super) fn are_pairs(question: &Question, rows: &[Row<'_>]) -> bool {
    let Question::Choice { options, .. } = *question else {
        return false;
    };
    let sets: BTreeSet<BTreeSet<_>> = rows
        .iter()
        .filter(|row| row.given(options).is_some())
        .map(|row| row.text(options).split('|').map(folded).collect())
        .collect();
    sets.len() > 1 && sets.iter().all(|set| set.len() == 2)
}

/// The questions that each row answers, and a name for their factor.
pub(super) fn questions(
    header: &Header,
    rows: &[Row<'_>],
    titles: &[String],
    reading: &Reading,
    warnings: &mut Vec<Problem>,
) -> Result<(Vec<Question>, String), Problem> {
    let (names, column) = (&header.names, |role| header.column(role));
    let of_levels = |questions| Ok((questions, header.default_factor(&["level"])));
    if names.has("first") && names.has("second") {
        let wins = [column("first_chosen")?, column("second_chosen")?];
        let is_count = |row: &Row<'_>| {
            let [first, second] = wins.map(|wins| row.text(wins).parse().unwrap_or(0_u64));
            first.saturating_add(second) > 1
        };
        if !wins.contains(&None) && rows.iter().any(is_count) {
            let sides = [column("first")?, column("second")?];
            let totals = |side: usize| Question::Totals {
                winner: sides[side],
                loser: sides[1 - side],
                count: wins[side],
            };
            return of_levels(vec![totals(0), totals(1)]);
        }
        let chosen = match wins {
            [None, None] => Chosen::Named(column("choice")?.or(column("winner")?)),
            flags => Chosen::Flags(flags),
        };
        if !matches!(chosen, Chosen::Named(None)) {
            return of_levels(vec![Question::Pair {
                first: column("first")?,
                second: column("second")?,
                chosen,
            }]);
        }
    }
    if names.has("winner") && names.has("loser") {
        let count = column("count")?.or(column("votes")?);
        return of_levels(vec![Question::Totals {
            winner: column("winner")?,
            loser: column("loser")?,
            count,
        }]);
    }
    let (ratings, choices) = (with_parts(header, rows, titles)?, names.places("choice"));

    if names.is_assigned("rating")
        && names.is_assigned("choice")
        && (choices.len() > 1 || ratings.len() > 1)
    {
        return Err(header.problem(
            "a table with a row for each person is read for its ratings or its choices",
            "Report on them one at a time.",
        ));
    }
    // Shoal's own table has both, and each row says which kind it is.
    let says_its_kind = ["kind", "options", "choice"]
        .iter()
        .all(|role| names.has(role));
    let wants_choices = names.is_assigned("choice") && !names.is_assigned("rating");
    if !(ratings.is_empty() || says_its_kind || wants_choices) {
        let level = match ratings.len() {
            1 => column("level")?
                .or(column("options")?)
                .or(column("choice")?),
            _ => None,
        };
        let titles: Vec<_> = ratings.iter().map(|&at| titles[at].as_str()).collect();
        let (shared, each) = survey::tell_apart(&titles);
        let question = |(&rating, name)| Question::Rating {
            rating,
            level,
            name,
        };
        let factor = shared.unwrap_or(header.default_factor(&["level", "options", "choice"]));
        return Ok((ratings.iter().zip(each).map(question).collect(), factor));
    }
    let options = column("options")?;
    if names.is_assigned("level") && !choices.is_empty() {
        return Err(header.problem(
            "a choice is among several levels, so --column level does not go with --column choice",
            "If each answer rates that level, write rating= for choice=. If the level is a setting under which people chose, write condition= for level=.",
        ));
    }
    let mut all = Vec::new();
    for &choice in &choices {
        let block = survey::shortened(&titles[choice]);
        let mut offered = reading.options.clone().unwrap_or_default();
        let answers = rows.iter().filter_map(|row| row.given(Some(choice)));
        let mut seen: BTreeSet<_> = answers
            .map(|text| Level::parse(text, header.decimals))
            .collect();
        let codes = match options {
            None => codes(&seen, &offered, header),
            Some(_) => Vec::new(),
        };
        for code in &codes {
            seen.remove(code);
            warnings.push(header.problem(
                format!("the answer {code} to {} is a usual code for no answer, so it is counted as skipped", quoted(&block)),
                "If it was an option, list them all: --options \"A|B|C\"",
            ));
        }
        if options.is_none() && offered.is_empty() {
            offered = Vec::from_iter(seen.iter().map(Level::to_string)).join("|");
            warnings.push(header.problem(
                format!("the options of {} are taken to be the answers given, {}", quoted(&block), quoted(&offered)),
                "An option that nobody chose changes the tests. If there was one, list them all: --options \"A|B|C\"",
            ));
        }
        all.push(Question::Choice {
            choice: Some(choice),
            options,
            offered,
            codes,
            block,
        });
    }
    if all.is_empty() {
        return Err(header.problem(
            "no column holds the answers",
            "Name it with --column choice=NAME or --column rating=NAME.",
        ));
    }
    Ok((all, header.default_factor(&["options", "choice"])))
}

/// The answers that are codes for no answer: not among those `offered`, or else far from the rest.
fn codes(seen: &BTreeSet<Level>, offered: &str, header: &Header) -> Vec<Level> {
    let is_code = |level: &&Level| level.number().is_some_and(is_code_for_no_answer);
    let others = || seen.iter().filter(|level| !is_code(level));
    let largest = others()
        .filter_map(Level::number)
        .fold(0.0, |most: f64, it| most.max(it.abs()));
    let is_stray = |code: &&Level| match offered {
        "" => {
            others().count() > 1
                && code.number().is_some_and(|code| {
                    code.abs() > 4.0 * largest
                        || code < 0.0 && others().all(|it| it.number().is_none_or(|it| it >= 0.0))
                })
        }
        _ => offered
            .split('|')
            .all(|one| Level::parse(one.trim(), header.decimals) != **code),
    };
    let codes = seen.iter().filter(is_code);
    codes.filter(is_stray).cloned().collect()
}

/// The rating columns, each with those after it that have no heading of their own.
fn with_parts(header: &Header, rows: &[Row<'_>], titles: &[String]) -> Result<Vec<usize>, Problem> {
    let mut places = Vec::new();
    for first in header.names.places("rating") {
        places.push(first);
        let parts = (first + 1..titles.len()).take_while(|&at| header.names.written[at].is_empty());
        for at in parts.filter(|&at| rows.iter().any(|row| row.given(Some(at)).is_some())) {
            if titles[at].is_empty() {
                return Err(header.problem(
                    format!("column {} has answers and no heading", at + 1),
                    "Name each rating's column, or keep the survey's own second row of headings.",
                ));
            }
            places.push(at);
        }
    }
    Ok(places)
}
