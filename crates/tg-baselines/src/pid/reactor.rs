//! PI on the power, scheduled on the demand, with the demand's changes fed forward.
//!
//! The core settles most of the way within a step, so the integral does most of the work. Power
//! overshoots a rod move at full load and creeps after it at low load, hence the schedule.

use crate::pid::prelude::*;

parameters! {
    /// Gains, in units of the rod travel that holds a unit more of power once the core has warmed.
    pub struct Gains {
        /// Proportional gain.
        proportional: f64 = 0.0 => param("").within(-0.6, 0.6),
        /// Integral gain at zero power, per step.
        integral_low: f64 = 0.6 => param("").within(0.02, 3.0),
        /// Integral gain at rated power, per step.
        integral_rated: f64 = 0.6 => param("").within(0.02, 3.0),
        /// Feedforward of the demand's recent change, at zero power.
        lead_low: f64 = 0.0 => param("").within(-2.0, 2.0),
        /// Feedforward of the demand's recent change, at rated power.
        lead_rated: f64 = 0.0 => param("").within(-2.0, 2.0),
        /// How long a change of the demand counts as recent.
        lead_time: f64 = 10.0 => param("s").within(1.0, 200.0),
    }
}

record! {
    /// The loop, its schedules from zero to rated power, and the rods' speed.
    pub struct Coefficients<S> {
        pid: Pid<S>,
        integral: [S; 2],
        lead: [S; 2],
        washout: Lag<S>,
        /// How far the rods can go in, and come out, in a step.
        travel: [S; 2],
    }

    /// What it reads.
    pub struct Readings<S> {
        power: S,
        rod_position: S,
        target_power: S,
    }

    /// What it remembers.
    pub struct Memory<S> {
        pid: PidMemory<S>,
        past_demand: S,
    }
}

/// The loop of `reactor`.
#[derive(Debug)]
pub struct Loops;

impl Law for Loops {
    type Gains = Gains;
    type Coefficients<S: Real> = Coefficients<S>;
    type Readings<S: Real> = Readings<S>;
    type Memory<S: Real> = Memory<S>;
    type Action<S: Real> = S;
    const SEARCH: Search = Search { episodes: 64, candidates: 1200, ..Search::DEFAULT };

    fn coefficients(gains: &Gains, task: &Task) -> Result<Coefficients<f64>> {
        let (p, dt) = (task.params(), task.terms().seconds_per_step);
        let stroke = span_of(task, "rho_ext_min", "rho_ext_max")?.half;
        let coolant_rise = p.number("P_thermal_ref")? / p.number("m_dot_cp")?;
        let fuel_rise = coolant_rise + p.number("P_thermal_ref")? / p.number("UA")?;
        let power_defect =
            -p.number("alpha_fuel")? * fuel_rise - p.number("alpha_coolant")? * coolant_rise;
        let problem =
            "or `alpha_coolant` must be negative for the power to settle after a rod move";
        require(power_defect > 0.0, "alpha_fuel", problem)?;
        let unit = power_defect / stroke;
        let speeds = [p.number("rod_speed_insert")?, p.number("rod_speed_withdraw")?];
        Ok(Coefficients {
            pid: Pid::pi(gains.proportional * unit, 0.0, dt),
            integral: [gains.integral_low * unit, gains.integral_rated * unit],
            lead: [gains.lead_low * unit, gains.lead_rated * unit],
            washout: Lag::new(gains.lead_time, dt),
            travel: speeds.map(|speed| speed * dt / stroke),
        })
    }

    #[inline(always)]
    fn start<S: Real>(_: &Coefficients<S>, y: &Readings<S>) -> Memory<S> {
        Memory { pid: PidMemory::start(y.power, y.rod_position), past_demand: y.target_power }
    }

    #[inline(always)]
    fn act<S: Real>(c: &Coefficients<S>, memory: &mut Memory<S>, y: &Readings<S>) -> S {
        let load = y.target_power.clip(0.0, 1.0);
        let integral = load.mul_add(c.integral[1] - c.integral[0], c.integral[0]);
        let lead = load.mul_add(c.lead[1] - c.lead[0], c.lead[0]);
        let feedforward = lead * (y.target_power - memory.past_demand);
        c.washout.follow(&mut memory.past_demand, y.target_power);
        // Asking for no more than the rods can do keeps the integral with them.
        let pid = Pid { integral, ..c.pid }.limited(
            (y.rod_position - c.travel[0]).max(-1.0),
            (y.rod_position + c.travel[1]).min(1.0),
        );
        pid.step(&mut memory.pid, y.target_power, y.power, feedforward)
    }
}
