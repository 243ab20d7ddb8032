//! A sweep's tables.

use shoal_stats::PValue;
use shoal_stats::anova::Term;
use shoal_stats::correlation::Correlation;
use shoal_study::tables::{Outcome, Run};

use super::Measure;
use super::cells::{Cell, Sweep};
use super::effects::{Effects, Subset};
use crate::analysis::Alpha;
use crate::document::number::{self, NONE, fixed, two_places};
use crate::document::{Document, Table, apa};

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
            &sweep.factors[factor],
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

pub(super) fn of_cells(sweep: &Sweep, alpha: Alpha, document: &mut Document) {
    let measures = sweep.measures();
    if measures.contains(&Measure::Time) {
        document
            .results
            .extend([times(sweep, alpha).into(), rates(sweep, alpha).into()]);
    }
    if measures != [Measure::Time] || sweep.runs().any(|run| run.outcome == Outcome::Unfinished) {
        document
            .results
            .push(outcomes(sweep, &measures, alpha).into());
    }
}

/// Marks a mean that leaves out unfinished runs.
fn mark(cell: &Cell, bound: &'static str) -> &'static str {
    if cell.count(Outcome::Unfinished) > 0 && cell.finished() > 0 {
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
        table = table.numbers("Runs timed", sweep.cells.iter().map(Cell::finished));
        Table::numbers
    };
    let mean = |cell: &Cell| {
        format!(
            "{}{}",
            mark(cell, "> "),
            number::value(cell.mean(Measure::Time), whole)
        )
    };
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
            .map(|cell| number::limits(cell.mean(Measure::Time), whole))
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
        Table::new(caption).words(sweep.factor(), &sweep.levels),
        |table, (name, cells)| {
            table.numbers(
                name,
                (0..sweep.levels.len())
                    .map(|level| or_none(cells.iter().find(|cell| cell.level == level), rate)),
            )
        },
    )
}

fn outcomes(sweep: &Sweep, measures: &[Measure], alpha: Alpha) -> Table {
    let mut table = by_cell(sweep, "How the runs ended")
        .numbers("All infected", sweep.cells.iter().map(Cell::finished))
        .numbers(
            "Died out",
            sweep.cells.iter().map(|cell| cell.count(Outcome::DiedOut)),
        )
        .numbers(
            "Unfinished",
            sweep
                .cells
                .iter()
                .map(|cell| cell.count(Outcome::Unfinished)),
        );
    for (measure, heading) in [
        (Measure::EverInfected, "Ever infected (%)"),
        (Measure::Peak, "Peak (%)"),
    ] {
        if measures.contains(&measure) {
            table = table.numbers(
                heading,
                sweep.cells.iter().map(|cell| {
                    number::with_limits(cell.mean(measure), |share| fixed(100.0 * share, 1))
                }),
            );
        }
    }
    let has_shares = measures.iter().any(|&measure| measure != Measure::Time);
    table.note(has_shares.then(|| format!("Shares are means over all runs, with {}. An unfinished run counts as it stood at the tick limit.", alpha.ci())))
}

fn p(p: PValue) -> String {
    number::p(p.value())
}

