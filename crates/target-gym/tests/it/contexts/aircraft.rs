/// Wind, shear and turbulence in three dimensions.
const WEATHER_3D: &str = "wind_x = -12\nwind_y = 6\nwind_shear_x = 0.002\nturbulence_sigma = 1.5";

pub fn of(task: &str) -> Vec<&'static str> {
    match task {
        _ if task.starts_with("plane3d") => vec![WEATHER_3D],
        _ => Vec::new(),
    }
}
