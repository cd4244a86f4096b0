//! Station keeping: a loop on each axis of the slot error, with the lead's motion fed forward.
//!
//! Height and the sideways error become accelerations for the [autopilot](super::autopilot). The
//! along-track error becomes a closing speed for the [throttle](super::throttle).

pub mod bearing_only;
pub mod full_view;
pub mod team;
mod tracker;

use tracker::{Tracker, Trend};

use super::autopilot::{Autopilot, AutopilotGains, AutopilotMemory, Instruments};
use super::capture::Capture;
use super::climb::{Climb, ClimbGains, Profile};
use super::throttle::{Throttle, ThrottleGains, ThrottleMemory};
use crate::pid::prelude::*;

/// The fastest approach to the slot from the side, then from ahead or behind, m/s.
const CLOSING_LIMITS: [f64; 2] = [50.0, 20.0];

parameters! {
    /// Gains.
    pub struct Gains {
        /// The height loop.
        climb: ClimbGains = ClimbGains::default(),
        /// The inner loops.
        autopilot: AutopilotGains = AutopilotGains::default(),
        /// The throttle loop.
        throttle: ThrottleGains = ThrottleGains::default(),
        /// Sideways closing rate per unit of a small error.
        side_gain: f64 = 0.2 => param("1/s").within(0.03, 1.5),
        /// Sideways acceleration per unit of closing rate error.
        drift_gain: f64 = 0.4 => param("1/s").within(0.1, 2.0),
        /// How far ahead that rate allows for the present bank.
        drift_lead: f64 = 0.5 => param("s").within(0.0, 3.0),
        /// Planned sideways deceleration.
        side_braking: f64 = 2.0 => param("m/s²").within(0.2, 10.0),
        /// Along-track closing rate per unit of a small error.
        gap_gain: f64 = 0.08 => param("1/s").within(0.01, 0.6),
        /// Planned deceleration when catching up.
        chase_braking: f64 = 0.2 => param("m/s²").within(0.02, 2.0),
        /// Planned deceleration when dropping back.
        drop_braking: f64 = 0.1 => param("m/s²").within(0.02, 2.0),
        /// Height given up for speed per unit of distance behind the slot.
        height_trade: f64 = 0.1 => param("").within(0.0, 1.5),
        /// Memory of the filter on the lead's horizontal velocity.
        track_filter: f64 = 2.0 => param("s").within(0.3, 20.0),
        /// Memory of the filter on the lead's climb rate.
        climb_filter: f64 = 1.0 => param("s").within(0.3, 20.0),
        /// How far ahead the lead's vertical acceleration is extrapolated.
        climb_preview: f64 = 0.5 => param("s").within(-1.0, 3.0),
    }
}

record! {
    /// The loops of a follower.
    pub struct Wingman<S> {
        autopilot: Autopilot<S>,
        climb: Climb<S>,
        throttle: Throttle<S>,
        side: Capture<S>,
        drift_lead: S,
        side_braking: S,
        gap: Capture<S>,
        /// When dropping back, then when catching up.
        gap_braking: [S; 2],
        height_trade: S,
        /// The filters on the lead's velocity along x, y and z.
        trackers: [Tracker<S>; 3],
        climb_preview: S,
        /// The speed that the formation starts at, m/s.
        cruise_speed: S,
    }

    /// What they remember.
    pub struct Memory<S> {
        autopilot: AutopilotMemory<S>,
        throttle: ThrottleMemory<S>,
        /// The lead's velocity along x, y and z.
        lead: [Trend<S>; 3],
    }

    /// The slot's place relative to the lead, m.
    pub struct Slot<S> {
        slot_back: S,
        slot_right: S,
        slot_up: S,
    }
}

/// The lead, along x, y and z.
#[derive(Clone, Copy, Debug)]
struct Sighting<S> {
    /// Its position less the follower's, m.
    offset: [S; 3],
    /// m/s.
    velocity: [S; 3],
}

/// Turns components along x, y and z into forward, right and up of a direction, and back again.
#[inline(always)]
fn convert<S: Real>((sin, cos): (S, S), [x, y, z]: [S; 3]) -> [S; 3] {
    [x * cos + y * sin, x * sin - y * cos, z]
}

