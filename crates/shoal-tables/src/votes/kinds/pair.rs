//! One of two levels is picked, or the two are graded.

use shoal_base::Problem;
use shoal_sheet::Row;

use super::misfit;
use crate::cell::Cells;
use crate::votes::VoteReader;

/// No graded scale has more steps on one side.
const MAX_STEPS: i8 = 50;

pub(super) fn read_answer(reader: &mut VoteReader, row: &Row<'_>) -> Result<(), Problem> {
    expect_two(reader, row, "20|40")?;
    let columns = &reader.columns;
    let (points, choice) = (row.count(columns.scale_points)?, columns.choice);
    let preference = preference(reader, row, points)?;
    // Beside a `tie` column, a tie's choice is only a placeholder.
    let is_tie = row.flag(columns.tie)?;
    let (preference_column, has_choice) = (columns.preference, row.given(choice).is_some());
    if is_tie == Some(true) || preference == Some(0) {
        if preference.is_some_and(|steps| steps != 0) || is_tie == Some(false) {
            return Err(row.bad_cell(
                preference_column,
                "which contradicts `tie`",
                "Correct the one that is wrong.",
            ));
        }
        let vote = &mut reader.vote;
        vote.choice.clear();
        (vote.position, vote.preference, vote.scale_points) = (None, Some(0), points);
        return Ok(());
    }
    if preference.is_none() && !has_choice && preference_column.is_some() {
        reader.vote.position = None;
        return Ok(());
    }
    if has_choice || preference.is_none() {
        reader.read_choice(row)?;
    }
    let vote = &mut reader.vote;
    let of_choice = is_tie.map(|_| if vote.position == Some(1) { -1 } else { 1 });
    let Some(steps) = preference.or(of_choice) else {
        return Ok(());
    };
    let side = usize::from(steps > 0);
    if has_choice && vote.position != Some(side as u32 + 1) {
        return Err(row.bad_cell(
            preference_column,
            "which contradicts `choice`",
            "Make it negative where the first of the options was preferred. If the column means something else, add: --column ignore=preference",
        ));
    }
    vote.choice.clone_from(&vote.options[side]);
    (vote.position, vote.preference, vote.scale_points) =
        (Some(side as u32 + 1), Some(steps), points);
    Ok(())
}

fn preference(
    reader: &VoteReader,
    row: &Row<'_>,
    points: Option<u64>,
) -> Result<Option<i8>, Problem> {
    let column = reader.columns.preference;
    let most = points.map_or(MAX_STEPS, |points| (points / 2).min(MAX_STEPS as u64) as i8);
    let steps = |text: &str| {
        let number = (row.parse(text).number())
            .filter(|steps| steps.fract() == 0.0 && steps.abs() <= f64::from(most));
        number.map(|steps| steps as i8).ok_or_else(|| {
            row.bad_cell(
                column,
                &format!("which is no whole number from -{most} to {most}"),
                "Give the steps from the middle of the scale, negative for the first of the pair. If the column means something else, add: --column ignore=preference",
            )
        })
    };
    row.answer(column).map(steps).transpose()
}

/// `example` shows two options in a refusal.
pub(super) fn expect_two(reader: &VoteReader, row: &Row<'_>, example: &str) -> Result<(), Problem> {
    if reader.vote.options.len() != 2 {
        let next_step = format!("List the left and the right one, as in {example}.");
        return Err(misfit(reader, row, "two levels", &next_step));
    }
    Ok(())
}
