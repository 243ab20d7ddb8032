//! The two sources' tables, recomputed from their data beside the values they print.

use serde::Serialize;
use shoal_analysis::epidemic::Cell;
use shoal_analysis::kinds::choice::Tally;
use shoal_analysis::{Analysed, Keyed, Name};
use shoal_document::Rows;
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
        fn compare<'a, T>(rows: &mut Rows<&'a T>, name: &str, check: fn(&'a T) -> &'a Check) {
            rows.numbers(name, |row| &check(row).rounded);
            rows.numbers("Printed", |row| check(row).printed);
        }
        let verdict = |a: &Check, b: &Check| match a.matches && b.matches {
            true => "ok",
            false => "MISMATCH",
        };
        let observed =
            |figure: &Figure| Vec::from_iter(figure.observed.iter().map(u64::to_string)).join(" ");
        let caption = "Larsson and Lundgren (2017), figures 7.1 to 7.8";
        let mut thesis = Rows::new(caption, &self.thesis);
        thesis.words("Figure", |figure| figure.figure);
        thesis.words("Factor", |figure| &figure.name.factor);
        thesis.words("Condition", |figure| condition_name(&figure.name));
        thesis.words("Observed", observed);
        compare(&mut thesis, "Expected", |figure| &figure.expected);
        thesis.numbers("χ²", |figure| number::fixed(figure.chi2, 2));
        thesis.numbers("df", |figure| figure.df);
        compare(&mut thesis, "p", |figure| &figure.p);
        thesis.words("", |figure| verdict(&figure.expected, &figure.p));
        let note = "The pooled figures count three votes from each person as independent.";
        let caption = "The essay on boids and virus spread (2025), tables 1 to 4";
        let mut essay = Rows::new(caption, &self.essay);
        essay.numbers("Infected", |row| row.infected);
        essay.numbers("Separation", |row| row.separation);
        compare(&mut essay, "Mean (ms)", |row| &row.mean_ms);
        compare(&mut essay, "Rate (boids/s)", |row| &row.rate);
        essay.words("", |row| verdict(&row.mean_ms, &row.rate));
        let verdict = match (self.mismatches, self.total) {
            (0, total) => format!("All {total} printed values match."),
            (wrong, total) => format!("{wrong} of the {total} printed values do not match."),
        };
        format!(
            "{}\n{}\n{verdict}\n",
            text::table(&thesis.table().note(note.to_owned()), true),
            text::table(&essay.table(), true)
        )
    }

    /// For scripts.
    pub fn json(&self) -> String {
        json_text::of(self)
    }
}
