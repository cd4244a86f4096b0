//! The four tasks of one airliner in three dimensions: one pilot, and a guidance law for each.
//!
//! The pilot turns errors in height and off the path into accelerations for the
//! [autopilot](super::autopilot), and holds the speed with the throttle.

pub mod circle;
pub mod figure8;
pub mod heading;
pub mod racetrack;

use super::autopilot::{Autopilot, AutopilotGains, AutopilotMemory, Condition, Instruments};
use super::capture::Capture;
use super::climb::{Climb, ClimbGains, Profile};
use crate::pid::prelude::*;

/// The fastest approach to a path, as a share of the speed: an intercept at 45°.
const INTERCEPT: f64 = std::f64::consts::FRAC_1_SQRT_2;
/// The integrator on the offset from a path runs only this close to it, m.
const NEAR_PATH: f64 = 30.0;

parameters! {
    /// Gains of the altitude and speed loops, and of the inner loops under them.
    pub struct PilotGains {
        /// The inner loops.
        autopilot: AutopilotGains = AutopilotGains::default(),
        /// The altitude loop.
        climb: ClimbGains = ClimbGains::default(),
        /// The speed at which the throttle is at half.
        cruise_speed: f64 = 210.0 => param("m/s").within(170.0, 245.0),
        /// Throttle per unit of speed error, counting the speed that the altitude error will cost.
        speed_gain: f64 = 0.05 => param("s/m").within(0.005, 0.5),
    }

    /// Gains of a pilot who also follows a path.
    pub struct PathGains {
        /// The altitude and speed loops.
        pilot: PilotGains = PilotGains::default(),
        /// Closing rate per unit of a small offset from the path.
        offset_gain: f64 = 0.2 => param("1/s").within(0.03, 1.5),
        /// Acceleration per unit of closing rate error.
        drift_gain: f64 = 0.4 => param("1/s").within(0.1, 2.0),
        /// How far ahead the drift allows for the present bank.
        drift_lead: f64 = 0.5 => param("s").within(0.0, 3.0),
        /// Planned deceleration towards the path.
        offset_braking: f64 = 3.0 => param("m/s²").within(0.5, 20.0),
        /// Integral gain on the offset, which counts for at most a metre.
        offset_integral: f64 = 0.002 => param("1/s³").within(1e-4, 0.05),
    }
}

record! {
    /// The altitude and speed loops.
    pub struct Pilot<S> {
        autopilot: Autopilot<S>,
        climb: Climb<S>,
        cruise_speed: S,
        speed_gain: S,
    }

    /// A pilot who also follows a path.
    pub struct PathPilot<S> {
        pilot: Pilot<S>,
        offset_gain: S,
        drift_gain: S,
        drift_lead: S,
        offset_braking: S,
        offset_integral: S,
    }

    /// What a [`PathPilot`] remembers.
    pub struct PathMemory<S> {
        autopilot: AutopilotMemory<S>,
        /// The integral term, m/s² to the left.
        integral: S,
    }
}

/// The path to follow, where it passes the aircraft.
#[derive(Clone, Copy, Debug)]
pub struct Course<S> {
    /// The aircraft's distance to its left, m.
    pub offset: S,
    /// Its direction, rad.
    pub heading: S,
    /// Its curvature to the left, 1/m.
    pub curvature: S,
    /// Its curvature where the aircraft will be once a new bank has taken effect, 1/m.
    pub coming_curvature: S,
}

impl Pilot<f64> {
    /// The loops for the nominal parameters of `task`.
    pub fn new(gains: &PilotGains, task: &Task) -> Result<Self> {
        Ok(Self {
            autopilot: Autopilot::new(&gains.autopilot, task)?,
            climb: Climb::new(&gains.climb),
            cruise_speed: gains.cruise_speed,
            speed_gain: gains.speed_gain,
        })
    }
}

impl<S: Real> Pilot<S> {
    /// The three actions that follow `profile` while accelerating `left`, in m/s².
    #[inline(always)]
    pub fn fly(
        &self,
        memory: &mut AutopilotMemory<S>,
        y: &Instruments<S>,
        air: &Condition<S>,
        profile: Profile<S>,
        left: S,
    ) -> [S; 3] {
        let speed_share = air.speed / self.cruise_speed;
        let up = self.climb.acceleration(memory, y.climb_rate, speed_share, profile);
        let [elevator, aileron] = self.autopilot.steer(memory, y, air, up, left);

        let climb_cost = self.autopilot.gravity * profile.error / air.speed;
        [self.speed_gain * (self.cruise_speed - air.speed + climb_cost), elevator, aileron]
    }
}

impl PathPilot<f64> {
    /// The loops for the nominal parameters of `task`.
    pub fn new(gains: &PathGains, task: &Task) -> Result<Self> {
        let pilot = Pilot::new(&gains.pilot, task)?;
        Ok(Self {
            pilot,
            offset_gain: gains.offset_gain,
            drift_gain: gains.drift_gain,
            drift_lead: gains.drift_lead,
            offset_braking: gains.offset_braking,
            offset_integral: gains.offset_integral * pilot.autopilot.delta_t,
        })
    }
}

impl<S: Real> PathPilot<S> {
    /// The memory at the start.
    #[inline(always)]
    pub fn start(&self, y: &Instruments<S>) -> PathMemory<S> {
        PathMemory { autopilot: self.pilot.autopilot.start(y), integral: S::from(0.0) }
    }

    /// The three actions that follow `profile` and `course`.
    #[inline(always)]
    pub fn fly(
        &self,
        memory: &mut PathMemory<S>,
        y: &Instruments<S>,
        air: &Condition<S>,
        profile: Profile<S>,
        course: Course<S>,
    ) -> [S; 3] {
        let (speed, turning) =
            (air.level_speed, self.pilot.autopilot.turning(&memory.autopilot, y));
        let pending = turning - speed.square() * course.curvature - memory.integral;
        // The angle itself, unlike its sine, still turns back an aircraft that flies the wrong way.
        let drift = pending.mul_add(self.drift_lead, speed * (y.track - course.heading).wrapped());

        let near = course.offset.abs().below(NEAR_PATH);
        memory.integral -=
            S::select(near, course.offset.clip(-1.0, 1.0), 0.0) * self.offset_integral;
        let capture = Capture {
            position_gain: self.offset_gain,
            rate_gain: self.drift_gain,
            rate_limit: speed * INTERCEPT,
            feedforward: S::from(0.0),
        };
        let feedforward = speed.square().mul_add(course.coming_curvature, memory.integral);
        let left = feedforward + capture.acceleration(-course.offset, drift, self.offset_braking);
        self.pilot.fly(&mut memory.autopilot, y, air, profile, left)
    }
}
