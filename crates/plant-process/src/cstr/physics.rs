//! The mole and heat balances of the tank.

use tg_core::prelude::*;

use super::params::Params;

/// The rate is written relative to this temperature, K, which keeps its exponent small and so
/// accurate in single precision.
const REFERENCE_TEMPERATURE: f64 = 325.0;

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
        /// The rate constant at the reference temperature, 1/min.
        reference_rate: S,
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
            reference_rate: p.prefactor * (-barrier).exp(),
            barrier,
            heat_gain: -p.enthalpy / capacity,
            cooling: p.conductance / (capacity * p.volume),
        };
        let reaction = tank.reference_rate * tank.speedup(p.initial_temperature);
        let fastest = tank.dilution + tank.cooling.max(reaction);
        require_stable(p.delta_t, 1, fastest, "the tank's flushing, cooling and reaction")?;
        Ok(tank)
    }
}

impl<S: Real> Tank<S> {
    /// The change per minute of the contents, with the jacket at `jacket` kelvin.
    #[inline(always)]
    pub fn rates(&self, x: &Contents<S>, jacket: S) -> Contents<S> {
        let reaction = self.reference_rate * x.concentration * self.speedup(x.temperature);
        let flushing = self.dilution * (self.feed_temperature - x.temperature);
        let exchange = self.cooling.mul_add(jacket - x.temperature, flushing);
        Contents {
            concentration: self
                .dilution
                .mul_add(self.feed_concentration - x.concentration, -reaction),
            temperature: self.heat_gain.mul_add(reaction, exchange),
        }
    }

    /// Arrhenius kinetics: exp(−E/(R·T)) over its value at the reference temperature.
    #[inline(always)]
    fn speedup(&self, temperature: S) -> S {
        let warming = temperature.mul_add(self.barrier, self.barrier * -REFERENCE_TEMPERATURE);
        (warming / temperature).exp()
    }
}
