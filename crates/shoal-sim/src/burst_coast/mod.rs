//! Fish that kick and glide, after Calovi et al. (2018) and Lei et al. (2020).

mod params;
mod turn;

pub use params::BurstCoastParams;

use crate::hash::Hash;
use crate::metrics::LINK;
use crate::random::{LogNormal, Random, direction};
use crate::space::{Columns, Space, World, measure};
use crate::vector::level;
use crate::{Boid, Metrics, School, TICKS_PER_SECOND};

const BODY: f32 = 16.0;
/// Of the mean time between kicks, this share always passes.
const SHORTEST_KICK: f32 = 0.2 / 0.525;
/// After so many kicks that end at the wall, any heading is tried, and after as many again, the centre.
const TRIES: u32 = 100;
/// The correlation of one kick's strength with the next.
const PERSISTENCE: f32 = 0.6;
/// The share of the way to its course that a body turns in a tick.
const BODY_TURN: f32 = 0.22;

/// A school in which each fish keeps its own clock: at a kick it turns, and then it glides straight.
///
/// Each kick looks at every other fish, so it suits up to about a thousand.
#[derive(Clone, Debug)]
pub struct BurstCoast {
    params: BurstCoastParams,
    tick: u64,
    fish: Vec<Fish>,
    /// The share of its speed that a fish keeps from tick to tick.
    kept: f32,
    random: Random,
}

#[derive(Clone, Copy, Debug)]
struct Fish {
    position: [f32; 2],
    /// The way it glides.
    course: [f32; 2],
    /// The way it faces, which swings to the course just after a kick. It steers nothing.
    facing: [f32; 2],
    /// Its position and facing a tick ago.
    last_position: [f32; 2],
    last_facing: [f32; 2],
    speed: f32,
    /// A standard normal that sets how hard it kicks.
    vigour: f32,
    ticks_to_kick: u32,
}

impl School for BurstCoast {
    type Params = BurstCoastParams;
    const VERSION: u32 = 1;

    /// The fish are together, in the middle, and facing roughly one way.
    fn new(params: BurstCoastParams, seed: u64) -> Self {
        let mut random = Random::new(seed, 0);
        let (size, angle) = (params.size(), random.angle());
        let radius =
            (0.6 * BODY * (params.stored.amount as f32).sqrt()).min(0.4 * size[0].min(size[1]));
        let spawn = |_| {
            let (distance, outward) = (radius * random.unit().sqrt(), direction(random.angle()));
            let position = [0, 1].map(|axis| 0.5 * size[axis] + distance * outward[axis]);
            let course = direction(angle + 0.5 * random.normal());
            Fish {
                position,
                course,
                facing: course,
                last_position: position,
                last_facing: course,
                speed: 0.0,
                vigour: random.normal(),
                ticks_to_kick: 0,
            }
        };
        let fish = (0..params.stored.amount as usize).map(spawn).collect();
        Self {
            kept: params.speed_kept(),
            params,
            tick: 0,
            fish,
            random,
        }
    }

    fn step(&mut self) {
        for index in 0..self.fish.len() {
            if self.fish[index].ticks_to_kick == 0 {
                self.kick(index);
            }
        }
        for fish in &mut self.fish {
            (fish.last_position, fish.last_facing) = (fish.position, fish.facing);
            fish.position = [0, 1].map(|axis| fish.position[axis] + fish.speed * fish.course[axis]);
            // By way of the side, so that a turn right round gets started.
            let [x, y] = fish.facing;
            let behind = (x * fish.course[0] + y * fish.course[1]).min(0.0);
            let side = -behind.copysign(y * fish.course[0] - x * fish.course[1]);
            fish.facing = blend(
                fish.facing,
                [fish.course[0] - side * y, fish.course[1] + side * x],
                BODY_TURN,
            );
            fish.speed *= self.kept;
            fish.ticks_to_kick -= 1;
        }
        self.tick += 1;
    }

