//! Random numbers that do not depend on the platform or on a library's sampling methods.

use std::f32::consts::TAU;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

#[derive(Clone, Debug)]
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

    /// With mean 1.
    pub(crate) fn exponential(&mut self) -> f32 {
        -libm::logf(1.0 - self.unit())
    }

    pub(crate) fn normal(&mut self) -> f32 {
        (2.0 * self.exponential()).sqrt() * libm::cosf(self.angle())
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

/// A unit vector in space, from a hash. Every direction is as likely as any other.
pub(crate) fn on_sphere(bits: u64) -> [f32; 3] {
    let [turn, height] =
        [40, 16].map(|shift| (bits >> shift & 0xff_ffff) as f32 / (1 << 24) as f32);
    let z = 2.0 * height - 1.0;
    let [x, y] = direction(TAU * turn).map(|part| part * (1.0 - z * z).sqrt());
    [x, y, z]
}

/// Nearly a standard normal, from a hash's four quarters.
#[inline]
pub(crate) fn normal_of(bits: u64) -> f32 {
    let sum: u64 = (0..4).map(|quarter| bits >> (16 * quarter) & 0xffff).sum();
    (sum as f32 / 65_535.0 - 2.0) * 1.732_050_8
}

/// A factor with mean 1 and this coefficient of variation, given a standard normal.
#[derive(Clone, Copy)]
pub(crate) struct LogNormal(f32);

impl LogNormal {
    pub(crate) fn new(variation: f64) -> Self {
        Self(libm::log1p(variation * variation).sqrt() as f32)
    }

    pub(crate) fn at(self, normal: f32) -> f32 {
        libm::expf(self.0 * (normal.clamp(-3.0, 3.0) - 0.5 * self.0))
    }
}
