//! Animals with three zones around them, after Couzin, Krause, James, Ruxton and Franks (2002).

mod params;
mod rule;
#[cfg(test)]
mod tests;
mod walls;

pub use params::ZonesParams;
use rule::ZonesRule;

use crate::hash::Hash;
use crate::metrics::LINK;
use crate::random::on_sphere;
use crate::space::{Columns, Space, World, measure};
use crate::vector::moved;
use crate::{Boid, Metrics, School};

const BODY: f32 = 16.0;
/// The model takes a step of 0.1 s, and the ticks in between follow it.
const TICKS_IN_STEP: u64 = 6;

/// A group in open water or a tank. Each animal turns away from the nearest, or else along with those
/// further off and towards the furthest.
#[derive(Clone, Debug)]
pub struct Zones {
    params: ZonesParams,
    seed: u64,
    tick: u64,
    /// At the end of the step that `tick` lies in.
    space: Space,
}

impl Zones {
    /// Ticks so far.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The settings in effect.
    pub fn params(&self) -> &ZonesParams {
        &self.params
    }
}

impl School for Zones {
    type Params = ZonesParams;
    const VERSION: u32 = 1;

    /// The animals face anywhere, in a ball that has a radius of 5 bodies for 100.
    fn new(params: ZonesParams, seed: u64) -> Self {
        let stored = params.stored;
        let world =
            World::unwrapped([stored.width, stored.height, stored.depth].map(|side| side as f32));
        let radius = 5.0 * BODY * libm::cbrt(stored.amount / 100.0) as f32;
        let mut draws = Hash(seed);
        let mut draw = || {
            draws = draws.with(1);
            draws.0
        };
        let animals = Columns::new(3, stored.amount as usize, || {
            let distance = radius * libm::cbrtf((draw() >> 40) as f32 / (1 << 24) as f32);
            let centre = world.size.map(|side| 0.5 * side);
            let position = moved(centre, on_sphere(draw()), distance);
            [position, on_sphere(draw())]
        });
        Self {
            params,
            seed,
            tick: 0,
            space: Space::new(animals, world),
        }
    }

    fn step(&mut self) {
        if self.tick.is_multiple_of(TICKS_IN_STEP) {
            self.space
                .step(&ZonesRule::new(&self.params, self.seed, self.tick));
        }
        self.tick += 1;
    }

    /// Another number of animals starts them anew.
    fn set_params(&mut self, params: ZonesParams) {
        if params.stored.amount != self.params.stored.amount {
            self.space = Self::new(params.clone(), self.seed).space;
        }
        self.params = params;
    }

    fn state_hash(&self) -> u64 {
        self.space.hash(Hash(self.tick)).0
    }

    #[inline]
    fn boids_between(&self, progress: f32) -> impl ExactSizeIterator<Item = Boid> {
        let passed = (self.tick + TICKS_IN_STEP - 1) % TICKS_IN_STEP;
        self.space
            .between((passed as f32 + progress.clamp(0.0, 1.0)) / TICKS_IN_STEP as f32)
    }

    /// They are taken at the end of the model's current step.
    fn metrics(&self) -> Metrics {
        measure(&self.space, LINK)
    }
}
