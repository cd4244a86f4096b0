use super::{Differences, Rule};

pub fn of(task: &str) -> Option<Differences> {
    match task {
        "four_tank" => Some(FOUR_TANK),
        "ph_neutralization" => Some(PH_NEUTRALIZATION),
        "distillation" => Some(DISTILLATION),
        "glass_furnace" => Some(GLASS_FURNACE),
        "cement_kiln" => Some(CEMENT_KILN),
        _ => None,
    }
}

const FOUR_TANK: Differences =
    Differences { dead_parameters: &["tracking_band"], ..Differences::NONE };

const PH_NEUTRALIZATION: Differences = Differences {
    rules: &[Rule {
        why: "the pH is the exact root, which the reference rounds to a grid",
        applies: |_| true,
        tolerances: &[("pH", 7e-6), ("obs[0]", 7e-6), ("reward", 1e-4)],
    }],
    ..FOUR_TANK
};

const DISTILLATION: Differences = Differences {
    rules: &[Rule {
        why: "the reflux gives way when the distillate flow is clipped, which keeps the mole balance",
        applies: |row| {
            let distillate = row.step.next.get("V") - row.step.next.get("L");
            distillate < row.param("D_min") || distillate > row.param("D_max")
        },
        tolerances: &[
            ("x", f64::INFINITY),
            ("L", f64::INFINITY),
            ("obs[0]", f64::INFINITY),
            ("obs[1]", f64::INFINITY),
            ("obs[2]", f64::INFINITY),
            ("reward", f64::INFINITY),
            ("terminated", f64::INFINITY),
        ],
    }],
    ..FOUR_TANK
};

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
