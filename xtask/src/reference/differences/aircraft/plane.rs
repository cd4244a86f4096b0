use super::super::{Differences, Rule};

/// `initial_power` is here because no step reads it, and a perturbed case may put it above full.
const DEAD: &[&str] =
    &["air_density_at_sea_level", "frontal_surface", "C_x0", "C_z0", "initial_power"];

const LAST_TREAD: Rule = Rule {
    why: "the reference starts a new tread on the last step",
    applies: |row| {
        row.param("target_pattern") == 1.0
            && row.step.next.get("time") >= row.param("max_steps_in_episode")
    },
    tolerances: &[
        ("target_altitude", f64::INFINITY),
        ("obs[6]", f64::INFINITY),
        ("reward", f64::INFINITY),
    ],
};

pub fn of(task: &str) -> Option<Differences> {
    let differences =
        Differences { dead_parameters: DEAD, rules: &[LAST_TREAD], ..Differences::NONE };
    ["plane", "plane_sine", "plane_energy"].contains(&task).then_some(differences)
}
