//! Heading noise, varying speed, a field of view and a round tank. They have a rule of their own, so
//! that a flock without them loses no speed.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};

use super::FlockParams;
use super::rules::{Pulls, Rules};
use crate::TICKS_PER_SECOND;
use crate::hash::Hash;
use crate::random::{LogNormal, direction, normal_of};
use crate::space::{Batch, NEGLIGIBLE, Rule, Sums, Vectors};

/// Ticks from one drawn speed to the next.
const SPEED_TICKS: u64 = 40;
/// Random turning is drawn this often, since a new turn at each tick would look like trembling.
const TURN_TICKS: u64 = 15;

pub(super) struct LivelyRules {
    rules: Rules,
    /// In radians a tick.
    turning: f32,
    speed: LogNormal,
    /// The cosine of half the view, unless it is the full circle.
    view: Option<f32>,
    /// A round tank's centre and radius.
    tank: Option<([f32; 3], f32)>,
    seed: u64,
    tick: u64,
}

impl LivelyRules {
    pub(super) fn are_needed(params: &FlockParams) -> bool {
        let stored = &params.stored;
        stored.heading_noise > 0.0
            || stored.speed_variation > 0.0
            || stored.view_angle < 360.0
            || params.is_round()
    }

    pub(super) fn new(rules: Rules, params: &FlockParams, seed: u64, tick: u64) -> Self {
        let (stored, [width, height, _]) = (&params.stored, params.world().size);
        let ticks_of_noise = (u64::from(TICKS_PER_SECOND) * TURN_TICKS) as f64;
        Self {
            rules,
            turning: (stored.heading_noise.to_radians() / ticks_of_noise.sqrt()) as f32,
            speed: LogNormal::new(stored.speed_variation),
            view: (stored.view_angle < 360.0)
                .then(|| direction(0.5 * stored.view_angle.to_radians() as f32)[0]),
            tank: params
                .is_round()
                .then_some(([0.5 * width, 0.5 * height, 0.0], 0.5 * width.min(height))),
            seed,
            tick,
        }
    }

    /// Two draws of a boid's own, `period` ticks apart, and how far it has come between them.
    #[inline]
    fn draws(&self, id: u32, period: u64) -> (f32, f32, f32) {
        let own = Hash(self.seed).with(period).with(id.into());
        let tick = self.tick + own.0 % period;
        let draw = |number: u64| normal_of(own.with(number).0);
        (
            draw(tick / period),
            draw(tick / period + 1),
            (tick % period) as f32 / period as f32,
        )
    }

    #[inline]
    fn random_turn(&self, id: u32) -> f32 {
        let (from, to, along) = self.draws(id, TURN_TICKS);
        self.turning * (from + along * (to - from))
    }

    #[inline]
    fn turn_and_speed(&self, id: u32) -> ([f32; 2], f32) {
        let turn = direction(self.random_turn(id));
        let (from, to, along) = self.draws(id, SPEED_TICKS);
        let eased = along * along * (3.0 - 2.0 * along);
        // Between two draws the blend would vary less.
        let normal =
            (from + eased * (to - from)) / (eased * eased + (1.0 - eased) * (1.0 - eased)).sqrt();
        (turn, self.speed.at(normal))
    }

    #[inline(always)]
    pub(super) fn pulls<S: Simd, const D: usize>(&self, batch: &Batch<'_, S, D>) -> Pulls<S, D> {
        let mut pulls = match self.view {
            Some(cosine) => self
                .rules
                .pulls_with(batch, self.sums_in_view(batch, cosine)),
            None => self.rules.pulls(batch),
        };
        if let Some((centre, radius)) = self.tank {
            let inward = (Vectors::splat(batch.simd, centre) - batch.position).level();
            let push = inward.unit()
                * (self.rules.wall(radius - inward.length_squared().sqrt())
                    * self.rules.wall_weight);
            pulls.walls = Vectors {
                z: pulls.walls.z,
                ..push
            };
        }
        pulls
    }

    #[inline(always)]
    fn sums_in_view<S: Simd, const D: usize>(
        &self,
        batch: &Batch<'_, S, D>,
        cosine: f32,
    ) -> Sums<S, D> {
        let Rules {
            alignment,
            cohesion,
            ..
        } = self.rules;
        let none = Sums {
            motion: Vectors::zero(batch.simd),
            aligned: i32x8::splat(batch.simd, 0),
            offset: Vectors::zero(batch.simd),
        };
        batch.fold(
            alignment.max(cohesion),
            none,
            #[inline(always)]
            move |sums, other| {
                let ahead = batch
                    .motion
                    .dot(other.offset)
                    .simd_gt(other.distance_squared.sqrt() * cosine);
                let seen = ahead & other.distance_squared.simd_gt(NEGLIGIBLE);
                let aligns = seen & other.distance_squared.simd_lt(alignment * alignment);
                sums.motion = sums.motion + other.motion.only(aligns);
                // A set mask is -1.
                sums.aligned -= aligns.to_vector();
                sums.offset = sums.offset
                    + other
                        .offset
                        .only(seen & other.distance_squared.simd_lt(cohesion * cohesion));
            },
        )
    }
}

impl<const D: usize> Rule<D> for LivelyRules {
    fn reach(&self) -> f32 {
        self.rules.reach()
    }

    #[inline(always)]
    fn apply<S: Simd>(&self, batch: &Batch<'_, S, D>) -> (Vectors<S, D>, Vectors<S, D>) {
        let (heading, mut speed) = self.rules.steer(batch.motion, &self.pulls(batch));
        let (mut cos, mut sin) = (f32x8::splat(batch.simd, 1.0), f32x8::splat(batch.simd, 0.0));
        let mut z = heading.z;
        for (lane, &id) in batch.ids().iter().enumerate() {
            let (turn, factor) = self.turn_and_speed(id);
            [cos[lane], sin[lane]] = turn;
            speed[lane] *= factor;
            if D == 3 {
                // No boid has this id, so its draws are free for the pitch.
                z[lane] += self.random_turn(!id);
            }
        }
        let heading = Vectors {
            z,
            ..heading * cos + heading.perpendicular() * sin
        }
        .unit();
        let (position, heading) = self.rules.swim(batch, heading, speed);
        let Some((centre, radius)) = self.tank else {
            return (position, heading);
        };
        let centre = Vectors {
            z: position.z,
            ..Vectors::splat(batch.simd, centre)
        };
        let outward = position - centre;
        let is_inside = outward.length_squared().simd_le(radius * radius);
        (
            position.where_else(is_inside, centre + outward.unit() * radius),
            heading,
        )
    }
}
