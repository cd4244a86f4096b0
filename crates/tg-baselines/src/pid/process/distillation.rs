//! Two PID loops on the logarithms of the impurities, along the column's own directions.
//!
//! The split loop moves the distillate flow, which trades one product against the other. The
//! separation loop moves reflux and boilup together, which sharpens both but is far weaker.

use crate::pid::prelude::*;

/// Impurities are read no lower than this, so that their logarithms exist.
const PUREST: f64 = 1e-5;

parameters! {
    /// Gains, as tray holdups per step for a unit of error.
    pub struct Gains {
        /// The bottoms' weight in the split's error; the distillate has the rest.
        split_weight: f64 = 0.4 => param("").within(0.0, 1.0),
        /// Proportional gain of the split.
        split_proportional: f64 = 2.5 => param("").within(0.1, 10.0),
        /// Integral gain of the split.
        split_integral: f64 = 0.3 => param("1/min").within(0.01, 30.0),
        /// The bottoms' weight in the separation's error; the distillate has the rest.
        separation_weight: f64 = 0.35 => param("").within(0.0, 1.0),
        /// Proportional gain of the separation.
        separation_proportional: f64 = 15.0 => param("").within(0.5, 80.0),
        /// Integral gain of the separation.
        separation_integral: f64 = 2.0 => param("1/min").within(0.01, 40.0),
    }
}

record! {
    /// The loops and the limits of the flows.
    pub struct Coefficients<S> {
        split: Pid<S>,
        separation: Pid<S>,
        split_weight: S,
        separation_weight: S,
        reflux: Span<S>,
        boilup: Span<S>,
    }

    /// What it reads.
    pub struct Readings<S> {
        top_purity: S,
        bottom_impurity: S,
        reflux_position: S,
        boilup_position: S,
        target_top_purity: S,
        target_bottom_impurity: S,
    }
}

/// The loops of `distillation`.
#[derive(Debug)]
pub struct Loops;

impl Law for Loops {
    type Gains = Gains;
    type Coefficients<S: Real> = Coefficients<S>;
    type Readings<S: Real> = Readings<S>;
    type Memory<S: Real> = [PidMemory<S>; 2];
    type Action<S: Real> = [S; 2];
    const SEARCH: Search = Search { episodes: 128, candidates: 1500, ..Search::DEFAULT };

    fn coefficients(g: &Gains, task: &Task) -> Result<Coefficients<f64>> {
        let (p, dt) = (task.params(), task.params().number("delta_t")?);
        let unit = p.number("M_tray")? / dt;
        let (reflux, boilup) = (span_of(task, "L_min", "L_max")?, span_of(task, "V_min", "V_max")?);
        let flashed = p.number("F")? * (1.0 - p.number("qF")?);
        let split = Pid::pi(g.split_proportional, g.split_integral, dt).scaled(unit).limited(
            (p.number("D_min")? - flashed).max(boilup.low - reflux.high),
            (p.number("D_max")? - flashed).min(boilup.high - reflux.low),
        );
        Ok(Coefficients {
            split,
            separation: Pid::pi(g.separation_proportional, g.separation_integral, dt).scaled(unit),
            split_weight: g.split_weight,
            separation_weight: g.separation_weight,
            reflux,
            boilup,
        })
    }

    #[inline(always)]
    fn start<S: Real>(c: &Coefficients<S>, y: &Readings<S>) -> [PidMemory<S>; 2] {
        let reflux = c.reflux.at(y.reflux_position.mul_add(2.0, -1.0));
        let boilup = c.boilup.at(y.boilup_position.mul_add(2.0, -1.0));
        [PidMemory::start(S::from(0.0), boilup - reflux), PidMemory::start(S::from(0.0), reflux)]
    }

    #[inline(always)]
    fn act<S: Real>(
        c: &Coefficients<S>,
        memory: &mut [PidMemory<S>; 2],
        y: &Readings<S>,
    ) -> [S; 2] {
        let top = excess(y.top_purity.complement(), y.target_top_purity.complement());
        let bottom = excess(y.bottom_impurity, y.target_bottom_impurity);
        let imbalance = c.split_weight.mul_add(bottom + top, -top);
        let gap = c.split.step(&mut memory[0], 0.0, -imbalance, 0.0);
        let impurity = c.separation_weight.mul_add(bottom - top, top);
        let room = c
            .separation
            .limited(c.reflux.low.max(c.boilup.low - gap), c.reflux.high.min(c.boilup.high - gap));
        let reflux = room.step(&mut memory[1], 0.0, -impurity, 0.0);
        [c.reflux.action_for(reflux), c.boilup.action_for(reflux + gap)]
    }
}

/// The logarithm of an impurity over its target.
#[inline(always)]
fn excess<S: Real>(impurity: S, target: S) -> S {
    (impurity.max(PUREST) / target.max(PUREST)).ln()
}
