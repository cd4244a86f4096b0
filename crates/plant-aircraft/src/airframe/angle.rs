//! Angles that carry their sine and cosine, and quick ways to the small angles of normal flight.

use tg_core::prelude::*;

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

/// The angle of a direction, by a series that holds to single precision where it is small.
#[derive(Clone, Copy)]
pub struct Small<S: Real> {
    /// The series' value.
    pub series: S,
    /// The lanes in which it holds.
    pub holds: S::Mask,
    direction: [S; 2],
}

impl<S: Real> Small<S> {
    /// The angle of a `direction`, given one over its length.
    #[inline(always)]
    pub fn of(direction: [S; 2], per_length: S) -> Self {
        let [cos, sin] = [direction[0] * per_length, direction[1] * per_length];
        let series = sin * sin.square().polynomial([1.0, 1.0 / 6.0, 3.0 / 40.0, 15.0 / 336.0]);
        Self { series, holds: cos.above(0.98), direction }
    }

    /// The angle whose tangent is `slope`.
    #[inline(always)]
    pub fn of_slope(slope: S) -> Self {
        let squared = slope.square();
        let series = slope * squared.polynomial([1.0, -1.0 / 3.0, 1.0 / 5.0]);
        Self { series, holds: squared.below(0.005), direction: [S::from(1.0), slope] }
    }

    /// The angle within ±π, however large.
    #[inline(always)]
    pub fn anywhere(self) -> S {
        if !S::DOUBLE && self.holds.all() {
            return self.series;
        }
        let angle = self.direction[1].atan2(self.direction[0]);
        if S::DOUBLE { angle } else { S::select(self.holds, self.series, angle) }
    }
}
