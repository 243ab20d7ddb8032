//! Where another program's table keeps its answers.

use shoal_base::Problem;
use shoal_base::text::folded;
use shoal_session::Kind;
use shoal_sheet::{Column, Row, Sheet, is_match};
use shoal_votes::preference_of_point;

use super::sides::{few_answers, is_tie, marked_side, no_side};
use super::{survey, yes_or_no};
use crate::MAX_LEVELS;
use crate::cell::Cells;
use crate::layout::default_factor;
use crate::reading::{People, Reading};

/// Where a row has one answer.
pub(super) struct Question {
    pub(super) form: Form,
    /// Its heading, where a row answers several that are each a block.
    pub(super) block: Option<String>,
    /// How many gave the row's answer.
    pub(super) count: Column,
}

/// The columns that together name a level.
type Named = Vec<usize>;

pub(super) enum Form {
    /// The winner, and then the loser.
    Win([Named; 2]),
    /// Whether the first was chosen, and whether the second was. One column is enough.
    MarkedPair([Named; 2], [Column; 2]),
    /// The answer is a level, or one of the points of a scale that runs from the first side to the second.
    Pair([Named; 2], usize, Option<Vec<String>>),
    /// The answer is in the `preference` column. The pair is in these columns, or else in `options`.
    Preference(Option<[Named; 2]>, usize),
    /// With no column for the level, it is `name`. The `words` are for yes and no, where those are not plain.
    YesNo {
        answer: usize,
        level: Named,
        name: String,
        words: Option<[String; 2]>,
    },
    /// The options are in one column, in several, or in none.
    Choice { choice: usize, options: Vec<usize> },
    /// With no column for the level, it is `name`, or else the row.
    Rating {
        rating: usize,
        level: Named,
        name: String,
    },
}

pub(super) struct Answer {
    pub(super) kind: Kind,
    /// Empty where the table has no column for them.
    pub(super) options: String,
    pub(super) choice: String,
    /// Of a pair whose answers have grades or ties.
    pub(super) preference: Option<i8>,
    pub(super) is_yes: Option<bool>,
}

fn level(row: &Row<'_>, columns: &[usize]) -> Result<String, Problem> {
    let part = |&at: &usize| match row.label(Some(at))? {
        text if text.contains('|') => Err(row.bad_cell(
            Some(at),
            "but a level cannot hold a vertical bar",
            "Replace the bar.",
        )),
        text => Ok(text),
    };
    Ok(columns
        .iter()
        .map(part)
        .collect::<Result<Vec<_>, _>>()?
        .join(" "))
}

fn levels(row: &Row<'_>, [first, second]: &[Named; 2]) -> Result<[String; 2], Problem> {
    Ok([level(row, first)?, level(row, second)?])
}

impl Question {
    /// The column of a choice whose options the table does not list.
    pub(super) fn open_choice(&self) -> Column {
        match &self.form {
            Form::Choice { choice, options } if options.is_empty() => Some(*choice),
            _ => None,
        }
    }

    /// A row of instructions names no level, so nothing was skipped in it.
    pub(super) fn is_asked_in(&self, row: &Row<'_>) -> bool {
        let columns = match &self.form {
            Form::MarkedPair([first, _], _) | Form::Pair([first, _], ..) => &first[..],
            Form::Preference(Some([first, _]), _) => first,
            Form::Choice { options: named, .. }
            | Form::Rating { level: named, .. }
            | Form::YesNo { level: named, .. } => named,
            Form::Win(_) | Form::Preference(None, _) => &[],
        };
        columns.is_empty() || columns.iter().any(|&at| row.given(Some(at)).is_some())
    }

