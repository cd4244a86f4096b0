//! The core: neutrons, heat and poisons, coupled through the reactivity.

use tg_core::prelude::*;

use crate::kinetics::{Kinetics, Neutrons};
use crate::params::Params;
use crate::poison::{Chain, Poisons};
use crate::thermal::{Temperatures, Thermal};

/// The integration steps in one sub-step.
pub const INNER_STEPS: usize = 2;

record! {
    pub struct Condition<S> {
        neutrons: Neutrons<S> => unit("").named(""),
        temperatures: Temperatures<S> => unit("").named(""),
        poisons: Poisons<S> => unit("").named(""),
    }

    pub struct Core<S> {
        kinetics: Kinetics<S>,
        thermal: Thermal<S>,
        chain: Chain<S>,
        /// The temperatures of no feedback.
        reference: Temperatures<S>,
        /// Reactivity per kelvin of each.
        feedback: Temperatures<S>,
        xenon_worth: S,
    }
}

impl Core<f64> {
    pub fn new(p: &Params) -> Result<Self> {
        let h = p.delta_t / INNER_STEPS as f64;
        Ok(Self {
            kinetics: Kinetics::new(p.generation_time, h),
            thermal: Thermal::new(p, h)?,
            chain: Chain::new(p, h),
            reference: Temperatures { fuel: p.fuel_reference, coolant: p.coolant_reference },
            feedback: Temperatures { fuel: p.alpha_fuel, coolant: p.alpha_coolant },
            xenon_worth: p.xenon_worth,
        })
    }
}

impl<S: Real> Core<S> {
    /// The net reactivity, with the rods worth `rods`.
    #[inline(always)]
    pub fn reactivity(&self, temperatures: &Temperatures<S>, xenon: S, rods: S) -> S {
        let cold = xenon.complement().mul_add(self.xenon_worth, rods);
        let doppler = (temperatures.fuel - self.reference.fuel).mul_add(self.feedback.fuel, cold);
        (temperatures.coolant - self.reference.coolant).mul_add(self.feedback.coolant, doppler)
    }

    /// Takes one sub-step with the rods held.
    #[inline(always)]
    pub fn advance(&self, x: &mut Condition<S>, rods: S) {
        for _ in 0..INNER_STEPS {
            let reactivity = self.reactivity(&x.temperatures, x.poisons.xenon, rods);
            let powers = self.kinetics.advance(&mut x.neutrons, reactivity);
            self.thermal.advance(&mut x.temperatures, powers);
            self.chain.advance(&mut x.poisons, powers);
        }
    }
}

/// One RK4 step of something that the power drives, given the power at the start, at the
/// kinetics' inner stage, which stands for the midpoint, and at the end.
pub fn rk4_under_power<S: Real, R: Record<S>>(
    x: &mut R,
    h: S,
    powers: [S; 3],
    rates: impl Fn(&R, S) -> R,
) {
    let mut stage = 0;
    rk4(x, h, 1, |x| {
        stage += 1;
        rates(x, powers[stage / 2])
    });
}
