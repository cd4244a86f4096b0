//! The rotor's aerodynamics and torque balance, and the pitch and torque drives.

use std::f64::consts::PI;

use tg_core::prelude::*;

use super::params::Params;

/// The most of the wind's power that any rotor can take.
const BETZ_LIMIT: f64 = 0.593;
/// The rotor is held above this speed, rad/s, since torque is power over speed.
const SLOWEST: f64 = 1e-3;
const SUBSTEPS: usize = 2;

record! {
    pub struct Machine<S> {
        /// Rotor speed.
        speed: S => unit("rad/s").named("omega").range(1.1, 1.55),
        /// Blade pitch.
        pitch: S => unit("deg").range(0.0, 35.0),
        /// Generator torque, on its own shaft.
        torque: S => unit("N·m").range(25e3, 47.4e3),
    }

    /// Cp = (rise·q − by_pitch·β − offset)·exp(−stall·q) + by_ratio·λ, for a pitch β in degrees and
    /// a tip-speed ratio λ, where q = 1/(λ + 0.08·β) − 0.035/(β³ + 1).
    pub struct Blades<S> {
        rise: S,
        by_pitch: S,
        offset: S,
        stall: S,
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
        /// One over the time constant, 1/s.
        torque_response: S,
        /// s.
        substep: S,
    }
}

impl Turbine<f64> {
    pub fn new(p: &Params) -> Result<Self> {
        let (pitch_response, torque_response) = (1.0 / p.pitch_tau, 1.0 / p.torque_tau);
        require_stable(p.delta_t, SUBSTEPS, torque_response, "the generator (`torque_tau`)")?;
        require_stable(p.delta_t, SUBSTEPS, pitch_response, "the pitch drive (`pitch_tau`)")?;
        let inertia = p.rotor_inertia + p.gear * p.gear * p.generator_inertia;
        Ok(Self {
            blades: Blades {
                rise: p.cp_c1 * p.cp_c2,
                by_pitch: p.cp_c1 * p.cp_c3,
                offset: p.cp_c1 * p.cp_c4,
                stall: p.cp_c5,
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
            torque_response,
            substep: p.delta_t / SUBSTEPS as f64,
        })
    }
}

impl<S: Real> Blades<S> {
    /// The share of the wind's power that the rotor takes.
    #[inline(always)]
    pub fn power_coefficient(&self, ratio: S, pitch: S) -> S {
        let fine_pitch = S::from(0.035) / pitch.square().mul_add(pitch, 1.0);
        let q = pitch.mul_add(0.08, ratio).recip() - fine_pitch;
        let lift = self.rise.mul_add(q, -self.by_pitch.mul_add(pitch, self.offset));
        lift.mul_add((-self.stall * q).exp(), self.by_ratio * ratio).clip(0.0, BETZ_LIMIT)
    }
}

impl<S: Real> Turbine<S> {
    /// One step in a steady `wind`, m/s, under constant demands.
    #[inline(always)]
    pub fn advance(&self, x: &mut Machine<S>, wind: S, pitch_demand: S, torque_demand: S) {
        let (ratio_per_speed, supply) = (self.radius / wind, self.capture * wind * wind.square());
        rk4(
            x,
            self.substep,
            SUBSTEPS,
            #[inline(always)]
            |x| {
                let speed = x.speed.max(SLOWEST);
                let share = self.blades.power_coefficient(speed * ratio_per_speed, x.pitch);
                Machine {
                    speed: share.mul_add(supply / speed, -self.braking * x.torque),
                    pitch: self.pitch_rate.clip((pitch_demand - x.pitch) * self.pitch_response),
                    torque: (torque_demand - x.torque) * self.torque_response,
                }
            },
        );
        x.speed = x.speed.max(SLOWEST);
        (x.pitch, x.torque) = (self.pitch.clip(x.pitch), self.torque.clip(x.torque));
    }

    /// Electrical power, W.
    #[inline(always)]
    pub fn power(&self, x: &Machine<S>) -> S {
        self.conversion * x.torque * x.speed
    }
}
