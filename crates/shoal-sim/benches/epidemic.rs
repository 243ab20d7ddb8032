//! The essay's 90 runs, on every core: `cargo bench -p shoal-sim --bench epidemic`.
#![expect(clippy::unwrap_used, clippy::print_stdout, reason = "a benchmark")]

use std::time::Instant;

use rayon::prelude::*;
use shoal_sim::{Epidemic, EpidemicParams, TICKS_PER_SECOND, Value};

fn ticks_of(run: u32) -> u64 {
    let mut params = EpidemicParams::default();
    for (key, value) in [
        ("initial_infected", 1 + run / 30),
        ("separation", 100 + 50 * (run / 6 % 5)),
    ] {
        params.set(key, &Value::Number(value.into())).unwrap();
    }
    let mut epidemic = Epidemic::new(params, run.into());
    while epidemic.outcome().is_none() {
        epidemic.step();
    }
    epidemic.tick()
}

fn main() {
    let start = Instant::now();
    let ticks: u64 = (0..90).into_par_iter().with_max_len(1).map(ticks_of).sum();
    println!(
        "90 runs, {} simulated minutes, in {:.1} s on {} threads",
        ticks / u64::from(60 * TICKS_PER_SECOND),
        start.elapsed().as_secs_f64(),
        rayon::current_num_threads()
    );
}
