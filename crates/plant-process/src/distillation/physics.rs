//! The light component's balance on every stage, with constant molar flows.
//!
//! Stage 0 is the reboiler and stage 40 the condenser. The net flow upwards out of stage i is
//! Jᵢ = V·yᵢ − L·xᵢ₊₁, with yᵢ = α·xᵢ/(1 + (α − 1)·xᵢ) and the flows V and L of its section.
//! Then Mᵢ·dxᵢ/dt = Jᵢ₋₁ − Jᵢ, plus the feed on its stage and less the product at each end.

use tg_core::prelude::*;

use super::params::Params;

pub const STAGES: usize = 41;
/// The feed stage, which has as many stages below it as above.
pub const FEED: usize = 20;
pub const TOP: usize = STAGES - 1;
const SUBSTEPS: usize = 16;

record! {
    pub struct Column<S> {
        /// 1/(α − 1), so that y = (offset + 1)·x/(offset + x).
        offset: S,
        /// F, kmol/min.
        feed: S,
        /// The part of the feed that is vapour, kmol/min.
        feed_vapour: S,
        distillate: Span<S>,
        /// The length of a substep over a tray's holdup, min/kmol.
        substep: S,
        /// A tray's holdup over a drum's.
        drum_speed: S,
    }
}

/// The molar flows, kmol/min. Each pair is below the feed, then above it.
#[derive(Clone, Copy, Debug)]
pub struct Flows<S> {
    pub liquid: [S; 2],
    pub vapour: [S; 2],
    pub bottoms: S,
    pub distillate: S,
}

/// A stage's composition and its four RK4 slopes, each per unit of its section's liquid flow.
#[derive(Clone, Copy)]
struct Stage<S> {
    composition: S,
    slopes: [S; 4],
}

/// The terms of the balances, each over its section's liquid flow, which saves a product a stage.
struct Balances<S> {
    offset: S,
    /// (offset + 1)·V/L, of each section.
    lift: [S; 2],
    /// The lower section's liquid flow over the upper's.
    handover: S,
    feed: S,
    bottoms: S,
    distillate: S,
    drum_speed: S,
}

impl Column<f64> {
    pub fn new(p: &Params) -> Result<Self> {
        let distillate = Span::between("D_min", p.distillate_min, "D_max", p.distillate_max)?;
        let (feed, feed_vapour) = (p.feed_flow, (1.0 - p.feed_liquid) * p.feed_flow);
        require(distillate.high <= feed, "D_max", format_args!("must not exceed `F` = {feed}"))?;
        let problem = "must leave some of the vapour at `V_min` for reflux";
        require(distillate.low < p.boilup_min + feed_vapour, "D_min", problem)?;

        let vapour = p.boilup_max + feed_vapour;
        let liquid = p.reflux_max.max(vapour - distillate.high) + feed - feed_vapour;
        let fastest = 2.0 * (liquid + p.volatility * vapour) / p.tray_holdup.min(p.drum_holdup);
        let mode = "exchanging `M_tray` and `M_drum` at the greatest flows";
        require_stable(p.delta_t, SUBSTEPS, fastest, mode)?;
        Ok(Self {
            offset: 1.0 / (p.volatility - 1.0),
            feed,
            feed_vapour,
            distillate,
            substep: p.delta_t / (SUBSTEPS as f64 * p.tray_holdup),
            drum_speed: p.tray_holdup / p.drum_holdup,
        })
    }
}

impl<S: Real> Column<S> {
    /// The flows under these demands. The reflux gives way where the distillate meets a limit.
    #[inline(always)]
    pub fn flows(&self, reflux: S, boilup: S) -> Flows<S> {
        let overhead = boilup + self.feed_vapour;
        let distillate = self.distillate.clip(overhead - reflux);
        let (reflux, bottoms) = (overhead - distillate, self.feed - distillate);
        let (liquid, vapour) = ([boilup + bottoms, reflux], [boilup, overhead]);
        Flows { liquid, vapour, bottoms, distillate }
    }

