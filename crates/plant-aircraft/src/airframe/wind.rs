//! Steady wind, shear and gusts.

use tg_core::prelude::*;

use super::WindParams;

record! {
    /// The steady wind along one horizontal axis.
    pub struct Shear<S> {
        /// m/s.
        at_sea_level: S,
        /// 1/s.
        per_metre: S,
    }

    /// The wind in the plane of x and z.
    pub struct Wind<S> {
        /// The steady wind along x.
        along_x: Shear<S>,
        /// The steady wind along z, m/s.
        updraught: S,
        /// How each component of the gust wanders about zero.
        turbulence: Wander<S>,
    }
}

impl Shear<f64> {
    /// The wind that has `speed` at the altitude `reference`, and gains `per_metre` above it.
    pub fn new(speed: f64, per_metre: f64, reference: f64) -> Self {
        Self { at_sea_level: speed - per_metre * reference, per_metre }
    }
}

impl<S: Real> Shear<S> {
    /// The wind at `altitude` metres, m/s.
    #[inline(always)]
    pub fn at(&self, altitude: S) -> S {
        altitude.mul_add(self.per_metre, self.at_sea_level)
    }
}

impl Wind<f64> {
    /// The wind with these parameters, stepped every `delta_t` seconds.
    pub fn new(p: &WindParams, delta_t: f64) -> Result<Self> {
        let decay = super::Actuator::new("turbulence_theta", p.turbulence_theta, delta_t)?;
        Ok(Self {
            along_x: Shear::new(p.wind_x, p.wind_shear_x, p.shear_ref_alt),
            updraught: p.wind_z,
            turbulence: Wander { pull: decay.approach, kick: p.turbulence_sigma * delta_t.sqrt() },
        })
    }
}

impl<S: Real> Wind<S> {
    /// One component of the gust a step later, given a standard normal `draw`, m/s.
    #[inline(always)]
    pub fn next_gust(&self, gust: S, draw: S) -> S {
        self.turbulence.next(gust, 0.0, draw)
    }
}
