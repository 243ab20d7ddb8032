//! The simulated recordings that templates start with.

use std::fmt::Write;
use std::ops::RangeInclusive;

use shoal_sim::{BurstCoast, Flock, Model, School, TICKS_PER_SECOND, Value};

/// Is in the path of every file that a template brings.
pub const STAND_IN: &str = "stand-in";
const SECONDS: u32 = 40;
const TICKS_A_FRAME: usize = 4;

/// Makes a file's text from its seed.
type Manner = fn(u64) -> String;

/// Each folder under `tracks`, with the seeds of its files. The user's simulator is stood in for by more regular motion.
const FOLDERS: [(&str, RangeInclusive<u64>, Manner); 6] = [
    ("real", 1..=12, lifelike_fish),
    ("mine", 13..=24, |seed| fish(seed, 0.1, 12.0)),
    ("real-crowds", 1..=12, lifelike_crowd),
    ("my-crowds", 13..=24, regular_crowd),
    ("real-examples", 25..=27, lifelike_crowd),
    ("my-examples", 28..=30, regular_crowd),
];

/// The path in a study's folder and the text of each file that `is_wanted`.
pub(super) fn files(is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = (String, String)> {
    let loose = (1..=12).map(|seed| {
        let suffix = if seed == 1 {
            String::new()
        } else {
            format!("-{seed}")
        };
        (
            format!("tracks/simulated-stand-in{suffix}.csv"),
            seed,
            lifelike_fish as Manner,
        )
    });
    let in_folders = FOLDERS.into_iter().flat_map(|(name, seeds, manner)| {
        (1..).zip(seeds).map(move |(number, seed)| {
            (
                format!("tracks/stand-in-for-{name}/run-{number:02}.csv"),
                seed,
                manner,
            )
        })
    });
    let wanted = loose
        .chain(in_folders)
        .filter(move |(path, ..)| is_wanted(path));
    wanted.map(|(path, seed, manner)| (path, manner(seed)))
}

fn lifelike_fish(seed: u64) -> String {
    fish(seed, 0.35, 32.0)
}

fn fish(seed: u64, speed_variation: f64, kick_noise: f64) -> String {
    let settings =
        format!("speed_variation={speed_variation} kick_noise={kick_noise} width=300 height=300");
    csv(BurstCoast::new(params(&settings), seed))
}

fn lifelike_crowd(seed: u64) -> String {
    crowd(seed, "speed_variation=0.3 heading_noise=25")
}

fn regular_crowd(seed: u64) -> String {
    crowd(seed, "speed_variation=0 heading_noise=0")
}

/// People who cross a square, and only keep out of each other's way.
fn crowd(seed: u64, manner: &str) -> String {
    let shared = "amount=14 width=300 height=300 edges=walls wall_margin=30 start=scatter predator=false speed=0.45 steering=0.01 separation=25 alignment_weight=0 cohesion_weight=0";
    csv(Flock::new(params(&format!("{shared} {manner}")), seed))
}

fn params<M: Model + Default>(settings: &str) -> M {
    let mut params = M::default();
    for (key, value) in settings
        .split(' ')
        .filter_map(|setting| setting.split_once('='))
    {
        (params.set(key, &Value::parse(value))).expect("the settings above are valid");
    }
    params
}

/// Laid out as `shoal simulate --trajectory` writes it, by which it is known to be simulated.
fn csv(mut school: impl School) -> String {
    let mut text = String::from("tick,boid,x,y\n");
    for tick in (0..=SECONDS * TICKS_PER_SECOND).step_by(TICKS_A_FRAME) {
        (0..TICKS_A_FRAME).for_each(|_| school.step());
        for animal in school.boids_between(1.0) {
            let [x, y] = animal.position;
            let _ = writeln!(text, "{tick},{},{x:.1},{y:.1}", animal.id);
        }
    }
    text
}
