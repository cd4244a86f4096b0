//! Iodine-135 and the xenon-135 that it decays into, each as 1 when settled at rated power.

use tg_core::integrate::add_scaled;
use tg_core::prelude::*;

use crate::params::Params;
use crate::physics::rk4_under_power;

/// 1/s.
const IODINE_DECAY: f64 = 2.93e-5;
/// 1/s.
const XENON_DECAY: f64 = 2.11e-5;

record! {
    pub struct Poisons<S> {
        /// Iodine, as a share of what settles at rated power.
        iodine: S => unit("").named("I_hat").range(0.5, 1.0),
        /// Xenon, as a share of what settles at rated power.
        xenon: S => unit("").named("Xe_hat").range(0.75, 1.25),
    }

    pub struct Chain<S> {
        /// Xenon made per unit of iodine, 1/s.
        from_iodine: S,
        /// Xenon made directly by rated power, 1/s.
        from_fission: S,
        /// The rate at which rated power burns xenon out, 1/s.
        burnout: S,
        /// The length of a step, s.
        h: S,
    }
}

impl Chain<f64> {
    pub fn new(p: &Params, h: f64) -> Self {
        let from_iodine = (XENON_DECAY + p.burnout) / (1.0 + p.yield_ratio);
        Self { from_iodine, from_fission: from_iodine * p.yield_ratio, burnout: p.burnout, h }
    }
}

impl<S: Real> Chain<S> {
    /// What settles at `power`.
    #[inline(always)]
    pub fn settled(&self, power: S) -> Poisons<S> {
        let made = (self.from_iodine + self.from_fission) * power;
        Poisons { iodine: power, xenon: made / self.burnout.mul_add(power, XENON_DECAY) }
    }

    /// The change per second at `power`.
    #[inline(always)]
    fn rates(&self, x: &Poisons<S>, power: S) -> Poisons<S> {
        let without_flux = x.iodine.mul_add(self.from_iodine, x.xenon * -XENON_DECAY);
        let per_power = (-x.xenon).mul_add(self.burnout, self.from_fission);
        Poisons {
            iodine: (power - x.iodine) * IODINE_DECAY,
            xenon: power.mul_add(per_power, without_flux),
        }
    }

    /// Takes one step, given the power at its start, its inner stage and its end.
    #[inline(always)]
    pub fn advance(&self, x: &mut Poisons<S>, powers: [S; 3]) {
        if S::DOUBLE {
            return rk4_under_power(x, self.h, powers, |x, power| self.rates(x, power));
        }
        // The chain takes hours, so RK4's terms beyond the first are below single precision.
        let mean = powers[1].mul_add(4.0, powers[0] + powers[2]) * (1.0 / 6.0);
        let rates = self.rates(x, mean);
        add_scaled(x, &rates, self.h);
    }
}
