//! The number types that one generic step runs as.
//!
//! | type | used by |
//! |---|---|
//! | vector lanes (private) | the batch, sampling planners, line searches |
//! | [`F32`] | the single environment: the same bits as any lane |
//! | `f64` | comparison with the reference, physics tests |
//! | [`Dual`] | exact derivatives |

mod dual;
mod elementary;
mod isa;
mod lanes;
mod scalar;
#[cfg(test)]
mod tests;

use std::f64::consts::TAU;
use std::fmt::Debug;
use std::ops::{
    Add, AddAssign, BitAnd, BitOr, BitXor, Div, Mul, MulAssign, Neg, Not, Sub, SubAssign,
};

pub use dual::{Dual, Scales};
pub use isa::{Isa, OnLanes};
pub use scalar::F32;

/// A number that physics is written in.
///
/// Code generic over `Real` must be marked `#[inline(always)]`, closures included, up to the
/// nearest [`Real::compiled`]: only inlined code gains the processor's vector instructions.
///
/// Single-precision `exp` saturates outside −87 to 88, and `sin_cos` is accurate up to 1e5 rad.
pub trait Real:
    Copy
    + Debug
    + Send
    + Sync
    + 'static
    + From<f64>
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f64, Output = Self>
    + Sub<f64, Output = Self>
    + Mul<f64, Output = Self>
    + Div<f64, Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
{
    /// The result of a comparison: one truth value per lane.
    type Mask: Mask;
    /// Whether this is double precision, for choosing iteration counts and cut-offs.
    const DOUBLE: bool;

    /// Runs `work` with the instructions that this type needs.
    ///
    /// `#[inline(never)] fn f<S: Real>() { S::compiled(#[inline(always)] || ...) }` is compiled
    /// once per number type, however many tasks call it.
    fn compiled<R>(work: impl FnOnce() -> R) -> R;

    /// `self · factor + addend`, fused in single precision.
    fn mul_add(self, factor: impl Into<Self>, addend: impl Into<Self>) -> Self;
    /// The larger value. A NaN in `self` passes through, and a tie keeps the slope of `self`.
    fn max(self, other: impl Into<Self>) -> Self;
    /// The smaller value. A NaN in `self` passes through, and a tie keeps the slope of `self`.
    fn min(self, other: impl Into<Self>) -> Self;
    /// The magnitude.
    fn abs(self) -> Self;
    /// The square root. Its slope at zero is taken as zero.
    fn sqrt(self) -> Self;
    /// The largest integer not above `self`.
    fn floor(self) -> Self;
    /// The nearest integer, ties to even.
    fn nearest(self) -> Self;
    /// The exponential.
    fn exp(self) -> Self;
    /// The natural logarithm of a positive number.
    fn ln(self) -> Self;
    /// Sine and cosine of an angle in radians.
    fn sin_cos(self) -> (Self, Self);
    /// The angle of the point (`x`, `self`), in radians; zero at the origin.
    fn atan2(self, x: Self) -> Self;
    /// `self < other`.
    fn below(self, other: impl Into<Self>) -> Self::Mask;
    /// `self ≤ other`.
    fn at_most(self, other: impl Into<Self>) -> Self::Mask;
    /// `self = other`.
    fn equals(self, other: impl Into<Self>) -> Self::Mask;
    /// `yes` where `mask` holds and `no` elsewhere.
    fn select(mask: Self::Mask, yes: impl Into<Self>, no: impl Into<Self>) -> Self;
    /// The entry of `table` that the whole number `self` indexes, held within the table's ends.
    fn lookup(self, table: &[f64]) -> Self;

    /// The same value with no slope: iterate on frozen values, then take one live Newton step.
    #[inline(always)]
    fn frozen(self) -> Self {
        self
    }

    /// `self > other`.
    #[inline(always)]
    fn above(self, other: impl Into<Self>) -> Self::Mask {
        other.into().below(self)
    }

    /// `self ≥ other`.
    #[inline(always)]
    fn at_least(self, other: impl Into<Self>) -> Self::Mask {
        other.into().at_most(self)
    }

    /// `self` held between `low` and `high`. A NaN passes through.
    #[inline(always)]
    fn clip(self, low: impl Into<Self>, high: impl Into<Self>) -> Self {
        self.max(low).min(high)
    }

    /// `self²`.
    #[inline(always)]
    fn square(self) -> Self {
        self * self
    }

    /// `1 / self`.
    #[inline(always)]
    fn recip(self) -> Self {
        Self::from(1.0) / self
    }

    /// `1 − self`.
    #[inline(always)]
    fn complement(self) -> Self {
        Self::from(1.0) - self
    }

    /// The same angle within ±π.
    #[inline(always)]
    fn wrapped(self) -> Self {
        (self * (1.0 / TAU)).nearest().mul_add(-TAU, self)
    }

    /// The polynomial with these coefficients, lowest power first.
    #[inline(always)]
    fn polynomial<const N: usize>(self, coefficients: [impl Into<Self> + Copy; N]) -> Self {
        const { assert!(N >= 1 && N <= 12, "a polynomial has 1 to 12 terms") };
        let (mut terms, mut len, mut x) = ([self; N], N, self);
        for power in 0..N {
            terms[power] = coefficients[power].into();
        }
        // Estrin's scheme: pairing terms halves the chain of dependent steps.
        for _ in 0..2 {
            if len > 3 {
                for pair in 0..len.div_ceil(2) {
                    let (low, high) = (2 * pair, 2 * pair + 1);
                    terms[pair] =
                        if high < len { terms[high].mul_add(x, terms[low]) } else { terms[low] };
                }
                (len, x) = (len.div_ceil(2), x * x);
            }
        }
        let mut sum = terms[len - 1];
        for step in 1..len {
            sum = sum.mul_add(x, terms[len - 1 - step]);
        }
        sum
    }

    /// The choice that the whole number `self` indexes, held within the ends.
    #[inline(always)]
    fn pick<const N: usize>(self, choices: &[Self; N]) -> Self {
        let mut chosen = choices[0];
        for index in 1..N {
            chosen = Self::select(self.at_least(index as f64), choices[index], chosen);
        }
        chosen
    }
}

