//! The kiln's transport, heat transfer and kinetics.
//!
//! The charge passes from zone to zone at the rate v. In each zone the carbonate and the free lime
//! that are left, y, obey dy/dt = v·(y_upstream − y) − k(T)·y, and both reactions absorb heat. The
//! charge's enthalpy over its specific heat, H = T − Σ cooling·y, is blind to the reactions:
//! dH/dt = v·(H_upstream − H) + (heat from gas and lining) / (holdup·c_p).

use std::f64::consts::PI;

use tg_core::prelude::*;

use super::params::Params;

/// The zones along the kiln. Their number is part of the calibration.
pub const ZONES: usize = 16;
/// Calcination, then burn-out.
pub const REACTIONS: usize = 2;
/// The bounds of the charge and the lining, K.
pub const SOLID_BOUNDS: [f64; 2] = [300.0, 2400.0];
/// The bounds of the gas, K.
pub const GAS_BOUNDS: [f64; 2] = [400.0, 2900.0];
/// J/(mol·K).
const GAS_CONSTANT: f64 = 8.314;
/// W/(m²·K⁴).
const STEFAN_BOLTZMANN: f64 = 5.67e-8;
/// Carbon dioxide in a kilogram of carbonate, kg.
const CO2_SHARE: f64 = 0.44;
/// The factor of Sullivan's correlation for the residence time.
const SULLIVAN: f64 = 1.77;

record! {
    pub struct Profile<S> {
        /// Temperature of the charge, feed end first.
        charge: [S; ZONES] => unit("K").named("T_solid").range(1080.0, 1800.0),
        /// Temperature of the lining.
        lining: [S; ZONES] => unit("K").named("T_wall").range(1150.0, 2200.0),
        /// Share of the incoming carbonate that has calcined.
        calcined: [S; ZONES] => unit("").named("alpha").range(0.0, 1.0),
        /// Share of the lime that is still free.
        lime: [S; ZONES] => unit("").range(0.0, 1.0),
    }

    pub struct Reaction<S> {
        /// The logarithm of the prefactor in 1/s.
        log_prefactor: S,
        /// E/R, K.
        activation: S,
        /// How far the whole reaction cools the charge, K.
        cooling: S,
    }

    pub struct Kiln<S> {
        reactions: [Reaction<S>; REACTIONS],
        /// How far the flame heats the gas in each zone, K. Gas flow and heat both follow the fuel.
        flame: [S; ZONES],
        /// ε·σ, W/(m²·K⁴).
        radiance: S,
        /// W/(m²·K).
        convection: S,
        /// The bed's surface and the bare lining of a zone, m².
        bed_area: S,
        bare_area: S,
        /// A zone's conductances from lining to bed and to the surroundings, W/K.
        contact: S,
        shell: S,
        /// One over the heat capacity of a zone's lining, K/J.
        per_lining_capacity: S,
        /// Heat capacities of the gas per fuel and of the charge per raw meal, J/(kg·K).
        gas_per_fuel: S,
        charge_per_meal: S,
        /// The transport rate v per rpm, 1/s.
        transport_per_rpm: S,
        /// K.
        feed_temperature: S,
        air_temperature: S,
        ambient: S,
    }

    /// What is held over a step.
    pub struct Flows<S> {
        /// v, 1/s.
        transport: S,
        /// One over the heat capacity of a zone's holdup, K/J.
        per_holdup: S,
        /// One over the heat capacity of the gas flow, K/W.
        per_gas: S,
    }

    /// The heat that moves in one zone.
    pub struct Exchange<S> {
        /// The net gains, W.
        to_charge: S,
        to_lining: S,
        /// The gas that leaves towards the feed end, K.
        gas_out: S,
    }
}

