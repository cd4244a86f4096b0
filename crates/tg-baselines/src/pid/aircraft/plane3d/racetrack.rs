//! Follows the holding pattern, and starts each roll a little before the leg or the turn ends.

use super::{Course, Instruments, PathGains, PathMemory, PathPilot, Profile};
use crate::pid::prelude::*;

/// Half a straight leg, in turn radii.
const HALF_LEG: f64 = 2.0;

parameters! {
    /// Gains.
    pub struct Gains {
        /// The loops that follow a path.
        path: PathGains = PathGains::default(),
        /// How far ahead the curvature is read.
        turn_lead: f64 = 1.8 => param("s").within(0.0, 5.0),
        /// The time over which a roll into or out of a turn is spread.
        turn_blend: f64 = 2.0 => param("s").within(0.3, 8.0),
    }
}

record! {
    /// The loops.
    pub struct Coefficients<S> {
        path: PathPilot<S>,
        turn_lead: S,
        turn_blend: S,
    }

    /// What it reads.
    pub struct Readings<S> {
        instruments: Instruments<S> => unit("").named(""),
        target_altitude: S,
        offset_x: S,
        offset_y: S,
        target_radius: S,
        orientation: S,
        cross_track: S,
        path_heading: S,
    }
}

/// The loops of `plane3d_racetrack`.
#[derive(Debug)]
pub struct Loops;

impl Law for Loops {
    type Gains = Gains;
    type Coefficients<S: Real> = Coefficients<S>;
    type Readings<S: Real> = Readings<S>;
    type Memory<S: Real> = PathMemory<S>;
    type Action<S: Real> = [S; 3];
    const SEARCH: Search = Search { episodes: 64, candidates: 4000, ..Search::DEFAULT };

    fn coefficients(gains: &Gains, task: &Task) -> Result<Coefficients<f64>> {
        let Gains { turn_lead, turn_blend, .. } = *gains;
        Ok(Coefficients { path: PathPilot::new(&gains.path, task)?, turn_lead, turn_blend })
    }

    #[inline(always)]
    fn start<S: Real>(c: &Coefficients<S>, y: &Readings<S>) -> PathMemory<S> {
        c.path.start(&y.instruments)
    }

    #[inline(always)]
    fn act<S: Real>(c: &Coefficients<S>, memory: &mut PathMemory<S>, y: &Readings<S>) -> [S; 3] {
        let instruments = &y.instruments;
        let air = c.path.pilot.autopilot.condition(instruments);
        let (sin, cos) = y.orientation.sin_cos();
        let along = y.offset_x.mul_add(cos, y.offset_y * sin);
        let along_rate = instruments.velocity_x.mul_add(cos, instruments.velocity_y * sin);
        let blend = air.level_speed * c.turn_blend;
        let course = Course {
            offset: y.cross_track,
            heading: y.path_heading,
            curvature: curvature(along, y.target_radius, blend),
            coming_curvature: curvature(along + along_rate * c.turn_lead, y.target_radius, blend),
        };
        c.path.fly(
            memory,
            instruments,
            &air,
            Profile::level(y.target_altitude, instruments),
            course,
        )
    }
}

/// The curvature at `along` metres from the middle of a leg, ramped over `blend` metres.
#[inline(always)]
fn curvature<S: Real>(along: S, radius: S, blend: S) -> S {
    -((along.abs() - radius * HALF_LEG) / blend + 0.5).clip(0.0, 1.0) / radius
}
