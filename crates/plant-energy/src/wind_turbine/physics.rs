//! The rotor's aerodynamics and torque balance, and the pitch and torque drives.

use std::f64::consts::PI;

use tg_core::prelude::*;

use super::params::Params;

/// The most of the wind's power that any rotor can take.
const BETZ_LIMIT: f64 = 0.593;
/// The rotor is held above this speed, rad/s, since torque is power over speed.
const SLOWEST: f64 = 1e-3;
/// Keeps the two factors of a split exponential within single precision.
const LARGEST_EXPONENT: f64 = 30.0;
const SUBSTEPS: usize = 2;
const STAGES: usize = 4 * SUBSTEPS;

record! {
    pub struct Machine<S> {
        /// Rotor speed.
        speed: S => unit("rad/s").named("omega").range(1.1, 1.55),
        /// Blade pitch.
        pitch: S => unit("deg").range(0.0, 35.0),
        /// Generator torque, on its own shaft.
        torque: S => unit("N·m").range(25e3, 47.4e3),
    }

    /// Cp = (rise·q − by_pitch·β − offset)·exp(exponent − stall·q) + by_ratio·λ, for a pitch β in
    /// degrees and a tip-speed ratio λ, where q = 1/(λ + 0.08·β) − 0.035/(β³ + 1).
    pub struct Blades<S> {
        rise: S,
        by_pitch: S,
        offset: S,
        stall: S,
        exponent: S,
        by_ratio: S,
    }

    pub struct Turbine<S> {
        blades: Blades<S>,
        /// m.
        radius: S,
        /// ½·ρ·π·R² over the inertia, 1/m³.
        capture: S,
        /// The gear ratio over the inertia, 1/(kg·m²).
        braking: S,
        /// Efficiency times gear ratio.
        conversion: S,
        pitch: Span<S>,
        /// deg/s.
        pitch_rate: Span<S>,
        /// One over the time constant, 1/s.
        pitch_response: S,
        torque: Span<S>,
        /// The share of the gap between torque and demand that is left at each stage of a step.
        torque_stages: [S; STAGES],
        /// The share that is left at its end.
        torque_memory: S,
        /// s.
        substep: S,
    }
}

impl Turbine<f64> {
    pub fn new(p: &Params) -> Result<Self> {
        let (pitch_response, torque_response) = (1.0 / p.pitch_tau, 1.0 / p.torque_tau);
        require_stable(p.delta_t, SUBSTEPS, torque_response, "the generator (`torque_tau`)")?;
        require_stable(p.delta_t, SUBSTEPS, pitch_response, "the pitch drive (`pitch_tau`)")?;
        let (substep, mut torque_memory) = (p.delta_t / SUBSTEPS as f64, 1.0);
        let (mut torque_stages, mut stage) = ([0.0; STAGES], 0);
        rk4(&mut torque_memory, substep, SUBSTEPS, |&gap: &f64| {
            torque_stages[stage] = gap;
            stage += 1;
            -gap * torque_response
        });
        let inertia = p.rotor_inertia + p.gear * p.gear * p.generator_inertia;
        Ok(Self {
            blades: Blades {
                rise: p.cp_c1 * p.cp_c2,
                by_pitch: p.cp_c1 * p.cp_c3,
                offset: p.cp_c1 * p.cp_c4,
                stall: p.cp_c5,
                exponent: 0.0,
                by_ratio: p.cp_c6,
            },
            radius: p.radius,
            capture: 0.5 * p.density * PI * p.radius * p.radius / inertia,
            braking: p.gear / inertia,
            conversion: p.efficiency * p.gear,
            pitch: Span::between("pitch_min", p.pitch_min, "pitch_max", p.pitch_max)?,
            pitch_rate: Span::new([-p.pitch_rate_max, p.pitch_rate_max]),
            pitch_response,
            torque: Span::new([0.0, p.torque_max]),
            torque_stages,
            torque_memory,
            substep,
        })
    }
}