    /// None for a question that was skipped.
    pub(super) fn answer(
        &self,
        row: &Row<'_>,
        reading: &Reading,
    ) -> Result<Option<Answer>, Problem> {
        let of_pair =
            |pair: &[String; 2], choice: &str| (Kind::Pair, pair.join("|"), choice.to_owned());
        let (mut preference, mut is_yes) = (None, None);
        let (kind, options, choice) = match &self.form {
            Form::Preference(_, column) if row.answer(Some(*column)).is_none() => return Ok(None),
            Form::Preference(Some(sides), _) => of_pair(&levels(row, sides)?, ""),
            Form::Preference(None, _) => {
                let options = row.text(row.header.column("options")?);
                (Kind::Pair, options.to_owned(), String::new())
            }
            Form::YesNo {
                answer,
                level: columns,
                name,
                words,
            } => {
                if !self.is_asked_in(row) || row.answer(Some(*answer)).is_none() {
                    return Ok(None);
                }
                is_yes = Some(yes_or_no::read(row, *answer, words.as_ref())?);
                let name = if columns.is_empty() {
                    name.clone()
                } else {
                    level(row, columns)?
                };
                (Kind::YesNo, name.clone(), name)
            }
            Form::Win([winner, _])
                if self.count.is_none() && row.answer(Some(winner[0])).is_none() =>
            {
                return Ok(None);
            }
            Form::Win(sides) => {
                let [winner, loser] = levels(row, sides)?;
                of_pair(
                    &[(&winner).min(&loser).clone(), (&winner).max(&loser).clone()],
                    &winner,
                )
            }
            Form::MarkedPair(sides, marks) => match marked_side(row, *marks)? {
                Some(side) => levels(row, sides).map(|pair| of_pair(&pair, &pair[side]))?,
                None => return Ok(None),
            },
            Form::Pair(sides, column, words) => {
                // A level may be called `Inf` or `None`.
                let text = row.text(Some(*column));
                let [is_first, is_second] =
                    sides.each_ref().map(|side| row.text(Some(side[0])) == text);
                if row.answer(Some(*column)).is_none()
                    && (is_first == is_second || text.is_empty() || row.is_code(Some(*column)))
                {
                    return Ok(None);
                }
                let pair = levels(row, sides)?;
                let point = match (
                    words,
                    pair.iter()
                        .position(|level| row.parse(level) == row.parse(text)),
                ) {
                    (Some(words), _) => words.iter().position(|word| is_match(word, text)),
                    (None, None) if is_tie(text) => {
                        return Ok(Some(Answer {
                            kind: Kind::Pair,
                            options: pair.join("|"),
                            choice: String::new(),
                            preference: Some(0),
                            is_yes,
                        }));
                    }
                    (None, None) => ["left first arrowleft", "right second arrowright"]
                        .iter()
                        .position(|words| words.split(' ').any(|word| word == folded(text))),
                    (None, side) => side,
                };
                let point = point.ok_or_else(|| no_side(row, *column, &pair))?;
                let points = words.as_ref().map_or(2, Vec::len);
                let steps = preference_of_point(point, points);
                preference = (points > 2).then_some(steps);
                of_pair(
                    &pair,
                    if steps == 0 {
                        ""
                    } else {
                        &pair[usize::from(steps > 0)]
                    },
                )
            }
            Form::Choice { choice, options } => {
                let (column, text) = (Some(*choice), row.text(Some(*choice)));
                let listed = Vec::from_iter(
                    options
                        .iter()
                        .map(|&at| row.text(Some(at)))
                        .filter(|cell| !cell.is_empty()),
                )
                .join("|");
                let offered = reading
                    .options
                    .as_ref()
                    .filter(|_| options.is_empty())
                    .unwrap_or(&listed);
                let is_offered = || {
                    !text.is_empty()
                        && !row.is_code(column)
                        && offered.split('|').any(|option| option.trim() == text)
                };
                if row.answer(column).is_none() && !is_offered() {
                    return Ok(None);
                }
                (Kind::Choice, listed, level(row, &[*choice])?)
            }
            Form::Rating { rating, .. }
                if row.rating(Some(*rating), reading.scale.as_ref())?.is_none() =>
            {
                return Ok(None);
            }
            Form::Rating {
                level: columns,
                name,
                ..
            } => {
                let name = match (&columns[..], name.as_str()) {
                    ([], "") => format!("row {}", row.number()),
                    ([], _) => name.clone(),
                    _ => level(row, columns)?,
                };
                (Kind::Rating, name.clone(), name)
            }
        };
        Ok(Some(Answer {
            kind,
            options,
            choice,
            preference,
            is_yes,
        }))
    }
}

