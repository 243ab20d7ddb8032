//! One of two levels is picked.

use shoal_base::Problem;

use super::misfit;
use crate::cell::Row;
use crate::votes::VoteReader;

pub(super) fn read_answer(reader: &mut VoteReader, row: &Row<'_>) -> Result<(), Problem> {
    if reader.vote.options.len() != 2 {
        return Err(misfit(
            reader,
            row,
            "two levels",
            "List the left and the right one, as in 20|40.",
        ));
    }
    reader.read_choice(row)
}