#[inline(always)]
fn velocity<S: Real>(y: &Instruments<S>) -> [S; 3] {
    [y.velocity_x, y.velocity_y, y.climb_rate]
}

impl Wingman<f64> {
    fn new(gains: &Gains, task: &Task) -> Result<Self> {
        let autopilot = Autopilot::new(&gains.autopilot, task)?;
        let capture = |position_gain, rate_gain, rate_limit| Capture {
            position_gain,
            rate_gain,
            rate_limit,
            feedforward: 0.0,
        };
        let filters = [gains.track_filter, gains.track_filter, gains.climb_filter];
        Ok(Self {
            autopilot,
            climb: Climb::new(&gains.climb),
            throttle: Throttle::new(&gains.throttle, task)?,
            side: capture(gains.side_gain, gains.drift_gain, CLOSING_LIMITS[0]),
            drift_lead: gains.drift_lead,
            side_braking: gains.side_braking,
            // With a unit rate gain, a capture gives its rate error.
            gap: capture(gains.gap_gain, 1.0, CLOSING_LIMITS[1]),
            gap_braking: [gains.drop_braking, gains.chase_braking],
            height_trade: gains.height_trade,
            trackers: filters.map(|memory| Tracker::new(memory, autopilot.delta_t)),
            climb_preview: gains.climb_preview,
            cruise_speed: task.params().number("initial_x_dot")?,
        })
    }
}

impl<S: Real> Wingman<S> {
    #[inline(always)]
    fn start(&self, y: &Instruments<S>, lead_velocity: [S; 3]) -> Memory<S> {
        let mut memory = Memory { autopilot: self.autopilot.start(y), ..Memory::zeros() };
        for axis in 0..3 {
            memory.lead[axis].velocity = lead_velocity[axis];
        }
        memory
    }

    /// Takes in a measurement of the lead's velocity.
    #[inline(always)]
    fn track(&self, memory: &mut Memory<S>, lead_velocity: [S; 3]) {
        for axis in 0..3 {
            self.trackers[axis].update(&mut memory.lead[axis], lead_velocity[axis]);
        }
    }

    /// The three actions that keep `slot`.
    #[inline(always)]
    fn fly(
        &self,
        memory: &mut Memory<S>,
        y: &Instruments<S>,
        lead: Sighting<S>,
        slot: &Slot<S>,
    ) -> [S; 3] {
        let [lead_x, lead_y, lead_climb] = lead.velocity;
        let lead_speed = (lead_x.square() + lead_y.square()).max(1.0).sqrt();
        let track = (lead_y / lead_speed, lead_x / lead_speed);
        let [behind, to_left, below] = convert(track, lead.offset);
        let [forward, rightward, _] = convert(track, velocity(y));
        let [along_x, along_y, vertical] = memory.lead;
        let level = [along_x.acceleration, along_y.acceleration, S::from(0.0)];
        let lead_left = -convert(track, level)[1];
        let (turn_rate, air) = (lead_left / lead_speed, self.autopilot.condition(y));

        // The slot swings about the lead as it turns, which adds to both closing rates.
        let gap = behind - slot.slot_back;
        let gaining = forward - lead_speed + turn_rate * to_left;
        let braking = S::select(gap.above(0.0), self.gap_braking[1], self.gap_braking[0]);
        let errors = [self.gap.acceleration(gap, gaining, braking), below + slot.slot_up];
        let throttle =
            self.throttle.act(&mut memory.throttle, (&self.autopilot, &air), y.power, errors);

        let pending = self.autopilot.turning(&memory.autopilot, y) - lead_left;
        let drift = turn_rate * behind - rightward + self.drift_lead * pending;
        let too_right = -to_left - slot.slot_right;
        let left = lead_left + self.side.acceleration(too_right, drift, self.side_braking);

        let profile = Profile {
            error: errors[1] - self.height_trade * gap,
            rate: lead_climb + self.height_trade * gaining,
            acceleration: vertical.acceleration + self.climb_preview * vertical.jerk,
        };
        let speed_share = air.speed / lead_speed;
        let up = self.climb.acceleration(&memory.autopilot, y.climb_rate, speed_share, profile);
        let [elevator, aileron] = self.autopilot.steer(&mut memory.autopilot, y, &air, up, left);
        [throttle, elevator, aileron]
    }
}
