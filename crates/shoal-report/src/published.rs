//! The two sources' tables, recomputed from their data beside the values they print.

use serde_json::{Value, json};
use shoal_base::Problem;
use shoal_study::published::{
    ESSAY_PRINTED, ESSAY_RUNS, File, THESIS_COUNTS, THESIS_PRINTED, rows,
};
use shoal_study::tables::{Reader, Selection};

use crate::document::{Table, number};
use crate::render::{self, text};
use crate::{Format, Options, json};

/// A printed value, and ours to the same number of digits.
#[derive(Clone, Debug)]
struct Check {
    printed: String,
    computed: f64,
    rounded: String,
}

impl Check {
    fn new(printed: &str, computed: &Value) -> Self {
        let computed = computed.as_f64().unwrap_or(f64::NAN);
        let digits = printed.split('E').next().unwrap_or("");
        let decimals = digits.split_once('.').map_or(0, |parts| parts.1.len());
        let rounded = if digits.len() < printed.len() {
            number::scientific(computed, decimals).to_uppercase()
        } else {
            number::fixed(computed, decimals)
        };
        Self {
            printed: printed.to_owned(),
            computed,
            rounded,
        }
    }

    fn matches(&self) -> bool {
        self.rounded == self.printed
    }

    fn json(&self) -> Value {
        json!({ "printed": self.printed, "computed": self.computed, "matches": self.matches() })
    }
}

/// One row of a source's table: what it is about, and its two printed values.
#[derive(Debug)]
struct Row {
    about: Vec<String>,
    /// Our table or cell, as in the JSON report.
    ours: Value,
    checks: [Check; 2],
}

/// Every printed value beside its recomputation.
#[derive(Debug)]
pub struct Reproduction {
    figures: Vec<Row>,
    essay: Vec<Row>,
}

/// Recomputes the sources' tables by the same route as `shoal report`.
pub fn reproduce() -> Result<Reproduction, Problem> {
    Reproduction::of(THESIS_COUNTS, ESSAY_RUNS)
}

fn report((name, text): File) -> Result<Value, Problem> {
    let mut reader = Reader::new(Selection::default());
    reader.read_text(name, text)?;
    let analysis = crate::input::analyse_table(name, reader, None, &Options::default())?;
    Ok(serde_json::from_str(&render::render(&analysis, Format::Json)).unwrap_or_default())
}

fn find(list: &Value, is_wanted: impl Fn(&Value) -> bool) -> Value {
    list.as_array()
        .and_then(|list| list.iter().find(|entry| is_wanted(entry)))
        .cloned()
        .unwrap_or_default()
}

impl Reproduction {
    fn of(counts: File, runs: File) -> Result<Self, Problem> {
        let (thesis, essay) = (report(counts)?, report(runs)?);
        let figure = |[figure, factor, condition, expected, p]: [&str; 5]| {
            let ours = find(&thesis["tables"], |table| {
                table["factor"] == factor
                    && table["condition"].as_str().unwrap_or("pooled") == condition
            });
            let checks = [
                Check::new(expected, &ours["expected"][0]),
                Check::new(p, &ours["p"]),
            ];
            Row {
                about: [figure, factor, condition].map(str::to_owned).into(),
                ours,
                checks,
            }
        };
        let cell = |[infected, separation, mean, rate]: [&str; 4]| {
            let has = |cell: &Value, key: &str, value: &str| {
                cell["settings"][key].as_u64() == value.parse().ok()
            };
            let ours = find(&essay["cells"], |cell| {
                has(cell, "initial_infected", infected) && has(cell, "separation", separation)
            });
            let checks = [
                Check::new(mean, &ours["time_ms"]["estimate"]),
                Check::new(rate, &ours["rate"]["estimate"]),
            ];
            Row {
                about: [infected, separation].map(str::to_owned).into(),
                ours,
                checks,
            }
        };
        Ok(Self {
            figures: rows(THESIS_PRINTED).map(figure).collect(),
            essay: rows(ESSAY_PRINTED).map(cell).collect(),
        })
    }

    fn checks(&self) -> impl Iterator<Item = &Check> {
        self.figures
            .iter()
            .chain(&self.essay)
            .flat_map(|row| &row.checks)
    }

    /// How many printed values differ from ours.
    pub fn mismatches(&self) -> usize {
        self.checks().filter(|check| !check.matches()).count()
    }

