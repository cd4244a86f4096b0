use tg_core::prelude::*;

const ASTROM_BELL: &str = "Åström and Bell (2000), unit P16-G16";
const TRANSMITTER: &str = "transmitter resolution";

parameters! {
    pub struct Params {
        /// Volume of the whole circuit.
        volume: f64 = 88.0 => param("m³").named("V_t").positive().source(ASTROM_BELL),
        /// Volume of the risers.
        riser_volume: f64 = 37.0 => param("m³").named("V_r").positive().source(ASTROM_BELL),
        /// Volume of the downcomers.
        downcomer_volume: f64 = 11.0 => param("m³").named("V_dc").at_least(0.0).source(ASTROM_BELL),
        /// Area of the water surface in the drum.
        drum_area: f64 = 20.0 => param("m²").named("A_d").positive().source(ASTROM_BELL),
        /// Mass of the tubes and the drum.
        metal_mass: f64 = 3e5 => param("kg").named("m_metal").at_least(0.0).source(ASTROM_BELL),
        /// Specific heat of the steel.
        metal_heat: f64 = 550.0 => param("J/(kg·K)").named("C_metal").at_least(0.0).source("handbook"),
        /// Time that steam takes through the risers.
        riser_transit: f64 = 8.0 => param("s").named("tau_sr").positive().source("estimate"),
        /// Time that bubbles stay under the surface.
        bubble_residence: f64 = 15.0 => param("s").named("T_d").positive().source("estimate"),
        /// Share of the risers' steam that passes under the surface.
        carry_under: f64 = 0.1 => param("").named("f_carry").within(0.0, 1.0),
        /// Share of the feedwater's heat deficit that is met by condensing bubbles in the drum.
        condensing: f64 = 0.25 => param("").named("f_cd").within(0.0, 1.0),
        /// Specific heat of the water.
        water_heat: f64 = 5700.0 => param("J/(kg·K)").named("c_pw").at_least(0.0).source("saturated water at 300 °C"),
        /// Enthalpy of the feedwater.
        feed_enthalpy: f64 = 1.037e6 => param("J/kg").named("h_feedwater").positive().source("water at 240 °C"),
        /// Firing at action +1.
        firing_max: f64 = 2.4e8 => param("W").named("Q_max").positive().source("150 % of nominal"),
        /// Feedwater flow at action +1.
        feed_max: f64 = 200.0 => param("kg/s").named("q_feed_max").positive(),
        /// Mean steam draw.
        mean_draw: f64 = 93.35 => param("kg/s").named("q_steam_nominal").positive().source("160 MW"),
        /// Standard deviation of the steam draw.
        draw_std: f64 = 8.0 => param("kg/s").named("q_steam_noise_std").at_least(0.0),
        /// Initial pressure. The steam tables hold over its valid range.
        pressure: f64 = 85.0 => param("bar").named("p_nominal").within(60.0, 110.0),
        /// Volume of all the water at normal level.
        water: f64 = 58.0 => param("m³").named("V_wt_nominal").positive(),
        /// Range of the pressure setpoint.
        target_pressure_range: [f64; 2] = [82.0, 88.0] => param("bar").positive(),
        /// Range of the initial level.
        initial_level_range: [f64; 2] = [-0.05, 0.05] => param("m"),
        /// The level trips this far either side of normal. It is also the reward's envelope.
        level_trip: f64 = 0.25 => param("m").positive().source("real trips are at 0.15 to 0.30 m"),
        /// Low pressure trip. The gap between the two is the reward's envelope.
        pressure_min: f64 = 65.0 => param("bar").within(20.0, 200.0),
        /// High pressure trip.
        pressure_max: f64 = 105.0 => param("bar").within(20.0, 200.0),
        /// The reward's floor for level.
        level_precision_floor: f64 = 1e-3 => param("m").positive().source(TRANSMITTER),
        /// The reward's floor for pressure.
        pressure_precision_floor: f64 = 0.05 => param("bar").positive().source(TRANSMITTER),
        /// Share of the reward lost at full firing.
        fuel_weight: f64 = 0.0 => param("").within(0.0, 1.0),
        /// Length of a step.
        delta_t: f64 = 2.0 => ParamSpec::step_size("s"),
        /// Length of an episode.
        steps: u32 = 400 => ParamSpec::episode_length(),
    }
}
