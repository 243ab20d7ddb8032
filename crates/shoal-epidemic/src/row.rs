//! One run, as a row of the run table.

use shoal_sim::{Epidemic, EpidemicParams, Outcome, TICKS_PER_SECOND};

use super::Plan;

/// The version of the run table.
pub(crate) const FORMAT: u32 = 1;

/// After the factors and `replicate`: what the run gave.
const RESULTS: [&str; 8] = [
    "time_ms",
    "outcome",
    "elapsed_ms",
    "boids",
    "ever_infected",
    "peak_infected",
    "curve_step_ms",
    "curve",
];
/// Last: what, with the factors, makes the run again.
const ORIGIN: [&str; 4] = ["settings", "seed", "model_version", "format"];

/// A curve has no more points than this, so that it fits in a spreadsheet's cell.
const MAX_CURVE_POINTS: u64 = 1200;
const HALF_SECOND: u64 = TICKS_PER_SECOND as u64 / 2;

pub(crate) fn header(plan: &Plan) -> Vec<String> {
    let factors = plan.factors.iter().map(String::as_str);
    let names = factors.chain(["replicate"]).chain(RESULTS).chain(ORIGIN);
    names.map(str::to_owned).collect()
}

/// The row at `place` with its results empty, which tells it from every other run.
pub(crate) fn identity(plan: &Plan, place: usize) -> Vec<String> {
    with_results(plan, place, Default::default())
}

/// Whether a stored row has the table's width, and results that a run could have written.
pub(crate) fn is_well_formed(plan: &Plan, row: &[String]) -> bool {
    let is_count = |text: &str| text.parse::<u32>().is_ok();
    let results = row.get(plan.factors.len() + 1..).unwrap_or_default();
    let [time, outcome, elapsed, counts @ .., curve, _, _, _, _] = results else {
        return false;
    };
    let time_fits = match outcome.as_str() {
        "all_infected" => time == elapsed,
        "died_out" | "unfinished" => time.is_empty(),
        _ => false,
    };
    results.len() == RESULTS.len() + ORIGIN.len()
        && time_fits
        && counts.iter().chain([elapsed]).all(|count| is_count(count))
        && curve.split('|').all(is_count)
}

/// Empties the results of a well-formed row.
pub(crate) fn identity_of(plan: &Plan, row: &[String]) -> Vec<String> {
    let mut identity = row.to_vec();
    identity[plan.factors.len() + 1..][..RESULTS.len()].fill(String::new());
    identity
}

pub(crate) fn make(plan: &Plan, place: usize) -> Vec<String> {
    let (cell, replicate) = plan.run(place);
    let seed = plan.seed_of(cell, replicate);
    with_results(plan, place, results(&cell.params, seed))
}

fn with_results(plan: &Plan, place: usize, results: [String; RESULTS.len()]) -> Vec<String> {
    let (cell, replicate) = plan.run(place);
    let factors = plan.factors.iter().filter_map(|key| cell.params.get(key));
    let origin: [String; ORIGIN.len()] = [
        cell.settings.clone(),
        plan.seed_of(cell, replicate).to_string(),
        Epidemic::VERSION.to_string(),
        FORMAT.to_string(),
    ];
    factors
        .map(|value| value.to_string())
        .chain([replicate.to_string()])
        .chain(results)
        .chain(origin)
        .collect()
}

fn results(params: &EpidemicParams, seed: u64) -> [String; RESULTS.len()] {
    let max_ticks = params.get("max_ticks").and_then(|value| value.as_number());
    let max_ticks = max_ticks.unwrap_or(1.0) as u64;
    let curve_step = HALF_SECOND * max_ticks.div_ceil(HALF_SECOND * MAX_CURVE_POINTS);
    let mut epidemic = Epidemic::new(params.clone(), seed);
    let mut curve = Vec::new();
    let outcome = loop {
        let outcome = epidemic.outcome();
        // After an end the count stays as it is, so the last point is also the next sample's.
        if epidemic.tick().is_multiple_of(curve_step)
            || outcome.is_some_and(|end| end != Outcome::Unfinished)
        {
            curve.push(epidemic.census().ever_infected().to_string());
        }
        match outcome {
            Some(outcome) => break outcome,
            None => epidemic.step(),
        }
    };
    let (elapsed, census) = (milliseconds(epidemic.tick()), epidemic.census());
    let (time, outcome) = match outcome {
        Outcome::AllInfected => (elapsed.clone(), "all_infected"),
        Outcome::DiedOut => (String::new(), "died_out"),
        _ => (String::new(), "unfinished"),
    };
    [
        time,
        outcome.to_owned(),
        elapsed,
        params.amount().to_string(),
        census.ever_infected().to_string(),
        census.peak_infected.to_string(),
        milliseconds(curve_step),
        curve.join("|"),
    ]
}

/// To the nearest one.
fn milliseconds(ticks: u64) -> String {
    ((ticks * 1000 + HALF_SECOND) / u64::from(TICKS_PER_SECOND)).to_string()
}