pub(super) fn of_effects(sweep: &Sweep, effects: &Effects, alpha: Alpha, document: &mut Document) {
    document.results.extend(two_way(effects).map(Into::into));
    let subsets = &effects.subsets;
    if subsets.is_empty() {
        return;
    }
    let (factor, what) = (sweep.factor(), effects.measure.name());
    let name = |subset: &Subset| {
        let without = subset
            .without
            .as_ref()
            .map(|last| format!(", without {last}"));
        format!(
            "{}{}",
            subset.series.as_deref().unwrap_or("all"),
            without.unwrap_or_default()
        )
    };
    let start = |caption: String| Table::new(caption).words("Runs", subsets.iter().map(name));
    let column = |table: Table, heading: &str, cell: &dyn Fn(&Subset) -> Option<String>| {
        table.numbers(
            heading,
            subsets
                .iter()
                .map(|subset| cell(subset).unwrap_or(NONE.into())),
        )
    };
    let p_heading = apa::symbol("p");

    let mut table = start(format!("One-way tests of the {what} against {factor}"));
    let f = |test: shoal_stats::FTest| {
        format!(
            "{} ({}, {})",
            two_places(test.f),
            test.df1,
            number::trimmed(test.df2, 1)
        )
    };
    table = column(table, &format!("{} (df)", apa::symbol("F")), &|it| {
        Some(f(it.one_way?.test))
    });
    table = column(table, &p_heading, &|it| Some(p(it.one_way?.test.p)));
    table = column(table, "η²", &|it| {
        Some(apa::bounded(it.one_way?.eta_squared, 2))
    });
    table = column(
        table,
        &format!("Welch's {} (df)", apa::symbol("F")),
        &|it| it.welch.map(f),
    );
    table = column(table, &p_heading, &|it| Some(p(it.welch?.p)));
    table = column(
        table,
        &format!("Kruskal-Wallis {}", apa::symbol("H")),
        &|it| Some(two_places(it.kruskal_wallis?.statistic)),
    );
    document
        .further
        .push(column(table, &p_heading, &|it| Some(p(it.kruskal_wallis?.p))).into());

    if subsets.iter().any(|subset| subset.pearson.is_some()) {
        let pair = |table, heading: &str, of: &dyn Fn(&Subset) -> Option<Correlation>| {
            column(
                column(table, heading, &|it| Some(apa::bounded(of(it)?.r, 2))),
                &p_heading,
                &|it| Some(p(of(it)?.p)),
            )
        };
        let r = apa::symbol("r");
        let mut table = column(
            start(format!("Correlation of the {what} with {factor}")),
            &apa::symbol("n"),
            &|it| Some(it.runs.to_string()),
        );
        table = pair(table, &format!("Pearson's {r}"), &|it| it.pearson);
        table = column(table, &alpha.ci(), &|it| {
            Some(number::limits(Some(it.pearson_interval?.into()), |r| {
                apa::bounded(r, 2)
            }))
        });
        table = pair(table, "Spearman's ρ", &|it| it.spearman);
        if effects.measure == Measure::Time {
            table = pair(
                pair(table, &format!("Rates' {r}"), &|it| it.rates[0]),
                "Rates' ρ",
                &|it| it.rates[1],
            );
            table = table.note("The last four columns correlate each combination's rate of spread, not single runs.".to_owned());
        }
        document.further.push(table.into());
    }
}

fn two_way(effects: &Effects) -> Option<Table> {
    let (residual, residual_df) = effects.residual?;
    let settings = &effects.settings;
    let main = settings
        .iter()
        .filter_map(|effect| Some((effect.name.clone(), effect.term?)));
    // With two settings, both interactions are the same one.
    let interacting = settings.iter().take(if settings.len() == 2 {
        1
    } else {
        settings.len()
    });
    let other = |effect: &super::effects::SettingEffect| {
        if settings.len() == 2 {
            effect.others.clone()
        } else {
            "the others".into()
        }
    };
    let terms: Vec<(String, Term)> = main
        .chain(interacting.filter_map(|effect| {
            Some((
                format!("{} × {}", effect.name, other(effect)),
                effect.interaction?,
            ))
        }))
        .collect();
    let column = |cell: &dyn Fn(Term) -> String, last: String| {
        terms
            .iter()
            .map(|term| cell(term.1))
            .chain([last])
            .collect::<Vec<_>>()
    };
    let squares = |sum: f64| fixed(effects.measure.displayed(effects.measure.displayed(sum)), 1);
    let unit = if effects.measure == Measure::Time {
        "s²"
    } else {
        "%²"
    };
    Some(
        Table::new(format!("Two-way ANOVA of the {}", effects.measure.name()))
            .words(
                "Source",
                terms.iter().map(|term| &*term.0).chain(["residual"]),
            )
            .numbers(
                format!("Sum of squares ({unit})"),
                column(&|term| squares(term.sum_of_squares), squares(residual)),
            )
            .numbers(
                "df",
                column(&|term| term.test.df1.to_string(), residual_df.to_string()),
            )
            .numbers(
                apa::symbol("F"),
                column(&|term| two_places(term.test.f), String::new()),
            )
            .numbers(
                apa::symbol("p"),
                column(&|term| p(term.test.p), String::new()),
            )
            .numbers(
                "Partial η²",
                column(&|term| apa::bounded(term.eta_squared, 2), String::new()),
            ),
    )
}