/// One truth value per lane.
///
/// A shortcut taken on [`Mask::all`] or [`Mask::any`] must give exactly the bits of the long way,
/// or a lane's result would depend on its neighbours.
pub trait Mask: Copy + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self> {
    /// Whether any lane holds.
    fn any(self) -> bool;
    /// Whether every lane holds.
    fn all(self) -> bool;
}

/// A number that is kept in slices, as `WIDTH` consecutive elements.
pub trait Stored: Real {
    /// `f32` or `f64`.
    type Element: Copy + Default + 'static;
    /// The number of lanes.
    const WIDTH: usize;
    /// Reads the first `WIDTH` elements.
    fn load(from: &[Self::Element]) -> Self;
    /// Writes the first `WIDTH` elements.
    fn store(self, to: &mut [Self::Element]);
    /// The same value in every lane.
    fn splat(value: Self::Element) -> Self;
}

/// Single-precision lanes, with the integer lanes that random numbers are made in.
pub trait Lanes: Stored<Element = f32> {
    /// As many `u32` lanes.
    type Words: Words<Mask = Self::Mask>;
    /// The bits of each lane.
    fn to_words(self) -> Self::Words;
    /// The lanes that have these bits.
    fn from_words(words: Self::Words) -> Self;
    /// The lanes of `self` and `other` in turn: the first half of them, then the second.
    fn interleave(self, other: Self) -> [Self; 2];
    /// The inverse of [`Lanes::interleave`].
    fn deinterleave(self, other: Self) -> [Self; 2];
    /// Writes four rows as four consecutive values per lane, lane after lane, `stride` apart.
    fn scatter_four(rows: [&[f32]; 4], to: &mut [f32], stride: usize);
}

/// `u32` lanes.
pub trait Words:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    /// The result of a comparison.
    type Mask: Mask;
    /// The same value in every lane.
    fn splat(value: u32) -> Self;
    /// Reads one value per lane.
    fn load(from: &[u32]) -> Self;
    /// Writes one value per lane.
    fn store(self, to: &mut [u32]);
    /// The wrapping sum.
    fn plus(self, other: Self) -> Self;
    /// Shifted towards the high bits.
    fn left(self, bits: u32) -> Self;
    /// Shifted towards the low bits.
    fn right(self, bits: u32) -> Self;
    /// `self = other`.
    fn equals(self, other: Self) -> Self::Mask;
    /// `self < other`.
    fn below(self, other: Self) -> Self::Mask;
    /// `yes` where `mask` holds and `no` elsewhere.
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;
}

/// Derives the operators with `f64` and the assigning operators from the four basic ones.
macro_rules! derived_operators {
    ([$($generics:tt)*] $number:ty) => {
        derived_operators!(@mixed [$($generics)*] $number, Add add);
        derived_operators!(@mixed [$($generics)*] $number, Sub sub);
        derived_operators!(@mixed [$($generics)*] $number, Mul mul);
        derived_operators!(@mixed [$($generics)*] $number, Div div);
        derived_operators!(@assign [$($generics)*] $number, AddAssign add_assign +);
        derived_operators!(@assign [$($generics)*] $number, SubAssign sub_assign -);
        derived_operators!(@assign [$($generics)*] $number, MulAssign mul_assign *);
    };
    (@mixed [$($generics:tt)*] $number:ty, $trait:ident $method:ident) => {
        impl<$($generics)*> std::ops::$trait<f64> for $number {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: f64) -> Self {
                std::ops::$trait::$method(self, Self::from(other))
            }
        }
    };
    (@assign [$($generics:tt)*] $number:ty, $trait:ident $method:ident $operator:tt) => {
        impl<$($generics)*> std::ops::$trait for $number {
            #[inline(always)]
            fn $method(&mut self, other: Self) {
                *self = *self $operator other;
            }
        }
    };
}
use derived_operators;

/// The position in a table of `len` entries that a lane's value indexes.
#[inline(always)]
fn table_index(value: f64, len: usize) -> usize {
    (value as usize).min(len - 1)
}
