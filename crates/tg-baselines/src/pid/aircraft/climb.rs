//! The altitude loop: from an error in height to the upward acceleration that closes it.

use super::autopilot::{AutopilotMemory, Instruments};
use super::capture::Capture;
use crate::pid::prelude::*;

parameters! {
    /// Gains of the altitude loop.
    pub struct ClimbGains {
        /// Climb rate per unit of a small altitude error.
        altitude_gain: f64 = 0.3 => param("1/s").within(0.05, 3.0),
        /// Acceleration per unit of climb rate error.
        climb_gain: f64 = 0.65 => param("1/s").within(0.1, 3.0),
        /// How far ahead the climb rate allows for the last command.
        climb_lead: f64 = 0.3 => param("s").within(-0.5, 1.5),
        /// The greatest climb or descent rate.
        climb_limit: f64 = 50.0 => param("m/s").within(10.0, 120.0),
        /// Planned deceleration at the top of a climb.
        climb_braking: f64 = 4.0 => param("m/s²").within(0.5, 20.0),
        /// Planned deceleration at the bottom of a descent.
        descent_braking: f64 = 3.0 => param("m/s²").within(0.5, 20.0),
        /// The share of that deceleration that is fed forward.
        braking_feedforward: f64 = 0.3 => param("").within(0.0, 2.0),
        /// The greatest downward acceleration.
        push_limit: f64 = 6.0 => param("m/s²").within(1.0, 20.0),
        /// The greatest upward acceleration.
        pull_limit: f64 = 6.0 => param("m/s²").within(1.0, 20.0),
    }
}

record! {
    /// The loop.
    pub struct Climb<S> {
        altitude: Capture<S>,
        climb_lead: S,
        /// At the bottom of a descent, then at the top of a climb.
        braking: [S; 2],
        /// Downward, then upward.
        acceleration_limits: [S; 2],
    }
}

/// The altitude to follow, relative to the aircraft.
#[derive(Clone, Copy, Debug)]
pub struct Profile<S> {
    /// Its height above the aircraft, m.
    pub error: S,
    /// Its climb rate, m/s.
    pub rate: S,
    /// Its upward acceleration, m/s².
    pub acceleration: S,
}

impl<S: Real> Profile<S> {
    /// A fixed `target` altitude.
    #[inline(always)]
    pub fn level(target: S, y: &Instruments<S>) -> Self {
        Self { error: target - y.altitude, rate: S::from(0.0), acceleration: S::from(0.0) }
    }
}

impl Climb<f64> {
    /// The loop with these gains.
    pub fn new(gains: &ClimbGains) -> Self {
        Self {
            altitude: Capture {
                position_gain: gains.altitude_gain,
                rate_gain: gains.climb_gain,
                rate_limit: gains.climb_limit,
                feedforward: gains.braking_feedforward,
            },
            climb_lead: gains.climb_lead,
            braking: [gains.descent_braking, gains.climb_braking],
            acceleration_limits: [-gains.push_limit, gains.pull_limit],
        }
    }
}

impl<S: Real> Climb<S> {
    /// The upward acceleration that follows `profile`, m/s². `speed_share` is the speed over the
    /// one that is normally flown.
    #[inline(always)]
    pub fn acceleration(
        &self,
        memory: &AutopilotMemory<S>,
        climb_rate: S,
        speed_share: S,
        profile: Profile<S>,
    ) -> S {
        let pending = memory.commanded[0] - profile.acceleration;
        let rate = pending.mul_add(self.climb_lead, climb_rate - profile.rate);
        let braking = S::select(profile.error.above(0.0), self.braking[1], self.braking[0]);
        // A long climb is paid for in speed, so it flattens as the speed falls.
        let margin = speed_share.mul_add(5.0, -3.25).clip(0.0, 1.0);
        let limit = self.altitude.rate_limit * S::select(profile.error.above(0.0), margin, 1.0);
        let capture = Capture { rate_limit: limit, ..self.altitude };
        let up = profile.acceleration + capture.acceleration(profile.error, rate, braking);
        up.clip(self.acceleration_limits[0], self.acceleration_limits[1])
    }
}
