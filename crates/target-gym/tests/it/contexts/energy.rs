pub fn of(task: &str) -> Vec<&'static str> {
    match task {
        "boiler_drum" => vec!["fuel_weight = 0.1"],
        "hvac" => vec!["energy_weight = 0.1"],
        "wind_turbine" => vec!["v_min = 15.0\nv_max = 18.0"],
        _ => Vec::new(),
    }
}
