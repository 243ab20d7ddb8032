//! The predator: it comes from out of view, homes on one boid, and leaves in a straight line.

use fearless_simd::i32x8;
use fearless_simd::prelude::*;

use super::FlockParams;
use crate::random::{Random, direction};
use crate::space::{Batch, Space, Survey};
use crate::vector::{length, level, minus, moved, unit};

/// The share of its climb or dive that a leaving predator keeps from tick to tick.
const LEVELLING: f32 = 0.93;

/// The predator at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Predator {
    /// Where it is. It does not wrap, and may be outside the world.
    pub position: [f32; 2],
    /// The direction it faces, of length 1 together with `heading_z`.
    pub heading: [f32; 2],
    /// The boid that it is homing on. `None` once it has struck, and while it is held.
    pub prey: Option<u32>,
    /// How deep it is; 0 in a plane.
    pub z: f32,
    /// How steeply it dives; 0 in a plane.
    pub heading_z: f32,
}

impl Predator {
    pub(super) fn new([x, y, z]: [f32; 3], [u, v, w]: [f32; 3], prey: Option<u32>) -> Self {
        Self {
            position: [x, y],
            heading: [u, v],
            prey,
            z,
            heading_z: w,
        }
    }

    /// Its position and its heading, each with z.
    pub fn pose(&self) -> [[f32; 3]; 2] {
        let ([x, y], [u, v]) = (self.position, self.heading);
        [[x, y, self.z], [u, v, self.heading_z]]
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Hunt {
    pub(super) predator: Option<Predator>,
    /// Where it was a tick ago.
    pub(super) came_from: [f32; 3],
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
                self.came_from = predator.pose()[0];
                pursue(predator, space, params)
            }
            None => appear(space, params, seed, tick).inspect(|new| self.came_from = new.pose()[0]),
        };
    }

    pub(super) fn hold(&mut self, position: Option<[f32; 3]>) {
        match position {
            Some(position) => {
                let before = self.predator.filter(|_| self.held);
                let heading = before.map_or([1.0, 0.0, 0.0], |before| {
                    let [from, heading] = before.pose();
                    unit(minus(position, from), 1e-6).unwrap_or(heading)
                });
                self.came_from = position;
                self.predator = Some(Predator::new(position, heading, None));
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
    let position = moved(centre, level(outward), distance);
    let inward = level(outward.map(|part| -part));
    Some(Predator::new(position, inward, Some(crowding.id)))
}

fn pursue(predator: Predator, space: &Space, params: &FlockParams) -> Option<Predator> {
    let speed = params.scaled(params.stored.predator_speed);
    // Within one tick's travel it has arrived too, or it would circle for ever.
    let strike = params.scaled(params.stored.predator_strike).max(speed);
    let (before, [position, heading @ [u, v, w]]) = (&space.previous.boids, predator.pose());
    let aim = predator
        .prey
        .and_then(|id| before.slot_of(id))
        .map(|slot| minus(before.position(slot), position))
        .filter(|&offset| length(offset) >= strike)
        .and_then(|offset| unit(offset, 1e-6));
    let heading = match aim {
        Some(aim) => aim,
        None if w == 0.0 => heading,
        None if u == 0.0 && v == 0.0 => [1.0, 0.0, 0.0],
        None => unit([u, v, LEVELLING * w], 0.0).unwrap_or(heading),
    };
    let [x, y, z] = moved(position, heading, speed);
    let (centre, edge) = ring(params);
    let has_left = aim.is_none() && length(minus([x, y, centre[2]], centre)) > edge;
    let position = [x, y, z.clamp(0.0, params.depth())];
    (!has_left).then(|| Predator::new(position, heading, aim.and(predator.prey)))
}

/// The centre and radius of the level circle on which it comes and goes.
fn ring(params: &FlockParams) -> ([f32; 3], f32) {
    let distance = params.scaled(params.stored.predator_distance);
    let centre = params.world().size.map(|side| 0.5 * side);
    (centre, distance.max(params.hidden_beyond()))
}

/// Finds the boid with the most neighbours, and of those the lowest id.
struct MostCrowded {
    range: f32,
    neighbours: i32,
    id: u32,
}

impl Survey for MostCrowded {
    #[inline(always)]
    fn visit<S: Simd, const D: usize>(&mut self, batch: &Batch<'_, S, D>) {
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
