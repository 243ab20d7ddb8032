//! The simulated recordings that the `turing` template starts with.

use std::fmt::Write;

use shoal_sim::{BurstCoast, BurstCoastParams, Model, School, TICKS_PER_SECOND, Value};

const FILES: u64 = 12;
const SECONDS: u32 = 40;
const TICKS_A_FRAME: usize = 4;

/// Each file's path in a study's folder, and its text. Every one has a seed of its own.
pub(super) fn files() -> impl Iterator<Item = (String, String)> {
    let path = |number| match number {
        1 => "tracks/simulated-stand-in.csv".to_owned(),
        _ => format!("tracks/simulated-stand-in-{number}.csv"),
    };
    (1..=FILES).map(move |number| (path(number), csv(number)))
}

/// Laid out as `shoal simulate --trajectory` writes it, by which it is known to be simulated.
fn csv(seed: u64) -> String {
    let mut params = BurstCoastParams::default();
    for (key, value) in [
        ("speed_variation", 0.35),
        ("kick_noise", 32.0),
        ("width", 300.0),
        ("height", 300.0),
    ] {
        params
            .set(key, &Value::Number(value))
            .expect("the settings above are valid");
    }
    let (mut school, mut text) = (
        BurstCoast::new(params, seed),
        String::from("tick,boid,x,y\n"),
    );
    for tick in (0..=SECONDS * TICKS_PER_SECOND).step_by(TICKS_A_FRAME) {
        (0..TICKS_A_FRAME).for_each(|_| school.step());
        for fish in school.boids_between(1.0) {
            let _ = writeln!(
                text,
                "{tick},{},{:.1},{:.1}",
                fish.id, fish.position[0], fish.position[1]
            );
        }
    }
    text
}
