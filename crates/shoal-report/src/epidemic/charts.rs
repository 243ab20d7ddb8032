//! A sweep's charts.

use shoal_analysis::Alpha;
use shoal_analysis::epidemic::{Cell, Measure, Series, Sweep};
use shoal_document::Chart;
use shoal_document::chart::{MAX_SERIES, Mark};

use super::names::{series_title, setting_heading, setting_title, value_title};
use crate::apa::AlphaWords;
use crate::figure::plotted;

/// Of each kind.
const MAX_CHARTS: usize = 6;

/// The rate, and the outbreak's size, against the primary setting.
pub(super) fn of_cells(sweep: &Sweep, alpha: Alpha) -> Vec<Chart> {
    let series: Vec<(&Series, &[Cell])> = sweep.by_series().collect();
    let is_numeric = sweep.levels.iter().all(|level| level.number().is_some());
    let mut charts = Vec::new();
    for measure in sweep.measures() {
        let (what, y_label, top) = match measure {
            Measure::Time => ("Rate of spread", "Boids infected a second", 0.0),
            Measure::EverInfected => ("Share ever infected", "Ever infected (%)", 100.0),
            Measure::Peak => ("Peak share infected", "Infected at once (%)", 100.0),
        };
        let point = |cell: &Cell| {
            let estimate = if measure == Measure::Time {
                cell.rate
            } else {
                cell.mean(measure)
                    .map(|share| share.map(|share| 100.0 * share))
            };
            Some((
                sweep.levels[cell.level]
                    .number()
                    .filter(|_| is_numeric)
                    .unwrap_or(cell.level as f64),
                plotted(estimate?),
            ))
        };
        let chart = |shown: &[(&Series, &[Cell])]| {
            let which = match shown {
                [(name, _)] if !name.settings.is_empty() => format!(", {}", series_title(name)),
                _ => String::new(),
            };
            let chart = Chart::new(
                format!("{what} by {}{which}", setting_title(&sweep.factor)),
                setting_heading(&sweep.factor),
                y_label,
            )
            .over(sweep.levels.iter().filter(|_| !is_numeric))
            .covering((0.0, top))
            .captioned(format!("Each point has its {}.", alpha.ci()));
            let mark = if is_numeric { Mark::Line } else { Mark::Point };
            shown.iter().fold(chart, |chart, (name, cells)| {
                chart.with_points(series_title(name), mark, cells.iter().filter_map(point))
            })
        };
        // The essay first shows one infected boid alone, and then all its series.
        let is_like_essay = measure == Measure::Time
            && matches!(sweep.others[..], [only] if sweep.factors[only] == "initial_infected");
        if is_like_essay {
            charts.push(chart(&series[..1]));
        }
        let per_chart = series.len().div_ceil(series.len().div_ceil(MAX_SERIES));
        charts.extend(series.chunks(per_chart).take(MAX_CHARTS).map(chart));
    }
    charts
}

/// The mean infection curves of each series.
pub(super) fn of_curves(sweep: &Sweep) -> Vec<Chart> {
    let chart = |(name, cells): (&Series, &[Cell])| {
        let cells: Vec<&Cell> = cells.iter().filter(|cell| !cell.curve.is_empty()).collect();
        let shown = cells.len().min(MAX_SERIES);
        let title = if name.settings.is_empty() {
            "Infection curves".into()
        } else {
            format!("Infection curves, {}", series_title(name))
        };
        let some = if shown < cells.len() {
            format!(
                ", at {shown} of the {} values of {}",
                cells.len(),
                setting_title(&sweep.factor)
            )
        } else {
            String::new()
        };
        let chart = Chart::new(title, "Time (s)", "Ever infected (%)")
            .covering((0.0, 100.0))
            .captioned(format!(
                "The share of boids infected so far, as a mean over the runs{some}."
            ));
        let add = |chart: Chart, index: usize| {
            let cell = cells[index * (cells.len() - 1) / (shown - 1).max(1)];
            let points = cell
                .curve
                .iter()
                .map(|&(seconds, share)| (seconds, (100.0 * share).into()));
            chart.with_points(
                value_title(&sweep.factor, &sweep.levels[cell.level]),
                Mark::Curve,
                points,
            )
        };
        (shown > 0).then(|| (0..shown).fold(chart, add))
    };
    let series: Vec<(&Series, &[Cell])> = sweep.by_series().collect();
    series
        .iter()
        .copied()
        .step_by(series.len().div_ceil(2 * MAX_CHARTS))
        .filter_map(chart)
        .collect()
}
