//! The airliner in a vertical plane. The elevator captures the altitude, with the command's own
//! rate and acceleration fed forward, and the throttle holds the total energy.

use super::autopilot::{Autopilot, AutopilotMemory, Instruments, PitchGains};
use super::climb::{Climb, ClimbGains, Profile};
use super::throttle::{Throttle, ThrottleGains, ThrottleMemory};
use crate::pid::prelude::*;

parameters! {
    /// Gains.
    pub struct Gains {
        /// The altitude loop.
        climb: ClimbGains = ClimbGains::default(),
        /// The elevator loop under it.
        pitch: PitchGains = PitchGains::default(),
        /// The throttle loop.
        throttle: ThrottleGains = ThrottleGains::default(),
    }
}

record! {
    /// The loops.
    pub struct Coefficients<S> {
        climb: Climb<S>,
        autopilot: Autopilot<S>,
        throttle: Throttle<S>,
        /// The speed that the climb limit falls from, m/s.
        cruise_speed: S,
    }

    /// What it reads.
    pub struct Readings<S> {
        horizontal_speed: S,
        altitude: S,
        climb_rate: S,
        pitch: S,
        pitch_rate: S,
        path_angle: S,
        target_altitude: S,
        power: S,
        elevator: S,
        target_speed: S,
    }

    /// The last command, with its first and second differences per second.
    pub struct Command<S> {
        altitude: S,
        rate: S,
        acceleration: S,
    }

    /// What it remembers.
    pub struct Memory<S> {
        autopilot: AutopilotMemory<S>,
        throttle: ThrottleMemory<S>,
        command: Command<S>,
    }
}

/// The loops of `plane`, `plane_sine` and `plane_energy`.
#[derive(Debug)]
pub struct Loops;

impl Law for Loops {
    type Gains = Gains;
    type Coefficients<S: Real> = Coefficients<S>;
    type Readings<S: Real> = Readings<S>;
    type Memory<S: Real> = Memory<S>;
    type Action<S: Real> = [S; 2];
    const SEARCH: Search = Search { episodes: 64, candidates: 4000, ..Search::DEFAULT };

    fn coefficients(gains: &Gains, task: &Task) -> Result<Coefficients<f64>> {
        Ok(Coefficients {
            climb: Climb::new(&gains.climb),
            autopilot: Autopilot::wings_level(&gains.pitch, task)?,
            throttle: Throttle::new(&gains.throttle, task)?,
            cruise_speed: task.params().number("initial_x_dot")?,
        })
    }

    #[inline(always)]
    fn start<S: Real>(c: &Coefficients<S>, y: &Readings<S>) -> Memory<S> {
        Memory {
            autopilot: c.autopilot.start(&y.instruments()),
            throttle: ThrottleMemory::zeros(),
            command: Command { altitude: y.target_altitude, ..Command::zeros() },
        }
    }

    #[inline(always)]
    fn act<S: Real>(c: &Coefficients<S>, memory: &mut Memory<S>, y: &Readings<S>) -> [S; 2] {
        let (instruments, too_low) = (y.instruments(), y.target_altitude - y.altitude);
        let air = c.autopilot.condition(&instruments);
        let (rate, acceleration) = memory.command.follow(y.target_altitude, c.autopilot.delta_t);
        let profile = Profile { error: too_low, rate, acceleration };
        let speed_share = air.speed / c.cruise_speed;
        let up = c.climb.acceleration(&memory.autopilot, y.climb_rate, speed_share, profile);
        let errors = [y.target_speed - air.speed, too_low];
        [
            c.throttle.act(&mut memory.throttle, (&c.autopilot, &air), y.power, errors),
            c.autopilot.pull(&mut memory.autopilot, &instruments, &air, up),
        ]
    }
}

impl<S: Real> Readings<S> {
    #[inline(always)]
    fn instruments(&self) -> Instruments<S> {
        let Self { altitude, climb_rate, pitch, pitch_rate, path_angle, power, elevator, .. } =
            *self;
        Instruments {
            velocity_x: self.horizontal_speed,
            altitude,
            climb_rate,
            pitch,
            pitch_rate,
            path_angle,
            power,
            elevator,
            ..Instruments::zeros()
        }
    }
}

impl<S: Real> Command<S> {
    /// Takes in the new command, and gives its present rate and acceleration. Only what two
    /// successive differences agree on counts, so a step in the command feeds nothing forward.
    #[inline(always)]
    fn follow(&mut self, altitude: S, dt: S) -> (S, S) {
        let (last, rate) = (*self, (altitude - self.altitude) / dt);
        *self = Self { altitude, rate, acceleration: (rate - last.rate) / dt };
        let acceleration = agreed(self.acceleration, last.acceleration);
        let per_step = acceleration * dt;
        (agreed(per_step.mul_add(0.5, rate), per_step.mul_add(1.5, last.rate)), acceleration)
    }
}

/// The one nearer zero if both have the same sign, and otherwise zero.
#[inline(always)]
fn agreed<S: Real>(a: S, b: S) -> S {
    a.clip(b.min(0.0), b.max(0.0))
}
