//! The mass and energy balances of the circuit, and the steam in the risers and under the surface.

use tg_core::prelude::*;

use super::params::Params;
use super::steam::{STEAM_DENSITY, STEAM_ENTHALPY, TEMPERATURE, WATER_DENSITY, WATER_ENTHALPY};

const PASCALS_PER_BAR: f64 = 1e5;
/// Past the trips, the pressure is held where the steam tables stay sensible, bar.
const PRESSURE_LIMITS: [f64; 2] = [20.0, 200.0];
/// The largest share of the risers that steam can fill.
const LARGEST_VOID: f64 = 0.95;
/// The circuit keeps at least this much water and this much steam, m³.
const LEAST_VOLUME: f64 = 1.0;

record! {
    pub struct Contents<S> {
        /// Drum pressure.
        pressure: S => unit("bar").range(80.0, 90.0),
        /// Volume of all the water.
        water: S => unit("m³").named("V_wt").range(52.0, 64.0),
        /// Steam in the risers.
        riser_steam: S => unit("kg").named("m_sr").range(550.0, 1050.0),
        /// Steam under the surface in the drum.
        bubbles: S => unit("kg").named("m_sd").range(0.0, 200.0),
    }

    pub struct Flows<S> {
        /// Steam draw.
        steam: S => unit("kg/s").named("q_steam").range(70.0, 117.0),
        /// Firing in the last step.
        firing: S => unit("W").named("Q_fuel").derived().range(0.0, 2.4e8),
        /// Feedwater flow in the last step.
        feed: S => unit("kg/s").named("q_feed").derived().range(0.0, 200.0),
    }

    pub struct Boiler<S> {
        /// m³.
        volume: S,
        riser_volume: S,
        largest_void: S,
        /// Risers and downcomers together.
        tube_volume: S,
        water_limits: Span<S>,
        /// The work of compressing the whole volume, J/bar.
        compression: S,
        /// J/K.
        metal_capacity: S,
        /// J/(kg·K).
        water_heat: S,
        /// J/kg.
        feed_enthalpy: S,
        /// One over the transit time, 1/s.
        riser_outflow: S,
        /// One over the residence time, 1/s.
        bubble_outflow: S,
        carry_under: S,
        condensing: S,
        delta_t: S,
    }
}

impl Boiler<f64> {
    pub fn new(p: &Params) -> Result<Self> {
        let (riser_outflow, bubble_outflow) = (1.0 / p.riser_transit, 1.0 / p.bubble_residence);
        require_stable(p.delta_t, 1, riser_outflow, "the risers' steam (`tau_sr`)")?;
        require_stable(p.delta_t, 1, bubble_outflow, "the drum's bubbles (`T_d`)")?;
        let tube_volume = p.riser_volume + p.downcomer_volume;
        let water_limits = Span::new([LEAST_VOLUME, p.volume - LEAST_VOLUME]);
        let drum = "the drum (above `V_r` + `V_dc`, below `V_t`)";
        Span::new([tube_volume.max(LEAST_VOLUME), water_limits.high]).require_inside(
            "V_wt_nominal",
            [p.water; 2],
            drum,
        )?;
        let saturated = WATER_ENTHALPY.at(p.pressure);
        let problem = format_args!("must be below {saturated:.0} J/kg, that of saturated water");
        require(p.feed_enthalpy < saturated, "h_feedwater", problem)?;
        Ok(Self {
            volume: p.volume,
            riser_volume: p.riser_volume,
            largest_void: LARGEST_VOID * p.riser_volume,
            tube_volume,
            water_limits,
            compression: p.volume * PASCALS_PER_BAR,
            metal_capacity: p.metal_mass * p.metal_heat,
            water_heat: p.water_heat,
            feed_enthalpy: p.feed_enthalpy,
            riser_outflow,
            bubble_outflow,
            carry_under: p.carry_under,
            condensing: p.condensing,
            delta_t: p.delta_t,
        })
    }

    /// The contents that are steady at the nominal pressure, draw and water volume.
    pub fn balance(&self, p: &Params) -> Result<Contents<f64>> {
        let h_w = WATER_ENTHALPY.at(p.pressure);
        let latent = STEAM_ENTHALPY.at(p.pressure) - h_w;
        let condensed = p.condensing * p.mean_draw * (h_w - p.feed_enthalpy) / latent;
        let boiled = p.mean_draw + condensed;
        let bubbles = p.bubble_residence * (p.carry_under * boiled - condensed);
        require(bubbles >= 0.0, "f_cd", "condenses more steam than `f_carry` brings to the drum")?;
        let riser_steam = p.riser_transit * boiled;
        Ok(Contents { pressure: p.pressure, water: p.water, riser_steam, bubbles })
    }
}

