use tg_core::prelude::*;

parameters! {
    pub struct Params {
        /// Static gain, of either sign but not zero.
        gain: f64 = 1.0 => param("").named("K").source("PC-Gym"),
        /// Time constant.
        time_constant: f64 = 0.5 => param("s").named("tau").positive().source("PC-Gym"),
        /// Input at action −1.
        input_min: f64 = -2.0 => param("").named("u_min"),
        /// Input at action +1.
        input_max: f64 = 2.0 => param("").named("u_max"),
        /// Low trip. The gap between the two is the reward's envelope.
        output_min: f64 = -3.0 => param("").named("x_min"),
        /// High trip.
        output_max: f64 = 3.0 => param("").named("x_max"),
        /// The reward's floor.
        precision_floor: f64 = 0.006 => param("").positive().source("a thousandth of the span"),
        /// Range of the setpoint.
        target_range: [f64; 2] = [0.5, 1.5] => param("").named("target_x_range"),
        /// Range of the initial output.
        initial_range: [f64; 2] = [-0.5, 0.5] => param("").named("initial_x_range"),
        /// Length of a step.
        delta_t: f64 = 0.05 => ParamSpec::step_size("s"),
        /// Length of an episode.
        steps: u32 = 100 => ParamSpec::episode_length(),
    }
}
