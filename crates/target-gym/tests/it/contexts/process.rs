pub fn of(task: &str) -> Vec<&'static str> {
    match task {
        "glass_furnace" => vec!["fuel_cost_weight = 0.1"],
        "cement_kiln" => vec!["fuel_weight = 0.1"],
        _ => Vec::new(),
    }
}
