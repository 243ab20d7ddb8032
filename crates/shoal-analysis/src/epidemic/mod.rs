//! The analysis of an epidemic sweep.

mod cells;
mod effects;

use serde::Serialize;
use shoal_votes::RunTable;

pub use self::cells::{Cell, ESSAY_BOIDS, Measure, Series, Sweep};
pub use self::effects::{Effects, Residual, SettingEffect, Subset};
use crate::alpha::Alpha;

#[derive(Serialize)]
pub struct SweepResults {
    input: &'static str,
    /// Runs have no tables of choices, but every report has the key.
    tables: [(); 0],
    #[serde(flatten)]
    pub sweep: Sweep,
    pub effects: Vec<Effects>,
}

impl SweepResults {
    pub(crate) fn new(table: &RunTable, alpha: Alpha) -> Self {
        let sweep = Sweep::new(table, alpha);
        let effects =
            (sweep.measures().into_iter()).map(|measure| Effects::new(&sweep, measure, alpha));
        Self {
            input: "runs",
            tables: [],
            effects: effects.collect(),
            sweep,
        }
    }
}
