//! Of a real and a simulated level, one is picked as the real one.

use shoal_base::Problem;
use shoal_sheet::Row;

use super::pair::expect_two;
use crate::cell::Cells;
use crate::votes::VoteReader;

pub(super) fn read_answer(reader: &mut VoteReader, row: &Row<'_>) -> Result<(), Problem> {
    expect_two(reader, row, "real|mine")?;
    reader.read_choice(row)?;
    let (vote, columns) = (&mut reader.vote, &reader.columns);
    if columns.real.is_none() {
        return Err(row.problem(
            "this detect trial does not say which level is real",
            "Name it in a `real` column, or name that with --column real=NAME.",
        ));
    }
    let real = row.level(columns.real)?;
    let (_, levels) = &reader.options[row.text(columns.options)];
    let Some(place) = levels.iter().position(|level| *level == real) else {
        return Err(row.bad_cell(
            columns.real,
            "which is not among the options",
            "Write the level that was real.",
        ));
    };
    let is_correct = vote.position == Some(place as u32 + 1);
    if row.flag(columns.correct)? == Some(!is_correct) {
        return Err(row.bad_cell(
            columns.correct,
            "which contradicts `choice` and `real`",
            "Correct the one that is wrong.",
        ));
    }
    vote.real.clone_from(&vote.options[place]);
    (vote.correct, vote.stand_in) = (Some(is_correct), row.flag(columns.stand_in)?);
    Ok(())
}
