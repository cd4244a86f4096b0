use tg_core::prelude::*;

const PC_GYM: &str = "PC-Gym";

parameters! {
    pub struct Params {
        /// Acceleration of gravity.
        gravity: f64 = 9.81 => param("m/s²").named("g").positive().source(PC_GYM),
        /// Share of pump 1 that goes to tank 1; the rest goes to tank 4.
        split_1: f64 = 0.2 => param("").named("gamma1").within(0.0, 1.0).source(PC_GYM),
        /// Share of pump 2 that goes to tank 2; the rest goes to tank 3.
        split_2: f64 = 0.2 => param("").named("gamma2").within(0.0, 1.0).source(PC_GYM),
        /// Flow per volt of pump 1.
        pump_1: f64 = 0.00085 => param("m³/(V·s)").named("k1").positive().source(PC_GYM),
        /// Flow per volt of pump 2.
        pump_2: f64 = 0.00095 => param("m³/(V·s)").named("k2").positive().source(PC_GYM),
        /// Outlet area of tank 1.
        outlet_1: f64 = 0.0035 => param("m²").named("a1").positive().source(PC_GYM),
        /// Outlet area of tank 2.
        outlet_2: f64 = 0.003 => param("m²").named("a2").positive().source(PC_GYM),
        /// Outlet area of tank 3, which drains into tank 1.
        outlet_3: f64 = 0.002 => param("m²").named("a3").positive().source(PC_GYM),
        /// Outlet area of tank 4, which drains into tank 2.
        outlet_4: f64 = 0.0025 => param("m²").named("a4").positive().source(PC_GYM),
        /// Cross-section of tank 1.
        section_1: f64 = 1.0 => param("m²").named("A1").positive().source(PC_GYM),
        /// Cross-section of tank 2.
        section_2: f64 = 1.0 => param("m²").named("A2").positive().source(PC_GYM),
        /// Cross-section of tank 3.
        section_3: f64 = 1.0 => param("m²").named("A3").positive().source(PC_GYM),
        /// Cross-section of tank 4.
        section_4: f64 = 1.0 => param("m²").named("A4").positive().source(PC_GYM),
        /// Pump voltage at action −1.
        voltage_min: f64 = 0.0 => param("V").named("v_min").at_least(0.0),
        /// Pump voltage at action +1.
        voltage_max: f64 = 10.0 => param("V").named("v_max").positive(),
        /// Low level trip of every tank. The gap between the two is the reward's envelope.
        level_min: f64 = 0.05 => param("m").named("h_min").at_least(0.0),
        /// High level trip of every tank.
        level_max: f64 = 1.5 => param("m").named("h_max").positive(),
        /// The reward's floor.
        precision_floor: f64 = 0.001 => param("m").positive().source("level transmitter resolution"),
        /// Range of the setpoint of tank 1.
        target_1: [f64; 2] = [0.11, 0.19] => param("m").named("target_h1_range").at_least(0.0),
        /// Range of the setpoint of tank 2.
        target_2: [f64; 2] = [0.14, 0.28] => param("m").named("target_h2_range").at_least(0.0),
        /// Range of the initial level of tank 1.
        initial_1: [f64; 2] = [0.11, 0.19] => param("m").named("initial_h1_range"),
        /// Range of the initial level of tank 2.
        initial_2: [f64; 2] = [0.14, 0.26] => param("m").named("initial_h2_range"),
        /// Range of the initial level of tank 3.
        initial_3: [f64; 2] = [0.25, 0.45] => param("m").named("initial_h3_range"),
        /// Range of the initial level of tank 4.
        initial_4: [f64; 2] = [0.10, 0.16] => param("m").named("initial_h4_range"),
        /// Length of a step.
        delta_t: f64 = 1.0 => ParamSpec::step_size("s"),
        /// Length of an episode.
        steps: u32 = 500 => ParamSpec::episode_length(),
    }
}
