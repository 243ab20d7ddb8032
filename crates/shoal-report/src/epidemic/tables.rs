//! Tables of times, rates and outcomes.

use shoal_analysis::Alpha;
use shoal_analysis::epidemic::{Cell, Measure, Sweep};
use shoal_document::Table;
use shoal_votes::{Outcome, Run};

use super::names::{series_title, setting_heading};
use crate::apa::{self, AlphaWords};
use crate::number::{self, NONE, fixed};
use crate::paper::Paper;

/// With more replicates, single runs are not listed.
const MAX_RUNS_LISTED: usize = 8;
/// With more series, the rates stand in one column.
const MAX_RATE_COLUMNS: usize = 4;

fn or_none<T>(value: Option<T>, show: impl Fn(T) -> String) -> String {
    value.map_or(NONE.into(), show)
}

/// One row for each cell, starting with its settings.
fn by_cell(sweep: &Sweep, caption: impl Into<String>) -> Table {
    let add = |table: Table, &factor: &usize| {
        table.words(
            setting_heading(&sweep.factors[factor]),
            sweep
                .cells
                .iter()
                .map(|cell| &cell.runs[0].settings[factor]),
        )
    };
    sweep
        .others
        .iter()
        .chain([&sweep.primary])
        .fold(Table::new(caption), add)
}

pub(super) fn of_cells(sweep: &Sweep, alpha: Alpha, paper: &mut Paper) {
    let measures = sweep.measures();
    if measures.contains(&Measure::Time) {
        paper
            .results
            .extend([times(sweep, alpha).into(), rates(sweep, alpha).into()]);
    }
    if measures != [Measure::Time] || sweep.runs().any(|run| run.outcome == Outcome::Unfinished) {
        paper.results.push(outcomes(sweep, &measures, alpha).into());
    }
}

/// Marks a mean that leaves out unfinished runs.
fn mark(cell: &Cell, bound: &'static str) -> &'static str {
    if cell.unfinished > 0 && cell.all_infected > 0 {
        bound
    } else {
        ""
    }
}

fn times(sweep: &Sweep, alpha: Alpha) -> Table {
    let whole = |ms| fixed(ms, 0);
    let most = sweep
        .cells
        .iter()
        .map(|cell| cell.runs.len())
        .max()
        .unwrap_or(0);
    let mut table = by_cell(sweep, "Time until every boid was infected (ms)");
    let show = |run: &Run| match run.outcome {
        Outcome::AllInfected(ms) => whole(ms),
        Outcome::DiedOut => "died out".into(),
        Outcome::Unfinished => "unfinished".into(),
    };
    let summary = if most <= MAX_RUNS_LISTED {
        for replicate in 0..most {
            table = table.numbers(
                format!("Run {}", replicate + 1),
                sweep
                    .cells
                    .iter()
                    .map(|cell| or_none(cell.runs.get(replicate), show)),
            );
        }
        Table::details
    } else {
        table = table.numbers(
            "Runs timed",
            sweep.cells.iter().map(|cell| cell.all_infected),
        );
        Table::numbers
    };
    let mean = |cell: &Cell| format!("{}{}", mark(cell, "> "), number::value(cell.time_ms, whole));
    let table = table.numbers("Mean", sweep.cells.iter().map(mean));
    let table = summary(
        table,
        apa::symbol("SD"),
        sweep
            .cells
            .iter()
            .map(|cell| or_none(cell.sd_ms, whole))
            .collect::<Vec<_>>(),
    );
    let is_marked = sweep.cells.iter().any(|cell| !mark(cell, ">").is_empty());
    summary(
        table,
        alpha.ci(),
        sweep
            .cells
            .iter()
            .map(|cell| number::limits(cell.time_ms, whole))
            .collect(),
    )
    .note(
        is_marked.then(|| {
            "A mean after > is that of the finished runs alone, and so a lower bound.".into()
        }),
    )
}

fn rates(sweep: &Sweep, alpha: Alpha) -> Table {
    let caption = format!("Rate of spread (boids a second), with {}", alpha.ci());
    let rate = |cell: &Cell| {
        format!(
            "{}{}",
            mark(cell, "< "),
            number::with_limits(cell.rate, |rate| fixed(rate, 1))
        )
    };
    if !(2..=MAX_RATE_COLUMNS).contains(&sweep.series.len()) {
        return by_cell(sweep, caption).numbers("Rate", sweep.cells.iter().map(rate));
    }
    sweep.by_series().fold(
        Table::new(caption).words(setting_heading(&sweep.factor), &sweep.levels),
        |table, (name, cells)| {
            table.numbers(
                series_title(name),
                (0..sweep.levels.len())
                    .map(|level| or_none(cells.iter().find(|cell| cell.level == level), rate)),
            )
        },
    )
}

fn outcomes(sweep: &Sweep, measures: &[Measure], alpha: Alpha) -> Table {
    let mut table = by_cell(sweep, "How the runs ended")
        .numbers(
            "All infected",
            sweep.cells.iter().map(|cell| cell.all_infected),
        )
        .numbers("Died out", sweep.cells.iter().map(|cell| cell.died_out))
        .numbers("Unfinished", sweep.cells.iter().map(|cell| cell.unfinished));
    let has_shares = measures.iter().any(|&measure| measure != Measure::Time);
    for (measure, heading) in [
        (Measure::EverInfected, "Ever infected (%)"),
        (Measure::Peak, "Peak (%)"),
    ] {
        if has_shares && sweep.cells.iter().any(|cell| cell.mean(measure).is_some()) {
            table = table.numbers(
                heading,
                sweep.cells.iter().map(|cell| {
                    number::with_limits(cell.mean(measure), |share| fixed(100.0 * share, 1))
                }),
            );
        }
    }

    table.note(has_shares.then(|| format!("Shares are means over all runs, with {}. An unfinished run counts as it stood at the tick limit.", alpha.ci())))
}
