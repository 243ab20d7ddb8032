//! An epidemic sweep in words, tables and charts.

mod charts;
mod findings;
mod names;
mod tables;
mod test_tables;

use shoal_analysis::epidemic::SweepResults;

use crate::paper::Paper;

pub(crate) fn write(SweepResults { sweep, effects, .. }: &SweepResults, paper: &mut Paper) {
    let alpha = paper.alpha;
    paper.title = "Spread of a virus in a flock".into();
    findings::introduce(sweep, alpha, paper);
    effects
        .iter()
        .for_each(|effects| findings::find(sweep, effects, alpha, paper));
    tables::of_cells(sweep, alpha, paper);
    let charts = charts::of_cells(sweep, alpha)
        .into_iter()
        .chain(charts::of_curves(sweep));
    paper.results.extend(charts.map(Into::into));
    effects
        .iter()
        .for_each(|effects| test_tables::of_effects(sweep, effects, alpha, paper));
}
