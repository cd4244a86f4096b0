//! What runs by the clock: the reversals and the batch charger.

use std::f64::consts::TAU;

use tg_core::prelude::*;

use super::params::Params;

/// Dose k varies as sin(12.9898·k + 78.233). Whole turns are left out, for single precision.
const DOSE_ANGLE: [f64; 2] = [78.233 - 12.0 * TAU, 12.9898 - 2.0 * TAU];

record! {
    /// Something that is on for one stretch of every period. All in seconds.
    pub struct Pulse<S> {
        period: S,
        start: S,
        end: S,
    }

    pub struct Cycles<S> {
        delta_t: S,
        cut: Pulse<S>,
        /// The share of a step's firing that each second of the cut takes, 1/s.
        cut_depth: S,
        charger: Pulse<S>,
        /// Batch per unit of pull, for each second of a step that the charger feeds, 1/s.
        dose: S,
        jitter: S,
    }
}

impl<S: Real> Pulse<S> {
    /// The periods completed at `time`, and for how many of the next `span` seconds it is on.
    #[inline(always)]
    fn during(&self, time: S, span: S) -> (S, S) {
        let completed = (time / self.period).floor();
        let from = (-completed).mul_add(self.period, time);
        let to = from + span;
        let in_this = (to.min(self.end) - from.max(self.start)).max(0.0);
        let in_next = ((to - self.period).min(self.end) - self.start).max(0.0);
        (completed, in_this + in_next)
    }
}

impl Cycles<f64> {
    pub fn new(p: &Params) -> Result<Self> {
        let (delta_t, period, cut) = (p.delta_t, p.reversal_period, p.reversal_dead_time);
        for (name, period) in [("reversal_period", period), ("charge_period", p.charge_period)] {
            let problem = format_args!("= {period} must be at least `delta_t` = {delta_t}");
            require(period >= delta_t, name, problem)?;
        }
        let problem = format_args!("= {cut} must not exceed `reversal_period` = {period}");
        require(cut <= period, "reversal_dead_time", problem)?;
        let feeding = p.charge_duty * p.charge_period;
        Ok(Self {
            delta_t,
            cut: Pulse { period, start: period - cut, end: period },
            cut_depth: (1.0 - p.reversal_firing_floor) / delta_t,
            charger: Pulse { period: p.charge_period, start: 0.0, end: feeding },
            dose: 1.0 / (p.batch_yield * p.charge_duty * delta_t),
            jitter: p.charge_mass_jitter,
        })
    }
}

impl<S: Real> Cycles<S> {
    /// The share of the ordered fuel that burns during `step`.
    #[inline(always)]
    pub fn firing(&self, step: S) -> S {
        (self.cut.during(step * self.delta_t, self.delta_t).1 * self.cut_depth).complement()
    }

    /// 0 while regenerator A heats the air, and 1 while B does.
    #[inline(always)]
    pub fn phase(&self, step: S) -> S {
        let reversals = self.cut.during(step * self.delta_t, self.delta_t).0;
        (reversals * 0.5).floor().mul_add(-2.0, reversals)
    }

    /// The batch charged during `step`, per unit of glass pulled.
    #[inline(always)]
    pub fn charging(&self, step: S) -> S {
        let (doses, feeding) = self.charger.during(step * self.delta_t, self.delta_t);
        let variation = doses.polynomial(DOSE_ANGLE).sin_cos().0;
        variation.mul_add(self.jitter, 1.0) * feeding * self.dose
    }
}
