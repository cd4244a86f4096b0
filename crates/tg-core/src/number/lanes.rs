//! Vector lanes: two native vectors side by side, so that one hides the other's latency.
#![cfg(all(any(target_arch = "x86_64", target_arch = "aarch64"), not(scalar_only)))]

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Sub};

use fearless_simd::f32x4;
use fearless_simd::prelude::*;

use super::{Lanes, Mask, Real, Stored, Words, derived_operators, elementary, table_index};

/// An instruction set that lanes are compiled for.
pub trait Backend: Simd {
    /// Proof that the processor has these instructions.
    fn proof() -> Self;
}

// `S::from(constant)` has no vector at hand to take the proof from, and asking the processor again
// costs an atomic load per constant (docs/architecture.md has the measurement).
macro_rules! backend {
    ($token:ty) => {
        impl Backend for $token {
            #[inline(always)]
            #[allow(unsafe_code, unused_unsafe)]
            fn proof() -> Self {
                // SAFETY: `Vectors` is private to this module's parent, which names it only in
                // `Isa`, and an `Isa` holds the proof that detection returned.
                unsafe { Self::assume_supported() }
            }
        }
    };
}
#[cfg(target_arch = "x86_64")]
backend!(fearless_simd::Avx2);
#[cfg(target_arch = "x86_64")]
backend!(fearless_simd::Avx512);
#[cfg(target_arch = "aarch64")]
backend!(fearless_simd::Neon);

#[derive(Clone, Copy, Debug)]
pub struct Vectors<B: Backend>(B::f32s, B::f32s);
#[derive(Clone, Copy)]
pub struct Masks<B: Backend>(B::mask32s, B::mask32s);
#[derive(Clone, Copy)]
pub struct WordVectors<B: Backend>(B::u32s, B::u32s);

macro_rules! operators {
    ($pair:ident: $($trait:ident $method:ident),*) => {$(
        impl<B: Backend> $trait for $pair<B> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0), self.1.$method(other.1))
            }
        }
    )*};
}
operators!(Vectors: Add add, Sub sub, Mul mul, Div div);
operators!(Masks: BitAnd bitand, BitOr bitor);
operators!(WordVectors: BitAnd bitand, BitOr bitor, BitXor bitxor);
derived_operators!([B: Backend] Vectors<B>);

macro_rules! unary {
    ($($ours:ident $theirs:ident),*) => {$(
        #[inline(always)]
        fn $ours(self) -> Self {
            Self(self.0.$theirs(), self.1.$theirs())
        }
    )*};
}

macro_rules! comparisons {
    ($other:ty: $($ours:ident $theirs:ident),*) => {$(
        #[inline(always)]
        fn $ours(self, other: $other) -> Masks<B> {
            let other: Self = other.into();
            Masks(self.0.$theirs(other.0), self.1.$theirs(other.1))
        }
    )*};
}

// Subtracting zero compiles to nothing, but makes the value a vector in a register. Without it, a
// large state is copied as bytes through a misaligned temporary on the stack.
macro_rules! memory {
    ($vector:ty, $element:ty) => {
        #[inline(always)]
        fn load(from: &[$element]) -> Self {
            let (low, high) = from[..2 * <$vector>::LEN].split_at(<$vector>::LEN);
            let zero = <$element>::default();
            Self(
                <$vector>::from_slice(B::proof(), low) - zero,
                <$vector>::from_slice(B::proof(), high) - zero,
            )
        }
        #[inline(always)]
        fn store(self, to: &mut [$element]) {
            let (low, high) = to[..2 * <$vector>::LEN].split_at_mut(<$vector>::LEN);
            (self.0 - <$element>::default()).store_slice(low);
            (self.1 - <$element>::default()).store_slice(high);
        }
        #[inline(always)]
        fn splat(value: $element) -> Self {
            let vector = <$vector>::splat(B::proof(), value);
            Self(vector, vector)
        }
    };
}

impl<B: Backend> Neg for Vectors<B> {
    type Output = Self;
    unary!(neg neg);
}

impl<B: Backend> Not for Masks<B> {
    type Output = Self;
    unary!(not not);
}

impl<B: Backend> From<f64> for Vectors<B> {
    #[inline(always)]
    fn from(value: f64) -> Self {
        Self::splat(value as f32)
    }
}

impl<B: Backend> Real for Vectors<B> {
    type Mask = Masks<B>;
    const DOUBLE: bool = false;
    unary!(abs abs, sqrt sqrt, floor floor, nearest round_ties_even);
    comparisons!(impl Into<Self>: below simd_lt, at_most simd_le, equals simd_eq);
    elementary::methods!();

    #[inline(always)]
    fn compiled<R>(work: impl FnOnce() -> R) -> R {
        B::proof().vectorize(work)
    }

