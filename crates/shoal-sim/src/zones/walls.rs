//! A tank for the zones model, which was published with none.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::{BODY, ZonesParams};
use crate::TICKS_PER_SECOND;
use crate::space::{Batch, Vectors, clamped, positive_part};

/// At a wall, the wish to leave it is this many times as strong as what the neighbours ask.
const STRENGTH: f32 = 3.0;

pub(super) struct Walls {
    size: [f32; 3],
    is_round: bool,
    /// An animal starts to turn this far from a wall.
    margin: f32,
}

impl Walls {
    pub(super) fn new(params: &ZonesParams) -> Self {
        let stored = params.stored;
        let turning_radius =
            stored.speed * f64::from(TICKS_PER_SECOND) / stored.turn_rate.max(1.0).to_radians();
        Self {
            size: [stored.width, stored.height, stored.depth].map(|side| side as f32),
            is_round: params.is_round(),
            margin: BODY + 1.5 * turning_radius as f32,
        }
    }

    fn radius(&self) -> f32 {
        0.5 * self.size[0].min(self.size[1])
    }

    /// Level, from the tank's upright axis.
    #[inline(always)]
    fn outward<S: Simd>(&self, simd: S, position: Vectors<S, 3>) -> Vectors<S, 3> {
        (position - Vectors::splat(simd, self.size.map(|side| 0.5 * side))).level()
    }

    /// 1 at a wall, falling to 0 at the margin or else in the middle, which is `half` from the wall.
    #[inline(always)]
    fn nearness<S: Simd>(&self, distance: f32x8<S>, half: f32) -> f32x8<S> {
        positive_part(1.0 - distance * (1.0 / self.margin.min(half)))
    }

    #[inline(always)]
    fn push_along<S: Simd>(&self, place: f32x8<S>, side: f32) -> f32x8<S> {
        self.nearness(place, 0.5 * side) - self.nearness(side - place, 0.5 * side)
    }

    /// What is added to the direction that each animal wants.
    #[inline(always)]
    pub(super) fn push<S: Simd>(&self, batch: &Batch<'_, S, 3>) -> Vectors<S, 3> {
        let (Vectors { x, y, z }, [width, height, depth]) = (batch.position, self.size);
        let mut push = Vectors::zero(batch.simd);
        if self.is_round {
            let outward = self.outward(batch.simd, batch.position);
            let distance = self.radius() - outward.length_squared().sqrt();
            push = push - outward.unit() * self.nearness(distance, self.radius());
        } else {
            (push.x, push.y) = (self.push_along(x, width), self.push_along(y, height));
        }
        push.z = self.push_along(z, depth);
        push * STRENGTH
    }

    /// The nearest point in the tank.
    #[inline(always)]
    pub(super) fn inside<S: Simd>(&self, simd: S, mut position: Vectors<S, 3>) -> Vectors<S, 3> {
        let [width, height, depth] = self.size;
        if self.is_round {
            let outward = self.outward(simd, position);
            let beyond = positive_part(outward.length_squared().sqrt() - self.radius());
            position = position - outward.unit() * beyond;
        }
        Vectors {
            x: clamped(position.x, 0.0, width),
            y: clamped(position.y, 0.0, height),
            z: clamped(position.z, 0.0, depth),
        }
    }
}