    /// Another number of fish or another tank starts them anew.
    fn set_params(&mut self, params: BurstCoastParams) {
        let tank =
            |params: &BurstCoastParams| (params.stored.amount, params.size(), params.stored.edges);
        if tank(&params) != tank(&self.params) {
            self.fish = Self::new(params.clone(), self.tick).fish;
        }
        (self.kept, self.params) = (params.speed_kept(), params);
    }

    fn state_hash(&self) -> u64 {
        let add = |hash: Hash, fish: &Fish| {
            hash.with_vector(fish.position)
                .with_vector(fish.course)
                .with_vector([fish.speed, fish.ticks_to_kick as f32])
        };
        self.fish.iter().fold(Hash(self.tick), add).0
    }

    /// The fish come in order of id.
    fn boids_between(&self, progress: f32) -> impl ExactSizeIterator<Item = Boid> {
        let back = 1.0 - progress.clamp(0.0, 1.0);
        self.fish.iter().enumerate().map(move |(id, fish)| {
            let position = [0, 1].map(|axis| {
                fish.position[axis] - back * (fish.position[axis] - fish.last_position[axis])
            });
            let facing = blend(fish.facing, fish.last_facing, back);
            Boid::new(id as u32, level(position), level(facing))
        })
    }

    fn metrics(&self) -> Metrics {
        let mut poses = Columns::new(2, self.fish.len(), Default::default);
        for (slot, fish) in self.fish.iter().enumerate() {
            poses.set(slot, [fish.position, fish.course].map(level));
        }
        let world = World::unwrapped(level(self.params.size()));
        measure(&Space::new(poses, world), LINK)
    }
}

impl BurstCoast {
    fn kick(&mut self, index: usize) {
        let (stored, glide_ticks, mut fish) = (
            self.params.stored,
            self.params.glide_ticks(),
            self.fish[index],
        );
        let (from_wall, nearness) = turn::from_wall(&fish, &self.params);
        let intended = libm::atan2f(fish.course[1], fish.course[0])
            + from_wall
            + turn::from_neighbours(index, &self.fish, &self.params);
        let noise = stored.kick_noise.to_radians() as f32 * (1.0 - 2.0 / 3.0 * nearness);
        let (random, size) = (&mut self.random, self.params.size());
        fish.vigour =
            PERSISTENCE * fish.vigour + (1.0 - PERSISTENCE * PERSISTENCE).sqrt() * random.normal();
        fish.speed = stored.speed as f32 * LogNormal::new(stored.speed_variation).at(fish.vigour);
        let clearance = params::CLEARANCE.min(0.25 * size[0].min(size[1]));
        for attempt in 0..=2 * TRIES {
            let share = SHORTEST_KICK
                + (1.0 - SHORTEST_KICK) * 0.5 * (random.exponential() + random.exponential());
            let ticks = (share * stored.kick_seconds as f32 * TICKS_PER_SECOND as f32)
                .round()
                .max(1.0);
            fish.ticks_to_kick = ticks as u32;
            fish.course = direction(if attempt < TRIES {
                intended + noise * random.normal()
            } else {
                random.angle()
            });
            let length = fish.speed * (1.0 - libm::expf(-ticks / glide_ticks)) / (1.0 - self.kept);
            let end = [0, 1].map(|axis| fish.position[axis] + length * fish.course[axis]);
            if self
                .params
                .wall(end)
                .is_none_or(|(distance, _)| distance >= clearance)
            {
                break;
            }
            if attempt == 2 * TRIES {
                let [x, y] = [0, 1].map(|axis| 0.5 * size[axis] - fish.position[axis]);
                fish.course = direction(libm::atan2f(y, x));
                fish.speed *= ((x * x + y * y).sqrt() / length).min(1.0);
            }
        }
        self.fish[index] = fish;
    }

    /// Ticks so far.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The settings in effect.
    pub fn params(&self) -> &BurstCoastParams {
        &self.params
    }
}

/// The direction `share` of the way from one to another.
fn blend(from: [f32; 2], to: [f32; 2], share: f32) -> [f32; 2] {
    let [x, y] = [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]));
    let length = (x * x + y * y).sqrt();
    if length > 1e-6 {
        [x / length, y / length]
    } else {
        from
    }
}
