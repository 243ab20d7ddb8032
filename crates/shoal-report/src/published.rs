//! The two sources' tables, recomputed from their data beside the values they print.

use serde::Serialize;
use shoal_analysis::epidemic::Cell;
use shoal_analysis::kinds::choice::Tally;
use shoal_analysis::{Analysed, Keyed, Name};
use shoal_document::Table;
use shoal_document::render::text;
use shoal_study::published::{ESSAY_PRINTED, THESIS_PRINTED, rows};
use shoal_votes::{Condition, Level};

use crate::report::Report;
use crate::{json_text, number};

/// A printed value, and ours to the same number of digits.
#[derive(Serialize)]
struct Check {
    printed: &'static str,
    computed: Option<f64>,
    #[serde(skip)]
    rounded: String,
    matches: bool,
}

impl Check {
    fn new(printed: &'static str, computed: Option<f64>) -> Self {
        let (digits, exponent) = printed.split_once('E').unwrap_or((printed, ""));
        let decimals = digits
            .split_once('.')
            .map_or(0, |(_, decimals)| decimals.len());
        let value = computed.unwrap_or(f64::NAN);
        let rounded = match exponent {
            "" => number::fixed(value, decimals),
            _ => number::scientific(value, decimals).to_uppercase(),
        };
        Self {
            printed,
            computed,
            matches: rounded == printed,
            rounded,
        }
    }
}

/// One of the thesis' figures.
#[derive(Serialize)]
struct Figure {
    figure: &'static str,
    #[serde(flatten)]
    name: Name,
    levels: Vec<Level>,
    observed: Vec<u64>,
    chi2: f64,
    df: usize,
    expected: Check,
    p: Check,
}

/// One row of the essay's tables.
#[derive(Serialize)]
struct Row {
    #[serde(flatten)]
    settings: Keyed<Level>,
    #[serde(skip)]
    infected: &'static str,
    #[serde(skip)]
    separation: &'static str,
    mean_ms: Check,
    rate: Check,
}

/// Every printed value beside its recomputation.
#[derive(Serialize)]
pub struct Reproduction {
    /// How many printed values differ from ours, or have no counterpart among them.
    pub mismatches: usize,
    #[serde(skip)]
    total: usize,
    thesis: Vec<Figure>,
    essay: Vec<Row>,
}

fn condition_name(name: &Name) -> &str {
    name.condition.as_ref().map_or("pooled", Condition::text)
}

impl Reproduction {
    /// It takes the reports on the thesis' counts and on the essay's runs.
    pub fn of(counts: &Report, runs: &Report) -> Self {
        let (tallies, cells) = match [counts, runs].map(|report| Some(&report.results.as_ref()?.of))
        {
            [Some(Analysed::Votes(votes)), Some(Analysed::Runs(runs))] => {
                (votes.tests.blocks.choices.each(), &runs.sweep.cells[..])
            }
            _ => Default::default(),
        };
        let figure = |[figure, factor, condition, expected, p]: [&'static str; 5]| {
            let is_it = |tally: &&&Tally| {
                tally.name.factor == factor && condition_name(&tally.name) == condition
            };
            let tally = tallies.iter().find(is_it)?;
            Some(Figure {
                figure,
                name: tally.name.clone(),
                levels: tally.levels.clone(),
                observed: tally.observed.clone(),
                chi2: tally.pearson.statistic,
                df: tally.pearson.df,
                expected: Check::new(expected, tally.expected.first().copied()),
                p: Check::new(p, Some(tally.pearson.p.value())),
            })
        };
        let row = |[infected, separation, mean, rate]: [&'static str; 4]| {
            let has = |cell: &Cell, key: &str, value| {
                cell.settings.contains(&(key.into(), Level::plain(value)))
            };
            let cell = (cells.iter()).find(|cell| {
                has(cell, "initial_infected", infected) && has(cell, "separation", separation)
            })?;
            Some(Row {
                settings: cell.settings.clone(),
                infected,
                separation,
                mean_ms: Check::new(mean, cell.time_ms.map(|time| time.value)),
                rate: Check::new(rate, cell.rate.map(|rate| rate.value)),
            })
        };
        let thesis = Vec::from_iter(rows(THESIS_PRINTED).filter_map(figure));
        let essay = Vec::from_iter(rows(ESSAY_PRINTED).filter_map(row));
        let checks = (thesis
            .iter()
            .flat_map(|figure| [&figure.expected, &figure.p]))
        .chain(essay.iter().flat_map(|row| [&row.mean_ms, &row.rate]));
        let total = 2 * (rows::<5>(THESIS_PRINTED).count() + rows::<4>(ESSAY_PRINTED).count());
        Self {
            mismatches: total - checks.filter(|check| check.matches).count(),
            total,
            thesis,
            essay,
        }
    }

    /// For a terminal.
    pub fn text(&self) -> String {
        fn compared<'a>(
            table: Table,
            name: &str,
            checks: impl Iterator<Item = &'a Check> + Clone,
        ) -> Table {
            table
                .numbers(name, checks.clone().map(|check| &check.rounded))
                .numbers("Printed", checks.map(|check| check.printed))
        }
        let verdict = |a: &Check, b: &Check| {
            if a.matches && b.matches {
                "ok"
            } else {
                "MISMATCH"
            }
        };
        let (figures, rows) = (|| self.thesis.iter(), || self.essay.iter());
        let observed =
            |figure: &Figure| Vec::from_iter(figure.observed.iter().map(u64::to_string)).join(" ");
        let thesis = Table::new("Larsson and Lundgren (2017), figures 7.1 to 7.8")
            .words("Figure", figures().map(|figure| figure.figure))
            .words("Factor", figures().map(|figure| &figure.name.factor))
            .words(
                "Condition",
                figures().map(|figure| condition_name(&figure.name)),
            )
            .words("Observed", figures().map(observed));
        let thesis = compared(thesis, "Expected", figures().map(|figure| &figure.expected))
            .numbers("χ²", figures().map(|figure| number::fixed(figure.chi2, 2)))
            .numbers("df", figures().map(|figure| figure.df));
        let thesis = compared(thesis, "p", figures().map(|figure| &figure.p))
            .words(
                "",
                figures().map(|figure| verdict(&figure.expected, &figure.p)),
            )
            .note(
                "The pooled figures count three votes from each person as independent.".to_owned(),
            );
        let essay = Table::new("The essay on boids and virus spread (2025), tables 1 to 4")
            .numbers("Infected", rows().map(|row| row.infected))
            .numbers("Separation", rows().map(|row| row.separation));
        let essay = compared(essay, "Mean (ms)", rows().map(|row| &row.mean_ms));
        let essay = compared(essay, "Rate (boids/s)", rows().map(|row| &row.rate))
            .words("", rows().map(|row| verdict(&row.mean_ms, &row.rate)));
        let verdict = match (self.mismatches, self.total) {
            (0, total) => format!("All {total} printed values match."),
            (wrong, total) => format!("{wrong} of the {total} printed values do not match."),
        };
        format!(
            "{}\n{}\n{verdict}\n",
            text::table(&thesis, true),
            text::table(&essay, true)
        )
    }

    /// For scripts.
    pub fn json(&self) -> String {
        json_text::of(self)
    }
}
