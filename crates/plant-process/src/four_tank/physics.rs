//! The volume balances of the four tanks, which drain by Torricelli's law.

use tg_core::prelude::*;

use super::params::Params;

/// A draining tank is ever quicker as it empties, so stability is judged no lower than this, m.
const SHALLOWEST_LEVEL: f64 = 1e-3;

record! {
    pub struct Levels<S> {
        /// Level of tank 1, the lower one on the side of pump 1.
        h1: S => unit("m").range(0.08, 0.22),
        /// Level of tank 2, the lower one on the side of pump 2.
        h2: S => unit("m").range(0.1, 0.3),
        /// Level of tank 3, which pump 2 fills and which drains into tank 1.
        h3: S => unit("m").range(0.06, 0.6),
        /// Level of tank 4, which pump 1 fills and which drains into tank 2.
        h4: S => unit("m").range(0.06, 0.36),
    }

    pub struct Rig<S> {
        /// aᵢ·√(2g)/Aᵢ: how fast each tank falls per root of its level, √m/s.
        draining: [S; 4],
        /// How fast tanks 1 and 2 rise per root of the level above them, √m/s.
        catching: [S; 2],
        /// How fast each tank rises per volt of the pump that feeds it, m/(V·s).
        pumping: [S; 4],
    }
}

impl Rig<f64> {
    pub fn new(p: &Params) -> Result<Self> {
        let jet = (2.0 * p.gravity).sqrt();
        let rig = Self {
            draining: [
                jet * p.outlet_1 / p.section_1,
                jet * p.outlet_2 / p.section_2,
                jet * p.outlet_3 / p.section_3,
                jet * p.outlet_4 / p.section_4,
            ],
            catching: [jet * p.outlet_3 / p.section_1, jet * p.outlet_4 / p.section_2],
            pumping: [
                p.split_1 * p.pump_1 / p.section_1,
                p.split_2 * p.pump_2 / p.section_2,
                (1.0 - p.split_2) * p.pump_2 / p.section_3,
                (1.0 - p.split_1) * p.pump_1 / p.section_4,
            ],
        };
        let quickest = rig.draining.into_iter().fold(0.0, f64::max);
        let fastest = quickest / (2.0 * p.level_min.max(SHALLOWEST_LEVEL).sqrt());
        require_stable(p.delta_t, 1, fastest, "the quickest tank, draining at `h_min`,")?;
        Ok(rig)
    }
}

impl<S: Real> Rig<S> {
    /// The change per second of each level, with the pumps at these voltages.
    #[inline(always)]
    pub fn rates(&self, x: &Levels<S>, [v1, v2]: [S; 2]) -> Levels<S> {
        let Self { draining, catching, pumping } = self;
        let [r1, r2, r3, r4] = [root(x.h1), root(x.h2), root(x.h3), root(x.h4)];
        Levels {
            h1: r1.mul_add(-draining[0], r3.mul_add(catching[0], pumping[0] * v1)),
            h2: r2.mul_add(-draining[1], r4.mul_add(catching[1], pumping[1] * v2)),
            h3: r3.mul_add(-draining[2], pumping[2] * v2),
            h4: r4.mul_add(-draining[3], pumping[3] * v1),
        }
    }
}

/// The root of a level. An empty tank has no outflow.
#[inline(always)]
fn root<S: Real>(level: S) -> S {
    level.max(0.0).sqrt()
}
