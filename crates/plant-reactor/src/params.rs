use tg_core::prelude::*;

const TYPICAL: &str = "typical of a large PWR";

/// Declares an absolute temperature.
fn kelvin(name: &'static str) -> ParamSpec {
    param("K").named(name).positive()
}

parameters! {
    pub struct Params {
        /// Neutron generation time.
        generation_time: f64 = 1e-4 => param("s").named("Lambda_gen").positive().source(TYPICAL),
        /// Doppler coefficient of reactivity.
        alpha_fuel: f64 = -3e-5 => param("1/K").at_most(0.0).source(TYPICAL),
        /// Moderator coefficient of reactivity.
        alpha_coolant: f64 = -5e-5 => param("1/K").at_most(0.0),
        /// Fuel temperature of no feedback.
        fuel_reference: f64 = 900.0 => kelvin("T_fuel_ref"),
        /// Coolant temperature of no feedback.
        coolant_reference: f64 = 580.0 => kelvin("T_coolant_ref"),
        /// Reactivity of the rods fully in, at action −1.
        rods_min: f64 = -0.010 => param("Δk/k").named("rho_ext_min").at_most(0.0),
        /// Reactivity of the rods fully out, at action +1. It must be below the delayed fraction.
        rods_max: f64 = 0.005 => param("Δk/k").named("rho_ext_max").at_least(0.0),
        /// Speed of the rods going in.
        rod_speed_insert: f64 = 4e-4 => param("1/s").positive().source(TYPICAL),
        /// Speed of the rods coming out.
        rod_speed_withdraw: f64 = 2e-4 => param("1/s").positive().source(TYPICAL),
        /// Rated thermal power.
        rated_power: f64 = 3e9 => param("W").named("P_thermal_ref").positive().source(TYPICAL),
        /// Heat capacity of the fuel.
        fuel_capacity: f64 = 3.3e7 => param("J/K").named("C_fuel").positive().source("100 t of UO₂"),
        /// Heat capacity of the coolant in the core.
        coolant_capacity: f64 = 7e7 => param("J/K").named("C_coolant").positive().source("14 t of water"),
        /// Heat conductance from fuel to coolant.
        conductance: f64 = 6.6e6 => param("W/K").named("UA").positive(),
        /// Coolant flow times its specific heat.
        coolant_flow: f64 = 9e7 => param("W/K").named("m_dot_cp").positive(),
        /// Temperature of the coolant coming in.
        inlet_temperature: f64 = 555.0 => kelvin("T_inlet"),
        /// Rate at which xenon burns out at rated power.
        burnout: f64 = 7.95e-5 => param("1/s").named("sigma_phi0").within(0.0, 1e-3)
            .source("2.65e-18 cm² in a flux of 3e13 /(cm²·s)"),
        /// Fission yield of xenon over that of iodine.
        yield_ratio: f64 = 0.049 => param("").named("gamma_ratio").at_least(0.0)
            .source("yields of 0.003 and 0.061"),
        /// Reactivity that xenon takes once settled at rated power.
        xenon_worth: f64 = 0.025 => param("Δk/k").named("rho_Xe_full").at_least(0.0).source(TYPICAL),
        /// Low power trip. The gap between the two is the reward's envelope.
        power_min: f64 = 0.01 => param("").named("n_min").at_least(0.0),
        /// High power trip.
        power_max: f64 = 1.5 => param("").named("n_max").positive(),
        /// Low fuel temperature trip.
        fuel_min: f64 = 500.0 => kelvin("T_fuel_min"),
        /// High fuel temperature trip.
        fuel_max: f64 = 1473.0 => kelvin("T_fuel_max"),
        /// Low coolant temperature trip.
        coolant_min: f64 = 500.0 => kelvin("T_coolant_min"),
        /// High coolant temperature trip.
        coolant_max: f64 = 620.0 => kelvin("T_coolant_max"),
        /// The reward's floor.
        precision_floor: f64 = 1e-4 => param("").positive().source("ex-core detector resolution"),
        /// Share of the reward lost while the rods trail their demand by their longer travel.
        rod_motion_weight: f64 = 0.02 => param("").within(0.0, 1.0),
        /// How fast the demand reverts to the middle of its range.
        demand_theta: f64 = 1.5e-4 => param("1/s").at_least(0.0),
        /// Volatility of the demand.
        demand_sigma: f64 = 2.5e-3 => param("1/√s").at_least(0.0),
        /// Range that the demand starts and stays in.
        demand_range: [f64; 2] = [0.3, 1.0] => param("").named("target_n_range").at_least(0.0),
        /// Range of the initial power.
        initial_power: [f64; 2] = [0.7, 1.0] => param("").named("initial_n_range"),
        /// Range of the past power, at which iodine and xenon start settled.
        past_power: [f64; 2] = [0.6, 1.0] => param("").named("initial_xenon_power_range").at_least(0.0),
        /// Initial fuel temperature.
        initial_fuel: f64 = 900.0 => kelvin("initial_T_fuel"),
        /// Initial coolant temperature.
        initial_coolant: f64 = 580.0 => kelvin("initial_T_coolant"),
        /// Length of a sub-step. A control step has ten.
        delta_t: f64 = 1.0 => ParamSpec::step_size("s").at_most(10.0),
        /// Length of an episode, in control steps.
        steps: u32 = 864 => ParamSpec::episode_length(),
    }
}
