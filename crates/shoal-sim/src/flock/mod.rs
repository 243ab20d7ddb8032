//! The flock of Larsson and Lundgren (2017): separation, alignment, cohesion and a predator.

mod lively;
mod metrics;
mod params;
mod predator;
mod rules;
#[cfg(test)]
mod tests;

use fearless_simd::Simd;

use lively::LivelyRules;
pub use params::{FlockParams, FlockWarning};
use predator::Hunt;
pub use predator::Predator;
use rules::Rules;

use crate::hash::Hash;
use crate::random::{Random, direction};
use crate::space::{Batch, Columns, Rule, Space, Survey};
use crate::{Boid, Metrics};

/// A school of boids that moves in fixed ticks.
#[derive(Clone, Debug)]
pub struct Flock {
    params: FlockParams,
    seed: u64,
    tick: u64,
    space: Space,
    hunt: Hunt,
}

/// What steers one boid, each force after its weight. Their sum turns it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Forces {
    /// Away from close neighbours.
    pub separation: [f32; 2],
    /// Along the neighbours' mean heading.
    pub alignment: [f32; 2],
    /// Towards the neighbours' centre.
    pub cohesion: [f32; 2],
    /// Away from the predator.
    pub predator: [f32; 2],
    /// Away from the walls.
    pub walls: [f32; 2],
}

impl Flock {
    /// The flock at tick 0.
    pub fn new(params: FlockParams, seed: u64) -> Self {
        Self {
            space: Space::new(spawn(&params, seed), params.world()),
            params,
            seed,
            tick: 0,
            hunt: Hunt::default(),
        }
    }

    /// Advances one tick. It allocates nothing, though `rayon` now and then does when a large
    /// flock is stepped from outside its pool.
    pub fn step(&mut self) {
        if LivelyRules::are_needed(&self.params) {
            self.space.step(&self.lively_rules());
        } else {
            self.space.step(&self.rules());
        }
        self.tick += 1;
        self.hunt
            .step(&self.space, &self.params, self.seed, self.tick);
    }

    /// Ticks so far.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The settings in effect.
    pub fn params(&self) -> &FlockParams {
        &self.params
    }

    /// A fingerprint of the tick, every boid and the predator.
    pub fn state_hash(&self) -> u64 {
        let hash = self.space.hash(Hash(self.tick));
        let with_predator = |predator: Predator| {
            hash.with_vector(predator.position)
                .with_vector(predator.heading)
        };
        self.predator().map_or(hash, with_predator).0
    }

    /// The boids, in an order that changes from tick to tick.
    pub fn boids(&self) -> impl ExactSizeIterator<Item = Boid> {
        let boids = &self.space.boids;
        (0..boids.len()).map(|slot| Boid {
            id: boids.id[slot],
            position: boids.position(slot),
            heading: boids.motion(slot),
        })
    }

    /// The boids on their way from the previous tick (`progress` 0) to this one (1), for drawing.
    #[inline]
    pub fn boids_between(&self, progress: f32) -> impl ExactSizeIterator<Item = Boid> {
        self.space.between(progress)
    }

    /// The predator, while there is one.
    pub fn predator(&self) -> Option<Predator> {
        self.hunt.predator
    }

    /// The predator on its way from the previous tick (`progress` 0) to this one (1).
    pub fn predator_between(&self, progress: f32) -> Option<Predator> {
        let (now, from) = (self.hunt.predator?, self.hunt.came_from);
        let back = 1.0 - progress.clamp(0.0, 1.0);
        Some(Predator {
            position: [0, 1]
                .map(|axis| now.position[axis] - back * (now.position[axis] - from[axis])),
            ..now
        })
    }

    /// Spacing, polarisation and groups at this tick.
    pub fn metrics(&self) -> Metrics {
        metrics::measure(&self.space, &self.params)
    }

    /// What will steer boid `id` in the next step, or `None` if there is no such boid.
    pub fn forces(&self, id: u32) -> Option<Forces> {
        let mut probe = Probe {
            rules: self.lively_rules(),
            id,
            found: None,
        };
        self.space
            .survey(&self.space.snapshot(probe.rules.reach()), &mut probe);
        probe.found
    }

    /// Changes the settings in mid-flight. Boids keep their places; added ones start as at tick 0.
    ///
    /// From here on the state also depends on when this was called.
    pub fn set_params(&mut self, params: FlockParams) {
        if params.amount() != self.params.amount() || params.world() != self.params.world() {
            let mut boids = spawn(&params, self.seed);
            for boid in self
                .boids()
                .filter(|boid| (boid.id as usize) < params.amount())
            {
                let slot = boid.id as usize;
                [boids.x[slot], boids.y[slot]] = params.world().place(boid.position);
                [boids.motion_x[slot], boids.motion_y[slot]] = boid.heading;
            }
            self.space = Space::new(boids, params.world());
        }
        self.params = params;
    }

    /// Holds the predator at a point, such as the pointer, or with `None` hands it back to the
    /// model. A point that is not finite counts as `None`.
    ///
    /// From here on the state also depends on these calls.
    pub fn hold_predator(&mut self, position: Option<[f32; 2]>) {
        self.hunt
            .hold(position.filter(|[x, y]| (x * x + y * y).is_finite()));
    }

    fn lively_rules(&self) -> LivelyRules {
        LivelyRules::new(self.rules(), &self.params, self.seed, self.tick)
    }

    fn rules(&self) -> Rules {
        let predator = self.predator().map(|predator| predator.position);
        Rules::new(&self.params, predator, self.tick)
    }
}

/// The boids at tick 0, in order of id.
fn spawn(params: &FlockParams, seed: u64) -> Columns {
    let world = params.world();
    let mut random = Random::new(seed, 0);
    let school_angle = random.angle();
    let spread = params.stored.start_spread.to_radians() as f32;
    let radius = params.scaled(params.stored.start_spacing * params.stored.amount.sqrt());
    let mut boids = Columns::with_capacity(params.amount());
    for id in 0..params.amount() as u32 {
        let (position, angle) = if params.starts_scattered() {
            (random.point_in(world.size), random.angle())
        } else {
            let (distance, outward) = (radius * random.unit().sqrt(), direction(random.angle()));
            (
                [0, 1].map(|axis| 0.5 * world.size[axis] + distance * outward[axis]),
                school_angle + spread * (2.0 * random.unit() - 1.0),
            )
        };
        boids.push(id, world.place(position), direction(angle));
    }
    boids
}

/// Runs the rules on the one batch that holds a boid.
struct Probe {
    rules: LivelyRules,
    id: u32,
    found: Option<Forces>,
}

impl Survey for Probe {
    #[inline(always)]
    fn visit<S: Simd>(&mut self, batch: &Batch<'_, S>) {
        if let Some(lane) = batch.ids().iter().position(|&id| id == self.id) {
            let pulls = self.rules.pulls(batch);
            self.found = Some(Forces {
                separation: pulls.separation.lane(lane),
                alignment: pulls.alignment.lane(lane),
                cohesion: pulls.cohesion.lane(lane),
                predator: pulls.predator.lane(lane),
                walls: pulls.walls.lane(lane),
            });
        }
    }
}

/// One hash for several flocks, such as the panels of a trial. Their order counts.
pub fn combined_hash<'a>(flocks: impl IntoIterator<Item = &'a Flock>) -> u64 {
    crate::combine_hashes(flocks.into_iter().map(Flock::state_hash))
}