    /// For a terminal.
    pub fn text(&self) -> String {
        let about = |rows: &[Row], index: usize| {
            rows.iter()
                .map(|row| row.about[index].clone())
                .collect::<Vec<_>>()
        };
        let compared = |table: Table, rows: &[Row], index: usize, name: &str| {
            table
                .numbers(name, rows.iter().map(|row| &row.checks[index].rounded))
                .numbers("Printed", rows.iter().map(|row| &row.checks[index].printed))
        };
        let verdicts = |table: Table, rows: &[Row]| {
            table.words(
                "",
                rows.iter().map(|row| {
                    if row.checks.iter().all(Check::matches) {
                        "ok"
                    } else {
                        "MISMATCH"
                    }
                }),
            )
        };
        let observed = |row: &Row| {
            row.ours["observed"]
                .as_array()
                .into_iter()
                .flatten()
                .map(Value::to_string)
                .collect::<Vec<_>>()
                .join(" ")
        };
        let figures = &self.figures;
        let thesis = Table::new("Larsson and Lundgren (2017), figures 7.1 to 7.8")
            .words("Figure", about(figures, 0))
            .words("Factor", about(figures, 1))
            .words("Condition", about(figures, 2))
            .words("Observed", figures.iter().map(observed));
        let thesis = compared(thesis, figures, 0, "Expected")
            .numbers(
                "χ²",
                figures
                    .iter()
                    .map(|row| number::fixed(row.ours["chi2"].as_f64().unwrap_or(f64::NAN), 2)),
            )
            .numbers("df", figures.iter().map(|row| &row.ours["df"]));
        let thesis = verdicts(compared(thesis, figures, 1, "p"), figures).note(
            "The pooled figures count three votes from each person as independent.".to_owned(),
        );
        let essay = Table::new("The essay on boids and virus spread (2025), tables 1 to 4")
            .numbers("Infected", about(&self.essay, 0))
            .numbers("Separation", about(&self.essay, 1));
        let essay = verdicts(
            compared(
                compared(essay, &self.essay, 0, "Mean (ms)"),
                &self.essay,
                1,
                "Rate (boids/s)",
            ),
            &self.essay,
        );
        let total = self.checks().count();
        let verdict = match self.mismatches() {
            0 => format!("All {total} printed values match."),
            wrong => format!("{wrong} of the {total} printed values do not match."),
        };
        format!(
            "{}\n{}\n{verdict}\n",
            text::table(&thesis, true),
            text::table(&essay, true)
        )
    }

    /// For scripts.
    pub fn json(&self) -> String {
        let figure = |row: &Row| {
            let ours: Value = [
                "factor",
                "condition",
                "pooled",
                "levels",
                "observed",
                "chi2",
                "df",
            ]
            .into_iter()
            .map(|key| (key, row.ours[key].clone()))
            .collect();
            json::merged([
                json!({ "figure": row.about[0] }),
                ours,
                json!({ "expected": row.checks[0].json(), "p": row.checks[1].json() }),
            ])
        };
        let cell = |row: &Row| {
            json::merged([
                row.ours["settings"].clone(),
                json!({ "mean_ms": row.checks[0].json(), "rate": row.checks[1].json() }),
            ])
        };
        json::to_text(&json!({
            "format": json::FORMAT,
            "mismatches": self.mismatches(),
            "thesis": self.figures.iter().map(figure).collect::<Value>(),
            "essay": self.essay.iter().map(cell).collect::<Value>(),
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn altered((name, text): File, from: &str, to: &str) -> File {
        assert!(text.contains(from));
        (name, text.replacen(from, to, 1).leak())
    }

    #[test]
    fn every_printed_value_is_checked_and_matches() {
        let reproduction = reproduce().unwrap();
        assert_eq!(
            (reproduction.checks().count(), reproduction.mismatches()),
            (8 * 2 + 15 * 2, 0)
        );
    }

    #[test]
    fn one_changed_datum_is_a_mismatch() {
        // Its own figure and the pooled one, each with an expected count and a p-value.
        let vote = Reproduction::of(
            altered(THESIS_COUNTS, "amount=5,40,12", "amount=5,40,13"),
            ESSAY_RUNS,
        )
        .unwrap();
        assert_eq!(vote.mismatches(), 4);
        let time = Reproduction::of(THESIS_COUNTS, altered(ESSAY_RUNS, "23595", "23695")).unwrap();
        assert_eq!(time.mismatches(), 1);
        assert!(time.text().contains("MISMATCH"));
    }
}