impl<S: Real> Boiler<S> {
    /// One step under constant `flows`.
    #[inline(always)]
    pub fn advance(&self, x: &mut Contents<S>, flows: &Flows<S>) {
        rk4(
            x,
            self.delta_t,
            1,
            #[inline(always)]
            |x| self.rates(x, flows),
        );
        x.pressure = x.pressure.clip(PRESSURE_LIMITS[0], PRESSURE_LIMITS[1]);
        x.water = self.water_limits.clip(x.water);
        (x.riser_steam, x.bubbles) = (x.riser_steam.max(0.0), x.bubbles.max(0.0));
    }

    /// The volume under the surface in the drum, water and bubbles, m³.
    #[inline(always)]
    pub fn drum_volume(&self, x: &Contents<S>) -> S {
        let specific_volume = STEAM_DENSITY.at(x.pressure).recip();
        let void = (x.riser_steam * specific_volume).clip(0.0, self.largest_void);
        x.bubbles.mul_add(specific_volume, x.water - self.tube_volume + void)
    }

    /// The change per second of the contents.
    #[inline(always)]
    fn rates(&self, x: &Contents<S>, flows: &Flows<S>) -> Contents<S> {
        let p = x.pressure;
        let (rho_w, rho_s) = (WATER_DENSITY.at(p), STEAM_DENSITY.at(p));
        let (h_w, h_s) = (WATER_ENTHALPY.at(p), STEAM_ENTHALPY.at(p));
        let (latent, warming) = (h_s - h_w, TEMPERATURE.slope(p));
        let steam_space = self.volume - x.water;

        // What the circuit stores per bar and per m³ of water, and what flows in. Energy is
        // counted from saturated water's, which keeps the determinant free of cancellation.
        let steam_mass_by_pressure = steam_space * STEAM_DENSITY.slope(p);
        let mass_by_pressure = x.water.mul_add(WATER_DENSITY.slope(p), steam_mass_by_pressure);
        let mass_by_water = rho_w - rho_s;
        let metal = self.metal_capacity.mul_add(warming, -self.compression);
        let water = (x.water * WATER_ENTHALPY.slope(p)).mul_add(rho_w, metal);
        let steam = (steam_space * STEAM_ENTHALPY.slope(p)).mul_add(rho_s, water);
        let energy_by_pressure = steam_mass_by_pressure.mul_add(latent, steam);
        let energy_freed_by_water = rho_s * latent;
        let feed_deficit = flows.feed * (h_w - self.feed_enthalpy);
        let mass_inflow = flows.feed - flows.steam;
        let energy_inflow = flows.steam.mul_add(-latent, flows.firing - feed_deficit);

        let per_determinant = mass_by_water
            .mul_add(energy_by_pressure, mass_by_pressure * energy_freed_by_water)
            .recip();
        let pressure = mass_by_water.mul_add(energy_inflow, mass_inflow * energy_freed_by_water)
            * per_determinant;
        let water = energy_by_pressure.mul_add(mass_inflow, -mass_by_pressure * energy_inflow)
            * per_determinant;

        // Falling pressure flashes water to steam wherever it is: kg/s per m³ of water.
        let per_freed = energy_freed_by_water.recip();
        let (per_latent, specific_volume) = (rho_s * per_freed, latent * per_freed);
        let flashing = -self.water_heat * warming * rho_w * per_latent * pressure;
        let void = (x.riser_steam * specific_volume).clip(0.0, self.largest_void);
        let (riser_water, drum_water) =
            (self.riser_volume - void, (x.water - self.tube_volume + void).max(0.0));
        let condensing_heat = self.condensing * feed_deficit;
        let boiling_heat = (flows.firing - feed_deficit + condensing_heat).max(0.0);
        let risen = x.riser_steam * self.riser_outflow;
        let bubbling = self.carry_under.mul_add(risen, -self.bubble_outflow * x.bubbles);
        Contents {
            pressure,
            water,
            riser_steam: riser_water.mul_add(flashing, boiling_heat.mul_add(per_latent, -risen)),
            bubbles: drum_water.mul_add(flashing, condensing_heat.mul_add(-per_latent, bubbling)),
        }
    }
}
