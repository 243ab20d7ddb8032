//! Votes as other programs arrange them. Each row is given the cells that Shoal's own would have.

use std::collections::{BTreeSet, HashMap};

use shoal_base::Problem;
use shoal_base::text::count;
use shoal_session::Kind;

use super::{HeldRow, Origin, VoteReader, VoteSink, survey};
use crate::Reading;
use crate::cell::{Row, quoted};
use crate::header::{Column, Header};
use crate::label::{Level, folded};

/// Each comparison of a table of totals is held as a vote.
const MAX_TOTAL: u64 = 2_000_000;
/// The cells that are added to each row, in order.
const ADDED: [&str; 8] = [
    "participant",
    "block",
    "factor",
    "condition",
    "kind",
    "repeat",
    "options",
    "choice",
];

/// Where a row has one answer.
enum Question {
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
        block: String,
    },
    /// With no column for the level, it is `name`.
    Rating {
        rating: usize,
        level: Column,
        name: String,
    },
}

enum Chosen {
    IsFirst(Column),
    IsSecond(Column),
    Named(Column),
}

/// One answer, given `times` times.
struct Answer {
    kind: Kind,
    options: String,
    choice: String,
    times: u64,
}

impl Question {
    /// None for a question that was skipped.
    fn answer(&self, row: &Row<'_>) -> Result<Option<Answer>, Problem> {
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
                let pair = [level(*first)?, level(*second)?];
                let choice = match chosen {
                    Chosen::IsFirst(column) => {
                        row.flag(*column)?.map(|flag| pair[usize::from(!flag)])
                    }
                    Chosen::IsSecond(column) => {
                        row.flag(*column)?.map(|flag| pair[usize::from(flag)])
                    }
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
                options,
                offered,
                ..
            } => {
                let options = options.map_or(offered.as_str(), |_| row.text(*options));
                let text = row.text(*choice);
                if row.given(*choice).is_none()
                    && (text.is_empty() || options.split('|').all(|one| one != text))
                {
                    return Ok(None);
                }
                (Kind::Choice, options.to_owned(), level(*choice)?, 1)
            }
            Self::Rating {
                level: column,
                name,
                ..
            } => {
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

/// Reads a whole input, which is the `nth` from 0.
pub(crate) fn read(
    header: &Header,
    mut rows: Vec<HeldRow>,
    nth: usize,
    reading: &Reading,
    sink: &mut dyn VoteSink,
    warnings: &mut Vec<Problem>,
) -> Result<(), Problem> {
    let titles = survey::take_titles(header, &mut rows, warnings);
    let cells: Vec<Vec<&str>> = rows
        .iter()
        .map(|row| row.1.iter().map(String::as_str).collect())
        .collect();
    let rows: Vec<_> = (rows.iter().zip(&cells))
        .map(|((number, _), cells)| Row {
            header,
            number: *number,
            cells,
        })
        .collect();
    let (questions, factor) = questions(header, &rows, &titles, reading, warnings)?;
    let (participant, kind, repeat) = (
        header.column("participant")?,
        header.column("kind")?,
        header.column("repeat")?,
    );
    let (block, own_factor, conditions) = (
        header.column("block")?,
        header.column("factor")?,
        header.names.places("condition"),
    );
    let is_totals = matches!(questions[0], Question::Totals { count: Some(_), .. });
    let origin = Origin {
        has_people: participant.is_some() || !is_totals,
        has_places: !matches!(
            questions[0],
            Question::Totals { .. } | Question::Choice { options: None, .. }
        ),
    };
    if participant.is_none() && !is_totals && questions.len() == 1 {
        warnings.push(header.problem(
            "no column says who answered, so each row is taken as another person's",
            "If anyone has several rows, add: --column participant=NAME",
        ));
    }
    let are_pairs = are_pairs(&questions[0], &rows);
    let mut readers = Vec::new();
    for question in &questions {
        let mut header = header.clone();
        ADDED.iter().for_each(|role| header.names.append(role));
        match question {
            Question::Rating { rating, .. } => header.names.assign("rating", *rating),
            Question::Choice {
                choice: Some(choice),
                ..
            } => header.names.assign("choice", *choice),
            _ => {}
        }
        readers.push((VoteReader::new(&header, reading)?, header));
    }

    sink.begin(&header.source, origin);
    let (mut showings, mut repeated, mut total) = (HashMap::new(), Vec::new(), 0);
    for row in &rows {
        let condition = match conditions[..] {
            [only] => row.text(Some(only)).to_owned(),
            _ => (conditions
                .iter()
                .map(|&at| format!("{}={}", header.names.plain[at], row.text(Some(at)))))
            .collect::<Vec<_>>()
            .join(" "),
        };
        for (question, (reader, header)) in questions.iter().zip(&mut readers) {
            let Some(answer) = question.answer(row)? else {
                sink.skip();
                continue;
            };
            if is_totals && total + answer.times > MAX_TOTAL {
                return Err(row.problem(
                    format!("the counts sum to more than the limit of {MAX_TOTAL}"),
                    "Check the counts.",
                ));
            }
            let (block, factor) = match question {
                Question::Choice { block, .. } if questions.len() > 1 => {
                    (block.as_str(), block.as_str())
                }
                _ => (
                    row.text(block),
                    own_factor.map_or(factor.as_str(), |_| row.text(own_factor)),
                ),
            };
            let kind = row
                .given(kind)
                .unwrap_or(if are_pairs { Kind::Pair } else { answer.kind }.name());
            for _ in 0..answer.times {
                total += 1;
                let who = match participant {
                    Some(_) => row.label(participant)?.to_owned(),
                    None if is_totals => format!("vote {total} of input {}", nth + 1),
                    None => format!("row {} of input {}", row.number, nth + 1),
                };
                let mut showing = 1;
                if participant.is_some() {
                    let options = if kind == Kind::Choice.name() {
                        ""
                    } else {
                        &answer.options
                    };
                    let key =
                        folded(&[&who, block, factor, &condition, options].join("\0")).into_owned();
                    showing = *showings
                        .entry(key)
                        .and_modify(|seen| *seen += 1)
                        .or_insert(1);
                }
                if showing > 1 && repeat.is_none() && !is_totals {
                    repeated.push(row.number);
                }
                let showing = showing.to_string();
                let mut cells = row.cells.to_vec();
                cells.resize(row.header.names.plain.len(), "");
                cells.extend([
                    &who,
                    block,
                    factor,
                    &condition,
                    kind,
                    row.given(repeat).unwrap_or(&showing),
                    &answer.options,
                    &answer.choice,
                ]);
                reader.pass_on(
                    &Row {
                        header,
                        number: row.number,
                        cells: &cells,
                    },
                    sink,
                )?;
            }
        }
    }
    if let Some(first) = repeated.first() {
        warnings.push(Problem::new(
            format!("{}, row {first}", header.source),
            format!("{}, from this one on, are of a trial that the same person had already answered, and count as repeats", count(repeated.len(), "answer")),
            "If they were pasted twice, remove them. If they were given under other conditions, add: --column condition=NAME",
        ));
    }
    sink.end(&readers[0].0.rows_in_thousands()?);
    Ok(())
}

/// Whether each row offers two options, and not always the same two.
fn are_pairs(question: &Question, rows: &[Row<'_>]) -> bool {
    let Question::Choice {
        options: column @ Some(_),
        ..
    } = question
    else {
        return false;
    };
    let sets: BTreeSet<BTreeSet<_>> = rows
        .iter()
        .map(|row| row.text(*column).split('|').map(folded).collect())
        .collect();
    sets.len() > 1 && sets.iter().all(|set| set.len() == 2)
}

/// The questions that each row answers, and a name for their factor.
fn questions(
    header: &Header,
    rows: &[Row<'_>],
    titles: &[String],
    reading: &Reading,
    warnings: &mut Vec<Problem>,
) -> Result<(Vec<Question>, String), Problem> {
    let (names, column) = (&header.names, |role| header.column(role));
    let one = |question| Ok((vec![question], header.default_factor(&["level"])));
    if names.has("first") && names.has("second") {
        let chosen = match (column("first_chosen")?, column("second_chosen")?) {
            (_, flag @ Some(_)) => Chosen::IsSecond(flag),
            (flag @ Some(_), _) => Chosen::IsFirst(flag),
            _ => Chosen::Named(column("choice")?.or(column("winner")?)),
        };
        if !matches!(chosen, Chosen::Named(None)) {
            return one(Question::Pair {
                first: column("first")?,
                second: column("second")?,
                chosen,
            });
        }
    }
    if names.has("winner") && names.has("loser") {
        let count = column("count")?.or(column("votes")?);
        return one(Question::Totals {
            winner: column("winner")?,
            loser: column("loser")?,
            count,
        });
    }
    let (ratings, choices) = (names.places("rating"), names.places("choice"));
    let name_each = |places: &[usize]| {
        survey::tell_apart(
            &places
                .iter()
                .map(|&at| titles[at].as_str())
                .collect::<Vec<_>>(),
        )
    };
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
        let (shared, each) = name_each(&ratings);
        let question = |(&rating, name)| Question::Rating {
            rating,
            level,
            name,
        };
        let factor = shared.unwrap_or(header.default_factor(&["level", "options", "choice"]));
        return Ok((ratings.iter().zip(each).map(question).collect(), factor));
    }
    let options = column("options")?;
    let mut all = Vec::new();
    for &choice in &choices {
        let block = survey::shortened(&titles[choice]);
        let mut offered = reading.options.clone().unwrap_or_default();
        if options.is_none() && offered.is_empty() {
            let answers = rows.iter().filter_map(|row| row.given(Some(choice)));
            let seen: BTreeSet<_> = answers
                .map(|text| Level::parse(text, header.decimals))
                .collect();
            offered = seen
                .iter()
                .map(Level::to_string)
                .collect::<Vec<_>>()
                .join("|");
            warnings.push(header.problem(
                format!("the options of {} are taken to be the answers given, {}", quoted(&block), quoted(&offered)),
                "An option that nobody chose changes the tests. If there was one, list them all: --options \"A|B|C\"",
            ));
        }
        all.push(Question::Choice {
            choice: Some(choice),
            options,
            offered,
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
