/// Wind, shear and turbulence in three dimensions.
const WEATHER_3D: &str = "wind_x = -12\nwind_y = 6\nwind_shear_x = 0.002\nturbulence_sigma = 1.5";
/// Shock stall at cruising speed.
const SHOCKED: &str = "M_crit = 0.4\nk_shock_stall = 10";
/// A start that `initial_altitude_range` holds down.
const HIGH_START: &str = "initial_altitude_offset_range = [5000, 6000]";
/// Between them, every pattern that no task scores, both kinds of gust and the observed wind.
const PLANE: [&str; 3] = [
    "target_pattern = 4\nspeed_weight = 0.3\nwind_shear_x = 0.002\nturbulence_sigma = 1.5",
    "target_pattern = 1\nturbulence_sigma = 3\nimpulse_prob = 0.3\nwind_lookahead = true",
    "target_pattern = 2\nwind_x = -12\nturbulence_sigma = 1.5\nobserve_wind = true",
];

pub fn of(task: &str) -> Vec<&'static str> {
    match task {
        "plane3d_figure8" => vec![WEATHER_3D, SHOCKED],
        _ if task.starts_with("plane3d") => vec![WEATHER_3D, SHOCKED, HIGH_START],
        "plane" | "plane_sine" | "plane_energy" => [&PLANE[..], &[SHOCKED, HIGH_START]].concat(),
        "patrol" | "patrol_bearing_only" => vec![WEATHER_3D, SHOCKED],
        "multi_agent_patrol" => vec![WEATHER_3D, "num_wingmen = 4"],
        _ => Vec::new(),
    }
}
