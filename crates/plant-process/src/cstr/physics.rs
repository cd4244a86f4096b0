//! The mole and heat balances of the tank.

use tg_core::prelude::*;

use super::params::Params;

/// The rate is written relative to this temperature, K, which keeps its exponent small and so
/// accurate in single precision.
const REFERENCE_TEMPERATURE: f64 = 325.0;
/// A series of this many terms gives the rate to single precision, within these limits of its
/// exponent and of the distance from the reference temperature, K.
const SERIES_TERMS: usize = 8;
const SERIES_EXPONENT: f64 = 0.7;
const SERIES_REACH: f64 = 12.0;

record! {
    pub struct Contents<S> {
        /// Concentration of the reactant.
        concentration: S => unit("mol/L").named("C_a").range(0.8, 0.93),
        /// Temperature of the liquid.
        temperature: S => unit("K").named("T").range(317.0, 331.0),
    }

    pub struct Tank<S> {
        /// q/V, 1/min.
        dilution: S,
        /// mol/L.
        feed_concentration: S,
        /// K.
        feed_temperature: S,
        /// The rate constant's Taylor series at the reference temperature, 1/(min·Kⁿ).
        series: [S; SERIES_TERMS],
        /// How far from there the series holds, K.
        reach: S,
        /// E/R over the reference temperature.
        barrier: S,
        /// −ΔH/(ρ·C), K·L/mol.
        heat_gain: S,
        /// UA/(ρ·C·V), 1/min.
        cooling: S,
    }
}

impl Tank<f64> {
    pub fn new(p: &Params) -> Result<Self> {
        let (capacity, barrier) =
            (p.density * p.specific_heat, p.activation / REFERENCE_TEMPERATURE);
        let tank = Self {
            dilution: p.flow / p.volume,
            feed_concentration: p.feed_concentration,
            feed_temperature: p.feed_temperature,
            series: arrhenius_series(p.prefactor * (-barrier).exp(), barrier),
            reach: SERIES_REACH.min(SERIES_EXPONENT * REFERENCE_TEMPERATURE / barrier),
            barrier,
            heat_gain: -p.enthalpy / capacity,
            cooling: p.conductance / (capacity * p.volume),
        };
        let reaction = tank.rate_constant(p.initial_temperature);
        let fastest = tank.dilution + tank.cooling.max(reaction);
        require_stable(p.delta_t, 1, fastest, "the tank's flushing, cooling and reaction")?;
        Ok(tank)
    }
}

/// The terms follow from T²·dk/dT = (E/R)·k.
fn arrhenius_series(reference_rate: f64, barrier: f64) -> [f64; SERIES_TERMS] {
    let (mut series, mut earlier) = ([reference_rate; SERIES_TERMS], 0.0);
    for power in 0..SERIES_TERMS - 1 {
        let n = power as f64;
        let rise =
            (barrier - 2.0 * n) * series[power] - (n - 1.0) * earlier / REFERENCE_TEMPERATURE;
        (earlier, series[power + 1]) = (series[power], rise / ((n + 1.0) * REFERENCE_TEMPERATURE));
    }
    series
}

impl<S: Real> Tank<S> {
    /// The change per minute of the contents, with the jacket at `jacket` kelvin.
    #[inline(always)]
    pub fn rates(&self, x: &Contents<S>, jacket: S) -> Contents<S> {
        let (rate, reactant) = (self.rate_constant(x.temperature), x.concentration);
        let flushing = self.dilution * (self.feed_temperature - x.temperature);
        let exchange = self.cooling.mul_add(jacket - x.temperature, flushing);
        let supply = self.dilution * (self.feed_concentration - reactant);
        Contents {
            concentration: (-rate).mul_add(reactant, supply),
            temperature: rate.mul_add(self.heat_gain * reactant, exchange),
        }
    }

    /// Arrhenius kinetics, 1/min.
    #[inline(always)]
    pub fn rate_constant(&self, temperature: S) -> S {
        let warming = temperature - REFERENCE_TEMPERATURE;
        let (near, series) = (warming.abs().below(self.reach), warming.polynomial(self.series));
        if !S::DOUBLE && near.all() {
            return series;
        }
        std::hint::cold_path();
        let anywhere = self.series[0] * (warming * self.barrier / temperature).exp();
        if S::DOUBLE { anywhere } else { S::select(near, series, anywhere) }
    }
}
