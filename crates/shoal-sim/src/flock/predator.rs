//! The predator: it comes from out of view, homes on one boid, and leaves in a straight line.

use fearless_simd::i32x8;
use fearless_simd::prelude::*;

use super::FlockParams;
use crate::random::{Random, direction};
use crate::space::{Batch, Space, Survey};

/// World units beyond the corners at which a predator is surely out of view.
const OUT_OF_VIEW: f64 = 100.0;

/// The predator at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Predator {
    /// Where it is. It does not wrap, and may be outside the world.
    pub position: [f32; 2],
    /// The direction it faces, of length 1.
    pub heading: [f32; 2],
    /// The boid that it is homing on. `None` once it has struck, and while it is held.
    pub prey: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Hunt {
    pub(super) predator: Option<Predator>,
    /// Where it was a tick ago.
    pub(super) came_from: [f32; 2],
    held: bool,
}

impl Hunt {
    /// Moves on to `tick`, which the boids in `space` have just reached.
    pub(super) fn step(&mut self, space: &Space, params: &FlockParams, seed: u64, tick: u64) {
        if self.held {
            return;
        }
        self.predator = match self.predator {
            _ if !params.predator() => None,
            Some(predator) => {
                self.came_from = predator.position;
                pursue(predator, space, params)
            }
            None => appear(space, params, seed, tick).inspect(|new| self.came_from = new.position),
        };
    }

    pub(super) fn hold(&mut self, position: Option<[f32; 2]>) {
        match position {
            Some(position) => {
                let before = self.predator.filter(|_| self.held);
                let heading = before.map_or([1.0, 0.0], |before| {
                    towards(before.position, position).map_or(before.heading, |(way, _)| way)
                });
                self.came_from = position;
                self.predator = Some(Predator {
                    position,
                    heading,
                    prey: None,
                });
            }
            None if self.held => self.predator = None,
            None => {}
        }
        self.held = position.is_some();
    }
}

fn appear(space: &Space, params: &FlockParams, seed: u64, tick: u64) -> Option<Predator> {
    let interval = params.stored.predator_interval as u64;
    // Nothing has moved before tick 1.
    let since_first = tick.checked_sub((params.stored.predator_first_tick as u64).max(1))?;
    if !since_first.is_multiple_of(interval) {
        return None;
    }
    let outward = direction(Random::new(seed, 1 + since_first / interval).angle());
    let (centre, distance) = ring(params);
    let mut crowding = MostCrowded {
        range: params.scaled(params.stored.cohesion),
        neighbours: 0,
        id: 0,
    };
    space.survey(&space.previous, &mut crowding);
    Some(Predator {
        position: [0, 1].map(|axis| centre[axis] + distance * outward[axis]),
        heading: outward.map(|part| -part),
        prey: Some(crowding.id),
    })
}

fn pursue(mut predator: Predator, space: &Space, params: &FlockParams) -> Option<Predator> {
    let speed = params.scaled(params.stored.predator_speed);
    // Within one tick's travel it has arrived too, or it would circle for ever.
    let strike = params.scaled(params.stored.predator_strike).max(speed);
    let before = &space.previous.boids;
    let aim = predator
        .prey
        .and_then(|id| before.slot_of(id))
        .and_then(|slot| towards(predator.position, before.position(slot)));
    match aim {
        Some((heading, distance)) if distance >= strike => predator.heading = heading,
        _ => predator.prey = None,
    }
    predator.position = [0, 1].map(|axis| predator.position[axis] + speed * predator.heading[axis]);
    let (centre, edge) = ring(params);
    let has_left = predator.prey.is_none()
        && towards(centre, predator.position).is_some_and(|(_, distance)| distance > edge);
    (!has_left).then_some(predator)
}

/// The centre and radius of the circle on which it comes and goes.
fn ring(params: &FlockParams) -> ([f32; 2], f32) {
    let [x, y] = params.world().size.map(|side| 0.5 * side);
    let hidden = (x * x + y * y).sqrt() + params.scaled(OUT_OF_VIEW);
    (
        [x, y],
        params.scaled(params.stored.predator_distance).max(hidden),
    )
}

/// The direction and the distance, unless the points are the same.
fn towards(from: [f32; 2], to: [f32; 2]) -> Option<([f32; 2], f32)> {
    let [x, y] = [to[0] - from[0], to[1] - from[1]];
    let distance = (x * x + y * y).sqrt();
    (distance > 1e-6).then(|| ([x / distance, y / distance], distance))
}

/// Finds the boid with the most neighbours, and of those the lowest id.
struct MostCrowded {
    range: f32,
    neighbours: i32,
    id: u32,
}

impl Survey for MostCrowded {
    #[inline(always)]
    fn visit<S: Simd>(&mut self, batch: &Batch<'_, S>) {
        let range_squared = self.range * self.range;
        let mut counts = i32x8::splat(batch.simd, 0);
        batch.search(
            self.range,
            #[inline(always)]
            |other| counts -= other.distance_squared.simd_lt(range_squared).to_vector(),
        );
        for (&id, neighbours) in batch.ids().iter().zip(counts.to_array()) {
            if (neighbours, self.id) > (self.neighbours, id) {
                (self.neighbours, self.id) = (neighbours, id);
            }
        }
    }
}
