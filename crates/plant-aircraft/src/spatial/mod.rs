//! The airliner in three dimensions: three translations, pitch and roll.
//!
//! It has no yaw axis. The nose points along the horizontal airflow, and it turns because bank
//! tilts the lift.

mod params;
mod records;
#[cfg(test)]
mod tests;

use std::f64::consts::PI;

pub use params::SpatialParams;
pub use records::{Aircraft, Controls, Gust, GustNoise, Instruments, Motion, Positions};
use tg_core::prelude::*;

use crate::airframe::{
    ANGULAR_LIMIT, Actuator, Airflow, Airframe, DESIGN_POINT, Held, LINEAR_LIMIT, SUBSTEPS, Shear,
    Wind, integrate,
};

/// The ailerons' deflection at action 1, rad.
pub const AILERON_TRAVEL: f64 = 25.0 * PI / 180.0;
/// Added to the airflow along x, m/s, so that a vertical flight still has a heading.
const HEADING_BIAS: f64 = 1e-14;

record! {
    /// What a step in three dimensions needs of the airliner's parameters.
    pub struct Airliner<S> {
        /// What it shares with flight in a plane.
        airframe: Airframe<S>,
        /// How the ailerons follow their request.
        ailerons: Actuator<S>,
        /// Roll acceleration per unit of dynamic pressure and of aileron, 1/(Pa·s²).
        roll_authority: S,
        /// Roll acceleration per unit of dynamic pressure and of roll rate over airspeed, m/(Pa·s²).
        roll_damping: S,
    }

    /// The wind in three dimensions.
    pub struct Weather<S> {
        /// The wind along x and z, and the turbulence.
        wind: Wind<S>,
        /// The steady wind along y.
        along_y: Shear<S>,
    }
}

impl Airliner<f64> {
    /// The airliner, unless its masses or its step size cannot be run.
    pub fn new(p: &SpatialParams) -> Result<Self> {
        let (flight, delta_t) = (&p.flight, p.flight.delta_t);
        let airframe = Airframe::new(flight)?;
        let aileron_moment = p.aileron_surface * p.aileron_effectiveness * p.moment_arm_aileron;
        let damping_moment = 0.5 * p.roll_damping * flight.body.wings_surface * p.wingspan.powi(2);
        let roll_damping = damping_moment / p.roll_inertia;
        let (speed, density) = DESIGN_POINT;
        let mode = "the roll mode, which `I_x`, `C_lp` and `wingspan` set,";
        require_stable(delta_t, SUBSTEPS, -0.5 * density * speed * roll_damping, mode)?;
        Ok(Self {
            airframe,
            ailerons: Actuator::new("aileron_response_rate", p.aileron_response_rate, delta_t)?,
            roll_authority: aileron_moment * airframe.aerofoil.lift_slope / p.roll_inertia,
            roll_damping,
        })
    }
}

impl<S: Real> Airliner<S> {
    /// Flies `aircraft` for one step through a `wind` in m/s. [`Airliner::derive`] must follow.
    ///
    /// It is out of line, so that it is compiled once for all the tasks that fly it.
    #[inline(never)]
    pub fn step(&self, aircraft: &mut Aircraft<S>, controls: &Controls<S>, wind: &[S; 3]) {
        S::compiled(
            #[inline(always)]
            || {
                let Aircraft { motion, systems, aileron, .. } = aircraft;
                *aileron = self.ailerons.follow(*aileron, controls.aileron * AILERON_TRAVEL);
                let roll_drive = *aileron * self.roll_authority;
                let Motion { x, y, z, x_dot, y_dot, z_dot, theta, theta_dot, phi, phi_dot } =
                    *motion;
                let mut position = [x, y, z, theta, phi];
                let mut velocity = [x_dot, y_dot, z_dot, theta_dot, phi_dot];
                let airspeed_squared = airflow(velocity, wind).0.speed_squared;
                let requests = [controls.throttle, controls.elevator];
                let held = self.airframe.actuate(systems, requests, z, airspeed_squared);
                integrate(
                    &mut position,
                    &mut velocity,
                    self.airframe.substep,
                    #[inline(always)]
                    |position, velocity| {
                        self.accelerations(position, velocity, &held, roll_drive, wind)
                    },
                );
                let ([x, y, z, theta, phi], [x_dot, y_dot, z_dot, theta_dot, phi_dot]) =
                    (position, velocity);
                *motion = Motion { x, y, z, x_dot, y_dot, z_dot, theta, theta_dot, phi, phi_dot };
            },
        );
    }

