//! Whether a row counts: how far its session got, and what an export says of its exclusion.

use shoal_base::Problem;
use shoal_session::columns::EXCLUDED;
use shoal_session::{Screening, SessionStatus, Vote};

use super::columns::Columns;
use crate::cell::Row;
use crate::header::Column;
use crate::label::folded;

/// An unknown word is refused, since either guess could change who is analysed.
pub(super) fn status(row: &Row<'_>, column: Column) -> Result<Option<SessionStatus>, Problem> {
    let Some(word) = row.given(column).map(folded) else {
        return Ok(None);
    };
    let own = SessionStatus::ALL
        .into_iter()
        .find(|status| status.name() == word);
    let foreign = match &*word {
        "complete" | "completed" | "done" => Some(SessionStatus::Finished),
        "incomplete" | "partial" | "started" | "in progress" | "dropped" | "dropped out"
        | "dropout" | "aborted" | "quit" | "timed out" => Some(SessionStatus::Unfinished),
        _ => None,
    };
    own.or(foreign).map(Some).ok_or_else(|| {
        row.bad_cell(
            column,
            "which does not say whether the participant finished",
            "Write finished or unfinished. If the column means something else, rename it.",
        )
    })
}

/// Reads `excluded` and the columns that go with it. Call it once `analysed` has been read.
pub(super) fn read_exclusion(
    vote: &mut Vote,
    columns: &Columns,
    row: &Row<'_>,
    is_warm_up: bool,
) -> Result<(), Problem> {
    vote.excluded = Screening::Unscreened;
    if columns.excluded.is_some() && !is_warm_up {
        // Others' tables have a column of this name, with other words in it.
        EXCLUDED.read(
            vote,
            &folded(row.given(columns.excluded).unwrap_or_default()),
        );
    }
    for &(known, column) in &columns.of_study {
        known.read(vote, row.given(column).unwrap_or_default());
    }
    // Only in an export is the index known to follow the order of the blocks.
    vote.trial_index = row.count(
        columns
            .trial_index
            .filter(|_| !vote.exclusion_rules.is_empty()),
    )?;
    vote.rules_declared = row.flag(columns.rules_declared)?;
    vote.analysed_only = row.flag(columns.analysed_only)?;
    vote.plan_participants = row.count(columns.plan_participants)?;
    vote.plan_margin = row.number(columns.plan_margin)?.map(|margin| margin.value);
    vote.analysed &= !matches!(vote.excluded, Screening::Excluded(_));
    Ok(())
}
