//! Repulsion, orientation and attraction, for eight animals at once.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::walls::Walls;
use super::{BODY, TICKS_IN_STEP, ZonesParams};
use crate::TICKS_PER_SECOND;
use crate::hash::Hash;
use crate::random::{direction, normal_of, on_sphere};
use crate::space::{Batch, NEGLIGIBLE, Rule, Vectors, masked};

/// One step's constants.
pub(super) struct ZonesRule {
    /// Where each zone ends.
    radii: [f32; 3],
    /// The cosine of half the view.
    view: f32,
    /// In radians.
    noise: f32,
    /// Cosine and sine of the largest turn.
    max_turn: [f32; 2],
    stride: f32,
    walls: Option<Walls>,
    /// Of the seed and the tick.
    draws: Hash,
}

impl ZonesRule {
    pub(super) fn new(params: &ZonesParams, seed: u64, tick: u64) -> Self {
        let (stored, ticks) = (params.stored, TICKS_IN_STEP as f64);
        let oriented = stored.repulsion_radius + stored.orientation_width;
        Self {
            radii: [
                stored.repulsion_radius,
                oriented,
                oriented + stored.attraction_width,
            ]
            .map(|bodies| bodies as f32 * BODY),
            // Rounding must not hide what is right behind from one that sees all round.
            view: if stored.view_angle < 360.0 {
                direction(0.5 * stored.view_angle.to_radians() as f32)[0]
            } else {
                -2.0
            },
            noise: stored.turn_noise.to_radians() as f32,
            max_turn: direction(
                (stored.turn_rate * ticks / f64::from(TICKS_PER_SECOND)).to_radians() as f32,
            ),
            stride: (stored.speed * ticks) as f32,
            walls: params.has_walls().then(|| Walls::new(params)),
            draws: Hash(seed).with(tick),
        }
    }

    /// The direction that each would take with no error, of length 1.
    #[inline(always)]
    fn wanted<S: Simd>(&self, batch: &Batch<'_, S, 3>) -> Vectors<S, 3> {
        let [repulsion, orientation, attraction] = self.radii;
        let (heading, zero) = (batch.motion, Vectors::zero(batch.simd));

        let none = f32x8::splat(batch.simd, 0.0).simd_gt(1.0);

        let (away, along, towards, is_repelled, is_oriented) = batch.fold(
            attraction,
            (zero, heading, zero, none, none),
            #[inline(always)]
            move |(away, along, towards, is_repelled, is_oriented), other| {
                let distance = other.distance_squared.sqrt();
                let seen = heading.dot(other.offset).simd_gt(distance * self.view)
                    & other.distance_squared.simd_gt(NEGLIGIBLE);
                let way = other.offset * masked(seen, 1.0 / distance);
                let (is_close, is_near) =
                    (distance.simd_lt(repulsion), distance.simd_lt(orientation));
                *away = *away - way.only(is_close);
                *along = *along + other.motion.only(seen & is_near);
                *towards = *towards + way.only(!is_near & distance.simd_le(attraction));
                *is_repelled |= seen & is_close;
                *is_oriented |= seen & is_near;
            },
        );
        // With anyone close the other zones count for nothing, so `along` need not leave those out.
        away.where_else(is_repelled, along.unit().only(is_oriented) + towards.unit())
            .unit_or(heading)
    }
}

impl Rule<3> for ZonesRule {
    fn reach(&self) -> f32 {
        self.radii[2]
    }

    #[inline(always)]
    fn apply<S: Simd>(&self, batch: &Batch<'_, S, 3>) -> (Vectors<S, 3>, Vectors<S, 3>) {
        let (mut wanted, mut anywhere) = (self.wanted(batch), Vectors::zero(batch.simd));
        if let Some(walls) = &self.walls {
            wanted = (wanted + walls.push(batch)).unit_or(wanted);
        }
        let (mut cos, mut sin) = (f32x8::splat(batch.simd, 1.0), f32x8::splat(batch.simd, 0.0));
        for (lane, &id) in batch.ids().iter().enumerate() {
            let own = self.draws.with(id.into());
            [cos[lane], sin[lane]] = direction(self.noise * normal_of(own.0));
            anywhere.set_lane(lane, on_sphere(own.with(0).0));
        }
        let aside = (anywhere - wanted * wanted.dot(anywhere)).unit();
        let heading = batch
            .motion
            .turned_towards(wanted * cos + aside * sin, self.max_turn);
        let position = batch.position + heading * self.stride;
        match &self.walls {
            Some(walls) => (walls.inside(batch.simd, position), heading),
            None => (position, heading),
        }
    }
}
