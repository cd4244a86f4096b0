//! An alpha-beta-gamma filter, which gives a measured velocity's first two derivatives.

use crate::pid::prelude::*;

record! {
    /// The filter, with all three poles at one time constant.
    pub struct Tracker<S> {
        /// Correction of each field of a [`Trend`] per unit of surprise in the velocity.
        gains: [S; 3],
        /// s.
        delta_t: S,
    }

    /// One component of a filtered motion.
    pub struct Trend<S> {
        /// m/s.
        velocity: S,
        /// m/s².
        acceleration: S,
        /// m/s³.
        jerk: S,
    }
}

impl Tracker<f64> {
    pub(super) fn new(memory: f64, delta_t: f64) -> Self {
        let kept = (-delta_t / memory).exp();
        let rate = (1.0 - kept) / delta_t;
        let gains =
            [1.0 - kept.powi(3), 1.5 * (1.0 - kept * kept) * rate, (1.0 - kept) * rate * rate];
        Self { gains, delta_t }
    }
}

impl<S: Real> Tracker<S> {
    #[inline(always)]
    pub(super) fn update(&self, trend: &mut Trend<S>, measured: S) {
        let expected = trend.ahead(self.delta_t);
        let surprise = measured - expected;
        trend.velocity = expected + self.gains[0] * surprise;
        trend.acceleration += trend.jerk * self.delta_t + self.gains[1] * surprise;
        trend.jerk += self.gains[2] * surprise;
    }
}

impl<S: Real> Trend<S> {
    /// The velocity `time` seconds on.
    #[inline(always)]
    pub(super) fn ahead(&self, time: S) -> S {
        self.velocity + time * (self.acceleration + time * self.jerk * 0.5)
    }
}
