use tg_core::prelude::*;

const NREL: &str = "Jonkman et al., NREL/TP-500-38060";
const FIT: &str = "standard analytic fit";

parameters! {
    pub struct Params {
        /// Rotor radius.
        radius: f64 = 63.0 => param("m").named("R").positive().source(NREL),
        /// Air density.
        density: f64 = 1.225 => param("kg/m³").named("rho").positive().source("sea level"),
        /// Inertia of the rotor.
        rotor_inertia: f64 = 38_759_228.0 => param("kg·m²").named("J_rotor").positive().source(NREL),
        /// Inertia of the generator, on its own shaft.
        generator_inertia: f64 = 534.116 => param("kg·m²").named("J_gen").at_least(0.0).source(NREL),
        /// Gear ratio.
        gear: f64 = 97.0 => param("").named("N_gear").positive().source(NREL),
        /// Generator efficiency.
        efficiency: f64 = 0.944 => param("").named("eta_gen").positive().at_most(1.0).source(NREL),
        /// Rated wind speed, from which the initial pitch is set.
        rated_wind: f64 = 11.4 => param("m/s").named("v_rated").positive().source(NREL),
        /// Rated rotor speed: the initial speed, and the base of the trips.
        rated_rpm: f64 = 12.1 => param("rpm").named("omega_rated_rpm").positive().source(NREL),
        /// Power coefficient: its scale.
        cp_c1: f64 = 0.5176 => param("").at_least(0.0).source(FIT),
        /// Power coefficient: its rise with the inverse tip-speed ratio.
        cp_c2: f64 = 116.0 => param("").at_least(0.0).source(FIT),
        /// Power coefficient: its fall with pitch.
        cp_c3: f64 = 0.4 => param("1/deg").at_least(0.0).source(FIT),
        /// Power coefficient: its offset.
        cp_c4: f64 = 5.0 => param("").source(FIT),
        /// Power coefficient: its exponential fall towards stall.
        cp_c5: f64 = 21.0 => param("").within(0.0, 100.0).source(FIT),
        /// Power coefficient: its part in proportion to the tip-speed ratio.
        cp_c6: f64 = 0.0068 => param("").source(FIT),
        /// Pitch demand at action −1.
        pitch_min: f64 = 0.0 => param("deg").within(0.0, 90.0),
        /// Pitch demand at action +1.
        pitch_max: f64 = 40.0 => param("deg").within(0.0, 90.0),
        /// Fastest change of pitch.
        pitch_rate_max: f64 = 8.0 => param("deg/s").positive().source(NREL),
        /// Time constant of the pitch drive.
        pitch_tau: f64 = 0.2 => param("s").positive(),
        /// Torque demand at action +1.
        torque_max: f64 = 47_400.0 => param("N·m").positive().source("110 % of rated"),
        /// Time constant of the generator torque.
        torque_tau: f64 = 0.1 => param("s").positive(),
        /// Range of the mean wind.
        mean_wind_range: [f64; 2] = [13.5, 20.0] => param("m/s").named("v_mean_range").positive(),
        /// Standard deviation of the wind about its mean.
        turbulence_std: f64 = 1.2 => param("m/s").at_least(0.0),
        /// The weakest wind.
        wind_min: f64 = 4.0 => param("m/s").named("v_min").at_least(1e-3),
        /// The strongest wind.
        wind_max: f64 = 28.0 => param("m/s").named("v_max").positive(),
        /// Overspeed trip, as a share of rated speed.
        overspeed_factor: f64 = 1.25 => param("").above(1.0),
        /// Stall trip, as a share of rated speed.
        underspeed_factor: f64 = 0.4 => param("").positive().below(1.0),
        /// The reward's floor.
        precision_floor: f64 = 1e3 => param("W").positive().source("revenue meter resolution"),
        /// The reward's envelope.
        power_envelope: f64 = 5e6 => param("W").positive().source("rated power"),
        /// Share of the reward lost when the pitch is `pitch_max` from its demand.
        pitch_activity_weight: f64 = 0.02 => param("").within(0.0, 1.0),
        /// Range of the setpoint.
        target_power_range: [f64; 2] = [3.5e6, 5e6] => param("W").at_least(0.0),
        /// Length of a step.
        delta_t: f64 = 0.25 => ParamSpec::step_size("s"),
        /// Length of an episode.
        steps: u32 = 400 => ParamSpec::episode_length(),
    }
}
