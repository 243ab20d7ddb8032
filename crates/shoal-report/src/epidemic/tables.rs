//! Tables of times, rates and outcomes.

use shoal_analysis::Alpha;
use shoal_analysis::epidemic::{Cell, Measure, Sweep};
use shoal_document::{Rows, Table};
use shoal_votes::{Outcome, Run};

use super::names::{series_title, setting_heading};
use crate::apa::{self, AlphaWords};
use crate::number::{self, fixed, or_none};
use crate::paper::Paper;

/// With more replicates, single runs are not listed.
const MAX_RUNS_LISTED: usize = 8;
/// With more series, the rates stand in one column.
const MAX_RATE_COLUMNS: usize = 4;

/// One row for each cell, starting with its settings.
fn by_cell(sweep: &Sweep, caption: impl Into<String>) -> Rows<&Cell> {
    let mut rows = Rows::new(caption, &sweep.cells);
    for &factor in sweep.others.iter().chain([&sweep.primary]) {
        let heading = setting_heading(&sweep.factors[factor]);
        rows.words(heading, |cell| &cell.runs[0].settings[factor]);
    }
    rows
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
    let replicates = sweep.cells.iter().map(|cell| cell.runs.len());
    let most = replicates.max().unwrap_or(0);
    let mut rows = by_cell(sweep, "Time until every boid was infected (ms)");
    let show = |run: &Run| match run.outcome {
        Outcome::AllInfected(ms) => whole(ms),
        Outcome::DiedOut => "died out".into(),
        Outcome::Unfinished => "unfinished".into(),
    };
    let mean = |cell: &Cell| format!("{}{}", mark(cell, "> "), number::value(cell.time_ms, whole));
    let deviation = |cell: &Cell| or_none(cell.sd_ms, whole);
    let limits = |cell: &Cell| number::limits(cell.time_ms, whole);
    if most <= MAX_RUNS_LISTED {
        for replicate in 0..most {
            let heading = format!("Run {}", replicate + 1);
            rows.numbers(heading, |cell| or_none(cell.runs.get(replicate), show));
        }
        rows.numbers("Mean", mean);
        rows.details(apa::symbol("SD"), deviation);
        rows.details(alpha.ci(), limits);
    } else {
        rows.numbers("Runs timed", |cell| cell.all_infected);
        rows.numbers("Mean", mean);
        rows.numbers(apa::symbol("SD"), deviation);
        rows.numbers(alpha.ci(), limits);
    }
    let is_marked = sweep.cells.iter().any(|cell| !mark(cell, ">").is_empty());
    let note = "A mean after > is that of the finished runs alone, and so a lower bound.";
    rows.table().note(is_marked.then(|| note.into()))
}

fn rates(sweep: &Sweep, alpha: Alpha) -> Table {
    let caption = format!("Rate of spread (boids a second), with {}", alpha.ci());
    let rate = |cell: &Cell| {
        mark(cell, "< ").to_owned() + &number::with_limits(cell.rate, |rate| fixed(rate, 1))
    };
    if !(2..=MAX_RATE_COLUMNS).contains(&sweep.series.len()) {
        let table = by_cell(sweep, caption).table();
        return table.numbers("Rate", sweep.cells.iter().map(rate));
    }
    let mut rows = Rows::new(caption, 0..sweep.levels.len());
    rows.words(setting_heading(&sweep.factor), |level| &sweep.levels[level]);
    for (name, cells) in sweep.by_series() {
        let at = |level| cells.iter().find(|cell| cell.level == level);
        rows.numbers(series_title(name), |level| or_none(at(level), rate));
    }
    rows.table()
}

fn outcomes(sweep: &Sweep, measures: &[Measure], alpha: Alpha) -> Table {
    let mut rows = by_cell(sweep, "How the runs ended");
    rows.numbers("All infected", |cell| cell.all_infected);
    rows.numbers("Died out", |cell| cell.died_out);
    rows.numbers("Unfinished", |cell| cell.unfinished);
    let has_shares = measures.iter().any(|&measure| measure != Measure::Time);
    let show = |share: f64| fixed(100.0 * share, 1);
    for (measure, title) in [
        (Measure::EverInfected, "Ever infected (%)"),
        (Measure::Peak, "Peak (%)"),
    ] {
        if has_shares && sweep.cells.iter().any(|cell| cell.mean(measure).is_some()) {
            rows.numbers(title, |cell| number::with_limits(cell.mean(measure), show));
        }
    }
    rows.table().note(has_shares.then(|| format!("Shares are means over all runs, with {}. An unfinished run counts as it stood at the tick limit.", alpha.ci())))
}
