//! The flock of Larsson and Lundgren (2017): separation, alignment, cohesion and a predator.

mod lively;
mod params;
mod predator;
mod rules;
#[cfg(test)]
mod tests;

use std::f32::consts::FRAC_PI_2;

use fearless_simd::Simd;

use lively::LivelyRules;
pub use params::{FlockParams, FlockWarning};
use predator::Hunt;
pub use predator::Predator;
use rules::Rules;

use crate::hash::Hash;
use crate::metrics::LINK;
use crate::random::{Random, direction};
use crate::space::{Batch, Columns, Space, Survey, measure};
use crate::vector::level;
use crate::{Boid, Metrics, School};

/// A school of boids that moves in fixed ticks: in a plane, or in 3D when `depth` is above 0.
#[derive(Clone, Debug)]
pub struct Flock {
    params: FlockParams,
    seed: u64,
    tick: u64,
    space: Space,
    hunt: Hunt,
}

/// What steers one boid, each force after its weight and seen from above. Their sum turns it.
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
        match (
            LivelyRules::are_needed(&self.params),
            self.params.world().has_depth(),
        ) {
            (false, false) => self.space.step::<2>(&self.rules()),
            (false, true) => self.space.step::<3>(&self.rules()),
            (true, false) => self.space.step::<2>(&self.lively_rules()),
            (true, true) => self.space.step::<3>(&self.lively_rules()),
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
        let with_predator =
            |predator: Predator| hash.with_pose(predator.pose(), self.params.world().has_depth());
        self.predator().map_or(hash, with_predator).0
    }

    /// The boids, in an order that changes from tick to tick.
    pub fn boids(&self) -> impl ExactSizeIterator<Item = Boid> {
        let boids = &self.space.boids;
        (0..boids.len())
            .map(|slot| Boid::new(boids.id[slot], boids.position(slot), boids.motion(slot)))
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
        let [position, heading] = now.pose();
        let position = [0, 1, 2].map(|axis| position[axis] - back * (position[axis] - from[axis]));
        Some(Predator::new(position, heading, now.prey))
    }

    /// Spacing, polarisation and groups at this tick.
    pub fn metrics(&self) -> Metrics {
        let link = f64::from(LINK).max(1.5 * self.params.stored.separation);
        measure(&self.space, self.params.scaled(link))
    }

    /// What will steer boid `id` in the next step, or `None` if there is no such boid.
    pub fn forces(&self, id: u32) -> Option<Forces> {
        let mut probe = Probe {
            rules: self.lively_rules(),
            id,
            found: None,
        };
        self.space
            .survey(&self.space.snapshot(self.rules().reach()), &mut probe);
        probe.found
    }

    /// Holds the predator at a point, such as the pointer, or with `None` hands it back to the
    /// model. A point that is not finite counts as `None`. In 3D it is held halfway down.
    ///
    /// From here on the state also depends on these calls.
    pub fn hold_predator(&mut self, position: Option<[f32; 2]>) {
        let position = position.filter(|[x, y]| (x * x + y * y).is_finite());
        self.hunt
            .hold(position.map(|[x, y]| [x, y, 0.5 * self.params.depth()]));
    }

    fn lively_rules(&self) -> LivelyRules {
        LivelyRules::new(self.rules(), &self.params, self.seed, self.tick)
    }

    fn rules(&self) -> Rules {
        let predator = self.predator().map(|predator| predator.pose()[0]);
        Rules::new(&self.params, predator, self.tick)
    }
}

// A flock has most of these as its own methods too, so that using it needs no trait in scope.
impl School for Flock {
    type Params = FlockParams;
    const VERSION: u32 = 1;

    fn new(params: FlockParams, seed: u64) -> Self {
        Self::new(params, seed)
    }

    fn step(&mut self) {
        self.step();
    }

    /// Boids keep their places. Added ones start as at tick 0, and so do all when the flock gains
    /// or loses its depth.
    fn set_params(&mut self, params: FlockParams) {
        if params.amount() != self.params.amount() || params.world() != self.params.world() {
            let mut boids = spawn(&params, self.seed);
            let is_alike = params.world().has_depth() == self.params.world().has_depth();
            let stays = |boid: &Boid| is_alike && (boid.id as usize) < params.amount();
            for boid in self.boids().filter(stays) {
                let [position, heading] = boid.pose();
                boids.set(boid.id as usize, [params.world().place(position), heading]);
            }
            if !is_alike {
                self.hunt = Hunt::default();
            }
            self.space = Space::new(boids, params.world());
        }
        self.params = params;
    }

    fn state_hash(&self) -> u64 {
        self.state_hash()
    }

    fn boids_between(&self, progress: f32) -> impl ExactSizeIterator<Item = Boid> {
        self.boids_between(progress)
    }

    fn predator_pose(&self, progress: f32) -> Option<[[f32; 3]; 2]> {
        Some(self.predator_between(progress)?.pose())
    }

    fn metrics(&self) -> Metrics {
        self.metrics()
    }
}

/// The boids at tick 0, in order of id. Seen from above, they start alike at any depth.
fn spawn(params: &FlockParams, seed: u64) -> Columns {
    let world = params.world();
    let mut random = Random::new(seed, 0);
    let school_angle = random.angle();
    let spread = params.stored.start_spread.to_radians() as f32;
    let radius = params.scaled(params.stored.start_spacing * params.stored.amount.sqrt());
    let ([width, height, depth], mut depths) = (world.size, Random::new(seed, u64::MAX));
    Columns::new(world.dimensions(), params.amount(), || {
        let ([x, y], thickness, angle) = if params.starts_scattered() {
            (random.point_in([width, height]), depth, random.angle())
        } else {
            let (distance, bearing) = (radius * random.unit().sqrt(), random.angle());
            let outward = direction(bearing);
            let course = match params.starts_milling() {
                true => bearing + FRAC_PI_2.copysign(direction(school_angle)[0]),
                false => school_angle,
            };
            (
                [0, 1].map(|axis| 0.5 * world.size[axis] + distance * outward[axis]),
                depth.min(2.0 * (radius * radius - distance * distance).sqrt()),
                course + spread * (2.0 * random.unit() - 1.0),
            )
        };
        let z = 0.5 * depth + thickness * (depths.unit() - 0.5);
        [world.place([x, y, z]), level(direction(angle))]
    })
}

/// Runs the rules on the one batch that holds a boid.
struct Probe {
    rules: LivelyRules,
    id: u32,
    found: Option<Forces>,
}

impl Survey for Probe {
    #[inline(always)]
    fn visit<S: Simd, const D: usize>(&mut self, batch: &Batch<'_, S, D>) {
        if let Some(lane) = batch.ids().iter().position(|&id| id == self.id) {
            let pulls = self.rules.pulls(batch);
            self.found = Some(Forces {
                separation: [pulls.separation.x[lane], pulls.separation.y[lane]],
                alignment: [pulls.alignment.x[lane], pulls.alignment.y[lane]],
                cohesion: [pulls.cohesion.x[lane], pulls.cohesion.y[lane]],
                predator: [pulls.predator.x[lane], pulls.predator.y[lane]],
                walls: [pulls.walls.x[lane], pulls.walls.y[lane]],
            });
        }
    }
}
