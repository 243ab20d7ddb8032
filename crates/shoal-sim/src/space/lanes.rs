//! Eight plane vectors at once.
//!
//! Only operations that IEEE 754 rounds exactly are used, so every instruction set gives the same
//! bits. Everything is `inline(always)`: a function that is not inlined loses the instruction set.

use std::ops::{Add, Mul, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, mask32x8};

pub(crate) const LANES: usize = 8;

/// Vectors with a squared length below this have no direction.
pub(crate) const NEGLIGIBLE: f32 = 1e-12;

#[derive(Clone, Copy)]
pub(crate) struct Vectors<S: Simd> {
    pub(crate) x: f32x8<S>,
    pub(crate) y: f32x8<S>,
}

/// The first eight of `values`. Lanes beyond their end repeat the last.
#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, values: &[f32]) -> f32x8<S> {
    match values.first_chunk::<LANES>() {
        Some(full) => f32x8::load_array_ref(simd, full),
        None => f32x8::load_array(
            simd,
            std::array::from_fn(|lane| values[lane.min(values.len() - 1)]),
        ),
    }
}

/// Writes as many lanes as fit.
#[inline(always)]
pub(super) fn store<T: Copy>(lanes: [T; LANES], to: &mut [T]) {
    match to.first_chunk_mut::<LANES>() {
        Some(full) => *full = lanes,
        None => to.copy_from_slice(&lanes[..to.len()]),
    }
}

/// `values` where `mask` is set, and zero elsewhere.
#[inline(always)]
pub(crate) fn masked<S: Simd>(mask: mask32x8<S>, values: f32x8<S>) -> f32x8<S> {
    (values.bitcast::<i32x8<S>>() & mask.to_vector()).bitcast()
}

#[inline(always)]
pub(crate) fn positive_part<S: Simd>(values: f32x8<S>) -> f32x8<S> {
    masked(values.simd_gt(0.0), values)
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub(crate) fn splat(simd: S, [x, y]: [f32; 2]) -> Self {
        Self {
            x: f32x8::splat(simd, x),
            y: f32x8::splat(simd, y),
        }
    }

    #[inline(always)]
    pub(crate) fn zero(simd: S) -> Self {
        Self::splat(simd, [0.0; 2])
    }

    #[inline(always)]
    pub(crate) fn lane(self, lane: usize) -> [f32; 2] {
        [self.x[lane], self.y[lane]]
    }

    #[inline(always)]
    pub(crate) fn dot(self, other: Self) -> f32x8<S> {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub(crate) fn length_squared(self) -> f32x8<S> {
        self.dot(self)
    }

    /// Turned a quarter circle, from +x towards +y.
    #[inline(always)]
    pub(crate) fn perpendicular(self) -> Self {
        Self {
            x: -self.y,
            y: self.x,
        }
    }

    /// Of length 1, or zero where there is no direction.
    #[inline(always)]
    pub(crate) fn unit(self) -> Self {
        let squared = self.length_squared();
        (self * (1.0 / squared.sqrt())).only(squared.simd_gt(NEGLIGIBLE))
    }

    /// Unchanged where `mask` is set, and zero elsewhere, even where it was not a number.
    #[inline(always)]
    pub(crate) fn only(self, mask: mask32x8<S>) -> Self {
        Self {
            x: masked(mask, self.x),
            y: masked(mask, self.y),
        }
    }

    /// Unchanged where `mask` is set, and `other` elsewhere.
    #[inline(always)]
    pub(crate) fn where_else(self, mask: mask32x8<S>, other: Self) -> Self {
        Self {
            x: mask.select(self.x, other.x),
            y: mask.select(self.y, other.y),
        }
    }
}

impl<S: Simd> Add for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self {
            x: self.x + other.x,
            y: self.y + other.y,
        }
    }
}

impl<S: Simd> Sub for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self {
            x: self.x - other.x,
            y: self.y - other.y,
        }
    }
}

impl<S: Simd, Factor: Copy> Mul<Factor> for Vectors<S>
where
    f32x8<S>: Mul<Factor, Output = f32x8<S>>,
{
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: Factor) -> Self {
        Self {
            x: self.x * factor,
            y: self.y * factor,
        }
    }
}
