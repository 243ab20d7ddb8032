//! The peak and the lead under each condition of a block.

use shoal_analysis::kinds::choice::Tally;
use shoal_analysis::{Alpha, Lead};
use shoal_document::Table;
use shoal_stats::Interval;
use shoal_votes::Level;

use crate::apa::{self, AlphaWords};
use crate::names::NameWords;
use crate::number::{self, NONE};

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
    let peaks = || tallies.iter().map(|tally| tally.advice.recommended());
    let last = tallies
        .last()
        .filter(|_| peaks().any(|peak| peak.is_some()))?;
    let show = value_format(last);
    let of_leads = |cell: fn(&Lead) -> String| {
        (tallies.iter()).map(move |tally| tally.advice.lead.as_ref().map_or(NONE.into(), cell))
    };
    let mut table = Table::new(format!("{}: the preferred value", last.name.block_title()));
    if tallies.len() > 1 {
        table = table.words(
            "Condition",
            tallies.iter().map(|tally| tally.name.condition_title()),
        );
    }
    table = table.numbers(
        format!("Peak [{}]", alpha.ci()),
        peaks().map(|peak| number::with_limits(peak.map(|peak| peak.location.into()), show)),
    );
    if last.name.is_of_length() {
        let bodies = peaks().map(|peak| Some(peak?.body_diameters?.into()));
        let cell = |bodies| number::with_limits(bodies, |bodies| number::significant(bodies, 2));
        table = table.numbers("In body diameters", bodies.map(cell));
    }
    table = table
        .numbers(
            "Mean choice",
            tallies
                .iter()
                .map(|tally| tally.advice.mean_choice.map_or(NONE.into(), show)),
        )
        .numbers("Winner", of_leads(|lead| lead.winner.level.to_string()))
        .numbers(
            "Runner-up",
            of_leads(|lead| lead.runner_up.level.to_string()),
        )
        .numbers(
            format!("{} of lead", apa::symbol("p")),
            of_leads(|lead| apa::p_cell(lead.p.value())),
        );
    for tally in tallies.iter().take(MAX_NOTES) {
        let (name, reason) = (
            tally.name.condition_title(),
            tally.advice.obstacle.map(super::reason),
        );
        table = table
            .note(reason.map(|reason| format!("No peak is given for {name}, because {reason}.")));
    }
    Some(table)
}
