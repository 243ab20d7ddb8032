//! Tests that place boids by hand or choose the instruction set.

mod equations;
mod oracle;

use super::*;
use crate::Value;
use crate::testing::{Scene, levels};

fn params(settings: &str) -> FlockParams {
    let mut params = FlockParams::default();
    for setting in settings.split_whitespace() {
        let (key, value) = setting.split_once('=').unwrap();
        params.set(key, &Value::parse(value)).unwrap();
    }
    params
}

fn flock_of(scene: &Scene, settings: &str) -> Flock {
    let [width, height, depth] = scene.size;
    let edges = if scene.wraps { "wrap" } else { "walls" };
    let amount = scene.boids.len();
    let params = params(&format!(
        "width={width} height={height} depth={depth} edges={edges} amount={amount} {settings}"
    ));
    let world = params.world();
    Flock {
        space: Space::new(scene.columns(world, 1.0), world),
        ..Flock::new(params, 0)
    }
}

#[test]
fn every_instruction_set_gives_the_same_bits() {
    for settings in [
        "amount=100",
        "amount=333 edges=wrap start=scatter width=500 height=300 cohesion=70 alignment=40 separation=9",
        "amount=40 start_spacing=0 start_spread=0 boid_diameter=11",
        "amount=100 depth=600",
        "amount=333 edges=wrap start=scatter width=300 height=200 depth=150 cohesion=70 separation=9",
        "amount=40 depth=300 edges=round heading_noise=40 view_angle=200 max_pitch=0 start_spacing=0",
    ] {
        let hashes = levels().into_iter().map(|level| {
            let mut flock = Flock::new(params(settings), 7);
            flock.space.level = level;
            (0..1100).for_each(|_| flock.step());
            (flock.state_hash(), flock.metrics())
        });
        let hashes: Vec<_> = hashes.collect();
        assert!(
            hashes.iter().all(|hash| *hash == hashes[0]),
            "{settings}: {hashes:?}"
        );
    }
}