/// `exp(x)`, by a short series wherever that is exact to the rounding of the rotor speed.
#[inline(always)]
fn exp_of_small<S: Real>(x: S) -> S {
    let small = x.abs().at_most(if S::DOUBLE { 0.0 } else { 0.3 });
    let series = x.polynomial([1.0, 1.0, 1.0 / 2.0, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0]);
    if small.all() {
        return series;
    }
    std::hint::cold_path();
    S::select(small, series, x.exp())
}

/// The two terms of the q of [`Blades`], at a tip-speed ratio of `speed · ratio_per_speed`.
#[inline(always)]
fn inverse_ratio<S: Real>(speed: S, ratio_per_speed: S, pitch: S) -> (S, S) {
    let by_pitch = S::from(-0.035) / pitch.square().mul_add(pitch, 1.0);
    (speed.mul_add(ratio_per_speed, pitch * 0.08).recip(), by_pitch)
}

impl<S: Real> Blades<S> {
    /// The same blades with the exponential's value at `q` taken into their coefficients, so that
    /// near there only a small exponent is left.
    #[inline(always)]
    fn centred_on(&self, q: S) -> Self {
        let exponent = (self.stall * q).clip(-LARGEST_EXPONENT, LARGEST_EXPONENT);
        let factor = (-exponent).exp();
        let (rise, by_pitch, offset) =
            (self.rise * factor, self.by_pitch * factor, self.offset * factor);
        Self { rise, by_pitch, offset, exponent, ..*self }
    }

    /// The share of the wind's power that the rotor takes.
    #[inline(always)]
    pub fn power_coefficient(&self, speed: S, ratio_per_speed: S, pitch: S) -> S {
        // What follows from the pitch alone is summed first, since the speed is the last to be known.
        let (by_speed, by_pitch) = inverse_ratio(speed, ratio_per_speed, pitch);
        let lift = self.rise.mul_add(by_pitch, -self.by_pitch.mul_add(pitch, self.offset));
        let exponent = by_pitch.mul_add(-self.stall, self.exponent);
        let attached = exp_of_small(by_speed.mul_add(-self.stall, exponent));
        let drift = speed * (self.by_ratio * ratio_per_speed);
        self.rise.mul_add(by_speed, lift).mul_add(attached, drift).clip(0.0, BETZ_LIMIT)
    }
}

impl<S: Real> Turbine<S> {
    /// One step in a steady `wind`, m/s, under constant demands.
    #[inline(always)]
    pub fn advance(&self, x: &mut Machine<S>, wind: S, pitch_demand: S, torque_demand: S) {
        let (ratio_per_speed, supply) = (self.radius / wind, self.capture * wind * wind.square());
        let (by_speed, by_pitch) = inverse_ratio(x.speed, ratio_per_speed, x.pitch);
        let blades = self.blades.centred_on(by_speed + by_pitch);
        let torque_gap = x.torque - torque_demand;
        let (settled, unsettled) = (-self.braking * torque_demand, -self.braking * torque_gap);
        let (mut rotor, mut stage) = ([x.speed, x.pitch], 0);
        rk4(
            &mut rotor,
            self.substep,
            SUBSTEPS,
            #[inline(always)]
            |&[speed, pitch]: &[S; 2]| {
                let turning = self.pitch_rate.clip((pitch_demand - pitch) * self.pitch_response);
                let speed = speed.max(SLOWEST);
                let generator = unsettled.mul_add(self.torque_stages[stage], settled);
                stage += 1;
                let share = blades.power_coefficient(speed, ratio_per_speed, pitch);
                [share.mul_add(supply / speed, generator), turning]
            },
        );
        [x.speed, x.pitch] = rotor;
        x.speed = x.speed.max(SLOWEST);
        x.pitch = self.pitch.clip(x.pitch);
        x.torque = self.torque.clip(torque_gap.mul_add(self.torque_memory, torque_demand));
    }

    /// Electrical power, W.
    #[inline(always)]
    pub fn power(&self, x: &Machine<S>) -> S {
        self.conversion * x.torque * x.speed
    }
}