    /// Fills in the fields of `aircraft` that follow from the others.
    #[inline(always)]
    pub fn derive(&self, aircraft: &mut Aircraft<S>) {
        let Motion { x_dot, y_dot, z_dot, theta, .. } = aircraft.motion;
        (aircraft.path_angle, aircraft.track) = records::direction(x_dot, y_dot, z_dot);
        aircraft.ground_incidence = (theta - aircraft.path_angle).wrapped();
        aircraft.mass = self.airframe.mass(&aircraft.systems);
    }

    /// The accelerations along x, y and z, in pitch and in roll. `roll_drive` is the ailerons' roll
    /// acceleration per unit of dynamic pressure.
    #[inline(always)]
    fn accelerations(
        &self,
        [_, _, z, theta, phi]: [S; 5],
        velocity @ [_, _, _, theta_dot, phi_dot]: [S; 5],
        held: &Held<S>,
        roll_drive: S,
        wind: &[S; 3],
    ) -> [S; 5] {
        let (flow, [cos_heading, sin_heading]) = airflow(velocity, wind);
        let (sin_bank, cos_bank) = phi.sin_cos();
        let a = self.airframe.accelerations(held, flow, z, [theta, theta_dot], cos_bank);
        let left = a.lift * sin_bank;
        let roll = (phi_dot * a.per_speed.min(1.0)).mul_add(self.roll_damping, roll_drive);
        [
            a.forward.mul_add(cos_heading, -(left * sin_heading)).clip(-LINEAR_LIMIT, LINEAR_LIMIT),
            a.forward.mul_add(sin_heading, left * cos_heading).clip(-LINEAR_LIMIT, LINEAR_LIMIT),
            a.up.clip(-LINEAR_LIMIT, LINEAR_LIMIT),
            a.pitch,
            (roll * a.pressure).clip(-ANGULAR_LIMIT, ANGULAR_LIMIT),
        ]
    }
}

/// The velocity through the air, and the unit vector of its horizontal part.
#[inline(always)]
fn airflow<S: Real>([x_dot, y_dot, z_dot, ..]: [S; 5], wind: &[S; 3]) -> (Airflow<S>, [S; 2]) {
    let (x, y, up) = (x_dot - wind[0] + HEADING_BIAS, y_dot - wind[1], z_dot - wind[2]);
    let level_squared = x.mul_add(x, y.square());
    let forward = level_squared.sqrt();
    let per_forward = forward.recip();
    let flow = Airflow { forward, up, speed_squared: up.mul_add(up, level_squared) };
    (flow, [x * per_forward, y * per_forward])
}

impl Weather<f64> {
    /// The weather with these parameters.
    pub fn new(p: &SpatialParams) -> Result<Self> {
        let wind = &p.flight.wind;
        Ok(Self {
            wind: Wind::new(wind, p.flight.delta_t)?,
            along_y: Shear::new(p.wind_y, p.wind_shear_y, wind.shear_ref_alt),
        })
    }
}

impl<S: Real> Weather<S> {
    /// Moves the gust on by one step.
    #[inline(always)]
    pub fn stir(&self, gust: &mut Gust<S>, noise: &GustNoise<S>) {
        gust.x = self.wind.next_gust(gust.x, noise.gust_x);
        gust.y = self.wind.next_gust(gust.y, noise.gust_y);
        gust.z = self.wind.next_gust(gust.z, noise.gust_z);
    }

    /// The whole wind at `altitude` metres, m/s.
    #[inline(always)]
    pub fn at(&self, altitude: S, gust: &Gust<S>) -> [S; 3] {
        let (x, y) = (self.wind.along_x.at(altitude), self.along_y.at(altitude));
        [x + gust.x, y + gust.y, self.wind.updraught + gust.z]
    }
}
