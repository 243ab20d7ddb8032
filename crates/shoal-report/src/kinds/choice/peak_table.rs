//! The peak and the lead under each condition of a block.

use shoal_analysis::kinds::choice::Tally;
use shoal_analysis::{Alpha, Lead};
use shoal_document::{Rows, Table};
use shoal_stats::Interval;
use shoal_votes::Level;

use crate::apa::{self, AlphaWords};
use crate::names::NameWords;
use crate::number::{self, or_none};

const MAX_NOTES: usize = 20;

/// The decimals that show a value among these levels to about a hundredth of their range.
pub(super) fn decimals(levels: &[Level], peak: Option<Interval>) -> usize {
    let end = |level: Option<&Level>| level.and_then(Level::number).unwrap_or(0.0);
    let for_range = number::decimals_for(end(levels.last()) - end(levels.first()), 2);
    // Geometric levels can put the peak far below their range, and many votes can pin it down closely.
    for_range.max(peak.map_or(0, |peak| number::decimals_for(peak.high - peak.low, 1)))
}

pub(super) fn value_format(tally: &Tally) -> impl Fn(f64) -> String + Copy + use<> {
    let decimals = decimals(
        &tally.levels,
        tally.advice.peak.as_ref().map(|peak| peak.location),
    );
    move |value| number::fixed(value, decimals)
}

pub(super) fn of(tallies: &[Tally], alpha: Alpha) -> Option<Table> {
    let has_peak = |tally: &Tally| tally.advice.recommended().is_some();
    let last = tallies.last().filter(|_| tallies.iter().any(has_peak))?;
    let (show, title) = (value_format(last), last.name.block_title());
    let mut rows = Rows::new(format!("{title}: the preferred value"), tallies);
    if tallies.len() > 1 {
        rows.words("Condition", |tally| tally.name.condition_title());
    }
    rows.numbers(format!("Peak [{}]", alpha.ci()), |tally| {
        let peak = tally.advice.recommended();
        number::with_limits(peak.map(|peak| peak.location.into()), show)
    });
    if last.name.is_of_length() {
        rows.numbers("In body diameters", |tally| {
            let bodies = (tally.advice.recommended()).and_then(|peak| peak.body_diameters);
            number::with_limits(bodies.map(Into::into), |size| number::significant(size, 2))
        });
    }
    rows.numbers("Mean choice", |tally| {
        or_none(tally.advice.mean_choice, show)
    });
    let mut add = |heading: &str, cell: fn(&Lead) -> String| {
        rows.numbers(heading, |tally| or_none(tally.advice.lead.as_ref(), cell))
    };
    add("Highest", |lead| lead.winner.level.to_string());
    add("Runner-up", |lead| lead.runner_up.level.to_string());
    let heading = format!("{} of lead", apa::symbol("p"));
    add(&heading, |lead| apa::p_cell(lead.p.value()));
    let notes = tallies.iter().take(MAX_NOTES).filter_map(|tally| {
        let (name, reason) = (tally.name.condition_title(), tally.advice.obstacle?);
        let reason = super::reason(reason);
        Some(format!("No peak is given for {name}, because {reason}."))
    });
    Some(notes.fold(rows.table(), Table::note))
}
