//! The heat balances of the flame, the crown and the glass, and the mass balance of the blanket.

use tg_core::prelude::*;

use super::params::Params;

/// W/(m²·K⁴).
const STEFAN_BOLTZMANN: f64 = 5.670374419e-8;
/// 0 °C in kelvin.
const KELVIN: f64 = 273.15;
/// °C.
const HOTTEST_FLAME: f64 = 4000.0;

record! {
    pub struct Interior<S> {
        /// Temperature of the crown.
        crown: S => unit("°C").named("T_crown").range(1565.0, 1610.0),
        /// Temperature of the melt.
        melt: S => unit("°C").named("T_melt").range(1525.0, 1580.0),
        /// Temperature of the working end.
        work: S => unit("°C").named("T_work").range(1415.0, 1460.0),
        /// Mass of the unmelted batch that floats on the melt.
        blanket: S => unit("kg").named("m_batch").range(8000.0, 14000.0),
    }

    pub struct Furnace<S> {
        /// J/kg.
        heating_value: S,
        /// Heat capacity of the air that a kilogram of fuel takes, J/(kg·K).
        air_per_fuel: S,
        /// Heat capacity of the flue gas that it gives, J/(kg·K).
        gas_per_fuel: S,
        /// ε·σ, W/(m²·K⁴).
        radiance: S,
        /// W/(m²·K).
        convection: S,
        /// m².
        crown_area: S,
        melt_area: S,
        work_area: S,
        /// The melt's area that a kilogram of blanket shields, m²/kg, and the most it can, m².
        shielding: S,
        most_shielded: S,
        /// Conductances to the surroundings, W/K.
        crown_loss: S,
        melt_loss: S,
        work_loss: S,
        /// K/J.
        per_crown_capacity: S,
        /// One over the mass of glass, 1/kg.
        per_melt_mass: S,
        per_work_mass: S,
        /// The specific heat of glass is a + b·T, J/(kg·K).
        specific_heat: [S; 2],
        /// kg/J.
        per_fusion_heat: S,
        /// °C.
        batch_temperature: S,
        ambient: S,
    }

    /// What is held over a step.
    pub struct Load<S> {
        /// °C.
        flame: S,
        /// Glass drawn, kg/s.
        pull: S,
        /// Batch charged, kg/s.
        charge: S,
    }
}

impl Furnace<f64> {
    pub fn new(p: &Params) -> Self {
        let air = p.air_fuel_ratio * (1.0 + p.excess_air);
        let most_shielded = p.batch_shield * p.melt_area;
        Self {
            heating_value: p.heating_value,
            air_per_fuel: air * p.c_p_air,
            gas_per_fuel: (1.0 + air) * p.c_p_gas,
            radiance: p.emissivity * STEFAN_BOLTZMANN,
            convection: p.h_conv,
            crown_area: p.crown_area,
            melt_area: p.melt_area,
            work_area: p.work_area,
            shielding: most_shielded / p.full_blanket,
            most_shielded,
            crown_loss: p.wall_loss * p.crown_wall,
            melt_loss: p.wall_loss * p.melt_wall,
            work_loss: p.wall_loss * p.work_wall + p.work_cooling,
            per_crown_capacity: 1.0 / p.crown_capacity,
            per_melt_mass: p.c_p_glass_a / p.melt_capacity,
            per_work_mass: p.c_p_glass_a / p.work_capacity,
            specific_heat: [p.c_p_glass_a, p.c_p_glass_b],
            per_fusion_heat: 1.0 / p.fusion_heat,
            batch_temperature: p.batch_temperature,
            ambient: p.ambient,
        }
    }

    /// A bound on how fast any mode decays while nothing is above `hottest` °C, 1/s.
    pub fn fastest_rate(&self, hottest: f64, pull: f64) -> f64 {
        let film = 4.0 * self.radiance * (hottest + KELVIN).powi(3) + self.convection;
        let seen = self.crown_area + self.melt_area + self.work_area;
        let crown = (film * seen + self.crown_loss) * self.per_crown_capacity;
        let flushing = |area: f64, loss| (2.0 * film * area + loss) / self.specific_heat[0] + pull;
        let melt = flushing(self.melt_area, self.melt_loss) * self.per_melt_mass;
        let work = flushing(self.work_area, self.work_loss) * self.per_work_mass;
        // The blanket melts in proportion to its mass, under a flame and a crown 100 K hotter.
        let blanket = 200.0 * film * self.shielding * self.per_fusion_heat;
        (crown + melt).max(work).max(blanket)
    }
}

