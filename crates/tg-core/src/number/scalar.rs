//! The one-lane numbers.

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::{Lanes, Mask, Real, Stored, Words, derived_operators, elementary, table_index};

/// A single-precision number that gives the same bits as any vector lane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct F32(pub f32);

macro_rules! operators {
    ($($trait:ident $method:ident),*) => {$(
        impl $trait for F32 {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div);
derived_operators!([] F32);

impl Neg for F32 {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl From<f64> for F32 {
    #[inline(always)]
    fn from(value: f64) -> Self {
        Self(value as f32)
    }
}

/// The methods that differ between the two precisions only in how the value is reached.
macro_rules! scalar_methods {
    ($float:ty, $wrap:expr, |$number:ident| $value:expr) => {
        type Mask = bool;

        #[inline(always)]
        fn max(self, other: impl Into<Self>) -> Self {
            let other = other.into();
            if self.below(other) { other } else { self }
        }
        #[inline(always)]
        fn min(self, other: impl Into<Self>) -> Self {
            let other = other.into();
            if other.below(self) { other } else { self }
        }
        #[inline(always)]
        fn select(mask: bool, yes: impl Into<Self>, no: impl Into<Self>) -> Self {
            if mask { yes.into() } else { no.into() }
        }
        #[inline(always)]
        fn lookup(self, table: &[f64]) -> Self {
            let $number = self;
            Self::from(table[table_index(f64::from($value), table.len())])
        }
        scalar_methods!(@unary $float, $wrap, |$number| $value,
            abs abs, sqrt sqrt, floor floor, nearest round_ties_even);
        scalar_methods!(@compare |$number| $value, below <, at_most <=, equals ==);
    };
    (@unary $float:ty, $wrap:expr, |$number:ident| $value:expr, $($ours:ident $std:ident),*) => {$(
        #[inline(always)]
        fn $ours(self) -> Self {
            let $number = self;
            $wrap(<$float>::$std($value))
        }
    )*};
    (@compare |$number:ident| $value:expr, $($method:ident $operator:tt),*) => {$(
        #[inline(always)]
        fn $method(self, other: impl Into<Self>) -> bool {
            let value = |$number: Self| $value;
            value(self) $operator value(other.into())
        }
    )*};
}

impl Real for F32 {
    const DOUBLE: bool = false;
    scalar_methods!(f32, F32, |number| number.0);
    elementary::methods!();

    #[inline(always)]
    fn compiled<R>(work: impl FnOnce() -> R) -> R {
        // Without the processor's own instruction, each fused multiply-add is a library call.
        #[cfg(all(target_arch = "x86_64", not(scalar_only)))]
        if let Some(avx2) = fearless_simd::Level::new().as_avx2() {
            return fearless_simd::Simd::vectorize(avx2, work);
        }
        work()
    }

    #[inline(always)]
    fn mul_add(self, factor: impl Into<Self>, addend: impl Into<Self>) -> Self {
        Self(self.0.mul_add(factor.into().0, addend.into().0))
    }
}

impl Real for f64 {
    const DOUBLE: bool = true;
    scalar_methods!(f64, std::convert::identity, |number| number);

    #[inline(always)]
    fn compiled<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
    #[inline(always)]
    fn mul_add(self, factor: impl Into<Self>, addend: impl Into<Self>) -> Self {
        self * factor.into() + addend.into()
    }
    #[inline(always)]
    fn exp(self) -> Self {
        f64::exp(self)
    }
    #[inline(always)]
    fn ln(self) -> Self {
        f64::ln(self)
    }
    #[inline(always)]
    fn sin_cos(self) -> (Self, Self) {
        f64::sin_cos(self)
    }
    #[inline(always)]
    fn atan2(self, x: Self) -> Self {
        f64::atan2(self, x)
    }
}

macro_rules! stored_scalar {
    ($number:ty, $element:ty, $wrap:expr, |$name:ident| $value:expr) => {
        impl Stored for $number {
            type Element = $element;
            const WIDTH: usize = 1;
            #[inline(always)]
            fn load(from: &[$element]) -> Self {
                $wrap(from[0])
            }
            #[inline(always)]
            fn store(self, to: &mut [$element]) {
                let $name = self;
                to[0] = $value;
            }
            #[inline(always)]
            fn splat(value: $element) -> Self {
                $wrap(value)
            }
        }
    };
}
stored_scalar!(F32, f32, F32, |number| number.0);
stored_scalar!(f64, f64, std::convert::identity, |number| number);

impl Lanes for F32 {
    type Words = u32;
    #[inline(always)]
    fn to_words(self) -> u32 {
        self.0.to_bits()
    }
    #[inline(always)]
    fn from_words(words: u32) -> Self {
        Self(f32::from_bits(words))
    }
    #[inline(always)]
    fn interleave(self, other: Self) -> [Self; 2] {
        [self, other]
    }
    #[inline(always)]
    fn deinterleave(self, other: Self) -> [Self; 2] {
        [self, other]
    }
    #[inline(always)]
    fn scatter_four(rows: [&[f32]; 4], to: &mut [f32], _stride: usize) {
        to[..4].copy_from_slice(&rows.map(|row| row[0]));
    }
}

impl Mask for bool {
    #[inline(always)]
    fn any(self) -> bool {
        self
    }
    #[inline(always)]
    fn all(self) -> bool {
        self
    }
}

impl Words for u32 {
    type Mask = bool;
    #[inline(always)]
    fn splat(value: u32) -> Self {
        value
    }
    #[inline(always)]
    fn load(from: &[u32]) -> Self {
        from[0]
    }
    #[inline(always)]
    fn store(self, to: &mut [u32]) {
        to[0] = self;
    }
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.wrapping_add(other)
    }
    #[inline(always)]
    fn left(self, bits: u32) -> Self {
        self << bits
    }
    #[inline(always)]
    fn right(self, bits: u32) -> Self {
        self >> bits
    }
    #[inline(always)]
    fn equals(self, other: Self) -> bool {
        self == other
    }
    #[inline(always)]
    fn below(self, other: Self) -> bool {
        self < other
    }
    #[inline(always)]
    fn select(mask: bool, yes: Self, no: Self) -> Self {
        if mask { yes } else { no }
    }
}
