//! Steering by velocity, and exposure, for eight boids at once.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};

use super::params::Stored;
use super::{Health, Person};
use crate::space::{Batch, NEGLIGIBLE, Rule, Survey, Vectors, count_where, masked};

pub(super) struct Rules<'a> {
    pub(super) settings: &'a Stored,
    pub(super) people: &'a [Person],
    pub(super) tick: u64,
}

impl Rules<'_> {
    /// `-sum of d / |d|^2`, and the number of others in range.
    #[inline(always)]
    fn separate<S: Simd>(&self, batch: &Batch<'_, S>) -> (Vectors<S>, i32x8<S>) {
        let range = self.settings.separation as f32;
        let mut push = Vectors::zero(batch.simd);
        let mut crowd = i32x8::splat(batch.simd, -1);
        let mut sharing = i32x8::splat(batch.simd, 0);
        batch.search(
            range,
            #[inline(always)]
            |other| {
                let near = other.distance_squared.simd_lt(range * range);
                let apart = other.distance_squared.simd_gt(NEGLIGIBLE);
                push = push - other.offset * masked(near & apart, 1.0 / other.distance_squared);
                count_where(&mut crowd, near);
                count_where(&mut sharing, near & !apart);
            },
        );
        (push + batch.tie_break(sharing, self.tick), crowd)
    }

    /// The change of velocity towards full speed along `wanted`, or none if that is zero.
    #[inline(always)]
    fn steer<S: Simd>(
        &self,
        wanted: Vectors<S>,
        velocity: Vectors<S>,
        gain: f32x8<S>,
    ) -> Vectors<S> {
        let way = wanted.unit();
        let change = way * (gain * self.settings.speed as f32) - velocity;
        limit(change, gain * self.settings.max_force as f32).only(way.length_squared().simd_gt(0.0))
    }
}

#[inline(always)]
fn limit<S: Simd>(vector: Vectors<S>, most: f32x8<S>) -> Vectors<S> {
    let length = vector.length_squared().sqrt();
    (vector * (most / length)).where_else(length.simd_gt(most), vector)
}

impl Rule for Rules<'_> {
    fn reach(&self) -> f32 {
        let settings = self.settings;
        settings
            .separation
            .max(settings.alignment)
            .max(settings.cohesion) as f32
    }

    #[inline(always)]
    fn apply<S: Simd>(&self, batch: &Batch<'_, S>) -> (Vectors<S>, Vectors<S>) {
        let (settings, velocity) = (self.settings, batch.motion);
        let sums = batch.sums(settings.alignment as f32, settings.cohesion as f32);
        let (push, crowd) = self.separate(batch);
        let one = f32x8::splat(batch.simd, 1.0);
        let gain = crowd
            .simd_gt(settings.crowd_limit as i32)
            .select(one * settings.crowd_boost as f32, one);
        let change = self.steer(sums.motion, velocity, one)
            + self.steer(sums.offset, velocity, one)
            + self.steer(push, velocity, gain);
        let mut velocity = limit(velocity + change, one * settings.speed as f32);
        for (lane, &id) in batch.ids().iter().enumerate() {
            if self.people[id as usize].health == Health::Quarantined {
                [velocity.x[lane], velocity.y[lane]] = [0.0; 2];
            }
        }
        (batch.position + velocity, velocity)
    }
}

/// Adds one tick's exposure to every healthy boid.
pub(super) struct Exposure<'a> {
    pub(super) range: f32,
    /// What each slot gives off: 0 unless infected and at large, and less behind a mask.
    pub(super) shedding: &'a [f32],
    pub(super) people: &'a mut [Person],
}

impl Survey for Exposure<'_> {
    #[inline(always)]
    fn visit<S: Simd, const D: usize>(&mut self, batch: &Batch<'_, S, D>) {
        let is_healthy = |&id: &u32| self.people[id as usize].health == Health::Healthy;
        if !batch.ids().iter().any(is_healthy) {
            return;
        }
        let mut dose = f32x8::splat(batch.simd, 0.0);
        batch.search(
            self.range,
            #[inline(always)]
            |other| {
                let shedding = self.shedding[other.slot];
                if shedding > 0.0 {
                    let near = other.distance_squared.simd_lt(self.range * self.range);
                    dose += masked(
                        near,
                        shedding / (other.distance_squared + NEGLIGIBLE).sqrt(),
                    );
                }
            },
        );
        for (&id, dose) in batch.ids().iter().zip(dose.to_array()) {
            let person = &mut self.people[id as usize];
            if person.health == Health::Healthy {
                person.exposure += dose * person.lets_through;
            }
        }
    }
}
