//! How each kind of trial has its answer in a row.

mod choice;
mod detect;
mod pair;
mod rating;
mod search;
mod yes_no;

use shoal_base::Problem;
use shoal_session::Kind;
use shoal_sheet::Row;

use super::VoteReader;

/// Called when the row's trial and options have been read.
pub(super) fn read_answer(reader: &mut VoteReader, row: &Row<'_>) -> Result<(), Problem> {
    match reader.vote.kind {
        Kind::Choice => choice::read_answer(reader, row),
        Kind::Rating => rating::read_answer(reader, row),
        Kind::Pair => pair::read_answer(reader, row),
        Kind::Detect => detect::read_answer(reader, row),
        Kind::Search => search::read_answer(reader, row),
        Kind::YesNo | Kind::RealOrNot => yes_no::read_answer(reader, row),
        Kind::Watch => Ok(()),
    }
}

/// The row has other options than its kind `needs`.
fn misfit(reader: &VoteReader, row: &Row<'_>, needs: &str, next_step: &str) -> Problem {
    let fault = format!("but a {} trial shows {needs}", reader.vote.kind.name());
    row.bad_cell(reader.columns.options, &fault, next_step)
}
