//! The runs of an epidemic sweep.

use crate::Level;

/// Epidemic runs.
#[derive(Clone, Debug)]
pub struct RunTable {
    /// The columns that are settings of the epidemic model, in the model's order.
    pub factors: Vec<String>,
    /// In order of settings, then replicate.
    pub runs: Vec<Run>,
    /// The model version of runs that Shoal made.
    pub model_version: Option<String>,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    /// Every boid was infected, after this many milliseconds.
    AllInfected(f64),
    /// Nobody was left to pass the infection on.
    DiedOut,
    /// The run reached its tick limit.
    Unfinished,
}

/// One run.
#[derive(Clone, Debug)]
pub struct Run {
    /// One value for each factor.
    pub settings: Vec<Level>,
    /// Tells runs with the same settings apart.
    pub replicate: Level,
    /// How it ended.
    pub outcome: Outcome,
    /// The number of boids.
    pub boids: Option<u64>,
    /// How many of them were ever infected.
    pub ever_infected: Option<u64>,
    /// The most that were infected at once.
    pub peak_infected: Option<u64>,
    /// How the infection grew.
    pub curve: Option<Curve>,
}

/// The boids ever infected, at even steps from time 0.
#[derive(Clone, Debug)]
pub struct Curve {
    /// Above zero.
    pub step_ms: f64,
    /// Not empty.
    pub infected: Vec<u32>,
}
