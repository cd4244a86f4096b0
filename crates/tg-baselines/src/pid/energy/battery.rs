//! The request is fed forward, averaged over its dispatch block to take out the jitter. A slow
//! integral corrects the converter, and overrides keep the pack off its charge and voltage trips.

use crate::pid::prelude::*;

/// The power is tapered to nothing over this much state of charge before a trip.
const TAPER: f64 = 0.02;
/// The overrides aim this far inside the charge trips, and inside the voltage trips in volts.
const CLEARANCE: f64 = 0.01;
/// The share of the voltage headroom that one step may use.
const HEADROOM_SHARE: f64 = 0.7;
/// The most that the integral may add, as a share of `power_max`.
const TRIM_LIMIT: f64 = 0.2;
/// An episode's first request has no jitter, so it counts as this many.
const FIRST_WEIGHT: f64 = 1e3;

parameters! {
    /// Gains.
    pub struct Gains {
        /// A request this many standard deviations of jitter from the average starts a new one.
        jump_threshold: f64 = 4.0 => param("").within(1.0, 8.0),
        /// The share of the next block's unknown level that is taken to be the present one.
        carry_over: f64 = 0.5 => param("").within(-0.5, 1.0),
        /// Integral gain on the last demand less the power delivered.
        trim_integral: f64 = 0.02 => param("1/s").within(0.002, 0.1),
    }
}

record! {
    /// The averaging, the trim and the limits. Powers are in MW.
    pub struct Coefficients<S> {
        steps_per_block: S,
        jump: S,
        carry_over: S,
        trim: Pid<S>,
        power: Span<S>,
        soc: Span<S>,
        voltage: Span<S>,
        /// Times the cell voltage, the power that a volt of headroom allows.
        stiffness: S,
    }

    /// What it reads.
    pub struct Readings<S> {
        state_of_charge: S,
        cell_voltage: S,
        power: S,
        target_power: S,
    }

    /// What it remembers.
    pub struct Memory<S> {
        time: S,
        average: S,
        /// The requests in the average.
        count: S,
        demand: S,
        trim: PidMemory<S>,
    }
}

/// The loops of `battery`.
#[derive(Debug)]
pub struct Loops;

impl Law for Loops {
    type Gains = Gains;
    type Coefficients<S: Real> = Coefficients<S>;
    type Readings<S: Real> = Readings<S>;
    type Memory<S: Real> = Memory<S>;
    type Action<S: Real> = S;
    const SEARCH: Search = Search { episodes: 512, candidates: 500, ..Search::DEFAULT };

    fn coefficients(gains: &Gains, task: &Task) -> Result<Coefficients<f64>> {
        let (p, dt) = (task.params(), task.terms().seconds_per_step);
        let inside = |low, high| {
            span_of(task, low, high).map(|s| Span::new([s.low + CLEARANCE, s.high - CLEARANCE]))
        };
        let most = p.number("power_max")? * 1e-6;
        let trim = Pid::pi(0.0, gains.trim_integral.min(0.5 / dt), dt);
        Ok(Coefficients {
            steps_per_block: (p.number("dispatch_block_seconds")? / dt).max(1.0),
            jump: gains.jump_threshold * p.number("dispatch_noise_std")? * 1e-6,
            carry_over: gains.carry_over,
            trim: trim.limited(-TRIM_LIMIT * most, TRIM_LIMIT * most),
            power: Span::new([-most, most]),
            soc: inside("soc_min", "soc_max")?,
            voltage: inside("V_cell_min", "V_cell_max")?,
            stiffness: HEADROOM_SHARE * p.number("n_series")?.powi(2) / p.number("R0")? * 1e-6,
        })
    }

    #[inline(always)]
    fn start<S: Real>(_: &Coefficients<S>, y: &Readings<S>) -> Memory<S> {
        Memory {
            time: S::from(0.0),
            average: y.target_power,
            count: S::from(FIRST_WEIGHT),
            demand: y.power,
            trim: PidMemory::start(y.power, 0.0),
        }
    }

    #[inline(always)]
    fn act<S: Real>(c: &Coefficients<S>, m: &mut Memory<S>, y: &Readings<S>) -> S {
        let surprise = y.target_power - m.average;
        m.count = S::select(surprise.abs().above(c.jump), 1.0, m.count + 1.0);
        m.average += surprise / m.count;
        let block = (m.time / c.steps_per_block).floor();
        m.time += S::from(1.0);
        let block_ends = (m.time / c.steps_per_block).floor().above(block);
        m.count = S::select(block_ends, 0.0, m.count);
        let request = S::select(block_ends, m.average * c.carry_over, m.average);

        let (soc, voltage) = (y.state_of_charge, y.cell_voltage);
        let per_volt = c.stiffness * voltage;
        let discharge = (c.power.high * (soc - c.soc.low) * (1.0 / TAPER))
            .min(per_volt.mul_add(voltage - c.voltage.low, y.power));
        let charge = (c.power.low * (c.soc.high - soc) * (1.0 / TAPER))
            .max(per_volt.mul_add(voltage - c.voltage.high, y.power));
        let trim = c.trim.step(&mut m.trim, m.demand, y.power, 0.0);
        m.demand = c.power.clip(request.clip(charge.min(0.0), discharge.max(0.0)));
        c.power.action_for(m.demand + trim)
    }
}
