use tg_core::prelude::*;

const BENCHMARK: &str = "Henson and Seborg's benchmark";

/// Declares a feed's charge invariant.
fn charge(name: &'static str) -> ParamSpec {
    param("mol/L").named(name).above(-1.0).below(1.0).source(BENCHMARK)
}

/// Declares a feed's total carbonate.
fn carbonate(name: &'static str) -> ParamSpec {
    param("mol/L").named(name).within(0.0, 1.0).source(BENCHMARK)
}

parameters! {
    pub struct Params {
        /// Liquid volume.
        volume: f64 = 2900.0 => param("mL").named("V").positive().source(BENCHMARK),
        /// Acid flow.
        acid_flow: f64 = 16.6 => param("mL/s").named("q1").at_least(0.0).source(BENCHMARK),
        /// Charge invariant of the acid.
        acid_charge: f64 = 3e-3 => charge("Wa1"),
        /// Total carbonate of the acid.
        acid_carbonate: f64 = 0.0 => carbonate("Wb1"),
        /// Charge invariant of the buffer.
        buffer_charge: f64 = -3e-2 => charge("Wa2"),
        /// Total carbonate of the buffer.
        buffer_carbonate: f64 = 3e-2 => carbonate("Wb2"),
        /// Charge invariant of the base.
        base_charge: f64 = -3.05e-3 => charge("Wa3"),
        /// Total carbonate of the base.
        base_carbonate: f64 = 5e-5 => carbonate("Wb3"),
        /// The buffer flow that the wandering reverts to.
        buffer_mean: f64 = 0.55 => param("mL/s").named("q2_nominal").at_least(0.0).source(BENCHMARK),
        /// Standard deviation of the buffer flow, before its limits.
        buffer_deviation: f64 = 0.35 => param("mL/s").named("q2_noise_std").at_least(0.0),
        /// Least buffer flow.
        buffer_min: f64 = 0.0 => param("mL/s").named("q2_min").at_least(0.0),
        /// Greatest buffer flow.
        buffer_max: f64 = 2.5 => param("mL/s").named("q2_max").at_least(0.0),
        /// Base flow at action −1.
        base_min: f64 = 10.0 => param("mL/s").named("q3_min").at_least(0.0),
        /// Base flow at action +1.
        base_max: f64 = 22.0 => param("mL/s").named("q3_max").positive(),
        /// First dissociation constant of carbonic acid.
        pk1: f64 = 6.35 => param("").named("pK1").within(1.0, 13.0).source(BENCHMARK),
        /// Second dissociation constant of carbonic acid, at least 1 above the first.
        pk2: f64 = 10.25 => param("").named("pK2").within(1.0, 13.0).source(BENCHMARK),
        /// Low pH trip. The gap between the two is the reward's envelope.
        ph_min: f64 = 2.0 => param("pH").named("pH_min"),
        /// High pH trip.
        ph_max: f64 = 12.0 => param("pH").named("pH_max"),
        /// The reward's floor.
        precision_floor: f64 = 0.01 => param("pH").positive().source("electrode resolution"),
        /// Share of the reward that is lost with the base valve fully open.
        reagent_cost_weight: f64 = 0.0 => param("").within(0.0, 1.0),
        /// Range of the setpoint.
        target_range: [f64; 2] = [6.5, 8.0] => param("pH").named("target_pH_range").within(0.0, 14.0),
        /// Range of the base flow at which the tank starts in balance.
        initial_range: [f64; 2] = [14.5, 16.5] => param("mL/s").named("initial_q3_range"),
        /// Length of a step.
        delta_t: f64 = 5.0 => ParamSpec::step_size("s"),
        /// Length of an episode.
        steps: u32 = 300 => ParamSpec::episode_length(),
    }
}
