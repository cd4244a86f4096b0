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

/// The angle within ±π that has this sine and cosine.
#[inline(always)]
pub fn angle_of<S: Real>(sin: S, cos: S) -> S {
    let series = sin * sin.square().polynomial([1.0, 1.0 / 6.0, 3.0 / 40.0, 15.0 / 336.0]);
    series_or_arctangent(cos.above(0.98), series, sin, cos)
}

/// The angle whose tangent is `slope`.
#[inline(always)]
pub fn angle_of_slope<S: Real>(slope: S) -> S {
    let squared = slope.square();
    let series = slope * squared.polynomial([1.0, -1.0 / 3.0, 1.0 / 5.0]);
    series_or_arctangent(squared.below(0.005), series, slope, S::from(1.0))
}

/// The angle of the point (`x`, `y`), which `series` gives to single precision where it is `small`.
#[inline(always)]
fn series_or_arctangent<S: Real>(small: S::Mask, series: S, y: S, x: S) -> S {
    if S::DOUBLE {
        y.atan2(x)
    } else if small.all() {
        series
    } else {
        std::hint::cold_path();
        S::select(small, series, y.atan2(x))
    }
}
