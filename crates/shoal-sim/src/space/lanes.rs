//! Eight vectors at once.
//!
//! Only operations that IEEE 754 rounds exactly are used, so every instruction set gives the same
//! bits. Everything is `inline(always)`: a function that is not inlined loses the instruction set.

use std::ops::{Add, Mul, Range, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, mask32x8};

pub(crate) const LANES: usize = 8;

/// Vectors with a squared length below this have no direction.
pub(crate) const NEGLIGIBLE: f32 = 1e-12;

/// In `D` dimensions. In two, `z` means nothing.
#[derive(Clone, Copy)]
pub(crate) struct Vectors<S: Simd, const D: usize = 2> {
    pub(crate) x: f32x8<S>,
    pub(crate) y: f32x8<S>,
    pub(crate) z: f32x8<S>,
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

/// AVX-512 can leave lanes out of an addition, which saves clearing them first.
#[inline(always)]
fn has_masked_addition<S: Simd>() -> bool {
    <S::f32s as SimdBase<S>>::LEN == 16
}

/// Adds `values` where `mask` is set. A sum that began at zero gets the same bits either way.
#[inline(always)]
fn add_where<S: Simd>(sum: f32x8<S>, mask: mask32x8<S>, values: f32x8<S>) -> f32x8<S> {
    match has_masked_addition::<S>() {
        true => mask.select(sum + values, sum),
        false => sum + masked(mask, values),
    }
}

/// Adds one where `mask` is set.
#[inline(always)]
pub(crate) fn count_where<S: Simd>(count: &mut i32x8<S>, mask: mask32x8<S>) {
    *count = match has_masked_addition::<S>() {
        true => mask.select(*count + 1, *count),
        // A set mask is -1.
        false => *count - mask.to_vector(),
    };
}

/// Unlike `min` and `max`, it treats zero's sign alike on every instruction set.
#[inline(always)]
pub(crate) fn clamped<S: Simd>(values: f32x8<S>, least: f32, most: f32) -> f32x8<S> {
    let raised = values
        .simd_lt(least)
        .select(f32x8::splat(values.simd, least), values);
    values
        .simd_gt(most)
        .select(f32x8::splat(values.simd, most), raised)
}

#[inline(always)]
pub(crate) fn positive_part<S: Simd>(values: f32x8<S>) -> f32x8<S> {
    masked(values.simd_gt(0.0), values)
}

impl<S: Simd, const D: usize> Vectors<S, D> {
    #[inline(always)]
    pub(crate) fn splat(simd: S, [x, y, z]: [f32; 3]) -> Self {
        Self {
            x: f32x8::splat(simd, x),
            y: f32x8::splat(simd, y),
            z: f32x8::splat(simd, z),
        }
    }

    #[inline(always)]
    pub(crate) fn zero(simd: S) -> Self {
        Self::splat(simd, [0.0; 3])
    }

    /// Up to eight slots of each column. Spare lanes repeat the last.
    #[inline(always)]
    pub(super) fn load(simd: S, [x, y, z]: &[Vec<f32>; 3], slots: Range<usize>) -> Self {
        Self {
            x: load(simd, &x[slots.clone()]),
            y: load(simd, &y[slots.clone()]),
            z: match D {
                3 => load(simd, &z[slots.clone()]),
                _ => f32x8::splat(simd, 0.0),
            },
        }
    }

    /// Lets the compiler drop all work on `z` in a plane.
    #[inline(always)]
    fn depth_or_same(self, z: f32x8<S>) -> f32x8<S> {
        if D == 3 { z } else { self.z }
    }

    #[inline(always)]
    pub(crate) fn lane(self, lane: usize) -> [f32; 3] {
        [
            self.x[lane],
            self.y[lane],
            if D == 3 { self.z[lane] } else { 0.0 },
        ]
    }

    #[inline(always)]
    pub(crate) fn set_lane(&mut self, lane: usize, vector: [f32; 3]) {
        [self.x[lane], self.y[lane], self.z[lane]] = vector;
    }

    #[inline(always)]
    pub(crate) fn dot(self, other: Self) -> f32x8<S> {
        let level = self.x * other.x + self.y * other.y;
        if D == 3 {
            level + self.z * other.z
        } else {
            level
        }
    }