/// The questions that each row answers, and a name for their factor.
pub(super) fn questions(
    sheet: &Sheet,
    reading: &Reading,
) -> Result<(Vec<Question>, String), Problem> {
    let header = &sheet.header;
    // Beside a participant, a column that is only called `count` may count anything.
    let counts_answers =
        header.has("loser") || !header.has("participant") || header.is_assigned("count");
    let count = header
        .column("count")?
        .or(header.column("votes")?)
        .filter(|_| counts_answers);
    let asks = |form| Question {
        form,
        block: None,
        count,
    };
    let of_levels = |questions| Ok((questions, default_factor(header, &["level"])));
    let sides = ["first", "second"].map(|role| header.places(role));
    let preference = header.column("preference")?;
    // Any other column of that name numbers the sides or the grades in its own way.
    let steps = preference.filter(|&column| {
        let numbers = || {
            sheet
                .rows()
                .filter_map(|row| row.parse(row.answer(Some(column))?).number())
        };
        let are_all_ties = numbers().next().is_some() && numbers().all(|steps| steps == 0.0);
        reading.options.is_none() && (are_all_ties || numbers().any(|steps| steps < 0.0))
    });
    if sides.iter().all(|side| !side.is_empty()) {
        let marks = [
            header.column("first_chosen")?,
            header.column("second_chosen")?,
        ];
        let is_count = |row: Row<'_>| {
            marks
                .iter()
                .map(|&wins| row.text(wins).parse().unwrap_or(0.0))
                .sum::<f64>()
                > 1.0
        };
        if !marks.contains(&None) && sheet.rows().any(is_count) {
            let wins = |side: usize| Question {
                count: marks[side],
                ..asks(Form::Win([sides[side].clone(), sides[1 - side].clone()]))
            };
            return of_levels(vec![wins(0), wins(1)]);
        } else if marks != [None; 2] {
            return of_levels(vec![asks(Form::MarkedPair(sides, marks))]);
        } else if let Some(column) = (header.column("choice")?.or(header.column("winner")?))
            .or(preference.filter(|_| steps.is_none()))
        {
            let names_no_level = |row: Row<'_>| {
                row.answer(Some(column)).is_some_and(|text| {
                    sides
                        .iter()
                        .all(|side| row.parse(row.text(Some(side[0]))) != row.parse(text))
                })
            };
            let answers = few_answers(sheet, column);
            let is_one_or_two =
                !answers.is_empty() && answers.iter().all(|answer| answer == "1" || answer == "2");
            let is_numbered =
                is_one_or_two && (sides[0].len() > 1 || sheet.rows().any(names_no_level));
            let is_swapped = |row: Row<'_>| row.text(Some(sides[0][0])) == "2";
            if is_one_or_two
                && !is_numbered
                && reading.options.is_none()
                && !reading.keeps("1")
                && sheet.rows().any(is_swapped)
            {
                let flags = &reading.sheet;
                let ways = [
                    ("they name the level", flags.spell("keep", "1")),
                    ("they name the side", flags.spell("options", "1|2")),
                ];
                return Err(header.problem(
                    "the answers 1 and 2 could name a level or a side",
                    flags.ways(ways),
                ));
            }
            let words = reading.options.as_deref().or(is_numbered.then_some("1|2"));
            let words = words
                .map(|words| Vec::from_iter(words.split('|').map(|word| word.trim().to_owned())));
            // A longer list is no scale if it only lists the levels, which the answers name.
            let is_scale = || sides[0].len() > 1 || sheet.rows().any(names_no_level);
            let words = words.filter(|words| {
                words.len() == 2 || (3..=MAX_LEVELS).contains(&words.len()) && is_scale()
            });
            return of_levels(vec![asks(Form::Pair(sides, column, words))]);
        } else if let Some(column) = steps {
            return of_levels(vec![asks(Form::Preference(Some(sides), column))]);
        }
    }
    let has_other_answers = header.has("choice") || header.has("rating");
    if let Some(column) = preference.filter(|_| header.has("options") && !has_other_answers) {
        if steps.is_none() {
            return Err(header.problem(
                "`preference` has no negative number, so it may not count from the middle of the scale",
                "Make it 0 for a tie, and negative for the first of `options`. If it is so already, add a column `choice` with the preferred level.",
            ));
        }
        return of_levels(vec![asks(Form::Preference(None, column))]);
    }
    if header.has("answer") && !has_other_answers {
        let (roles, answers) = (["level", "options"], header.places("answer"));
        let level = roles
            .map(|role| header.places(role))
            .into_iter()
            .find(|level| !level.is_empty());
        let (words, factor) = (
            yes_or_no::words(sheet, &answers, reading)?,
            default_factor(header, &roles),
        );
        let asks_in = |answer, level, name| {
            asks(Form::YesNo {
                answer,
                level,
                name,
                words: words.clone(),
            })
        };
        return match (&answers[..], level) {
            (&[only], Some(level)) => Ok((vec![asks_in(only, level, String::new())], factor)),
            ([_], None) => Err(header.problem(
                "no column says what each yes or no was about",
                "Name it, as in: --column level=NAME",
            )),
            _ => {
                let (shared, each) = survey::tell_apart(&survey::titles(sheet, &answers));
                let questions = answers
                    .iter()
                    .zip(each)
                    .map(|(&at, name)| asks_in(at, Vec::new(), name));
                Ok((questions.collect(), shared.unwrap_or(factor)))
            }
        };
    }
    if header.has("winner") && header.has("loser") {
        return of_levels(vec![asks(Form::Win(
            ["winner", "loser"].map(|role| header.places(role)),
        ))]);
    }
    let (ratings, choices) = (survey::with_parts(sheet)?, header.places("choice"));
    if header.is_assigned("rating")
        && header.is_assigned("choice")
        && choices.len().max(ratings.len()) > 1
    {
        return Err(header.problem(
            "a table with a row for each person is read for its ratings or its choices",
            "Report on them one at a time.",
        ));
    }
    let as_blocks = |columns: &[usize], form: &dyn Fn(usize) -> Form| {
        let question = |(&at, title): (&usize, String)| Question {
            block: (columns.len() > 1).then(|| survey::shortened(&title)),
            ..asks(form(at))
        };
        Vec::from_iter(
            columns
                .iter()
                .zip(survey::titles(sheet, columns))
                .map(question),
        )
    };
    // Shoal's own table has both, and each row says which kind it is.
    let says_its_kind = ["kind", "options", "choice"]
        .iter()
        .all(|role| header.has(role));
    let wants_choices = header.is_assigned("choice") && !header.is_assigned("rating");
    if !(ratings.is_empty() || says_its_kind || wants_choices) {
        let factor = default_factor(header, &["level", "options", "choice"]);
        let level = ["level", "options", "choice"]
            .iter()
            .map(|role| header.places(role))
            .find(|level| !level.is_empty());
        if reading.people == People::PerColumn {
            let form = |&rating| Form::Rating {
                rating,
                level: level.clone().unwrap_or_default(),
                name: String::new(),
            };
            return Ok((ratings.iter().map(form).map(asks).collect(), factor));
        }
        if let Some(level) = level.filter(|_| ratings.len() == 1 || header.is_assigned("level")) {
            return Ok((
                as_blocks(&ratings, &|rating| Form::Rating {
                    rating,
                    level: level.clone(),
                    name: String::new(),
                }),
                factor,
            ));
        }
        let (shared, each) = survey::tell_apart(&survey::titles(sheet, &ratings));
        let question = |(&rating, name)| {
            asks(Form::Rating {
                rating,
                level: Vec::new(),
                name,
            })
        };
        return Ok((
            ratings.iter().zip(each).map(question).collect(),
            shared.unwrap_or(factor),
        ));
    }
    if reading.people == People::PerColumn {
        return Err(header.problem(
            "only a table of ratings can have a column for each person",
            "Name the people's columns, as in: --column \"rating=user*\"",
        ));
    }
    if header.is_assigned("level") {
        return Err(header.problem(
            "a choice is among several levels, so --column level does not go with --column choice",
            "If each answer rates that level, write rating= for choice=. If the level is a setting under which people chose, write condition= for level=.",
        ));
    }
    let options = header.places("options");
    Ok((
        as_blocks(&choices, &|choice| Form::Choice {
            choice,
            options: options.clone(),
        }),
        default_factor(header, &["options", "choice"]),
    ))
}
