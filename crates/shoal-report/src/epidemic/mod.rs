//! The analysis of an epidemic sweep.

mod cells;
mod charts;
mod effects;
mod findings;
mod tables;
mod test_tables;

use serde_json::{Value, json};
use shoal_tables::RunTable;

use self::cells::{Cell, Sweep};
use self::effects::Effects;
use crate::alpha::Alpha;
use crate::analysis::{Analysis, Options, Part};
use crate::document::Document;
use crate::json::{self, Object};

/// What is measured of each run.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Measure {
    /// Until every boid is infected, in milliseconds.
    Time,
    /// The share of the boids ever infected.
    EverInfected,
    /// The largest share infected at once.
    Peak,
}

impl Measure {
    fn key(self) -> &'static str {
        ["time_ms", "share_ever_infected", "peak_share"][self as usize]
    }

    fn name(self) -> &'static str {
        [
            "time to full infection",
            "share ever infected",
            "peak share infected",
        ][self as usize]
    }

    /// Turns a value into the unit of the charts and findings.
    fn displayed(self, value: f64) -> f64 {
        if self == Self::Time {
            value / 1000.0
        } else {
            value * 100.0
        }
    }

    fn unit(self) -> &'static str {
        if self == Self::Time { " s" } else { "%" }
    }
}

struct Report {
    alpha: Alpha,
    sweep: Sweep,
    effects: Vec<Effects>,
}

pub(crate) fn analyse(table: &RunTable, options: &Options) -> Analysis {
    let alpha = Alpha(options.alpha);
    let sweep = Sweep::new(table, alpha);
    let effects = sweep
        .measures()
        .into_iter()
        .map(|measure| Effects::new(&sweep, measure, alpha))
        .collect();
    Analysis {
        title: "Spread of a virus in a flock".into(),
        simulated: false,
        alpha,
        parts: vec![Box::new(Report {
            alpha,
            sweep,
            effects,
        })],
        warnings: Vec::new(),
        declared_exclusions: None,
    }
}

impl Part for Report {
    fn json(&self, report: &mut Object) {
        let cell = |cell: &Cell| cell.json(&self.sweep);
        json::extend(
            report,
            json!({
                "input": "runs",
                "runs": self.sweep.cells.iter().map(|cell| cell.runs.len()).sum::<usize>(),
                "model_version": self.sweep.model_version,
                "boids_assumed": self.sweep.assumes_boids,
                "factor": self.sweep.factors[self.sweep.primary],
                "cells": self.sweep.cells.iter().map(cell).collect::<Value>(),
                "effects": self.effects.iter().map(Effects::json).collect::<Value>(),
            }),
        );
    }

    fn write(&self, document: &mut Document) {
        findings::introduce(&self.sweep, self.alpha, document);
        self.effects
            .iter()
            .for_each(|effects| findings::find(&self.sweep, effects, self.alpha, document));
        tables::of_cells(&self.sweep, self.alpha, document);
        document.results.extend(
            charts::of_cells(&self.sweep, self.alpha)
                .into_iter()
                .map(Into::into),
        );
        document
            .results
            .extend(charts::of_curves(&self.sweep).into_iter().map(Into::into));
        self.effects.iter().for_each(|effects| {
            test_tables::of_effects(&self.sweep, effects, self.alpha, document)
        });
    }
}
