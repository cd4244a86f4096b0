pub fn of(task: &str) -> Vec<&'static str> {
    match task {
        "ph_neutralization" => vec!["reagent_cost_weight = 0.1\nq2_min = 0.5\nq2_max = 0.6"],
        "distillation" => {
            vec!["boilup_cost_weight = 0.1\nqF = 0.95\nzF_min = 0.47\nzF_max = 0.53"]
        }
        "glass_furnace" => vec!["fuel_cost_weight = 0.1"],
        "cement_kiln" => vec!["fuel_weight = 0.1"],
        _ => Vec::new(),
    }
}
