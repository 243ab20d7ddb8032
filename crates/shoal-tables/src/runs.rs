//! The run table: one row for each epidemic run.

use std::collections::{BTreeMap, BTreeSet};

use shoal_base::Problem;
use shoal_sim::{EpidemicParams, Value};
use shoal_votes::label::Level;
use shoal_votes::number::Evidence;
use shoal_votes::{Curve, Outcome, Run, RunTable};

use super::cell::Row;
use super::header::{Column, Header};
use super::roles::column_name;

/// Combinations of settings.
const MAX_CELLS: usize = 100_000;

#[derive(Default)]
struct Columns {
    factors: Vec<Column>,
    replicate: Column,
    time: Column,
    outcome: Column,
    boids: Column,
    ever: Column,
    peak: Column,
    step: Column,
    curve: Column,
    model: Column,
    format: Column,
}

#[derive(Default)]
pub(crate) struct Builder {
    columns: Columns,
    factors: Vec<String>,
    runs: Vec<(Run, String)>,
    cells: BTreeSet<Vec<Level>>,
    models: BTreeMap<Option<String>, String>,
    times: Evidence,
    /// The rows that have neither a time nor an outcome.
    untimed: Vec<String>,
}

impl Builder {
    pub(crate) fn begin(&mut self, header: &Header) -> Result<(), Problem> {
        let (mut factors, mut columns) = (Vec::new(), Vec::new());
        for setting in EpidemicParams::settings() {
            if let Some(column) = header.column(setting.key())? {
                factors.push(setting.key().to_owned());
                columns.push(Some(column));
            }
        }
        if !self.factors.is_empty() && self.factors != factors {
            let cause = format!(
                "its settings are {}, but an earlier table has {}",
                factors.join(", "),
                self.factors.join(", ")
            );
            return Err(header.problem(cause, "Report on them one at a time."));
        }
        self.factors = factors;
        self.columns = Columns {
            factors: columns,
            replicate: header.column("replicate")?,
            time: header.column("time_ms")?,
            outcome: header.column("outcome")?,
            boids: header.column("boids")?.or(header.column("amount")?),
            ever: header.column("ever_infected")?,
            peak: header.column("peak_infected")?,
            step: header.column("curve_step_ms")?,
            curve: header.column("curve")?,
            model: header.column("model_version")?,
            format: header.column("format")?,
        };
        Ok(())
    }

    pub(crate) fn add(&mut self, row: &Row<'_>) -> Result<(), Problem> {
        let columns = &self.columns;
        row.check_format(columns.format)?;
        let time = row.measure(columns.time, self.runs.len(), &mut self.times)?;
        let outcome = match (row.given(columns.outcome).map(column_name).as_deref(), time) {
            (Some("all_infected") | None, Some(ms)) => Outcome::AllInfected(ms),
            (Some("all_infected"), None) => return Err(row.empty_cell(columns.time)),
            (Some("died_out"), _) => Outcome::DiedOut,
            (Some("unfinished"), _) => Outcome::Unfinished,
            (None, None) => {
                self.untimed.push(row.place());
                Outcome::Unfinished
            }
            _ => {
                return Err(row.bad_cell(
                    columns.outcome,
                    "which is no known outcome",
                    "Write all_infected, died_out or unfinished.",
                ));
            }
        };
        let factors = columns.factors.iter().zip(&self.factors);
        let settings = factors.map(|(&column, key)| setting(row, column, key));
        let run = Run {
            settings: settings.collect::<Result<_, _>>()?,
            replicate: row.level(columns.replicate)?,
            outcome,
            boids: row.count(columns.boids)?,
            ever_infected: row.count(columns.ever)?,
            peak_infected: row.count(columns.peak)?,
            curve: curve(row, columns)?,
        };
        if run.boids == Some(0)
            || run.boids.is_some() && run.ever_infected.max(run.peak_infected) > run.boids
        {
            return Err(row.bad_cell(
                columns.boids,
                "which is too few for the infected",
                "Correct the counts.",
            ));
        }
        let model = row.optional_label(columns.model)?;
        let model = model.map(|text| Level::parse(text, row.header.decimals).to_string());
        self.models.entry(model).or_insert_with(|| row.place());
        if self.cells.insert(run.settings.clone()) && self.cells.len() > MAX_CELLS {
            return Err(row.problem(
                format!("there are more than {MAX_CELLS} combinations of settings"),
                "Report on fewer at a time.",
            ));
        }
        self.runs.push((run, row.place()));
        Ok(())
    }

    pub(crate) fn end(&mut self) -> Result<(), Problem> {
        for index in self.times.settle()? {
            if let Outcome::AllInfected(ms) = &mut self.runs[index].0.outcome {
                *ms = (*ms * 1000.0).round();
            }
        }
        Ok(())
    }

    pub(crate) fn finish(mut self, warnings: &mut Vec<Problem>) -> Result<RunTable, Problem> {
        if let Some(first) = self.untimed.first() {
            let count = self.untimed.len();
            warnings.push(Problem::new(
                first,
                format!("a run with no `time_ms` counts as unfinished ({count} in all)"),
                "If the time is only missing, fill it in or remove the row.",
            ));
        }
        if let [(_, first), (_, second), ..] = self.models.iter().collect::<Vec<_>>()[..] {
            return Err(Problem::new(
                second,
                format!("this run has another `model_version` than {first}"),
                "Runs of unlike models are not pooled. Report on them one at a time.",
            ));
        }
        let order = |(a, _): &(Run, String), (b, _): &(Run, String)| {
            (&a.settings, &a.replicate).cmp(&(&b.settings, &b.replicate))
        };
        self.runs.sort_by(order);
        let mut neighbours = self.runs.array_windows();
        if let Some([(_, first), (_, second)]) = neighbours.find(|[a, b]| order(a, b).is_eq()) {
            let factors = self.factors.join(", ");
            return Err(Problem::new(
                second,
                format!("the run is repeated: {first} has the same {factors} and replicate"),
                "Remove the copy, or give it a replicate number of its own.",
            ));
        }
        Ok(RunTable {
            factors: self.factors,
            runs: self.runs.into_iter().map(|(run, _)| run).collect(),
            model_version: self.models.into_keys().next().flatten(),
        })
    }
}

fn setting(row: &Row<'_>, column: Column, key: &str) -> Result<Level, Problem> {
    let Some(Value::Number(_)) = EpidemicParams::default().get(key) else {
        return row.level(column);
    };
    let number = row.number(column)?.ok_or_else(|| row.empty_cell(column))?;
    Ok(Level::Number(number.value))
}

fn curve(row: &Row<'_>, columns: &Columns) -> Result<Option<Curve>, Problem> {
    let (Some(text), Some(step)) = (row.given(columns.curve), row.number(columns.step)?) else {
        return Ok(None);
    };
    if step.value < 1e-3 {
        return Err(row.bad_cell(
            columns.step,
            "which is too short a step",
            "Write the milliseconds between two points of the curve.",
        ));
    }
    let point = |text: &str| {
        let count = Level::parse(text, row.header.decimals).number()?;
        (count.fract() == 0.0 && (0.0..4e9).contains(&count)).then_some(count as u32)
    };
    let Some(infected) = text.split('|').map(point).collect() else {
        let fault = "which is not a list of counts";
        return Err(row.bad_cell(columns.curve, fault, "Write them as in 1|4|20."));
    };
    Ok(Some(Curve {
        step_ms: step.value,
        infected,
    }))
}
