//! Boid-steps a second on an even scatter: `cargo bench -p shoal-sim`.
#![expect(clippy::unwrap_used, clippy::print_stdout, reason = "a benchmark")]

use std::time::{Duration, Instant};

use shoal_sim::{Flock, FlockParams, Value};

/// Boids, the side of their world, and its depth. The second and the last have 31 neighbours each.
const CASES: [(u32, u32, u32); 5] = [
    (1000, 500, 0),
    (100_000, 5000, 0),
    (50_000, 1000, 0),
    (1_000_000, 15_811, 0),
    (100_000, 1186, 1186),
];

/// With the weights at 0 the density stays even, and no work is skipped.
const SETTINGS: &str = "start=scatter edges=wrap predator=false cohesion=50 separation=8 \
    separation_weight=0 alignment_weight=0 cohesion_weight=0";

fn fastest_step(boids: u32, side: u32, depth: u32) -> Duration {
    let mut params = FlockParams::default();
    for setting in
        format!("{SETTINGS} amount={boids} width={side} height={side} depth={depth}").split(' ')
    {
        let (key, value) = setting.split_once('=').unwrap();
        params.set(key, &Value::parse(value)).unwrap();
    }
    let mut flock = Flock::new(params, 1);
    let (began, mut fastest) = (Instant::now(), Duration::MAX);
    while began.elapsed() < Duration::from_secs(2) {
        let start = Instant::now();
        flock.step();
        fastest = fastest.min(start.elapsed());
    }
    fastest
}

fn main() {
    println!("    boids   world   depth  threads  ns a boid  million boid-steps a second");
    for (boids, side, depth) in CASES {
        for threads in [1, 2] {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap();
            let step = pool.install(|| fastest_step(boids, side, depth));
            let each = step.as_secs_f64() * 1e9 / f64::from(boids);
            println!(
                "{boids:>9} {side:>7} {depth:>7} {threads:>8} {each:>10.1} {:>10.1}",
                1e3 / each
            );
        }
    }
}
