//! Follows the circle anticlockwise, with its curvature fed forward.

use std::f64::consts::FRAC_PI_2;

use super::{Course, Instruments, PathGains, PathMemory, PathPilot, Profile};
use crate::pid::prelude::*;

record! {
    /// What it reads.
    pub struct Readings<S> {
        instruments: Instruments<S> => unit("").named(""),
        target_altitude: S,
        offset_x: S,
        offset_y: S,
        target_radius: S,
    }
}

/// The loops of `plane3d_circle`.
#[derive(Debug)]
pub struct Loops;

impl Law for Loops {
    type Gains = PathGains;
    type Coefficients<S: Real> = PathPilot<S>;
    type Readings<S: Real> = Readings<S>;
    type Memory<S: Real> = PathMemory<S>;
    type Action<S: Real> = [S; 3];
    const SEARCH: Search = Search { episodes: 64, candidates: 5000, ..Search::DEFAULT };

    fn coefficients(gains: &PathGains, task: &Task) -> Result<PathPilot<f64>> {
        PathPilot::new(gains, task)
    }

    #[inline(always)]
    fn start<S: Real>(c: &PathPilot<S>, y: &Readings<S>) -> PathMemory<S> {
        c.start(&y.instruments)
    }

    #[inline(always)]
    fn act<S: Real>(c: &PathPilot<S>, memory: &mut PathMemory<S>, y: &Readings<S>) -> [S; 3] {
        let curvature = y.target_radius.max(1.0).recip();
        let course = Course {
            offset: y.target_radius - y.offset_x.mul_add(y.offset_x, y.offset_y.square()).sqrt(),
            heading: y.offset_y.atan2(y.offset_x) + FRAC_PI_2,
            curvature,
            coming_curvature: curvature,
        };
        let air = c.pilot.autopilot.condition(&y.instruments);
        let profile = Profile::level(y.target_altitude, &y.instruments);
        c.fly(memory, &y.instruments, &air, profile, course)
    }
}
