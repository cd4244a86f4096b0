//! Lift and drag coefficients at any incidence and Mach number.
//!
//! Attached flow has linear lift, a parabolic polar and the Prandtl-Glauert factor. Past the stall
//! it blends into a flat plate (Viterna and Corrigan, 1981).

use tg_core::prelude::*;

use super::{AerofoilParams, Angle};

/// The least 1 − M² that the Prandtl-Glauert factor is taken at.
const SONIC_GUARD: f64 = 1e-6;
const LIFT_LIMIT: f64 = 2.0;
const DRAG_LIMIT: f64 = 2.1;

record! {
    /// A wing section.
    pub struct Aerofoil<S> {
        /// Lift coefficient at zero incidence.
        camber_lift: S,
        /// 1/rad.
        lift_slope: S,
        /// Limits of the attached lift coefficient, the lower first.
        lift_limits: [S; 2],
        /// Drag coefficient at zero lift.
        profile_drag: S,
        /// Induced drag per squared lift coefficient.
        induced_drag: S,
        /// Steepness of the logistic step into separation, 1/rad.
        sharpness: S,
        /// That steepness times the incidence of half separation.
        stall_exponent: S,
        /// exp(−2 · `stall_exponent`), which mirrors the step to negative incidence.
        mirror: S,
        /// Normal force coefficient of the separated section, broadside on.
        plate_force: S,
        /// Mach number of drag divergence.
        critical_mach: S,
        /// The Prandtl-Glauert factor there.
        critical_gain: S,
        /// Drag rise per squared Mach above it.
        wave_drag: S,
        /// Share of the lift limit lost per Mach above it.
        shock_stall: S,
        /// Least share of the lift limit that remains.
        shock_stall_floor: S,
    }
}

/// What the Mach number does to every surface alike.
#[derive(Clone, Copy, Debug)]
pub struct Compressibility<S> {
    lift_gain: S,
    lift_limits: [S; 2],
    zero_lift_drag: S,
}

impl Aerofoil<f64> {
    /// The section with these parameters.
    pub fn new(p: &AerofoilParams) -> Self {
        // The flow is 1 % separated at `aoa_stall`, and half separated one width later.
        let sharpness = 99f64.ln() / p.aoa_stall_width.to_radians();
        let stall_exponent = sharpness * (p.aoa_stall + p.aoa_stall_width).to_radians();
        Self {
            camber_lift: p.cl0,
            lift_slope: p.cl_alpha.to_degrees(),
            lift_limits: [p.lift_min, p.lift_max],
            profile_drag: p.cd0,
            induced_drag: p.induced_drag,
            sharpness,
            stall_exponent,
            mirror: (-2.0 * stall_exponent.min(40.0)).exp(),
            plate_force: 1.11 + 0.018 * p.aspect_ratio,
            critical_mach: p.critical_mach,
            critical_gain: prandtl_glauert(p.critical_mach * p.critical_mach),
            wave_drag: p.k_drag,
            shock_stall: p.k_shock_stall,
            shock_stall_floor: p.shock_stall_floor,
        }
    }
}

#[inline(always)]
fn prandtl_glauert<S: Real>(mach_squared: S) -> S {
    mach_squared.complement().max(SONIC_GUARD).sqrt().recip()
}

impl<S: Real> Aerofoil<S> {
    /// The effects of flying at the Mach number whose square is given.
    #[inline(always)]
    pub fn at_mach(&self, mach_squared: S) -> Compressibility<S> {
        let lift_gain = prandtl_glauert(mach_squared);
        let excess = (mach_squared.sqrt() - self.critical_mach).max(0.0);
        let unshocked = (self.shock_stall * excess).complement().max(self.shock_stall_floor);
        // Below the critical Mach number these limits are wider than any scaled lift.
        let limit_gain = unshocked * self.critical_gain;
        Compressibility {
            lift_gain,
            lift_limits: [self.lift_limits[0] * limit_gain, self.lift_limits[1] * limit_gain],
            zero_lift_drag: excess.square().mul_add(self.wave_drag, self.profile_drag),
        }
    }

    /// The coefficients of lift and of drag.
    #[inline(always)]
    pub fn coefficients(&self, incidence: Angle<S>, mach: &Compressibility<S>) -> (S, S) {
        // Beyond this exponent the separated share is below rounding.
        let negligible = if S::DOUBLE { 37.0 } else { 17.0 };
        let fully_attached = self.stall_margin(incidence.radians).above(negligible);
        let (lift, drag) = if fully_attached.all() {
            self.attached(incidence.radians.mul_add(self.lift_slope, self.camber_lift), mach)
        } else {
            let angle = incidence.radians.wrapped();
            let odds = self.stall_margin(angle).clip(-negligible, negligible).exp();
            let separated = S::select(fully_attached, 0.0, (odds + 1.0).recip());
            let mirrored = S::select(fully_attached, 1.0, odds.mul_add(self.mirror, 1.0).recip());
            let fade = S::select(angle.below(0.0), mirrored, separated.complement());
            let (lift, drag) =
                self.attached(angle.mul_add(self.lift_slope, self.camber_lift) * fade, mach);
            let normal = self.plate_force * incidence.sin;
            let plate_drag = normal.mul_add(incidence.sin, self.profile_drag);
            (
                separated.mul_add(normal.mul_add(incidence.cos, -lift), lift),
                separated.mul_add(plate_drag - drag, drag),
            )
        };
        (lift.clip(-LIFT_LIMIT, LIFT_LIMIT), drag.min(DRAG_LIMIT))
    }

    /// The logarithm of the odds of attached over separated flow.
    #[inline(always)]
    fn stall_margin(&self, incidence: S) -> S {
        self.stall_exponent - incidence.abs() * self.sharpness
    }

    /// Lift and drag of attached flow. Induced drag follows the lift before its Mach scaling.
    #[inline(always)]
    fn attached(&self, linear_lift: S, mach: &Compressibility<S>) -> (S, S) {
        let lift = linear_lift.clip(self.lift_limits[0], self.lift_limits[1]);
        (
            (lift * mach.lift_gain).clip(mach.lift_limits[0], mach.lift_limits[1]),
            lift.square().mul_add(self.induced_drag, mach.zero_lift_drag),
        )
    }
}
