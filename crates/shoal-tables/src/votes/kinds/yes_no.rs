//! One level gets a yes or a no.

use shoal_base::Problem;
use shoal_session::{Kind, YesOrNo};
use shoal_sheet::Row;

use super::misfit;
use crate::cell::Cells;
use crate::votes::VoteReader;

pub(super) fn read_answer(reader: &mut VoteReader, row: &Row<'_>) -> Result<(), Problem> {
    if reader.vote.options.len() != 1 {
        return Err(misfit(
            reader,
            row,
            "one level",
            "Write the level that was shown.",
        ));
    }
    if row.given(reader.columns.choice).is_some() {
        reader.read_choice(row)?;
    }
    let (vote, columns) = (&mut reader.vote, &reader.columns);
    if columns.answer.is_none() {
        return Err(row.problem(
            "this yes-no trial has no `answer`",
            "Give yes or no in an `answer` column, or name that with --column answer=NAME.",
        ));
    }
    let is_yes = if row.is_code(columns.answer) {
        None
    } else {
        row.flag(columns.answer)?
    };
    vote.answer = is_yes.map(|is_yes| if is_yes { YesOrNo::Yes } else { YesOrNo::No });
    vote.choice.clone_from(&vote.options[0]);
    vote.position = Some(1);
    if row.given(columns.real).is_none() {
        return Ok(());
    }
    let real = row.level(columns.real)?;
    let (_, levels) = &reader.options[row.text(columns.options)];
    let is_correct = is_yes.map(|is_yes| is_yes == (levels[0] == real));
    if is_correct.is_some()
        && row
            .flag(columns.correct)?
            .is_some_and(|said| Some(said) != is_correct)
    {
        return Err(row.bad_cell(
            columns.correct,
            "which contradicts `answer` and `real`",
            "Yes must mean that the level was taken for real, and `real` must name the real level. Correct the one that is wrong.",
        ));
    }
    (vote.kind, vote.real) = (Kind::RealOrNot, real.to_string());
    (vote.correct, vote.stand_in) = (is_correct, row.flag(columns.stand_in)?);
    Ok(())
}
