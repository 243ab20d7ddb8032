//! Random numbers that do not depend on the platform or on a library's sampling methods.

use std::f32::consts::TAU;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

pub(crate) struct Random(ChaCha8Rng);

impl Random {
    /// Each purpose takes its own `stream`, so that changing one setting leaves other draws alone.
    pub(crate) fn new(seed: u64, stream: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        let mut generator = ChaCha8Rng::from_seed(key);
        generator.set_stream(stream);
        Self(generator)
    }

    /// Uniform from 0 up to, but not including, 1.
    pub(crate) fn unit(&mut self) -> f32 {
        (self.0.next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    pub(crate) fn angle(&mut self) -> f32 {
        TAU * self.unit()
    }

    pub(crate) fn point_in(&mut self, [width, height]: [f32; 2]) -> [f32; 2] {
        [width * self.unit(), height * self.unit()]
    }
}

/// The unit vector at `angle` radians.
pub(crate) fn direction(angle: f32) -> [f32; 2] {
    [libm::cosf(angle), libm::sinf(angle)]
}

/// A unit vector that differs from boid to boid and from tick to tick.
#[cold]
pub(crate) fn scatter(id: u32, tick: u64) -> [f32; 2] {
    let bits = crate::hash::Hash(tick).with(0).with(id.into()).0 >> 40;
    direction(TAU * bits as f32 / (1 << 24) as f32)
}