    #[inline(always)]
    fn mul_add(self, factor: impl Into<Self>, addend: impl Into<Self>) -> Self {
        let (factor, addend) = (factor.into(), addend.into());
        Self(self.0.mul_add_precise(factor.0, addend.0), self.1.mul_add_precise(factor.1, addend.1))
    }

    // x86 returns its second operand on a tie or a NaN, as the scalar does; Arm does not.
    #[inline(always)]
    fn max(self, other: impl Into<Self>) -> Self {
        let other = other.into();
        if cfg!(target_arch = "x86_64") {
            Self(other.0.max(self.0), other.1.max(self.1))
        } else {
            Self::select(self.below(other), other, self)
        }
    }

    #[inline(always)]
    fn min(self, other: impl Into<Self>) -> Self {
        let other = other.into();
        if cfg!(target_arch = "x86_64") {
            Self(other.0.min(self.0), other.1.min(self.1))
        } else {
            Self::select(other.below(self), other, self)
        }
    }

    #[inline(always)]
    fn select(mask: Masks<B>, yes: impl Into<Self>, no: impl Into<Self>) -> Self {
        let (yes, no) = (yes.into(), no.into());
        Self(mask.0.select(yes.0, no.0), mask.1.select(yes.1, no.1))
    }

    #[inline(always)]
    fn lookup(self, table: &[f64]) -> Self {
        let mut lanes = [0.0; super::Isa::WIDEST];
        self.store(&mut lanes);
        for lane in &mut lanes[..Self::WIDTH] {
            *lane = table[table_index(f64::from(*lane), table.len())] as f32;
        }
        Self::load(&lanes)
    }
}

impl<B: Backend> Stored for Vectors<B> {
    type Element = f32;
    const WIDTH: usize = 2 * B::f32s::LEN;
    memory!(B::f32s, f32);
}

impl<B: Backend> Lanes for Vectors<B> {
    type Words = WordVectors<B>;

    #[inline(always)]
    fn to_words(self) -> WordVectors<B> {
        WordVectors(self.0.to_bits(), self.1.to_bits())
    }

    #[inline(always)]
    fn from_words(words: WordVectors<B>) -> Self {
        Self(B::f32s::from_bits(words.0), B::f32s::from_bits(words.1))
    }

    #[inline(always)]
    fn interleave(self, other: Self) -> [Self; 2] {
        let (low, high) = (self.0.interleave(other.0), self.1.interleave(other.1));
        [Self(low.0, low.1), Self(high.0, high.1)]
    }

    #[inline(always)]
    fn deinterleave(self, other: Self) -> [Self; 2] {
        let (low, high) = (self.0.deinterleave(self.1), other.0.deinterleave(other.1));
        [Self(low.0, high.0), Self(low.1, high.1)]
    }

    #[inline(always)]
    fn scatter_four(rows: [&[f32]; 4], to: &mut [f32], stride: usize) {
        // With both of these known, no store below needs a check of its own.
        let stride = stride.min(u32::MAX as usize);
        let to = &mut to[..(Self::WIDTH - 1) * stride + 4];
        for quarter in 0..Self::WIDTH / 4 {
            let mut fours = [f32x4::splat(B::proof(), 0.0); 4];
            for row in 0..4 {
                fours[row] = f32x4::from_slice(B::proof(), &rows[row][4 * quarter..][..4]);
            }
            let [a, b, c, d] = fours;
            let ((ac_low, ac_high), (bd_low, bd_high)) = (a.interleave(c), b.interleave(d));
            let (low, high) = (ac_low.interleave(bd_low), ac_high.interleave(bd_high));
            let lanes = [low.0, low.1, high.0, high.1];
            for lane in 0..4 {
                let first = (4 * quarter + lane) * stride;
                lanes[lane].store_slice(&mut to[first..first + 4]);
            }
        }
    }
}

impl<B: Backend> Mask for Masks<B> {
    #[inline(always)]
    fn any(self) -> bool {
        (self.0 | self.1).any_true()
    }
    #[inline(always)]
    fn all(self) -> bool {
        (self.0 & self.1).all_true()
    }
}

impl<B: Backend> Words for WordVectors<B> {
    type Mask = Masks<B>;
    memory!(B::u32s, u32);
    comparisons!(Self: equals simd_eq, below simd_lt);

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
    #[inline(always)]
    fn left(self, bits: u32) -> Self {
        Self(self.0 << bits, self.1 << bits)
    }
    #[inline(always)]
    fn right(self, bits: u32) -> Self {
        Self(self.0 >> bits, self.1 >> bits)
    }
    #[inline(always)]
    fn select(mask: Masks<B>, yes: Self, no: Self) -> Self {
        Self(mask.0.select(yes.0, no.0), mask.1.select(yes.1, no.1))
    }
}
