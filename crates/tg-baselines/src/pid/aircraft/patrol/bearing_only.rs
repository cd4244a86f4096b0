//! Station keeping from range and bearing. The lead's velocity is the follower's own plus the
//! change in the line of sight, filtered.

use super::{Gains, Instruments, Sighting, Slot, Wingman, convert, full_view, velocity};
use crate::pid::prelude::*;

record! {
    /// What it reads.
    pub struct Readings<S> {
        own: Instruments<S> => unit("").named(""),
        slot: Slot<S> => unit("").named(""),
        range: S,
        azimuth: S,
        elevation: S,
    }

    /// What the last step showed.
    pub struct Fix<S> {
        /// The lead's position less the follower's, m.
        offset: [S; 3],
        /// The follower's velocity, m/s.
        velocity: [S; 3],
        /// The follower's altitude, m.
        altitude: S,
    }

    /// What it remembers.
    pub struct Memory<S> {
        loops: super::Memory<S>,
        fix: Fix<S>,
    }
}

impl<S: Real> Readings<S> {
    #[inline(always)]
    fn fix(&self) -> Fix<S> {
        let (rise, level) = self.elevation.sin_cos();
        let bearing = (self.own.track - self.azimuth).sin_cos();
        let offset = convert(bearing, [self.range * level, S::from(0.0), self.range * rise]);
        Fix { offset, velocity: velocity(&self.own), altitude: self.own.altitude }
    }
}

/// The loops of `patrol_bearing_only`.
#[derive(Debug)]
pub struct Loops;

impl Law for Loops {
    type Gains = Gains;
    type Coefficients<S: Real> = Wingman<S>;
    type Readings<S: Real> = Readings<S>;
    type Memory<S: Real> = Memory<S>;
    type Action<S: Real> = [S; 3];
    const SEARCH: Search = full_view::Loops::SEARCH;

    fn coefficients(gains: &Gains, task: &Task) -> Result<Wingman<f64>> {
        Wingman::new(gains, task)
    }

    /// Until it has moved, the lead is taken to fly as the follower does.
    #[inline(always)]
    fn start<S: Real>(c: &Wingman<S>, y: &Readings<S>) -> Memory<S> {
        let mut fix = y.fix();
        fix.altitude -= y.own.climb_rate * c.autopilot.delta_t;
        Memory { loops: c.start(&y.own, fix.velocity), fix }
    }

    #[inline(always)]
    fn act<S: Real>(c: &Wingman<S>, memory: &mut Memory<S>, y: &Readings<S>) -> [S; 3] {
        let (last, fix, dt) = (memory.fix, y.fix(), c.autopilot.delta_t);
        memory.fix = fix;
        let mut velocity = [
            (last.velocity[0] + fix.velocity[0]) * 0.5,
            (last.velocity[1] + fix.velocity[1]) * 0.5,
            (fix.altitude - last.altitude) / dt,
        ];
        for axis in 0..3 {
            velocity[axis] += (fix.offset[axis] - last.offset[axis]) / dt;
        }
        c.track(&mut memory.loops, velocity);
        // A mean over the step is half a step old.
        for axis in 0..3 {
            velocity[axis] = memory.loops.lead[axis].ahead(dt * 0.5);
        }
        c.fly(&mut memory.loops, &y.own, Sighting { offset: fix.offset, velocity }, &y.slot)
    }
}
