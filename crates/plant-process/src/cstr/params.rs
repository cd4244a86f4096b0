use tg_core::prelude::*;

const PC_GYM: &str = "PC-Gym";

parameters! {
    pub struct Params {
        /// Feed and outlet flow.
        flow: f64 = 100.0 => param("L/min").named("q").at_least(0.0).source(PC_GYM),
        /// Liquid volume.
        volume: f64 = 100.0 => param("L").named("V").positive().source(PC_GYM),
        /// Liquid density.
        density: f64 = 1000.0 => param("g/L").named("rho").positive().source(PC_GYM),
        /// Specific heat of the liquid.
        specific_heat: f64 = 0.239 => param("J/(g·K)").named("C").positive().source(PC_GYM),
        /// Enthalpy of the reaction.
        enthalpy: f64 = -5e4 => param("J/mol").named("deltaHr").source(PC_GYM),
        /// Activation energy over the gas constant.
        activation: f64 = 8750.0 => param("K").named("EA_over_R").positive().source(PC_GYM),
        /// Prefactor of the reaction rate.
        prefactor: f64 = 7.2e10 => param("1/min").named("k0").at_least(0.0).source(PC_GYM),
        /// Heat conductance to the jacket.
        conductance: f64 = 5e4 => param("J/(min·K)").named("UA").at_least(0.0).source(PC_GYM),
        /// Feed temperature.
        feed_temperature: f64 = 350.0 => param("K").named("Ti").positive().source(PC_GYM),
        /// Feed concentration.
        feed_concentration: f64 = 1.0 => param("mol/L").named("Caf").at_least(0.0).source(PC_GYM),
        /// Jacket temperature at action −1.
        jacket_min: f64 = 295.0 => param("K").named("T_c_min").positive(),
        /// Jacket temperature at action +1. Above 303.2 K the reactor can ignite.
        jacket_max: f64 = 302.0 => param("K").named("T_c_max").positive(),
        /// Low temperature trip.
        temperature_min: f64 = 300.0 => param("K").named("T_min").positive(),
        /// High temperature trip.
        temperature_max: f64 = 350.0 => param("K").named("T_max").positive(),
        /// Low concentration trip. The gap between the two is the reward's envelope.
        concentration_min: f64 = 0.7 => param("mol/L").named("C_a_min").at_least(0.0),
        /// High concentration trip.
        concentration_max: f64 = 1.0 => param("mol/L").named("C_a_max").positive(),
        /// The reward's floor.
        precision_floor: f64 = 1e-4 => param("mol/L").positive().source("analyser resolution"),
        /// Range of the setpoint.
        target_range: [f64; 2] = [0.84, 0.91] => param("mol/L").named("target_CA_range").at_least(0.0),
        /// Range of the initial concentration.
        initial_range: [f64; 2] = [0.8, 0.85] => param("mol/L").named("initial_CA_range"),
        /// Initial temperature.
        initial_temperature: f64 = 330.0 => param("K").named("initial_T"),
        /// Length of a step.
        delta_t: f64 = 0.25 => ParamSpec::step_size("min"),
        /// Length of an episode.
        steps: u32 = 100 => ParamSpec::episode_length(),
    }
}
