//! The state, controls and instruments of one aircraft in three dimensions.
//!
//! x and y are horizontal and z is up. Headings run anticlockwise from x.

use std::f64::consts::PI;

use tg_core::prelude::*;

use super::{AILERON_TRAVEL, SpatialParams};
use crate::airframe::{ELEVATOR_TRAVEL, Systems};

record! {
    /// What is integrated.
    pub struct Motion<S> {
        /// Position along x.
        x: S => unit("m").range(-40e3, 40e3),
        /// Position along y.
        y: S => unit("m").range(-40e3, 40e3),
        /// Altitude.
        z: S => unit("m").range(2500.0, 8500.0),
        /// Ground velocity along x.
        x_dot: S => unit("m/s").range(-250.0, 250.0),
        /// Ground velocity along y.
        y_dot: S => unit("m/s").range(-250.0, 250.0),
        /// Climb rate.
        z_dot: S => unit("m/s").range(-40.0, 40.0),
        /// Pitch, nose up. It is never wrapped.
        theta: S => unit("rad").range(-0.25, 0.25),
        /// Pitch rate.
        theta_dot: S => unit("rad/s").range(-0.25, 0.25),
        /// Bank. Positive turns left. It is never wrapped.
        phi: S => unit("rad").range(-1.2, 1.2),
        /// Roll rate.
        phi_dot: S => unit("rad/s").range(-0.55, 0.55),
    }

    /// One aircraft.
    pub struct Aircraft<S> {
        motion: Motion<S> => unit("").named(""),
        systems: Systems<S> => unit("").named(""),
        /// Aileron deflection, which lags its request.
        aileron: S => unit("rad").range(-AILERON_TRAVEL, AILERON_TRAVEL),
        /// Ground track.
        track: S => unit("rad").named("psi").derived().range(-PI, PI),
        /// Flight-path angle over the ground.
        path_angle: S => unit("rad").named("gamma").derived().range(-0.2, 0.2),
        /// Pitch above the path over the ground. It is the wing's incidence only in still air.
        ground_incidence: S => unit("rad").named("alpha").derived().range(-0.1, 0.2),
        /// All-up mass.
        mass: S => unit("kg").named("m").derived().range(71e3, 73.5e3),
    }

    /// The inputs of one aircraft, each in ±1.
    pub struct Controls<S> {
        /// Throttle, from idle to full.
        throttle: S,
        /// Elevator, up to 15°. Positive pitches up.
        elevator: S,
        /// Ailerons, up to 25°. Positive rolls left.
        aileron: S,
    }

    /// The turbulent part of the wind.
    pub struct Gust<S> {
        /// Gust along x.
        x: S => unit("m/s").named("gust_x").range(-15.0, 15.0),
        /// Gust along y.
        y: S => unit("m/s").named("gust_y").range(-15.0, 15.0),
        /// Upward gust.
        z: S => unit("m/s").named("gust_z").range(-15.0, 15.0),
    }

    /// The draws of one step.
    pub struct GustNoise<S> {
        /// Drives the gust along x.
        gust_x: S,
        /// Drives the gust along y.
        gust_y: S,
        /// Drives the upward gust.
        gust_z: S,
    }

    /// The first ten observations of an aircraft.
    pub struct Instruments<S> {
        /// Ground velocity along x.
        velocity_x: S => unit("m/s").range(-250.0, 250.0),
        /// Ground velocity along y.
        velocity_y: S => unit("m/s").range(-250.0, 250.0),
        /// Altitude.
        altitude: S => unit("m").range(2500.0, 8500.0),
        /// Climb rate.
        climb_rate: S => unit("m/s").range(-40.0, 40.0),
        /// Pitch, nose up.
        pitch: S => unit("rad").range(-0.25, 0.25),
        /// Pitch rate.
        pitch_rate: S => unit("rad/s").range(-0.25, 0.25),
        /// Bank. Positive turns left.
        bank: S => unit("rad").range(-1.2, 1.2),
        /// Roll rate.
        roll_rate: S => unit("rad/s").range(-0.55, 0.55),
        /// Flight-path angle over the ground.
        path_angle: S => unit("rad").derived().range(-0.2, 0.2),
        /// Ground track, anticlockwise from x.
        track: S => unit("rad").derived().range(-PI, PI),
    }

    /// Where the engines and the control surfaces stand.
    pub struct Positions<S> {
        /// Engine setting.
        power: S => unit("").range(0.0, 1.0),
        /// Elevator deflection.
        elevator: S => unit("rad").range(-ELEVATOR_TRAVEL, ELEVATOR_TRAVEL),
        /// Aileron deflection.
        aileron: S => unit("rad").range(-AILERON_TRAVEL, AILERON_TRAVEL),
    }
}

/// The flight-path angle and the track of a velocity, rad.
#[inline(always)]
pub(super) fn direction<S: Real>(x_dot: S, y_dot: S, z_dot: S) -> (S, S) {
    (z_dot.atan2(x_dot.mul_add(x_dot, y_dot.square()).sqrt()), y_dot.atan2(x_dot))
}

impl Aircraft<f64> {
    /// An aircraft at the origin, flying along x as the `initial_` parameters say.
    pub fn initial(p: &SpatialParams) -> Self {
        let (x_dot, theta) = (p.flight.initial_x_dot, p.flight.initial_theta.to_radians());
        Self {
            motion: Motion { x_dot, theta, ..Motion::zeros() },
            systems: Systems::initial(&p.flight),
            aileron: p.initial_aileron.to_radians(),
            ..Self::zeros()
        }
    }
}

impl<S: Real> Aircraft<S> {
    /// What its instruments show.
    #[inline(always)]
    pub fn instruments(&self) -> Instruments<S> {
        let m = &self.motion;
        Instruments {
            velocity_x: m.x_dot,
            velocity_y: m.y_dot,
            altitude: m.z,
            climb_rate: m.z_dot,
            pitch: m.theta,
            pitch_rate: m.theta_dot,
            bank: m.phi,
            roll_rate: m.phi_dot,
            path_angle: self.path_angle,
            track: self.track,
        }
    }

    /// Where its engines and control surfaces stand.
    #[inline(always)]
    pub fn positions(&self) -> Positions<S> {
        Positions { power: self.systems.power, elevator: self.systems.stick, aileron: self.aileron }
    }
}

impl<S: Real> Instruments<S> {
    /// Recomputes the two angles from the measured velocity.
    #[inline(always)]
    pub fn derive(&mut self) {
        (self.path_angle, self.track) =
            direction(self.velocity_x, self.velocity_y, self.climb_rate);
    }
}
