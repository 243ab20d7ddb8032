//! One level is rated.

use shoal_base::Problem;

use super::misfit;
use crate::cell::Row;
use crate::votes::VoteReader;

pub(super) fn read_answer(reader: &mut VoteReader, row: &Row<'_>) -> Result<(), Problem> {
    if reader.vote.options.len() != 1 {
        return Err(misfit(
            reader,
            row,
            "one level",
            "Write the level that was rated.",
        ));
    }
    let columns = &reader.columns;
    let points = row.count(columns.scale_points)?;
    if points.is_some_and(|points| !(2..=101).contains(&points)) {
        return Err(row.bad_cell(
            columns.scale_points,
            "but a scale has 2 to 101 points",
            "Correct it.",
        ));
    }
    let top = points.unwrap_or(101);
    let rating = row.count(columns.rating)?.ok_or_else(|| {
        row.problem(
            "this rating trial has no `rating`",
            "Give the point chosen, from 1, in a `rating` column.",
        )
    })?;
    if !(1..=top).contains(&rating) {
        let fault = format!("which is not on a scale from 1 to {top}");
        return Err(row.bad_cell(columns.rating, &fault, "Number the scale's points from 1."));
    }
    if row.given(columns.choice).is_some() {
        reader.read_choice(row)?;
    }
    let vote = &mut reader.vote;
    vote.choice.clone_from(&vote.options[0]);
    (vote.position, vote.rating, vote.scale_points) = (1, Some(rating as f64), points);
    Ok(())
}