impl Kiln<f64> {
    pub fn new(p: &Params) -> Self {
        let zone = p.length / ZONES as f64;
        let shell_area = PI * p.diameter * zone;
        let lining_mass = shell_area * p.refractory_thickness * p.rho_refractory;
        let gas_per_fuel = p.air_fuel_ratio * p.excess_air * p.cp_gas;
        let fading = (-zone / p.flame_length).exp();
        let release: [f64; ZONES] = std::array::from_fn(|i| fading.powi((ZONES - 1 - i) as i32));
        let rise = p.fuel_lhv / (gas_per_fuel * release.iter().sum::<f64>());
        let reaction = |prefactor: f64, energy: f64, heat: f64| Reaction {
            log_prefactor: prefactor.ln(),
            activation: energy / GAS_CONSTANT,
            cooling: heat / p.cp_solid,
        };
        let calcining = (1.0 - p.calcination_upstream) * p.caco3_fraction * p.h_calcination;
        let residence_at_one_rpm =
            SULLIVAN * p.length * p.angle_of_repose.sqrt() / (p.slope * p.diameter);
        let driven_off = CO2_SHARE * p.calcination_upstream * p.caco3_fraction;
        Self {
            reactions: [
                reaction(p.calcination_prefactor, p.calcination_energy, calcining),
                reaction(p.clinker_prefactor, p.clinker_energy, p.h_clinkerisation),
            ],
            flame: release.map(|share| share * rise),
            radiance: p.emissivity_gas * STEFAN_BOLTZMANN,
            convection: p.h_convective,
            bed_area: p.w_bed_gas * zone,
            bare_area: p.w_wall_gas * zone,
            contact: p.h_wall_bed * p.w_wall_bed * zone,
            shell: p.shell_loss * shell_area,
            per_lining_capacity: 1.0 / (lining_mass * p.cp_refractory),
            gas_per_fuel,
            charge_per_meal: (1.0 - driven_off) * p.cp_solid,
            transport_per_rpm: ZONES as f64 / residence_at_one_rpm,
            feed_temperature: p.feed_temperature,
            air_temperature: p.air_temperature,
            ambient: p.ambient,
        }
    }

    /// The slope of [`Kiln::flux`], W/(m²·K).
    pub fn film(&self, temperature: f64) -> f64 {
        4.0 * self.radiance * temperature.powi(3) + self.convection
    }
}

impl<S: Real> Reaction<S> {
    /// The Arrhenius rate constant at the temperature whose reciprocal is `coldness`, 1/s.
    #[inline(always)]
    pub fn rate(&self, coldness: S) -> S {
        (-self.activation).mul_add(coldness, self.log_prefactor).exp()
    }
}

impl<S: Real> Profile<S> {
    /// What each reaction has left to convert in a zone.
    #[inline(always)]
    pub fn left(&self, zone: usize) -> [S; REACTIONS] {
        [self.calcined[zone].complement(), self.lime[zone]]
    }

    /// The temperature of the hottest charge, K.
    #[inline(always)]
    pub fn burning_zone(&self) -> S {
        let mut hottest = self.charge[0];
        for zone in 1..ZONES {
            hottest = hottest.max(self.charge[zone]);
        }
        hottest
    }
}

impl<S: Real> Kiln<S> {
    /// The flows under `fuel` and `raw_meal`, in kg/s, at `rpm`.
    #[inline(always)]
    pub fn flows(&self, fuel: S, rpm: S, raw_meal: S) -> Flows<S> {
        let transport = rpm * self.transport_per_rpm;
        let per_holdup = transport / (raw_meal * self.charge_per_meal);
        Flows { transport, per_holdup, per_gas: (fuel * self.gas_per_fuel).recip() }
    }

    /// Σ cooling·y: how far converting `amounts` cools the charge, K.
    #[inline(always)]
    pub fn cooling(&self, amounts: [S; REACTIONS]) -> S {
        self.reactions[0].cooling.mul_add(amounts[0], self.reactions[1].cooling * amounts[1])
    }

    /// The gas in `zone`, which arrived at `gas_in` and has taken up the flame's heat there.
    #[inline(always)]
    pub fn fired(&self, zone: usize, gas_in: S) -> S {
        (gas_in + self.flame[zone]).min(GAS_BOUNDS[1])
    }

    /// The exchange among the gas, the charge and the lining of a zone, at these temperatures.
    #[inline(always)]
    pub fn exchange(&self, per_gas: S, gas: S, charge: S, lining: S) -> Exchange<S> {
        let from_gas = self.flux(gas);
        let gas_to_charge = self.bed_area * (from_gas - self.flux(charge));
        let gas_to_lining = self.bare_area * (from_gas - self.flux(lining));
        let lining_to_charge = self.contact * (lining - charge);
        Exchange {
            to_charge: gas_to_charge + lining_to_charge,
            to_lining: self.shell.mul_add(self.ambient - lining, gas_to_lining - lining_to_charge),
            gas_out: (-per_gas).mul_add(gas_to_charge + gas_to_lining, gas).max(GAS_BOUNDS[0]),
        }
    }

    /// ε·σ·T⁴ + h·T, W/m². The gas gives a surface the difference between its own and the surface's.
    #[inline(always)]
    fn flux(&self, temperature: S) -> S {
        temperature.square().mul_add(self.radiance * temperature, self.convection) * temperature
    }
}
