//! Station keeping where the lead's position and velocity are observed.

use super::{Gains, Instruments, Memory, Sighting, Slot, Wingman, convert, velocity};
use crate::pid::prelude::*;

record! {
    /// What it reads.
    pub struct Readings<S> {
        own: Instruments<S> => unit("").named(""),
        slot: Slot<S> => unit("").named(""),
        back_error: S,
        right_error: S,
        up_error: S,
        relative_velocity_forward: S,
        relative_velocity_right: S,
        relative_velocity_up: S,
        relative_track: S,
    }
}

impl<S: Real> Readings<S> {
    #[inline(always)]
    fn lead(&self) -> Sighting<S> {
        let (slot, track) = (&self.slot, (self.own.track + self.relative_track).sin_cos());
        let offset = [
            self.back_error + slot.slot_back,
            -(self.right_error + slot.slot_right),
            -(self.up_error + slot.slot_up),
        ];
        let relative = [
            self.relative_velocity_forward,
            self.relative_velocity_right,
            self.relative_velocity_up,
        ];
        let mut velocity = velocity(&self.own);
        tg_core::integrate::add_scaled(&mut velocity, &convert(track, relative), S::from(-1.0));
        Sighting { offset: convert(track, offset), velocity }
    }
}

/// The loops of `patrol`.
#[derive(Debug)]
pub struct Loops;

impl Law for Loops {
    type Gains = Gains;
    type Coefficients<S: Real> = Wingman<S>;
    type Readings<S: Real> = Readings<S>;
    type Memory<S: Real> = Memory<S>;
    type Action<S: Real> = [S; 3];
    const SEARCH: Search = Search { episodes: 48, candidates: 3500, ..Search::DEFAULT };

    fn coefficients(gains: &Gains, task: &Task) -> Result<Wingman<f64>> {
        Wingman::new(gains, task)
    }

    #[inline(always)]
    fn start<S: Real>(c: &Wingman<S>, y: &Readings<S>) -> Memory<S> {
        c.start(&y.own, y.lead().velocity)
    }

    #[inline(always)]
    fn act<S: Real>(c: &Wingman<S>, memory: &mut Memory<S>, y: &Readings<S>) -> [S; 3] {
        let lead = y.lead();
        c.track(memory, lead.velocity);
        c.fly(memory, &y.own, lead, &y.slot)
    }
}
