//! Single-precision elementary functions, written once so that lanes and scalars agree to the bit.
//!
//! The polynomials are minimax fits of relative error on the reduced ranges, each within 3e-8.

use std::f64::consts::{FRAC_1_PI, FRAC_1_SQRT_2, FRAC_PI_2, LN_2, LOG2_E, PI};

use super::{Lanes, Words};

/// Adding 1.5 · 2²³ rounds to an integer and leaves that integer in the low bits.
const ROUNDER: f64 = 12_582_912.0;
const FRACTION_BITS: u32 = 23;
const SIGN_BIT: u32 = 1 << 31;

/// What rounding `value` to single precision leaves out.
#[inline(always)]
const fn remainder(value: f64) -> f64 {
    value - (value as f32) as f64
}

#[inline(always)]
pub fn exp<S: Lanes>(x: S) -> S {
    let x = x.clip(-87.0, 88.0);
    let biased_power = x.mul_add(LOG2_E, ROUNDER + 127.0);
    let power = biased_power - (ROUNDER + 127.0);
    let r = power.mul_add(-remainder(LN_2), power.mul_add(-LN_2, x));
    let curve = r.polynomial([
        4.999999345e-1,
        1.666652069e-1,
        4.166838737e-2,
        8.368709843e-3,
        1.381461298e-3,
    ]);
    curve.mul_add(r * r, r + 1.0) * S::from_words(biased_power.to_words().left(FRACTION_BITS))
}

#[inline(always)]
pub fn ln<S: Lanes>(x: S) -> S {
    // Offsetting the bits moves the binade's edge, so that the fraction lies in [√½, √2).
    let edge = (FRAC_1_SQRT_2 as f32).to_bits();
    let shifted = x.to_words().plus(S::Words::splat(1f32.to_bits() - edge));
    let fraction = shifted & S::Words::splat((1 << FRACTION_BITS) - 1);
    let f = S::from_words(fraction.plus(S::Words::splat(edge))) - 1.0;
    let rounded_power = shifted.right(FRACTION_BITS) | S::from(ROUNDER).to_words();
    let power = S::from_words(rounded_power) - (ROUNDER + 127.0);
    let curve = f.polynomial([
        -4.999999161e-1,
        3.333395022e-1,
        -2.500175524e-1,
        1.996207207e-1,
        -1.657050859e-1,
        1.491797472e-1,
        -1.430751897e-1,
        8.734836344e-2,
    ]);
    S::select(x.above(0.0), power.mul_add(LN_2, curve.mul_add(f * f, f)), f64::NAN)
}

#[inline(always)]
pub fn sin_cos<S: Lanes>(x: S) -> (S, S) {
    // Within a quarter turn of a multiple of π, both only change sign.
    let rounded_turns = x.mul_add(FRAC_1_PI, ROUNDER);
    let turns = rounded_turns - ROUNDER;
    let r = turns.mul_add(-remainder(PI), turns.mul_add(-PI, x));
    let z = r * r;
    let sin = z.polynomial([-1.666665894e-1, 8.333049491e-3, -1.980830344e-4, 2.602771506e-6]);
    let cos =
        z.polynomial([-0.5, 4.166663860e-2, -1.388837402e-3, 2.476030098e-5, -2.604809377e-7]);
    let sign = rounded_turns.to_words().left(31);
    (
        S::from_words(sin.mul_add(z * r, r).to_words() ^ sign),
        S::from_words(cos.mul_add(z, 1.0).to_words() ^ sign),
    )
}

#[inline(always)]
pub fn atan2<S: Lanes>(y: S, x: S) -> S {
    let (rise, run) = (y.abs(), x.abs());
    let ratio = rise.min(run) / run.max(rise).max(f64::from(f32::MIN_POSITIVE));
    let z = ratio * ratio;
    let curve = z.polynomial([
        -3.333316696e-1,
        1.999413718e-1,
        -1.421420891e-1,
        1.067893936e-1,
        -7.580576116e-2,
        4.355351508e-2,
        -1.658116882e-2,
        2.974586553e-3,
    ]);
    let angle = curve.mul_add(z * ratio, ratio);
    let angle = S::select(rise.above(run), S::from(FRAC_PI_2) - angle, angle);
    flip_sign(S::select(x.below(0.0), S::from(PI) - angle, angle), y.to_words())
}

/// Negates the lanes whose word has its top bit set.
#[inline(always)]
fn flip_sign<S: Lanes>(value: S, words: S::Words) -> S {
    S::from_words(value.to_words() ^ (words & S::Words::splat(SIGN_BIT)))
}

/// The methods of `Real` that these functions provide.
macro_rules! methods {
    () => {
        #[inline(always)]
        fn exp(self) -> Self {
            elementary::exp(self)
        }
        #[inline(always)]
        fn ln(self) -> Self {
            elementary::ln(self)
        }
        #[inline(always)]
        fn sin_cos(self) -> (Self, Self) {
            elementary::sin_cos(self)
        }
        #[inline(always)]
        fn atan2(self, x: Self) -> Self {
            elementary::atan2(self, x)
        }
    };
}
pub(super) use methods;
