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
/// Beyond this logarithm of the odds of attached flow, the separated share is below the rounding
/// of single precision.
const FULLY_ATTACHED: f64 = 17.0;
/// This share of a limit is clear of it, whatever the rounding.
const CLEAR: f64 = 0.999;
/// Within this incidence, rad, short series give its sine and cosine.
const SMALL_INCIDENCE: f64 = 0.14;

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
        /// The incidence within which lift is linear and nothing has separated, rad.
        linear_range: S,
        /// Normal force coefficient of the separated section, broadside on.
        plate_force: S,
        /// Mach number of drag divergence.
        critical_mach: S,
        /// The Prandtl-Glauert factor there.
        critical_gain: S,
        /// The factor below which no shock forms, and the linear range meets no limit.
        subcritical_gain: S,
        /// Drag rise per squared Mach above the critical one.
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
        let lift_slope = p.cl_alpha.to_degrees();
        let unclipped = (p.lift_max - p.cl0).min(p.cl0 - p.lift_min) / lift_slope;
        let attached = (stall_exponent - FULLY_ATTACHED) / sharpness;
        let linear_range = SMALL_INCIDENCE.min(unclipped).min(attached);
        let critical_gain = prandtl_glauert(p.critical_mach * p.critical_mach);
        let most_lift = p.cl0.abs() + lift_slope * linear_range.abs();
        let unlimited = p.cd0 + p.induced_drag * most_lift * most_lift < CLEAR * DRAG_LIMIT;
        let subcritical_gain = CLEAR * critical_gain.min(LIFT_LIMIT / most_lift);
        Self {
            camber_lift: p.cl0,
            lift_slope,
            linear_range,
            lift_limits: [p.lift_min, p.lift_max],
            profile_drag: p.cd0,
            induced_drag: p.induced_drag,
            sharpness,
            stall_exponent,
            mirror: (-2.0 * stall_exponent.min(40.0)).exp(),
            plate_force: 1.11 + 0.018 * p.aspect_ratio,
            critical_mach: p.critical_mach,
            critical_gain,
            subcritical_gain: if unlimited { subcritical_gain } else { 0.0 },
            wave_drag: p.k_drag,
            shock_stall: p.k_shock_stall,
            shock_stall_floor: p.shock_stall_floor,
        }
    }
}

/// How much compressibility adds to lift.
#[inline(always)]
pub fn prandtl_glauert<S: Real>(mach_squared: S) -> S {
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
        let angle = incidence.radians.wrapped();
        let odds = (self.stall_exponent - angle.abs() * self.sharpness).clip(-37.0, 37.0).exp();
        let separated = (odds + 1.0).recip();
        let mirrored = odds.mul_add(self.mirror, 1.0).recip();
        let fade = S::select(angle.below(0.0), mirrored, separated.complement());
        let linear = angle.mul_add(self.lift_slope, self.camber_lift) * fade;
        let (lift, drag) =
            self.attached(linear.clip(self.lift_limits[0], self.lift_limits[1]), mach);

        let normal = self.plate_force * incidence.sin;
        let plate_drag = normal.mul_add(incidence.sin, self.profile_drag);
        (
            separated
                .mul_add(normal.mul_add(incidence.cos, -lift), lift)
                .clip(-LIFT_LIMIT, LIFT_LIMIT),
            separated.mul_add(plate_drag - drag, drag).min(DRAG_LIMIT),
        )
    }

    /// The coefficients of lift, of drag and of the force normal to the chord, at `incidence` rad.
    /// In single precision, the linear range skips all that separation needs.
    #[inline(always)]
    pub fn forces(&self, incidence: S, mach: &Compressibility<S>) -> [S; 3] {
        if S::DOUBLE {
            return self.forces_anywhere(incidence, *mach);
        }
        let (mut forces, linear) =
            (self.linear_forces(incidence, mach), incidence.abs().below(self.linear_range));
        if !linear.all() {
            forces.replace_where(!linear, &self.forces_anywhere(incidence, *mach));
        }
        forces
    }

    /// [`Aerofoil::forces`] within the linear range, in single precision.
    #[inline(always)]
    pub fn linear_forces(&self, incidence: S, mach: &Compressibility<S>) -> [S; 3] {
        let [low, high] = mach.lift_limits;
        let capped =
            Compressibility { lift_limits: [low.max(-LIFT_LIMIT), high.min(LIFT_LIMIT)], ..*mach };
        let (lift, drag) =
            self.attached(incidence.mul_add(self.lift_slope, self.camber_lift), &capped);
        at_small(incidence, lift, drag.min(DRAG_LIMIT))
    }

    /// The same, where the Prandtl-Glauert factor `gain` is below `subcritical_gain`.
    #[inline(always)]
    pub fn subcritical_forces(&self, incidence: S, gain: S) -> [S; 3] {
        let lift = incidence.mul_add(self.lift_slope, self.camber_lift);
        at_small(
            incidence,
            lift * gain,
            lift.square().mul_add(self.induced_drag, self.profile_drag),
        )
    }

    #[inline(never)]
    fn forces_anywhere(&self, incidence: S, mach: Compressibility<S>) -> [S; 3] {
        S::compiled(
            #[inline(always)]
            || {
                let incidence = Angle::new(incidence);
                let (lift, drag) = self.coefficients(incidence, &mach);
                with_normal(lift, drag, incidence.sin, incidence.cos)
            },
        )
    }

    /// Lift and drag of attached flow, from the `lift` at low speed, which sets the induced drag.
    #[inline(always)]
    fn attached(&self, lift: S, mach: &Compressibility<S>) -> (S, S) {
        (
            (lift * mach.lift_gain).clip(mach.lift_limits[0], mach.lift_limits[1]),
            lift.square().mul_add(self.induced_drag, mach.zero_lift_drag),
        )
    }
}

#[inline(always)]
fn with_normal<S: Real>(lift: S, drag: S, sin: S, cos: S) -> [S; 3] {
    [lift, drag, lift.mul_add(cos, drag * sin)]
}

/// [`with_normal`] within [`SMALL_INCIDENCE`].
#[inline(always)]
fn at_small<S: Real>(incidence: S, lift: S, drag: S) -> [S; 3] {
    let squared = incidence.square();
    let sin = incidence * squared.mul_add(-1.0 / 6.0, 1.0);
    with_normal(lift, drag, sin, squared.polynomial([1.0, -0.5, 1.0 / 24.0]))
}
