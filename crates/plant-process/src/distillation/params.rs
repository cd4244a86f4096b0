use tg_core::prelude::*;

const COLUMN_A: &str = "Skogestad's Column A";

/// Declares a mole fraction of the light component.
fn fraction(name: &'static str) -> ParamSpec {
    param("mol/mol").named(name).within(0.0, 1.0)
}

/// Declares a molar flow.
fn flow(name: &'static str) -> ParamSpec {
    param("kmol/min").named(name).positive()
}

parameters! {
    pub struct Params {
        /// Relative volatility.
        volatility: f64 = 1.5 => param("").named("alpha").above(1.0).source(COLUMN_A),
        /// Liquid held on a tray.
        tray_holdup: f64 = 0.5 => param("kmol").named("M_tray").positive().source(COLUMN_A),
        /// Liquid held in the reboiler, and in the condenser.
        drum_holdup: f64 = 0.5 => param("kmol").named("M_drum").positive().source(COLUMN_A),
        /// Feed flow.
        feed_flow: f64 = 1.0 => flow("F").source(COLUMN_A),
        /// Share of the feed that is liquid; the rest joins the vapour.
        feed_liquid: f64 = 1.0 => param("").named("qF").within(0.0, 1.0).source(COLUMN_A),
        /// The feed composition that the wandering reverts to.
        feed_mean: f64 = 0.5 => fraction("zF_nominal").source(COLUMN_A),
        /// Standard deviation of the feed composition, before its limits.
        feed_deviation: f64 = 0.03 => fraction("zF_noise_std"),
        /// Leanest feed.
        feed_min: f64 = 0.4 => fraction("zF_min"),
        /// Richest feed.
        feed_max: f64 = 0.6 => fraction("zF_max"),
        /// The reflux at which the initial profile is steady.
        reflux_nominal: f64 = 2.706 => flow("L_nominal").source(COLUMN_A),
        /// Reflux at action −1.
        reflux_min: f64 = 2.3 => flow("L_min"),
        /// Reflux at action +1.
        reflux_max: f64 = 3.1 => flow("L_max"),
        /// Boilup at action −1.
        boilup_min: f64 = 2.8 => flow("V_min"),
        /// Boilup at action +1.
        boilup_max: f64 = 3.6 => flow("V_max"),
        /// Least distillate flow. The reflux gives way to keep it.
        distillate_min: f64 = 0.1 => flow("D_min").at_least(0.0),
        /// Greatest distillate flow. The reflux takes the rest.
        distillate_max: f64 = 0.9 => flow("D_max"),
        /// Trip on the distillate's purity.
        top_floor: f64 = 0.9 => fraction("yD_floor"),
        /// Trip on the bottoms' impurity.
        bottom_ceiling: f64 = 0.1 => fraction("xB_ceiling"),
        /// The reward's floor.
        precision_floor: f64 = 1e-4 => param("mol/mol").positive().source("analyser resolution"),
        /// Share of the reward that is lost at full boilup.
        boilup_cost_weight: f64 = 0.0 => param("").within(0.0, 1.0),
        /// Range of the distillate's setpoint.
        target_top: [f64; 2] = [0.98, 0.995] => fraction("target_yD_range"),
        /// Range of the bottoms' setpoint.
        target_bottom: [f64; 2] = [0.005, 0.02] => fraction("target_xB_range"),
        /// Range of the reflux that the first observation shows.
        initial_reflux: [f64; 2] = [2.65, 2.76] => flow("initial_L_range"),
        /// Length of a step.
        delta_t: f64 = 1.0 => ParamSpec::step_size("min"),
        /// Length of an episode.
        steps: u32 = 200 => ParamSpec::episode_length(),
    }
}
