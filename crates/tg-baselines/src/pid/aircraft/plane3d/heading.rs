//! Turns at a rate proportional to the heading error, up to the autopilot's limits.

use super::{AutopilotMemory, Instruments, Pilot, PilotGains, Profile};
use crate::pid::prelude::*;

parameters! {
    /// Gains.
    pub struct Gains {
        /// The altitude and speed loops.
        pilot: PilotGains = PilotGains::default(),
        /// Turn rate per unit of heading error.
        heading_gain: f64 = 0.26 => param("1/s").within(0.05, 2.0),
        /// How far ahead the heading allows for the present bank.
        heading_lead: f64 = 0.3 => param("s").within(0.0, 3.0),
    }
}

record! {
    /// The loops.
    pub struct Coefficients<S> {
        pilot: Pilot<S>,
        heading_gain: S,
        heading_lead: S,
    }

    /// What it reads.
    pub struct Readings<S> {
        instruments: Instruments<S> => unit("").named(""),
        target_altitude: S,
        target_heading: S,
    }
}

/// The loops of `plane3d_heading`.
#[derive(Debug)]
pub struct Loops;

impl Law for Loops {
    type Gains = Gains;
    type Coefficients<S: Real> = Coefficients<S>;
    type Readings<S: Real> = Readings<S>;
    type Memory<S: Real> = AutopilotMemory<S>;
    type Action<S: Real> = [S; 3];
    const SEARCH: Search = Search { episodes: 64, candidates: 5000, ..Search::DEFAULT };

    fn coefficients(gains: &Gains, task: &Task) -> Result<Coefficients<f64>> {
        let Gains { heading_gain, heading_lead, .. } = *gains;
        Ok(Coefficients { pilot: Pilot::new(&gains.pilot, task)?, heading_gain, heading_lead })
    }

    #[inline(always)]
    fn start<S: Real>(c: &Coefficients<S>, y: &Readings<S>) -> AutopilotMemory<S> {
        c.pilot.autopilot.start(&y.instruments)
    }

    #[inline(always)]
    fn act<S: Real>(c: &Coefficients<S>, memory: &mut Self::Memory<S>, y: &Readings<S>) -> [S; 3] {
        let (instruments, autopilot) = (&y.instruments, &c.pilot.autopilot);
        let air = autopilot.condition(instruments);
        let drift = air.level_speed * (y.target_heading - instruments.track).wrapped();
        let left =
            c.heading_gain * (drift - c.heading_lead * autopilot.turning(memory, instruments));
        c.pilot.fly(memory, instruments, &air, Profile::level(y.target_altitude, instruments), left)
    }
}
