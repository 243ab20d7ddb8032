//! One level is rated, alone or beside others.

use shoal_base::Problem;
use shoal_sheet::Row;

use super::misfit;
use crate::cell::Cells;
use crate::reading::Scale;
use crate::votes::VoteReader;

pub(super) fn read_answer(reader: &mut VoteReader, row: &Row<'_>) -> Result<(), Problem> {
    let has_choice = row.given(reader.columns.choice).is_some();
    if reader.vote.options.len() != 1 && !has_choice {
        let next_step = "Write the level that was rated, here or in `choice`.";
        return Err(misfit(reader, row, "one level", next_step));
    }
    let columns = &reader.columns;
    let scale = reader.reading.scale.as_ref();
    let points = row
        .count(columns.scale_points)?
        .or(scale.and_then(Scale::points));
    if points.is_some_and(|points| !(2..=101).contains(&points)) {
        let fault = "but a scale has 2 to 101 points";
        return Err(row.bad_cell(columns.scale_points, fault, "Correct it."));
    }
    if columns.rating.is_none() {
        return Err(row.problem(
            "this rating trial has no `rating`",
            "Give the point chosen in a `rating` column, or name that with --column rating=NAME.",
        ));
    }
    let rating = row.rating(columns.rating, scale)?;
    let vote = &mut reader.vote;
    vote.choice.clone_from(&vote.options[0]);
    (vote.position, vote.rating, vote.scale_points) = (Some(1), rating, points);
    if has_choice {
        reader.read_choice(row)?;
    }
    Ok(())
}