impl<S: Real> Furnace<S> {
    /// The temperature at which the flame gives off what `fuel` kg/s and air at `preheat` bring.
    #[inline(always)]
    pub fn flame(&self, x: &Interior<S>, fuel: S, preheat: S) -> S {
        let open = self.melt_area - self.shielded(x);
        let (area, gas) = (self.crown_area + open + self.work_area, fuel * self.gas_per_fuel);
        // With y the flame's excess over the crown, the balance is radiant·(y + T)⁴ + linear·y =
        // supply. Newton's method starts from y = 0, within 100 K of the root in normal running.
        let crown = self.emission(x.crown);
        let from_melt = self.convection.mul_add(x.melt - x.crown, self.emission(x.melt) - crown);
        let from_work = self.convection.mul_add(x.work - x.crown, self.emission(x.work) - crown);
        let brought = self.air_per_fuel.mul_add(preheat - self.ambient, self.heating_value);
        let surplus = fuel.mul_add(brought, gas * (self.ambient - x.crown));
        let surplus = open.mul_add(from_melt, self.work_area.mul_add(from_work, surplus));
        let (supply, radiant) = (area.mul_add(crown, surplus), area * self.radiance);
        let (linear, base) = (area.mul_add(self.convection, gas), x.crown + KELVIN);
        let mut excess = S::from(0.0);
        for _ in 0..if S::DOUBLE { 6 } else { 3 } {
            let absolute = base + excess;
            let cubic = absolute.square() * (radiant * absolute);
            let imbalance = cubic.mul_add(absolute, linear.mul_add(excess, -supply));
            excess -= imbalance / cubic.mul_add(4.0, linear);
        }
        (x.crown + excess).clip(self.ambient, HOTTEST_FLAME)
    }

    /// The change per second of the interior.
    #[inline(always)]
    pub fn rates(&self, x: &Interior<S>, load: &Load<S>) -> Interior<S> {
        let shielded = self.shielded(x);
        let (flame, crown) = (self.emission(load.flame), self.emission(x.crown));
        let (melt, work) = (self.emission(x.melt), self.emission(x.work));

        // Heat flows, W.
        let open = self.melt_area - shielded;
        let flame_to_crown = self.convection.mul_add(load.flame - x.crown, flame - crown);
        let flame_to_melt = self.convection.mul_add(load.flame - x.melt, flame - melt);
        let flame_to_work = self.convection.mul_add(load.flame - x.work, flame - work);
        let (crown_to_melt, crown_to_work) =
            (open * (crown - melt), self.work_area * (crown - work));
        let fusion = (shielded * ((flame - melt) + (crown - melt))).max(0.0);
        let crown_out =
            self.crown_loss.mul_add(x.crown - self.ambient, crown_to_melt + crown_to_work);
        let melt_out = self.melt_loss.mul_add(x.melt - self.ambient, fusion - crown_to_melt);
        let work_out = self.work_loss.mul_add(x.work - self.ambient, -crown_to_work);
        let into_crown = self.crown_area.mul_add(flame_to_crown, -crown_out);
        let into_melt = open.mul_add(flame_to_melt, -melt_out);
        let into_work = self.work_area.mul_add(flame_to_work, -work_out);

        let [a, b] = self.specific_heat;
        let (melt_warming, work_warming) =
            (into_melt / b.mul_add(x.melt, a), into_work / b.mul_add(x.work, a));
        Interior {
            crown: into_crown * self.per_crown_capacity,
            melt: load.pull.mul_add(self.batch_temperature - x.melt, melt_warming)
                * self.per_melt_mass,
            work: load.pull.mul_add(x.melt - x.work, work_warming) * self.per_work_mass,
            blanket: (-self.per_fusion_heat).mul_add(fusion, load.charge),
        }
    }

    /// The area of melt that the blanket keeps radiation from, m².
    #[inline(always)]
    fn shielded(&self, x: &Interior<S>) -> S {
        (x.blanket * self.shielding).clip(0.0, self.most_shielded)
    }

    /// ε·σ·T⁴, W/m².
    #[inline(always)]
    fn emission(&self, celsius: S) -> S {
        (celsius + KELVIN).square().square() * self.radiance
    }
}
