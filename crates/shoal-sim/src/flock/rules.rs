//! The four forces, the walls and the turn, for eight boids at once.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};

use super::FlockParams;
use crate::random::direction;
use crate::space::{
    Batch, NEGLIGIBLE, Rule, Sums, Vectors, World, clamped, count_where, masked, positive_part,
};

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
    world: World,
    has_straight_walls: bool,
    steering: f32,
    /// Cosine and sine of the largest turn.
    max_turn: [f32; 2],
    /// And of the steepest climb or dive.
    max_pitch: [f32; 2],
    speed: f32,
    flee_boost: f32,
    predator: Option<[f32; 3]>,
    tick: u64,
}

/// Each force after weighting.
pub(super) struct Pulls<S: Simd, const D: usize> {
    pub(super) separation: Vectors<S, D>,
    pub(super) alignment: Vectors<S, D>,
    pub(super) cohesion: Vectors<S, D>,
    pub(super) predator: Vectors<S, D>,
    pub(super) walls: Vectors<S, D>,
    /// 1 at the predator, falling to 0 at the range of cohesion.
    fear: f32x8<S>,
}

impl Rules {
    pub(super) fn new(params: &FlockParams, predator: Option<[f32; 3]>, tick: u64) -> Self {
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
            world: params.world(),
            has_straight_walls: !params.wraps() && !params.is_round(),
            steering: stored.steering as f32,
            max_turn: direction(stored.max_turn.to_radians() as f32),
            max_pitch: direction(stored.max_pitch.to_radians() as f32),
            speed: params.scaled(stored.speed),
            flee_boost: stored.flee_boost as f32,
            predator,
            tick,
        }
    }

    #[inline(always)]
    pub(super) fn pulls<S: Simd, const D: usize>(&self, batch: &Batch<'_, S, D>) -> Pulls<S, D> {
        self.pulls_with(batch, batch.sums(self.alignment, self.cohesion))
    }

    #[inline(always)]
    pub(super) fn pulls_with<S: Simd, const D: usize>(
        &self,
        batch: &Batch<'_, S, D>,
        sums: Sums<S, D>,
    ) -> Pulls<S, D> {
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
    fn separate<S: Simd, const D: usize>(&self, batch: &Batch<'_, S, D>) -> Vectors<S, D> {
        let (range_squared, per_range) = (self.separation * self.separation, 1.0 / self.separation);
        let (push, sharing) = batch.fold(
            self.separation,
            (Vectors::zero(batch.simd), i32x8::splat(batch.simd, 0)),
            #[inline(always)]
            move |(push, sharing), other| {
                let near = other.distance_squared.simd_lt(range_squared);
                let apart = other.distance_squared.simd_gt(NEGLIGIBLE);
                let strength = per_range - 1.0 / other.distance_squared.sqrt();
                *push = *push + other.offset * masked(near & apart, strength);
                count_where(sharing, near & !apart);
            },
        );
        push + batch.tie_break(sharing, self.tick)
    }

    /// The neighbours' mean heading, and the direction of their centre.
    #[inline(always)]
    fn align_and_cohere<S: Simd, const D: usize>(
        sums: Sums<S, D>,
    ) -> (Vectors<S, D>, Vectors<S, D>) {
        let aligned: f32x8<S> = sums.aligned.to_float();
        let mean = (sums.motion * (1.0 / aligned)).only(aligned.simd_gt(0.0));
        (mean, sums.offset.unit())
    }

    #[inline(always)]
    fn flee<S: Simd, const D: usize>(&self, batch: &Batch<'_, S, D>) -> (Vectors<S, D>, f32x8<S>) {
        let Some(predator) = self.predator else {
            return (Vectors::zero(batch.simd), f32x8::splat(batch.simd, 0.0));
        };
        let away = batch.position - Vectors::splat(batch.simd, predator);
        let fear = positive_part(1.0 - away.length_squared().sqrt() / self.cohesion);
        (away.unit() * fear, fear)
    }

    #[inline(always)]
    fn avoid_walls<S: Simd, const D: usize>(&self, batch: &Batch<'_, S, D>) -> Vectors<S, D> {
        let (Vectors { x, y, z }, [width, height, depth]) = (batch.position, self.world.size);
        let mut push = Vectors::zero(batch.simd);
        if self.has_straight_walls {
            (push.x, push.y) = (
                self.wall(x) - self.wall(width - x),
                self.wall(y) - self.wall(height - y),
            );
        }
        if D == 3 && !self.world.wraps_positions {
            // In shallow water the margins of floor and surface would cancel.
            let stretch = (2.0 * self.wall_margin / depth).clamp(1.0, 1e6);
            push.z = self.wall(z * stretch) - self.wall((depth - z) * stretch);
        }
        push
    }

    #[inline(always)]
    pub(super) fn wall<S: Simd>(&self, distance: f32x8<S>) -> f32x8<S> {
        positive_part(1.0 - distance * (1.0 / self.wall_margin))
    }

    /// The next heading and speed.
    #[inline(always)]
    pub(super) fn steer<S: Simd, const D: usize>(
        &self,
        heading: Vectors<S, D>,
        pulls: &Pulls<S, D>,
    ) -> (Vectors<S, D>, f32x8<S>) {
        let mut force =
            pulls.separation + pulls.alignment + pulls.cohesion + pulls.predator + pulls.walls;
        if D == 3 {
            // Fish level out. Without this, floor and surface would bounce a school for ever.
            force.z -= heading.z;
        }
        (
            heading.turned_towards(heading + force * self.steering, self.max_turn),
            (1.0 + pulls.fear * self.flee_boost) * self.speed,
        )
    }

    /// The next position and heading. In 3D the pitch is limited, and the tank is solid.
    #[inline(always)]
    pub(super) fn swim<S: Simd, const D: usize>(
        &self,
        batch: &Batch<'_, S, D>,
        heading: Vectors<S, D>,
        speed: f32x8<S>,
    ) -> (Vectors<S, D>, Vectors<S, D>) {
        if D == 2 {
            return (batch.position + heading * speed, heading);
        }
        let [cos, sin] = self.max_pitch;
        let course = heading
            .level()
            .unit_or(Vectors::splat(batch.simd, [1.0, 0.0, 0.0]));
        let steepest = Vectors {
            z: clamped(heading.z, -sin, sin),
            ..course * cos
        };
        let heading = heading.where_else(heading.z.abs().simd_le(sin), steepest);
        let (mut position, [width, height, depth]) =
            (batch.position + heading * speed, self.world.size);
        if self.has_straight_walls {
            (position.x, position.y) = (
                clamped(position.x, 0.0, width),
                clamped(position.y, 0.0, height),
            );
        }
        if !self.world.wraps_positions {
            position.z = clamped(position.z, 0.0, depth);
        }
        (position, heading)
    }

    pub(super) fn reach(&self) -> f32 {
        self.separation.max(self.alignment).max(self.cohesion)
    }
}

impl<const D: usize> Rule<D> for Rules {
    fn reach(&self) -> f32 {
        self.reach()
    }

    #[inline(always)]
    fn apply<S: Simd>(&self, batch: &Batch<'_, S, D>) -> (Vectors<S, D>, Vectors<S, D>) {
        let (heading, speed) = self.steer(batch.motion, &self.pulls(batch));
        self.swim(batch, heading, speed)
    }
}
