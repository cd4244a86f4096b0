//! Angles that carry their sine and cosine, so that sums of them need no more trigonometry.

use tg_core::prelude::*;

/// Below this slope, three terms of a series give its angle to single precision.
const GENTLE_SLOPE: f64 = 1.0 / 16.0;

/// An angle with its sine and cosine.
#[derive(Clone, Copy, Debug)]
pub struct Angle<S> {
    /// The angle itself.
    pub radians: S,
    /// Its sine.
    pub sin: S,
    /// Its cosine.
    pub cos: S,
}

impl<S: Real> Angle<S> {
    /// The angle of `radians`.
    #[inline(always)]
    pub fn new(radians: S) -> Self {
        let (sin, cos) = radians.sin_cos();
        Self { radians, sin, cos }
    }

    /// The same angle in every lane, with its sine and cosine worked out in double precision.
    #[inline(always)]
    pub fn constant(radians: f64) -> Self {
        Self { radians: radians.into(), sin: radians.sin().into(), cos: radians.cos().into() }
    }

    /// The angle whose tangent is `slope`.
    #[inline(always)]
    pub fn of_slope(slope: S) -> Self {
        let squared = slope.square();
        let mut radians = slope * squared.polynomial([1.0, -1.0 / 3.0, 1.0 / 5.0]);
        let mut cos = squared.polynomial([1.0, -1.0 / 2.0, 3.0 / 8.0]);
        let gentle = squared.below(if S::DOUBLE { 0.0 } else { GENTLE_SLOPE * GENTLE_SLOPE });
        if !gentle.all() {
            radians = S::select(gentle, radians, slope.atan2(S::from(1.0)));
            cos = S::select(gentle, cos, (squared + 1.0).sqrt().recip());
        }
        Self { radians, sin: slope * cos, cos }
    }

    /// This angle plus `other`.
    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        let [cos, sin] = other.rotate([self.cos, self.sin]);
        Self { radians: self.radians + other.radians, sin, cos }
    }

    /// This angle less `other`.
    #[inline(always)]
    pub fn minus(self, other: Self) -> Self {
        let [cos, sin] = other.unrotate([self.cos, self.sin]);
        Self { radians: self.radians - other.radians, sin, cos }
    }

    /// A vector turned anticlockwise by this angle.
    #[inline(always)]
    pub fn rotate(self, [x, y]: [S; 2]) -> [S; 2] {
        [x.mul_add(self.cos, -(y * self.sin)), y.mul_add(self.cos, x * self.sin)]
    }

    /// A vector's components along this direction and to its left.
    #[inline(always)]
    pub fn unrotate(self, [x, y]: [S; 2]) -> [S; 2] {
        [x.mul_add(self.cos, y * self.sin), y.mul_add(self.cos, -(x * self.sin))]
    }
}
