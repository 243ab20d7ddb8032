//! The models through their public interface.
#![expect(clippy::unwrap_used, reason = "a failed step should fail its test")]

mod behaviour;
mod depth;
mod determinism;
mod epidemic;
mod fish_like;
mod idle;
mod live;
mod memory;
mod models;
mod settings;
mod zones;

use shoal_sim::{Boid, EpidemicParams, Flock, FlockParams, Value};

fn pairs(settings: &str) -> impl Iterator<Item = (&str, Value)> {
    let pairs = settings
        .split_whitespace()
        .map(|setting| setting.split_once('=').unwrap());
    pairs.map(|(key, value)| (key, Value::parse(value)))
}

fn flock_params(settings: &str) -> FlockParams {
    let mut params = FlockParams::default();
    pairs(settings).for_each(|(key, value)| params.set(key, &value).unwrap());
    params
}

fn epidemic_params(settings: &str) -> EpidemicParams {
    let mut params = EpidemicParams::default();
    pairs(settings).for_each(|(key, value)| params.set(key, &value).unwrap());
    params
}

fn flock_at(settings: &str, seed: u64, tick: u64) -> Flock {
    let mut flock = Flock::new(flock_params(settings), seed);
    (0..tick).for_each(|_| flock.step());
    flock
}

fn combined_hash<'a>(flocks: impl IntoIterator<Item = &'a Flock>) -> u64 {
    shoal_sim::combine_hashes(flocks.into_iter().map(Flock::state_hash))
}

fn by_id(boids: impl Iterator<Item = Boid>) -> Vec<Boid> {
    let mut boids: Vec<Boid> = boids.collect();
    boids.sort_by_key(|boid| boid.id);
    boids
}

fn distance(one: [f32; 2], other: [f32; 2]) -> f32 {
    libm::hypotf(one[0] - other[0], one[1] - other[1])
}
