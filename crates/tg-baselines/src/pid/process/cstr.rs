//! A cascade: concentration sets the reactor temperature, which sets the jacket. The steady state
//! at the setpoint is fed forward to both, so the loops brake on temperature before the
//! concentration arrives.

use crate::pid::prelude::*;

parameters! {
    /// Gains. The outer ones act on the error as the steady temperature change it stands for.
    pub struct Gains {
        /// Outer proportional gain.
        outer_proportional: f64 = 2.0 => param("").within(0.05, 50.0),
        /// Outer integral gain.
        outer_integral: f64 = 0.1 => param("1/min").within(1e-4, 20.0),
        /// Inner proportional gain, as a share of the gain that closes the error in one step.
        inner_proportional: f64 = 0.7 => param("").within(0.05, 3.0),
    }
}

record! {
    /// The loops and the plant's nominal steady state.
    pub struct Coefficients<S> {
        cascade: Cascade<S>,
        jacket: Span<S>,
        feed_concentration: S,
        feed_temperature: S,
        /// E/R, K.
        activation: S,
        /// k₀·V/q.
        damkohler: S,
        /// −ΔH/(ρ·C), K·L/mol.
        heat_gain: S,
        /// q·ρ·C/UA: jacket kelvins that offset one of feed.
        flow_over_cooling: S,
    }

    /// What it reads.
    pub struct Readings<S> {
        concentration: S,
        temperature: S,
        target_concentration: S,
    }
}

/// The loops of `cstr`.
#[derive(Debug)]
pub struct Loops;

impl Law for Loops {
    type Gains = Gains;
    type Coefficients<S: Real> = Coefficients<S>;
    type Readings<S: Real> = Readings<S>;
    type Memory<S: Real> = [PidMemory<S>; 2];
    type Action<S: Real> = S;

    fn coefficients(gains: &Gains, task: &Task) -> Result<Coefficients<f64>> {
        let (p, jacket) = (task.params(), span_of(task, "T_c_min", "T_c_max")?);
        let [flow, volume, dt] = [p.number("q")?, p.number("V")?, p.number("delta_t")?];
        let (capacity, conductance) = (p.number("rho")? * p.number("C")?, p.number("UA")?);
        require(conductance > 0.0, "UA", "must be positive for the jacket to control anything")?;
        require(flow > 0.0, "q", "must be positive for a concentration to be held")?;
        let deadbeat = capacity * volume / (conductance * dt * jacket.half);
        let outer = Pid::pi(gains.outer_proportional, gains.outer_integral, dt);
        Ok(Coefficients {
            cascade: Cascade {
                outer: outer.limited(p.number("T_min")?, p.number("T_max")?),
                inner: Pid::pi(gains.inner_proportional * deadbeat, 0.0, dt),
            },
            jacket,
            feed_concentration: p.number("Caf")?,
            feed_temperature: p.number("Ti")?,
            activation: p.number("EA_over_R")?,
            damkohler: (p.number("k0")? * volume / flow).max(1e3),
            heat_gain: -p.number("deltaHr")? / capacity,
            flow_over_cooling: flow * capacity / conductance,
        })
    }

    #[inline(always)]
    fn start<S: Real>(_: &Coefficients<S>, y: &Readings<S>) -> [PidMemory<S>; 2] {
        [PidMemory::start(y.concentration, 0.0), PidMemory::start(y.temperature, 0.0)]
    }

    #[inline(always)]
    fn act<S: Real>(c: &Coefficients<S>, memory: &mut [PidMemory<S>; 2], y: &Readings<S>) -> S {
        let conversion =
            (y.target_concentration / c.feed_concentration).complement().clip(0.01, 0.99);
        let temperature = c.activation / (c.damkohler * conversion.complement() / conversion).ln();
        let heating =
            c.feed_temperature - temperature + c.heat_gain * c.feed_concentration * conversion;
        let jacket = temperature - heating * c.flow_over_cooling;

        let sensitivity =
            c.feed_concentration * conversion * conversion.complement() * c.activation;
        let outer = c.cascade.outer.scaled(-temperature.square() / sensitivity);
        let feedforward = [temperature, c.jacket.action_for(jacket)];
        let measurements = [y.concentration, y.temperature];
        Cascade { outer, ..c.cascade }.step(
            memory,
            y.target_concentration,
            measurements,
            feedforward,
        )
    }
}