    /// One step of classical RK4 substeps, with the flows and the feed's composition held.
    #[inline(always)]
    pub fn advance(&self, x: &mut [S; STAGES], flows: &Flows<S>, feed_composition: S) {
        let [lower, upper] = [flows.liquid[0].recip(), flows.liquid[1].recip()];
        let gain = self.offset + 1.0;
        let balances = Balances {
            offset: self.offset,
            lift: [gain * flows.vapour[0] * lower, gain * flows.vapour[1] * upper],
            handover: flows.liquid[0] * upper,
            feed: self.feed * feed_composition * upper,
            bottoms: flows.bottoms * lower,
            distillate: flows.distillate * upper,
            drum_speed: self.drum_speed,
        };
        let [below, above] = [self.substep * flows.liquid[0], self.substep * flows.liquid[1]];
        let sixth = [below * (1.0 / 6.0), above * (1.0 / 6.0)];
        let reaches = [[below * 0.5, above * 0.5], [below, above]];

        let mut stages = [Stage { composition: x[0], slopes: [S::from(0.0); 4] }; STAGES];
        for index in 0..STAGES {
            stages[index].composition = x[index];
        }
        for _ in 0..SUBSTEPS {
            // The first sweep finishes the substep before it on its way, which saves a pass.
            balances.sweep(
                &mut stages,
                0,
                &sixth,
                #[inline(always)]
                |stage, sixth| stage.finish(sixth),
            );
            for slope in 1..4 {
                balances.sweep(
                    &mut stages,
                    slope,
                    &reaches[slope / 3],
                    #[inline(always)]
                    |stage, reach| stage.slopes[slope - 1].mul_add(reach, stage.composition),
                );
            }
        }
        for index in 0..STAGES {
            x[index] = stages[index].finish(sixth[usize::from(index >= FEED)]).clip(0.0, 1.0);
        }
    }
}

impl<S: Real> Stage<S> {
    /// Adds the weighted slopes of a substep to the composition, and returns it.
    #[inline(always)]
    fn finish(&mut self, sixth: S) -> S {
        let [k1, k2, k3, k4] = self.slopes;
        self.composition = (k2 + k3).mul_add(2.0, k1 + k4).mul_add(sixth, self.composition);
        self.composition
    }
}

impl<S: Real> Balances<S> {
    /// Works out one `slope` of every stage, from the reboiler up. `probe` is called once for each
    /// stage, with its section's `reach`, and gives the composition to take the slope at.
    #[inline(always)]
    fn sweep(
        &self,
        stages: &mut [Stage<S>; STAGES],
        slope: usize,
        reach: &[S; 2],
        probe: impl Fn(&mut Stage<S>, S) -> S,
    ) {
        let mut x0 = probe(&mut stages[0], reach[0]);
        let mut entering = -self.bottoms * x0;
        for section in 0..2 {
            let trays = &mut stages[section * FEED..][..=FEED];
            for pair in 0..FEED / 2 {
                let x1 = probe(&mut trays[2 * pair + 1], reach[section]);
                let next_section = usize::from(section == 1 || 2 * pair + 2 == FEED);
                let x2 = probe(&mut trays[2 * pair + 2], reach[next_section]);
                // Two stages share one division, the dearest operation here.
                let (d0, d1) = (x0 + self.offset, x1 + self.offset);
                let shared = self.lift[section] / (d0 * d1);
                let between = (x0 * d1).mul_add(shared, -x1);
                let leaving = (x1 * d0).mul_add(shared, -x2);
                trays[2 * pair].slopes[slope] = entering - between;
                trays[2 * pair + 1].slopes[slope] = between - leaving;
                (x0, entering) = (x2, leaving);
            }
            if section == 0 {
                entering = entering.mul_add(self.handover, self.feed);
            }
        }
        stages[0].slopes[slope] *= self.drum_speed;
        stages[TOP].slopes[slope] = (-self.distillate).mul_add(x0, entering) * self.drum_speed;
    }
}
