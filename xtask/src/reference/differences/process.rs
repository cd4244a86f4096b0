use super::{Differences, Rule};

pub fn of(task: &str) -> Option<Differences> {
    match task {
        "glass_furnace" => Some(GLASS_FURNACE),
        "cement_kiln" => Some(CEMENT_KILN),
        _ => None,
    }
}

const GLASS_FURNACE: Differences = Differences {
    // The last is only the first guess of a root that the reference solves to rounding.
    dead_parameters: &["flame_rad_fraction", "C_gas", "tracking_band", "initial_T_gas_offset"],
    ..Differences::NONE
};

const CEMENT_KILN: Differences = Differences {
    // The number of zones is a constant here.
    dead_parameters: &["bulk_density", "lime_band", "n_zones"],
    rules: &[Rule {
        why: "one stable step against 32 substeps, held to what the reference's single step misses",
        applies: |_| true,
        tolerances: &[
            ("T_solid", 0.065),
            ("T_wall", 7e-4),
            ("T_gas", 0.01),
            ("T_exhaust", 0.01),
            ("alpha", 2.3e-4),
            ("lime", 1.3e-4),
            ("obs[0]", 100.0 * 1.3e-4),
            ("obs[1]", 0.065),
            ("obs[2]", 0.01),
            ("obs[3]", 0.065),
            ("reward", 8e-4),
        ],
    }],
    ..Differences::NONE
};