    #[inline(always)]
    pub(crate) fn length_squared(self) -> f32x8<S> {
        self.dot(self)
    }

    /// An offset, by the shortest way in a world that wraps.
    #[inline(always)]
    pub(super) fn shortest(mut self, [width, height, depth]: [f32; 3]) -> Self {
        self.x -= (self.x * (1.0 / width)).round_ties_even() * width;
        self.y -= (self.y * (1.0 / height)).round_ties_even() * height;
        self.z -= (self.z * (1.0 / depth)).round_ties_even() * depth;
        self
    }

    /// Without its depth.
    #[inline(always)]
    pub(crate) fn level(self) -> Self {
        Self {
            z: f32x8::splat(self.z.simd, 0.0),
            ..self
        }
    }

    /// Level, and turned a quarter circle from +x towards +y.
    #[inline(always)]
    pub(crate) fn perpendicular(self) -> Self {
        Self {
            x: -self.y,
            y: self.x,
            ..self.level()
        }
    }

    /// Of length 1, or zero where there is no direction.
    #[inline(always)]
    pub(crate) fn unit(self) -> Self {
        let squared = self.length_squared();
        (self * (1.0 / squared.sqrt())).only(squared.simd_gt(NEGLIGIBLE))
    }

    /// Of length 1, or `other` where there is no direction.
    #[inline(always)]
    pub(crate) fn unit_or(self, other: Self) -> Self {
        let squared = self.length_squared();
        (self * (1.0 / squared.sqrt())).where_else(squared.simd_gt(NEGLIGIBLE), other)
    }

    /// A heading, turned towards `wanted` by at most the angle with this cosine and sine. Where
    /// nothing is wanted it stays.
    #[inline(always)]
    pub(crate) fn turned_towards(self, wanted: Self, [cos, sin]: [f32; 2]) -> Self {
        let (wanted, level_side) = (wanted.unit(), self.perpendicular());
        let along = self.dot(wanted);
        let sharpest = if D == 3 {
            let any_side = level_side.unit_or(Self::splat(self.x.simd, [1.0, 0.0, 0.0]));
            self * cos + (wanted - self * along).unit_or(any_side) * sin
        } else {
            (self * cos + level_side * sin).where_else(
                level_side.dot(wanted).simd_ge(0.0),
                self * cos - level_side * sin,
            )
        };
        wanted
            .where_else(along.simd_gt(cos), sharpest.unit())
            .where_else(wanted.length_squared().simd_gt(0.0), self)
    }

    /// Unchanged where `mask` is set, and zero elsewhere, even where it was not a number.
    #[inline(always)]
    pub(crate) fn only(self, mask: mask32x8<S>) -> Self {
        Self {
            x: masked(mask, self.x),
            y: masked(mask, self.y),
            z: self.depth_or_same(masked(mask, self.z)),
        }
    }

    /// Adds `other` to a sum where `mask` is set.
    #[inline(always)]
    pub(crate) fn add_where(&mut self, mask: mask32x8<S>, other: Self) {
        self.x = add_where(self.x, mask, other.x);
        self.y = add_where(self.y, mask, other.y);
        self.z = self.depth_or_same(add_where(self.z, mask, other.z));
    }

    /// Unchanged where `mask` is set, and `other` elsewhere.
    #[inline(always)]
    pub(crate) fn where_else(self, mask: mask32x8<S>, other: Self) -> Self {
        Self {
            x: mask.select(self.x, other.x),
            y: mask.select(self.y, other.y),
            z: self.depth_or_same(mask.select(self.z, other.z)),
        }
    }
}

impl<S: Simd, const D: usize> Add for Vectors<S, D> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self {
            x: self.x + other.x,
            y: self.y + other.y,
            z: self.depth_or_same(self.z + other.z),
        }
    }
}

impl<S: Simd, const D: usize> Sub for Vectors<S, D> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self {
            x: self.x - other.x,
            y: self.y - other.y,
            z: self.depth_or_same(self.z - other.z),
        }
    }
}

impl<S: Simd, const D: usize, Factor: Copy> Mul<Factor> for Vectors<S, D>
where
    f32x8<S>: Mul<Factor, Output = f32x8<S>>,
{
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: Factor) -> Self {
        Self {
            x: self.x * factor,
            y: self.y * factor,
            z: self.depth_or_same(self.z * factor),
        }
    }
}
