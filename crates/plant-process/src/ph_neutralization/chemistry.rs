//! The pH at which the charges balance.
//!
//! Counted from pure bicarbonate, the balance reads (H⁺ + H₂CO₃) − (OH⁻ + CO₃²⁻) = Wa + Wb. It is
//! the same equation in H⁺ on the acid side as in OH⁻ on the alkaline side. With w that ion, K the
//! constant of its first reaction, P the product of both constants and X = |Wa + Wb|:
//!
//! ```text
//! w − Kw/w + Wb·(w² − P)/(w² + K·w + P) = X
//! ```
//!
//! Concentrations are in µmol/L here, which keeps their fourth powers within single precision.

use std::f64::consts::LOG10_E;

use tg_core::prelude::*;

use super::params::Params;
use super::physics::Invariants;

const MICROMOLAR: f64 = 1e6;
/// The ion product of water, (µmol/L)².
const WATER: f64 = 1e-2;
/// The pH of 1 µmol/L of H⁺, and of OH⁻.
const UNIT_PH: [f64; 2] = [6.0, 8.0];
/// Enough for a guess that is many decades too high, as it can be when the two pK lie close.
const MOST_CORRECTIONS: usize = 64;

record! {
    /// The buffer's constants as one ion meets them.
    pub struct Side<S> {
        /// K, µmol/L.
        first: S,
        /// P, (µmol/L)².
        product: S,
    }

    pub struct Chemistry<S> {
        acid: Side<S>,
        alkaline: Side<S>,
        /// 1/K₁, L/µmol.
        per_k1: S,
        /// K₂, µmol/L.
        k2: S,
    }
}

impl Chemistry<f64> {
    pub fn new(p: &Params) -> Result<Self> {
        let problem = format_args!("= {} must be at least 1 above `pK1` = {}", p.pk2, p.pk1);
        require(p.pk2 >= p.pk1 + 1.0, "pK2", problem)?;
        let [k1, k2] = [p.pk1, p.pk2].map(|pk| MICROMOLAR * 10f64.powf(-pk));
        Ok(Self {
            acid: Side { first: k1, product: k1 * k2 },
            alkaline: Side { first: WATER / k2, product: WATER * WATER / (k1 * k2) },
            per_k1: 1.0 / k1,
            k2,
        })
    }
}

impl<S: Real> Chemistry<S> {
    /// The pH of a solution. Its slopes are those of the exact root.
    #[inline(always)]
    pub fn ph(&self, x: &Invariants<S>) -> S {
        let carbonate = x.carbonate.max(0.0) * MICROMOLAR;
        let acidity = (x.charge + x.carbonate) * MICROMOLAR;
        let is_acid = acidity.at_least(0.0);
        let excess = S::select(is_acid, acidity, -acidity);
        let mut side = self.alkaline;
        side.replace_where(is_acid, &self.acid);

        // Near the equivalence point the two bracketed sums have this product; far from it the
        // smaller sum hardly counts. Either way the larger one follows, and from it the ion.
        let overlap = carbonate.mul_add(self.per_k1, 1.0) * carbonate.mul_add(self.k2, WATER);
        let sum = larger_root(excess, overlap);
        let (surplus, constant) = (sum - (side.first + carbonate), side.first * sum);
        let root = larger_root(surplus.abs(), constant);
        let guess = S::select(surplus.above(0.0), root, constant / root);

        let ion = side.solve(excess, carbonate, guess);
        let decades = S::select(is_acid, -LOG10_E, LOG10_E);
        ion.ln().mul_add(decades, S::select(is_acid, UNIT_PH[0], UNIT_PH[1]))
    }
}

impl<S: Real> Side<S> {
    /// Corrects `ion` by Chebyshev's method on the balance cleared of fractions, a quartic with
    /// one positive root. Each correction cubes the error, so one is enough in single precision.
    #[inline(always)]
    fn solve(&self, excess: S, carbonate: S, mut ion: S) -> S {
        let last_correction = if S::DOUBLE { 1e-7 } else { 1e-2 };
        let Self { first, product } = *self;
        let quartic = [
            product * -WATER,
            first.mul_add(-WATER, -(excess + carbonate) * product),
            (-excess).mul_add(first, product - WATER),
            first + (carbonate - excess),
        ];
        let mut open = ion.equals(ion);
        for _ in 0..MOST_CORRECTIONS {
            let (mut value, mut slope, mut bend) = (ion + quartic[3], S::from(1.0), S::from(0.0));
            for power in [2, 1, 0] {
                bend = bend.mul_add(ion, slope);
                slope = slope.mul_add(ion, value);
                value = value.mul_add(ion, quartic[power]);
            }
            let per_slope = slope.recip();
            let newton = value * per_slope;
            let next = (-newton).mul_add((bend * per_slope).mul_add(newton, 1.0), ion);
            let far = newton.abs().above(ion * last_correction);
            ion = S::select(open, next, ion);
            open = open & far;
            if !open.any() {
                break;
            }
        }
        ion
    }
}

/// The positive root of w² − b·w − c, for b and c not below zero.
#[inline(always)]
fn larger_root<S: Real>(b: S, c: S) -> S {
    let half = b * 0.5;
    half + half.mul_add(half, c).sqrt()
}
