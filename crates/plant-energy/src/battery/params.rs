use tg_core::prelude::*;

const SIZED: &str = "sized as a typical grid battery";
const CELL: &str = "fit to an NMC-like cell";

parameters! {
    pub struct Params {
        /// Power at action ±1. It also bounds the request and is the reward's envelope.
        power_max: f64 = 1e6 => param("W").positive().source(SIZED),
        /// Cells in series.
        cells: f64 = 192.0 => param("").named("n_series").positive().source(SIZED),
        /// Charge held when full. The default, 2500 Ah, stores 1.69 MWh.
        capacity: f64 = 9e6 => param("A·s").named("capacity_As").positive().source(SIZED),
        /// Series resistance.
        series_resistance: f64 = 0.02 => param("Ω").named("R0").positive().source(SIZED),
        /// Resistance of the RC branch.
        branch_resistance: f64 = 0.01 => param("Ω").named("R1").positive(),
        /// Capacitance of the RC branch.
        branch_capacitance: f64 = 2e4 => param("F").named("C1").positive(),
        /// Open-circuit cell voltage: its constant.
        ocv_a: f64 = 3.0 => param("V").positive().source(CELL),
        /// Open-circuit cell voltage: its linear rise from empty to full.
        ocv_b: f64 = 1.15 => param("V").at_least(0.0).source(CELL),
        /// Open-circuit cell voltage: the depth of the knee near empty.
        ocv_c: f64 = 0.3 => param("V").at_least(0.0).source(CELL),
        /// Open-circuit cell voltage: the sharpness of the knee.
        ocv_d: f64 = 12.0 => param("").within(0.0, 40.0).source(CELL),
        /// Open-circuit cell voltage: half the height of the shoulder near full.
        ocv_e: f64 = 0.05 => param("V").at_least(0.0).source(CELL),
        /// Open-circuit cell voltage: the sharpness of the shoulder.
        ocv_f: f64 = 8.0 => param("").within(0.0, 40.0).source(CELL),
        /// Open-circuit cell voltage: the state of charge at the shoulder.
        ocv_g: f64 = 0.85 => param("").within(0.0, 1.0).source(CELL),
        /// Heat capacity of the pack.
        heat_capacity: f64 = 9e6 => param("J/K").named("C_thermal").positive().source(SIZED),
        /// Heat conductance to the surroundings.
        cooling: f64 = 3000.0 => param("W/K").named("UA_thermal").at_least(0.0).source(SIZED),
        /// Temperature of the surroundings, and of the cells at the start.
        ambient: f64 = 25.0 => param("°C").named("T_ambient").above(-273.15),
        /// Share of the capacity that fades with time.
        calendar_fade: f64 = 3e-9 => param("1/s").named("k_calendar").at_least(0.0),
        /// Share of the capacity that fades with the charge passed.
        cycle_fade: f64 = 1.5e-9 => param("1/(kA·s)").named("k_cycle").at_least(0.0),
        /// Activation energy of the fade.
        activation: f64 = 2e4 => param("J/mol").named("E_activation").at_least(0.0),
        /// Temperature at which the fade rates are given.
        fade_reference: f64 = 298.15 => param("K").named("T_ref_aging").positive(),
        /// Empty trip.
        soc_min: f64 = 0.05 => param("").within(0.0, 1.0),
        /// Full trip.
        soc_max: f64 = 0.95 => param("").within(0.0, 1.0),
        /// Undervoltage trip.
        voltage_min: f64 = 2.7 => param("V").named("V_cell_min").at_least(0.0),
        /// Overvoltage trip.
        voltage_max: f64 = 4.25 => param("V").named("V_cell_max").positive(),
        /// Overtemperature trip.
        temperature_max: f64 = 60.0 => param("°C").named("T_max"),
        /// The reward's floor.
        precision_floor: f64 = 1e3 => param("W").positive().source("meter resolution"),
        /// The largest share of the reward that costs take away.
        cost_weight: f64 = 0.1 => param("").within(0.0, 1.0),
        /// The cost of one step at which that share is reached.
        max_step_cost: f64 = 0.03 => param("").positive(),
        /// Cost per unit of capacity faded.
        degradation_weight: f64 = 2e5 => param("").at_least(0.0),
        /// Cost per squared distance from half charge.
        soc_comfort_weight: f64 = 0.1 => param("").at_least(0.0),
        /// Time for which the request holds one level.
        dispatch_block_seconds: f64 = 300.0 => param("s").positive().source("real-time market interval"),
        /// The levels are drawn from plus to minus this.
        dispatch_range: f64 = 8e5 => param("W").at_least(0.0),
        /// Standard deviation of the white jitter on the request.
        dispatch_noise_std: f64 = 2e3 => param("W").at_least(0.0),
        /// Range of the initial state of charge.
        initial_soc_range: [f64; 2] = [0.35, 0.75] => param("").within(0.0, 1.0),
        /// Length of a step.
        delta_t: f64 = 5.0 => ParamSpec::step_size("s"),
        /// Length of an episode.
        steps: u32 = 360 => ParamSpec::episode_length(),
    }
}
