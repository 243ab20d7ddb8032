//! The peak and the lead under each condition of a block.

use super::advice::BODY_UNITS;
use super::tally::Tally;
use crate::alpha::Alpha;
use crate::document::number::{self, NONE};
use crate::document::{Table, apa};
use crate::estimate::Estimate;
use crate::votes::lead::Lead;
use crate::votes::name::is_length;

const MAX_NOTES: usize = 20;

/// Shows a value of the tally's factor to about a hundredth of the tested range.
pub(super) fn value_format(tally: &Tally) -> impl Fn(f64) -> String + Copy + use<> {
    let end =
        |level: Option<&shoal_tables::Level>| level.and_then(|level| level.number()).unwrap_or(0.0);
    let mut decimals =
        number::decimals_for(end(tally.levels.last()) - end(tally.levels.first()), 2);
    // Geometric levels can put the peak far below their range, and many votes can pin it down closely.
    if let Some(peak) = &tally.advice.peak {
        decimals = decimals.max(number::decimals_for(
            peak.location.high - peak.location.low,
            1,
        ));
    }
    move |value| number::fixed(value, decimals)
}

pub(super) fn of(tallies: &[Tally], alpha: Alpha) -> Option<Table> {
    let last = tallies.last().filter(|_| {
        tallies
            .iter()
            .any(|tally| tally.advice.recommended().is_some())
    })?;
    let show = value_format(last);
    let names: Vec<String> = tallies
        .iter()
        .map(|tally| tally.name.condition_title())
        .collect();
    let peaks: Vec<Option<Estimate>> = tallies
        .iter()
        .map(|tally| tally.advice.recommended().map(|peak| peak.location.into()))
        .collect();
    let each = |cell: &dyn Fn(&Tally, &Lead) -> String| -> Vec<String> {
        tallies
            .iter()
            .map(|tally| {
                tally
                    .advice
                    .lead
                    .as_ref()
                    .map_or(NONE.into(), |lead| cell(tally, lead))
            })
            .collect()
    };
    let mut table = Table::new(format!("{}: the preferred value", last.name.block_title()));
    if tallies.len() > 1 {
        table = table.words("Condition", &names);
    }
    table = table.numbers(
        format!("Peak [{}]", alpha.ci()),
        peaks.iter().map(|&peak| number::with_limits(peak, show)),
    );
    if is_length(&last.name.factor) {
        table = table.numbers(
            "In body diameters",
            peaks.iter().map(|&peak| {
                number::with_limits(peak, |units| number::significant(units / BODY_UNITS, 2))
            }),
        );
    }
    table = table
        .numbers(
            "Mean choice",
            tallies
                .iter()
                .map(|tally| tally.advice.mean_choice.map_or(NONE.into(), show)),
        )
        .numbers(
            "Winner",
            each(&|tally, lead| tally.levels[lead.winner].to_string()),
        )
        .numbers(
            "Runner-up",
            each(&|tally, lead| tally.levels[lead.runner_up].to_string()),
        )
        .numbers(
            format!("{} of lead", apa::symbol("p")),
            each(&|_, lead| apa::p_cell(lead.p.value())),
        );
    for (tally, name) in tallies.iter().zip(&names).take(MAX_NOTES) {
        table = table.note(tally.advice.obstacle.map(|obstacle| {
            format!(
                "No peak is given for {name}, because {}.",
                obstacle.reason()
            )
        }));
    }
    Some(table)
}
