//! Reads `[exclude]`.

use shoal_base::Problem;
use shoal_files::toml_reader::{Document, Section};
use shoal_votes::Exclusions;

use super::keys;

/// Reads what [`Exclusions::spell`] wrote.
pub fn rules_of_spelling(cell: &str) -> Option<Exclusions> {
    let rules = cell
        .split_whitespace()
        .filter(|&rule| rule != Exclusions::NONE_STATED);
    let lines: Vec<_> = ["[exclude]"].into_iter().chain(rules).collect();
    rules_of_source(cell, &lines.join("\n")).ok()
}

/// The rules of an experiment file, whatever is wrong with its other sections.
pub fn rules_of_source(name: &str, source: &str) -> Result<Exclusions, Problem> {
    read(&Document::parse(name, source)?.root().section("exclude")?)
}

pub(super) fn read(table: &Section<'_>) -> Result<Exclusions, Problem> {
    table.allow(&keys::names(keys::EXCLUDE))?;
    let min_response_ms = keys::MIN_RESPONSE_MS.number(table)?;
    let max_response_ms = keys::MAX_RESPONSE_MS.number(table)?;
    if let (Some(least), Some(most)) = (min_response_ms, max_response_ms)
        && most < least
    {
        table.optional::<()>(keys::MAX_RESPONSE_MS.name, |item| {
            let cause = format!("it is below `min_response_ms`, which is {least}");
            Err(item.problem(cause, "Raise it."))
        })?;
    }
    Ok(Exclusions {
        unfinished: keys::UNFINISHED.flag(table)?,
        is_unfinished_stated: table.get(keys::UNFINISHED.name).is_some(),
        max_failed_attention: keys::MAX_FAILED_ATTENTION
            .whole(table)?
            .map(|checks| checks as u32),
        min_response_ms,
        max_response_ms,
        max_late_frame_share: keys::MAX_LATE_FRAME_SHARE.number(table)?,
        min_frame_rate: keys::MIN_FRAME_RATE.number(table)?,
        focus_lost: keys::FOCUS_LOST.flag(table)?,
    })
}
