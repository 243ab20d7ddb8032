//! Votes as other programs arrange them. Each row is given the cells that Shoal's own would have.

use std::collections::{HashMap, HashSet};

use shoal_base::Problem;
use shoal_base::text::count;
use shoal_session::Kind;
use shoal_votes::label::folded;

use super::question::{Question, are_pairs, questions};
use super::{HeldRow, Origin, VoteReader, VoteSink, survey};
use crate::Reading;
use crate::cell::Row;
use crate::header::Header;
use crate::source::borrowed;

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

/// Reads a whole input, which is the `nth` from 1.
pub(crate) fn read(
    header: &Header,
    mut rows: Vec<HeldRow>,
    nth: usize,
    reading: &Reading,
    sink: &mut dyn VoteSink,
    warnings: &mut Vec<Problem>,
) -> Result<(), Problem> {
    let titles = survey::take_titles(header, &mut rows, warnings);
    let cells: Vec<_> = rows.iter().map(|(_, cells)| borrowed(cells)).collect();
    let rows: Vec<_> = (rows.iter().zip(&cells))
        .map(|((number, _), cells)| Row {
            header,
            number: *number,
            cells,
        })
        .collect();
    let (questions, factor) = questions(header, &rows, &titles, reading, warnings)?;
    let participant = header.column("participant")?;
    let (kind, repeat) = (header.column("kind")?, header.column("repeat")?);
    let (block, own_factor) = (header.column("block")?, header.column("factor")?);
    let clip = header.column("clip")?;
    let conditions = header.names.places("condition");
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
    let mut clips_shown = HashSet::new();
    for row in &rows {
        let spell = |&at: &usize| format!("{}={}", header.names.plain[at], row.text(Some(at)));
        let condition = match conditions[..] {
            [only] => row.text(Some(only)).to_owned(),
            _ => Vec::from_iter(conditions.iter().map(spell)).join(" "),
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
                    None if is_totals => format!("vote {total} of input {nth}"),
                    None => format!("row {} of input {nth}", row.number),
                };
                let (mut showing, mut is_new_clip) = (1, false);
                if participant.is_some() {
                    let by_options = Kind::from_name(kind).is_none_or(Kind::identified_by_options);
                    let options = if by_options { &answer.options } else { "" };
                    let key = [&who, block, factor, &condition, options].join("\0");
                    let seen = showings.entry(folded(&key).into_owned()).or_insert(0);
                    *seen += 1;
                    showing = *seen;
                    is_new_clip = (row.given(clip))
                        .is_some_and(|clip| clips_shown.insert((key, folded(clip).into_owned())));
                }
                if showing > 1 && !is_new_clip && repeat.is_none() && !is_totals {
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
                let reshaped = Row {
                    header,
                    number: row.number,
                    cells: &cells,
                };
                reader.pass_on(&reshaped, sink)?;
            }
        }
    }
    if let Some(first) = repeated.first() {
        warnings.push(Problem::new(
            header.place_of(*first),
            format!("{}, from this one on, are of a trial that the same person had already answered, and count as repeats", count(repeated.len(), "answer")),
            "If they were pasted twice, remove them. If they were given under other conditions, add: --column condition=NAME",
        ));
    }
    sink.end(&readers[0].0.rows_in_thousands()?);
    Ok(())
}
