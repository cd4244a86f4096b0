//! Exponential Runge-Kutta for one reactant in one zone.
//!
//! In the hot zones a reactant decays up to a hundred times faster than a step, where RK4 blows up.
//! This is Krogstad's fourth-order scheme. It treats the decay at the step's first rate as an
//! exponential and the rest, the *forcing*, by stages that fall on RK4's. It is stable at any rate,
//! and a steady state stays exactly where it is.

use tg_core::prelude::*;

/// A decay over half a step beyond this is complete, and its fourth power still fits an `f32`.
pub const COMPLETE: f64 = 1e6;

record! {
    /// Changes are counted from the start of the step.
    pub struct Decay<S> {
        /// The change at the coming stage; after the last, over the step.
        change: S,
        /// The change over the step without forcing.
        unforced: S,
        /// The forcing at the first midpoint, and then the sum at both.
        forcing: S,
        /// What a unit of forcing adds: to the midpoint, to the end, and to the result from the
        /// midpoints and from the end, s.
        to_midpoint: S,
        to_end: S,
        from_midpoints: S,
        from_end: S,
    }
}

impl<S: Real> Decay<S> {
    /// The first stage of a step `h` for an amount that has this `slope` and decays at `rate`.
    #[inline(always)]
    pub fn begin(slope: S, rate: S, h: S) -> Self {
        // The functions φₖ(−w) of half a step, with eʷ as its quartic, which leaves no cancellation.
        let w = rate * (h * 0.5);
        let growth = w.polynomial([1.0, 1.0 / 2.0, 1.0 / 6.0, 1.0 / 24.0]);
        let survival = growth.mul_add(w, 1.0).recip();
        let scale = survival * h;
        let half_1 = growth * scale;
        let half_2 = w.polynomial([1.0 / 2.0, 1.0 / 3.0, 1.0 / 8.0, 1.0 / 24.0]) * scale;
        let half_3 = w.polynomial([1.0 / 6.0, 1.0 / 8.0, 1.0 / 24.0, 1.0 / 48.0]) * scale;
        // Doubled to the whole step: h·φ₁, 2h·φ₂ and 4h·φ₃.
        let mean = survival.mul_add(0.5, 0.5);
        let whole_2 = mean.mul_add(half_2, half_1 * 0.5);
        let whole_3 = mean.mul_add(half_3, half_1.mul_add(0.25, half_2 * 0.5));
        Self {
            change: half_1 * 0.5 * slope,
            unforced: mean * half_1 * slope,
            forcing: S::from(0.0),
            to_midpoint: half_2,
            to_end: whole_2,
            from_midpoints: whole_2 - whole_3,
            from_end: whole_2.mul_add(-0.5, whole_3),
        }
    }

    /// Takes stage 1, 2 or 3, at which the slope has gained `forcing` besides its own decay.
    #[inline(always)]
    pub fn follow(&mut self, stage: usize, forcing: S) {
        match stage {
            1 => {
                self.change = self.to_midpoint.mul_add(forcing, self.change);
                self.forcing = forcing;
            }
            2 => {
                self.change = self.to_end.mul_add(forcing, self.unforced);
                self.forcing += forcing;
            }
            _ => {
                let so_far = self.from_midpoints.mul_add(self.forcing, self.unforced);
                self.change = self.from_end.mul_add(forcing, so_far);
            }
        }
    }
}
