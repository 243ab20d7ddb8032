//! The parts of steering that the models have in common.

use fearless_simd::i32x8;
use fearless_simd::prelude::*;

use super::{Batch, Vectors, count_where};
use crate::random::scatter;

/// Sums over each lane's neighbours, leaving out the boid itself.
#[derive(Clone, Copy)]
pub(crate) struct Sums<S: Simd, const D: usize = 2> {
    /// Of motion, within the range of alignment.
    pub(crate) motion: Vectors<S, D>,
    /// Of boids, within the range of alignment.
    pub(crate) aligned: i32x8<S>,
    /// Of offsets, within the range of cohesion.
    pub(crate) offset: Vectors<S, D>,
}

impl<S: Simd, const D: usize> Batch<'_, S, D> {
    #[inline(always)]
    pub(crate) fn sums(&self, alignment: f32, cohesion: f32) -> Sums<S, D> {
        let (alignment_squared, cohesion_squared) = (alignment * alignment, cohesion * cohesion);
        let none = Sums {
            motion: Vectors::zero(self.simd),
            aligned: i32x8::splat(self.simd, 0),
            offset: Vectors::zero(self.simd),
        };
        let mut sums = self.fold(
            alignment.max(cohesion),
            none,
            #[inline(always)]
            move |sums, other| {
                let aligns = other.distance_squared.simd_lt(alignment_squared);
                let coheres = other.distance_squared.simd_lt(cohesion_squared);
                sums.motion.add_where(aligns, other.motion);
                count_where(&mut sums.aligned, aligns);
                sums.offset.add_where(coheres, other.offset);
            },
        );
        // Taking each boid out of its own sums here is cheaper than a test in the loop.
        if alignment_squared > 0.0 {
            sums.motion = sums.motion - self.motion;
            sums.aligned -= 1;
        }
        sums
    }

    /// Boids at one point give each other no direction to part in, so each gets a push of one for
    /// every other, in a direction drawn from its id and the tick. `sharing` counts the boid itself.
    #[inline(always)]
    pub(crate) fn tie_break(&self, sharing: i32x8<S>, tick: u64) -> Vectors<S, D> {
        let mut push = Vectors::zero(self.simd);
        if sharing.simd_gt(1).any_true() {
            for (lane, &id) in self.ids().iter().enumerate() {
                let others = (sharing[lane] - 1).max(0) as f32;
                let [x, y] = scatter(id, tick).map(|part| part * others);
                push.set_lane(lane, [x, y, 0.0]);
            }
        }
        push
    }
}
