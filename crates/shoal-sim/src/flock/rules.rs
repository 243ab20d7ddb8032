//! The four forces, the walls and the turn, for eight boids at once.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};

use super::FlockParams;
use crate::random::direction;
use crate::space::{Batch, NEGLIGIBLE, Rule, Sums, Vectors, masked, positive_part};

/// One tick's constants, with lengths scaled.
pub(super) struct Rules {
    separation: f32,
    pub(super) alignment: f32,
    pub(super) cohesion: f32,
    separation_weight: f32,
    alignment_weight: f32,
    cohesion_weight: f32,
    predator_weight: f32,
    pub(super) wall_weight: f32,
    wall_margin: f32,
    /// The world's size, when it has walls.
    walls: Option<[f32; 2]>,
    steering: f32,
    /// Cosine and sine of the largest turn.
    max_turn: [f32; 2],
    speed: f32,
    flee_boost: f32,
    predator: Option<[f32; 2]>,
    tick: u64,
}

/// Each force after weighting.
pub(super) struct Pulls<S: Simd> {
    pub(super) separation: Vectors<S>,
    pub(super) alignment: Vectors<S>,
    pub(super) cohesion: Vectors<S>,
    pub(super) predator: Vectors<S>,
    pub(super) walls: Vectors<S>,
    /// 1 at the predator, falling to 0 at the range of cohesion.
    fear: f32x8<S>,
}

impl Rules {
    pub(super) fn new(params: &FlockParams, predator: Option<[f32; 2]>, tick: u64) -> Self {
        let stored = &params.stored;
        Self {
            separation: params.scaled(stored.separation),
            alignment: params.scaled(stored.alignment),
            cohesion: params.scaled(stored.cohesion),
            separation_weight: stored.separation_weight as f32,
            alignment_weight: stored.alignment_weight as f32,
            cohesion_weight: stored.cohesion_weight as f32,
            predator_weight: stored.predator_weight as f32,
            wall_weight: stored.wall_weight as f32,
            wall_margin: params.scaled(stored.wall_margin),
            walls: (!params.wraps() && !params.is_round()).then_some(params.world().size),
            steering: stored.steering as f32,
            max_turn: direction(stored.max_turn.to_radians() as f32),
            speed: params.scaled(stored.speed),
            flee_boost: stored.flee_boost as f32,
            predator,
            tick,
        }
    }

    #[inline(always)]
    pub(super) fn pulls<S: Simd>(&self, batch: &Batch<'_, S>) -> Pulls<S> {
        self.pulls_with(batch, batch.sums(self.alignment, self.cohesion))
    }

    #[inline(always)]
    pub(super) fn pulls_with<S: Simd>(&self, batch: &Batch<'_, S>, sums: Sums<S>) -> Pulls<S> {
        let (alignment, cohesion) = Self::align_and_cohere(sums);
        let (fleeing, fear) = self.flee(batch);
        Pulls {
            separation: self.separate(batch) * self.separation_weight,
            alignment: alignment * self.alignment_weight,
            cohesion: cohesion * self.cohesion_weight,
            predator: fleeing * self.predator_weight,
            walls: self.avoid_walls(batch) * self.wall_weight,
            fear,
        }
    }

    /// The sum of `(|d| / separation - 1) * unit(d)`.
    #[inline(always)]
    fn separate<S: Simd>(&self, batch: &Batch<'_, S>) -> Vectors<S> {
        let (range_squared, per_range) = (self.separation * self.separation, 1.0 / self.separation);
        let mut push = Vectors::zero(batch.simd);
        let mut sharing = i32x8::splat(batch.simd, 0);
        batch.search(
            self.separation,
            #[inline(always)]
            |other| {
                let near = other.distance_squared.simd_lt(range_squared);
                let apart = other.distance_squared.simd_gt(NEGLIGIBLE);
                let strength = per_range - 1.0 / other.distance_squared.sqrt();
                push = push + other.offset * masked(near & apart, strength);
                // A set mask is -1.
                sharing -= (near & !apart).to_vector();
            },
        );
        push + batch.tie_break(sharing, self.tick)
    }

    /// The neighbours' mean heading, and the direction of their centre.
    #[inline(always)]
    fn align_and_cohere<S: Simd>(sums: Sums<S>) -> (Vectors<S>, Vectors<S>) {
        let aligned: f32x8<S> = sums.aligned.to_float();
        let mean = (sums.motion * (1.0 / aligned)).only(aligned.simd_gt(0.0));
        (mean, sums.offset.unit())
    }

    #[inline(always)]
    fn flee<S: Simd>(&self, batch: &Batch<'_, S>) -> (Vectors<S>, f32x8<S>) {
        let Some(predator) = self.predator else {
            return (Vectors::zero(batch.simd), f32x8::splat(batch.simd, 0.0));
        };
        let away = batch.position - Vectors::splat(batch.simd, predator);
        let fear = positive_part(1.0 - away.length_squared().sqrt() / self.cohesion);
        (away.unit() * fear, fear)
    }

    #[inline(always)]
    fn avoid_walls<S: Simd>(&self, batch: &Batch<'_, S>) -> Vectors<S> {
        let Some([width, height]) = self.walls else {
            return Vectors::zero(batch.simd);
        };
        let Vectors { x, y } = batch.position;
        Vectors {
            x: self.wall(x) - self.wall(width - x),
            y: self.wall(y) - self.wall(height - y),
        }
    }

    #[inline(always)]
    pub(super) fn wall<S: Simd>(&self, distance: f32x8<S>) -> f32x8<S> {
        positive_part(1.0 - distance * (1.0 / self.wall_margin))
    }

    /// The next heading and speed.
    #[inline(always)]
    pub(super) fn steer<S: Simd>(
        &self,
        heading: Vectors<S>,
        pulls: &Pulls<S>,
    ) -> (Vectors<S>, f32x8<S>) {
        let force =
            pulls.separation + pulls.alignment + pulls.cohesion + pulls.predator + pulls.walls;
        (
            self.turn(heading, force),
            (1.0 + pulls.fear * self.flee_boost) * self.speed,
        )
    }

    #[inline(always)]
    fn turn<S: Simd>(&self, heading: Vectors<S>, force: Vectors<S>) -> Vectors<S> {
        let [cos, sin] = self.max_turn;
        let wanted = (heading + force * self.steering).unit();
        let side = heading.perpendicular();
        let sharpest = (heading * cos + side * sin)
            .where_else(side.dot(wanted).simd_ge(0.0), heading * cos - side * sin);
        wanted
            .where_else(heading.dot(wanted).simd_gt(cos), sharpest.unit())
            .where_else(wanted.length_squared().simd_gt(0.0), heading)
    }
}

impl Rule for Rules {
    fn reach(&self) -> f32 {
        self.separation.max(self.alignment).max(self.cohesion)
    }

    #[inline(always)]
    fn apply<S: Simd>(&self, batch: &Batch<'_, S>) -> (Vectors<S>, Vectors<S>) {
        let (heading, speed) = self.steer(batch.motion, &self.pulls(batch));
        (batch.position + heading * speed, heading)
    }
}
