//! The scripted lead: its route and its autopilot. Both are part of the plant, and it never reacts
//! to the follower.

use std::f64::consts::PI;

use tg_core::prelude::*;

use crate::spatial::{Aircraft, Controls};

/// Legs in the route, which then repeats.
pub const LEGS: usize = 8;

/// Proportional, integral and derivative gains from altitude error, m, to the elevator.
const ELEVATOR_GAINS: [f64; 3] = [0.00037733, 9.45e-6, 0.00478834];
/// The same to the throttle.
const THROTTLE_GAINS: [f64; 3] = [0.00029661, 4.33e-6, 0.00646023];
const THROTTLE_BIAS: f64 = 0.6;
/// The same from track error to the commanded bank, both in rad.
const BANK_GAINS: [f64; 3] = [4.65883, 0.228374, 1.886826];
const BANK_LIMIT: f64 = 25.0 * PI / 180.0;
/// Aileron per rad of bank error, and per rad/s of roll rate.
const ROLL_GAINS: [f64; 2] = [3.235864, 1.5];

record! {
    pub struct Lead<S> {
        aircraft: Aircraft<S> => unit("").named(""),
        /// Commanded altitude.
        target_altitude: S => unit("m").constant(),
        /// Commanded track, which turns at `lead_turn_rate`.
        target_heading: S => unit("rad").range(-PI, PI),
    }

    pub struct Autopilot<S> {
        /// Altitude error, integrated for the elevator.
        alt_integral: S => unit("m·s").range(-80e3, 10e3),
        /// Altitude error, integrated for the throttle.
        power_integral: S => unit("m·s").range(-80e3, 10e3),
        /// Track error, integrated.
        track_integral: S => unit("rad·s").range(-0.4, 0.4),
        /// Altitude error of the last step.
        alt_prev: S => unit("m").range(-700.0, 100.0),
        /// Track error of the last step.
        track_prev: S => unit("rad").range(-0.03, 0.03),
    }

    pub struct Clock<S> {
        /// s.
        delta_t: S,
        /// 1/s.
        per_step: S,
        steps_per_leg: S,
    }
}

impl Clock<f64> {
    pub fn new(delta_t: f64, leg_seconds: f64) -> Self {
        Self { delta_t, per_step: 1.0 / delta_t, steps_per_leg: (leg_seconds / delta_t).max(1.0) }
    }
}

impl<S: Real> Clock<S> {
    /// The entry of `route` for the step that starts at `time`.
    #[inline(always)]
    pub fn turn_rate(&self, route: &[S; LEGS], time: S) -> S {
        let leg = (time / self.steps_per_leg).floor();
        (leg * (1.0 / LEGS as f64)).floor().mul_add(-(LEGS as f64), leg).pick(route)
    }

    /// A PID's output, and its integral with this step's `error` added.
    #[inline(always)]
    fn pid(&self, [kp, ki, kd]: [f64; 3], error: S, integral: S, previous: S) -> (S, S) {
        let integral = error.mul_add(self.delta_t, integral);
        let rate = (error - previous) * self.per_step;
        (error.mul_add(kp, integral.mul_add(ki, rate * kd)), integral)
    }
}

impl<S: Real> Autopilot<S> {
    /// Turns the lead's commanded track at `turn_rate`, and gives its controls for this step.
    #[inline(always)]
    pub fn steer(&mut self, clock: &Clock<S>, lead: &mut Lead<S>, turn_rate: S) -> Controls<S> {
        let m = &lead.aircraft.motion;
        lead.target_heading = turn_rate.mul_add(clock.delta_t, lead.target_heading).wrapped();
        let too_low = lead.target_altitude - m.z;
        let off_track = (lead.target_heading - m.y_dot.atan2(m.x_dot)).wrapped();

        let (elevator, alt) = clock.pid(ELEVATOR_GAINS, too_low, self.alt_integral, self.alt_prev);
        let (trim, power) = clock.pid(THROTTLE_GAINS, too_low, self.power_integral, self.alt_prev);
        let (bank, track) = clock.pid(BANK_GAINS, off_track, self.track_integral, self.track_prev);
        let throttle = trim + THROTTLE_BIAS;
        let bank_error = bank.clip(-BANK_LIMIT, BANK_LIMIT) - m.phi;
        let aileron = bank_error.mul_add(ROLL_GAINS[0], m.phi_dot * -ROLL_GAINS[1]);

        // Each integral waits while the control that it ends in is saturated.
        self.alt_integral = S::select(elevator.abs().at_most(1.0), alt, self.alt_integral);
        self.power_integral = S::select(throttle.abs().at_most(1.0), power, self.power_integral);
        self.track_integral = S::select(aileron.abs().below(1.0), track, self.track_integral);
        (self.alt_prev, self.track_prev) = (too_low, off_track);
        tg_core::kernel::clipped::<S, _>(Controls { throttle, elevator, aileron })
    }
}
