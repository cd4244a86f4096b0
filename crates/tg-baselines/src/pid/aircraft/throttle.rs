//! The throttle loop, on total energy.
//!
//! Thrust sets the rate of change of speed and height together, and the throttle sets that of
//! thrust. So the energy is captured as a position is, with the spool rate as its braking.

use super::autopilot::{Autopilot, Condition};
use super::capture::Capture;
use crate::pid::prelude::*;

/// The least room to spool up or down that braking is planned with, as a share of full power.
const LEAST_ROOM: f64 = 0.05;

parameters! {
    /// Gains of the throttle loop.
    pub struct ThrottleGains {
        /// Acceleration per unit of a small speed error.
        speed_gain: f64 = 0.2 => param("1/s").within(0.02, 2.0),
        /// Rate at which the thrust closes on that acceleration.
        thrust_gain: f64 = 0.5 => param("1/s").within(0.05, 1.5),
        /// The share of the engines' spool rate that braking is planned with.
        spool_share: f64 = 0.6 => param("").within(0.05, 3.0),
        /// The share of the height error that counts as the speed it will cost.
        height_share: f64 = 1.0 => param("").within(0.0, 1.5),
        /// Time constant of the filter on the measured acceleration.
        acceleration_filter: f64 = 0.5 => param("s").within(0.2, 20.0),
    }
}

record! {
    /// The loop.
    pub struct Throttle<S> {
        capture: Capture<S>,
        spool_share: S,
        height_share: S,
        /// 1/s.
        spool_rate: S,
        filter: Lag<S>,
    }

    /// What the loop remembers.
    pub struct ThrottleMemory<S> {
        /// The last shortage of energy, as a speed, m/s.
        shortage: S,
        /// The filtered rate at which it shrinks, m/s².
        closing: S,
        /// 1 once there has been a last shortage.
        primed: S,
    }
}

impl Throttle<f64> {
    /// The loop for the nominal parameters of `task`.
    pub fn new(gains: &ThrottleGains, task: &Task) -> Result<Self> {
        let p = |name| task.params().number(name);
        let thrust = "thrust_output_at_sea_level";
        require(p(thrust)? > 0.0, thrust, "must be positive for the throttle to hold a speed")?;
        Ok(Self {
            capture: Capture {
                position_gain: gains.speed_gain,
                rate_gain: gains.thrust_gain,
                rate_limit: p("gravity")?,
                feedforward: 1.0,
            },
            spool_share: gains.spool_share,
            height_share: gains.height_share,
            spool_rate: p("power_response_rate")?,
            filter: Lag::new(gains.acceleration_filter, p("delta_t")?),
        })
    }
}

impl<S: Real> Throttle<S> {
    /// The action for an aircraft that is `too_slow`, m/s, and `too_low`, m, with its engines at
    /// `power`. It moves the engines from where they stand, which is integral action.
    #[inline(always)]
    pub fn act(
        &self,
        memory: &mut ThrottleMemory<S>,
        (autopilot, air): (&Autopilot<S>, &Condition<S>),
        power: S,
        [too_slow, too_low]: [S; 2],
    ) -> S {
        let shortage = too_slow + self.height_share * autopilot.gravity * too_low / air.speed;
        let change = memory.primed * (memory.shortage - shortage) / autopilot.delta_t;
        let closing = self.filter.follow(&mut memory.closing, change);
        (memory.shortage, memory.primed) = (shortage, S::from(1.0));

        let density = air.pressure * 2.0 / air.speed.square();
        let authority = autopilot.thrust * density * self.spool_rate;
        let room = S::select(shortage.above(0.0), power, power.complement()).max(LEAST_ROOM);
        let jerk =
            self.capture.acceleration(shortage, closing, authority * room * self.spool_share);
        (power + jerk / authority).mul_add(2.0, -1.0)
    }
}
