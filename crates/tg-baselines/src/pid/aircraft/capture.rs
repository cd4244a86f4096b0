//! The outer loop of one axis: from a position error to the acceleration that closes it.

use crate::pid::prelude::*;

record! {
    /// A cascade of position and rate. Far from the target, the rate demand is the one from which
    /// steady braking just stops there; near it, the demand is proportional to the error.
    pub struct Capture<S> {
        /// Rate demand per unit of a small error, 1/s.
        position_gain: S,
        /// Acceleration per unit of rate error, 1/s.
        rate_gain: S,
        /// The greatest rate demand.
        rate_limit: S,
        /// The share of the profile's own braking that is fed forward.
        feedforward: S,
    }
}

impl<S: Real> Capture<S> {
    /// The acceleration that closes `error`, which is the target less the position, when moving at
    /// `rate` and able to brake at `braking`.
    #[inline(always)]
    pub fn acceleration(&self, error: S, rate: S, braking: S) -> S {
        let knee = braking / self.position_gain;
        let reach = braking * error * 2.0;
        let root = knee.mul_add(knee, reach.abs()).sqrt();
        let demand = reach / (root + knee);
        let slope = S::select(demand.abs().below(self.rate_limit), braking / root, 0.0);
        let rate_error = demand.clip(-self.rate_limit, self.rate_limit) - rate;
        self.rate_gain * rate_error - self.feedforward * slope * rate
    }
}
