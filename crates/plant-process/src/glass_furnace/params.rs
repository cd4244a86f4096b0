use tg_core::prelude::*;

const ESTIMATE: &str = "estimate";
const HANDBOOK: &str = "handbook value";
const SETTLED: &str = "the model's steady state";
const TUNED: &str = "fitted to typical furnace figures";

fn celsius(name: &'static str) -> ParamSpec {
    param("°C").named(name).above(-273.15).below(4000.0)
}

fn share() -> ParamSpec {
    param("").within(0.0, 1.0)
}

parameters! {
    pub struct Params {
        /// Lower heating value of the fuel.
        heating_value: f64 = 50e6 => param("J/kg").named("LHV").positive().source("natural gas"),
        /// Stoichiometric mass of air per mass of fuel.
        air_fuel_ratio: f64 = 17.0 => param("").named("AFR").positive().source("methane"),
        /// Air beyond stoichiometric, as a fraction of it.
        excess_air: f64 = 0.10 => param("").at_least(0.0).source("operating practice"),
        /// Specific heat of hot air.
        c_p_air: f64 = 1150.0 => param("J/(kg·K)").positive().source(HANDBOOK),
        /// Specific heat of the flue gas.
        c_p_gas: f64 = 1200.0 => param("J/(kg·K)").positive().source(HANDBOOK),
        /// Fuel flow at action −1.
        fuel_min: f64 = 0.513 => param("kg/s").at_least(0.0),
        /// Fuel flow at action +1.
        fuel_max: f64 = 0.698 => param("kg/s").positive(),
        /// Heat capacity of one checker node.
        node_capacity: f64 = 3e7 => param("J/K").named("C_regen_node").above(1e6).source(ESTIMATE),
        /// Effectiveness of one checker node as a heat exchanger.
        node_effectiveness: f64 = 0.80 => share().named("eps_regen_node").source(TUNED),
        /// Heat loss through a regenerator's casing.
        casing_loss: f64 = 0.30 => param("W/(m²·K)").named("U_regen").at_least(0.0),
        /// Casing area of one regenerator.
        casing_area: f64 = 300.0 => param("m²").named("A_regen").at_least(0.0),
        /// Time between reversals.
        reversal_period: f64 = 1500.0 => param("s").positive().source("operating practice"),
        /// Time for which the firing is cut before each reversal.
        reversal_dead_time: f64 = 40.0 => param("s").at_least(0.0).source(ESTIMATE),
        /// Share of the firing that is left during the cut.
        reversal_firing_floor: f64 = 0.05 => share().source(ESTIMATE),
        /// Lag of the crown thermocouple.
        tau_thermocouple: f64 = 120.0 => param("s").at_least(0.0).source(ESTIMATE),
        /// Cycle time of the batch charger.
        charge_period: f64 = 300.0 => param("s").positive().source(ESTIMATE),
        /// Share of its cycle for which the charger feeds.
        charge_duty: f64 = 0.30 => param("").within(1e-3, 1.0).source(ESTIMATE),
        /// Relative variation between the charger's doses.
        charge_mass_jitter: f64 = 0.15 => share().source(ESTIMATE),
        /// Mean pull of glass.
        pull: f64 = 5.79 => param("kg/s").named("m_pull").positive().source("500 t/day"),
        /// Stationary standard deviation of the pull.
        pull_deviation: f64 = 0.4 => param("kg/s").named("m_pull_noise_std").at_least(0.0),
        /// Mass of glass per mass of batch.
        batch_yield: f64 = 0.83 => share().positive().source("loss of CO₂ and volatiles"),
        /// Temperature of the incoming batch.
        batch_temperature: f64 = 25.0 => celsius("T_batch_in"),
        /// Heat of melting and of the batch reactions.
        fusion_heat: f64 = 0.8e6 => param("J/kg").named("dH_fusion").positive().source(HANDBOOK),
        /// Mass of a blanket that covers the whole melt.
        full_blanket: f64 = 39000.0
            => param("kg").named("m_batch_full").positive().source("0.15 m × 200 m² × 1300 kg/m³"),
        /// Share of the radiation that a full blanket keeps from the melt.
        batch_shield: f64 = 0.85 => share().source(TUNED),
        /// Heat capacity of the crown.
        crown_capacity: f64 = 2.5e8
            => param("J/K").named("C_crown").above(1e7).source("250 t of silica"),
        /// Heat capacity of the melt at 0 °C.
        melt_capacity: f64 = 7.8e8 => param("J/K").named("C_melt").above(1e7).source(ESTIMATE),
        /// Heat capacity of the working end at 0 °C.
        work_capacity: f64 = 7.8e8 => param("J/K").named("C_work").above(1e7).source(ESTIMATE),
        /// Specific heat of glass at 0 °C.
        c_p_glass_a: f64 = 900.0 => param("J/(kg·K)").positive().source("soda-lime glass"),
        /// Rise of the specific heat of glass with temperature.
        c_p_glass_b: f64 = 0.35 => param("J/(kg·K²)").at_least(0.0).source("soda-lime glass"),
        /// Effective emissivity.
        emissivity: f64 = 0.8 => share().positive().named("eps_rad").source(ESTIMATE),
        /// Area of the crown that faces the flame.
        crown_area: f64 = 200.0 => param("m²").named("A_crown").positive().source(ESTIMATE),
        /// Surface of the melt.
        melt_area: f64 = 200.0 => param("m²").named("A_melt").positive().source(ESTIMATE),
        /// Surface of the working end that sees the flame.
        work_area: f64 = 10.0 => param("m²").named("A_work").positive().source(ESTIMATE),
        /// Convection from the gas.
        h_conv: f64 = 30.0 => param("W/(m²·K)").at_least(0.0).source(TUNED),
        /// Heat loss through the walls.
        wall_loss: f64 = 1.0 => param("W/(m²·K)").named("U_wall").at_least(0.0),
        /// Outer wall area of the crown.
        crown_wall: f64 = 200.0 => param("m²").named("A_wall_crown").at_least(0.0),
        /// Outer wall area of the melt.
        melt_wall: f64 = 200.0 => param("m²").named("A_wall_melt").at_least(0.0),
        /// Outer wall area of the working end.
        work_wall: f64 = 200.0 => param("m²").named("A_wall_work").at_least(0.0),
        /// Conductance of the working end's coolers.
        work_cooling: f64 = 3000.0 => param("W/K").named("UA_work_cooling").at_least(0.0),
        /// Temperature of the surroundings and of the incoming air.
        ambient: f64 = 25.0 => celsius("T_ambient"),
        /// Low crown trip. The gap between the two is the reward's envelope.
        crown_min: f64 = 1427.0 => celsius("T_crown_min").source("melting becomes poor"),
        /// High crown trip.
        crown_max: f64 = 1677.0 => celsius("T_crown_max").source("silica is damaged"),
        /// Low trip of the melt and the working end.
        glass_min: f64 = 900.0 => celsius("T_glass_min"),
        /// High trip of the melt and the working end.
        glass_max: f64 = 1727.0 => celsius("T_glass_max"),
        /// The reward's floor.
        precision_floor: f64 = 1.0 => param("K").positive().source("type B thermocouple"),
        /// Share of the reward that is lost at full fuel.
        fuel_cost_weight: f64 = 0.0 => share(),
        /// Bounds of the schedule.
        target_range: [f64; 2] = [1565.0, 1610.0]
            => celsius("target_T_crown_range").source("operating practice"),
        /// Range of the first setpoint.
        first_target_range: [f64; 2] = [1580.0, 1595.0] => celsius("target_T_crown_start_range"),
        /// Largest change of the setpoint from one slot to the next.
        target_trim: f64 = 6.0 => param("K").named("target_T_crown_trim").at_least(0.0),
        /// Bounds of the initial crown temperature.
        initial_crown_range: [f64; 2] = [1572.0, 1602.0] => celsius("initial_T_crown_range"),
        /// Largest initial error.
        initial_error: f64 = 4.0 => param("K").named("initial_T_crown_offset").at_least(0.0),
        /// Initial temperature of the melt, less the crown's.
        initial_melt_offset: f64 = -35.0
            => param("K").named("initial_T_melt_offset").source(SETTLED),
        /// Initial temperature of the working end, less the crown's.
        initial_work_offset: f64 = -151.0
            => param("K").named("initial_T_work_offset").source(SETTLED),
        /// Initial temperature of the regenerators' hot end.
        initial_hot_end: f64 = 1383.0 => celsius("initial_T_regen_hot").source(SETTLED),
        /// Initial temperature of the regenerators' cold end.
        initial_cold_end: f64 = 544.0 => celsius("initial_T_regen_cold").source(SETTLED),
        /// Initial mass of the blanket.
        initial_blanket: f64 = 10753.0
            => param("kg").named("initial_m_batch").at_least(0.0).source(SETTLED),
        /// Length of a step. The fuel delay and the pull's memory are counted in steps.
        delta_t: f64 = 30.0 => ParamSpec::step_size("s").at_most(300.0),
        /// Length of an episode, which the schedule divides into five slots.
        steps: u32 = 1600 => ParamSpec::episode_length(),
    }
}
