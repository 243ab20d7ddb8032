//! How another program's table says which side of a pair won.

use shoal_base::text::{folded, quoted};
use shoal_base::{Problem, distinct};
use shoal_sheet::{Column, Row, Sheet};

use crate::cell::Cells;

/// What a tie is called, as `folded` spells it.
const TIES: [&str; 8] = [
    "tie",
    "draw",
    "equal",
    "same",
    "neither",
    "both",
    "no difference",
    "no preference",
];

pub(super) fn is_tie(text: &str) -> bool {
    TIES.contains(&&*folded(text).replace('_', " "))
}

pub(super) fn marked_side(
    row: &Row<'_>,
    [first, second]: [Column; 2],
) -> Result<Option<usize>, Problem> {
    let mark = |column| {
        if row.is_code(column) {
            Ok(None)
        } else {
            row.flag(column)
        }
    };
    Ok(match (mark(first)?, mark(second)?) {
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

/// The first few different answers in a column, in order.
pub(super) fn few_answers(sheet: &Sheet, column: usize) -> Vec<String> {
    let mut answers = distinct(
        sheet
            .rows()
            .filter_map(|row| Some(row.parse(row.answer(Some(column))?)))
            .take(1_000),
    );
    answers.sort();
    answers.iter().map(ToString::to_string).collect()
}

pub(super) fn no_side(row: &Row<'_>, column: usize, pair: &[String; 2]) -> Problem {
    let flags = &row.sheet.reading;
    let side = |first: &str, second: &str| {
        (
            format!(
                "{} is the first of a pair and {} the second",
                quoted(first),
                quoted(second)
            ),
            flags.spell("options", &format!("{first}|{second}")),
        )
    };
    let graded = |points: &[String]| {
        let (first, last) = (quoted(&points[0]), quoted(&points[points.len() - 1]));
        (
            format!(
                "they are a scale from {first} for the first of a pair to {last} for the second"
            ),
            flags.spell("options", &points.join("|")),
        )
    };
    let missing = |text: &str| {
        (
            format!("{} stands for no answer", quoted(text)),
            flags.spell("missing", text),
        )
    };
    let ways = match &few_answers(row.sheet, column)[..] {
        [low, high] => vec![side(low, high), side(high, low)],
        points if points.len() <= 11 && points.iter().all(|text| text.parse::<i32>().is_ok()) => {
            let mut ways = vec![
                graded(points),
                graded(&Vec::from_iter(points.iter().rev().cloned())),
            ];
            if let [zero, first, second] = points
                && zero == "0"
            {
                ways.push((
                    "`0` is a tie, and the others name the side".into(),
                    flags.spell("options", &format!("{first}|0|{second}")),
                ));
            }
            ways.into_iter().chain([missing(&points[0])]).collect()
        }
        _ => vec![
            missing(row.text(Some(column))),
            side("FIRST", "SECOND"),
            (
                "they are grades, here listed from the first of a pair to the second".into(),
                flags.spell("options", "FIRST|TIE|SECOND"),
            ),
        ],
    };
    row.bad_cell(
        Some(column),
        &format!("which is not among the options {}", quoted(&pair.join("|"))),
        format!(
            "Write the level that was chosen, or left, right or tie.\n  {}",
            flags.ways(ways)
        ),
    )
}
