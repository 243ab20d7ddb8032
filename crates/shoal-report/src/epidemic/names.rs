//! What a sweep's settings and measures are called.

use shoal_analysis::epidemic::{Measure, Series};
use shoal_document::capitalised;
use shoal_votes::Level;

pub(super) fn setting_title(key: &str) -> String {
    match key {
        "initial_infected" => "the number infected at the start".into(),
        _ => key.replace('_', " "),
    }
}

/// Above a column, or beside an axis.
pub(super) fn setting_heading(key: &str) -> String {
    match key {
        "initial_infected" => "Infected at the start".into(),
        _ => capitalised(key.replace('_', " ")),
    }
}

pub(super) fn value_title(key: &str, value: &Level) -> String {
    match key {
        "initial_infected" => format!("{value} infected at the start"),
        _ => format!("{} {value}", setting_title(key)),
    }
}

pub(super) fn series_title(series: &Series) -> String {
    Vec::from_iter(
        series
            .settings
            .iter()
            .map(|(key, value)| value_title(key, value)),
    )
    .join(", ")
}

pub(super) fn measure_name(measure: Measure) -> &'static str {
    match measure {
        Measure::Time => "time to full infection",
        Measure::EverInfected => "share ever infected",
        Measure::Peak => "peak share infected",
    }
}

/// Turns a value into the unit of the charts and findings.
pub(super) fn displayed(measure: Measure, value: f64) -> f64 {
    if measure == Measure::Time {
        value / 1000.0
    } else {
        value * 100.0
    }
}

pub(super) fn unit(measure: Measure) -> &'static str {
    if measure == Measure::Time { " s" } else { "%" }
}
