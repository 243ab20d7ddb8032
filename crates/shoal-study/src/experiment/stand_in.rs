//! The simulated recordings that the `turing` and `mine` templates start with.

use std::fmt::Write;

use shoal_sim::{BurstCoast, BurstCoastParams, Model, School, TICKS_PER_SECOND, Value};

/// Is in the path of every file that a template brings.
pub const STAND_IN: &str = "stand-in";
const FILES: u64 = 12;
const SECONDS: u32 = 40;
const TICKS_A_FRAME: usize = 4;
/// `speed_variation` and `kick_noise`. The user's simulator is stood in for by more regular fish.
const LIFELIKE: [f64; 2] = [0.35, 32.0];
const REGULAR: [f64; 2] = [0.1, 12.0];

/// The path in a study's folder and the text of each file that `is_wanted`. Every one has a seed of its own.
pub(super) fn files(is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = (String, String)> {
    let of_number = |number: u64| {
        let suffix = if number == 1 {
            String::new()
        } else {
            format!("-{number}")
        };
        [
            (
                format!("tracks/simulated-stand-in{suffix}.csv"),
                number,
                LIFELIKE,
            ),
            (
                format!("tracks/stand-in-for-real/run-{number:02}.csv"),
                number,
                LIFELIKE,
            ),
            (
                format!("tracks/stand-in-for-mine/run-{number:02}.csv"),
                FILES + number,
                REGULAR,
            ),
        ]
    };
    let wanted = (1..=FILES)
        .flat_map(of_number)
        .filter(move |(path, ..)| is_wanted(path));
    wanted.map(|(path, seed, manner)| (path, csv(seed, manner)))
}

/// Laid out as `shoal simulate --trajectory` writes it, by which it is known to be simulated.
fn csv(seed: u64, [speed_variation, kick_noise]: [f64; 2]) -> String {
    let mut params = BurstCoastParams::default();
    for (key, value) in [
        ("speed_variation", speed_variation),
        ("kick_noise", kick_noise),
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
