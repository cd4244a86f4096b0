use super::super::{Differences, Rule};
use crate::align::Row;
use crate::reference::Named;

/// The parameters that the reference ignores in every formation, then those given. `initial_power`
/// is among them because no step reads it, and a perturbed case may put it above full power.
macro_rules! dead {
    ($($name:literal),*) => {
        &[
            "air_density_at_sea_level", "frontal_surface", "C_x0", "C_z0", "slot_tolerance",
            "target_radius_range", "position_precision_floor", "figure8_altitude_amplitude",
            "figure8_angle_range", "initial_altitude_range", "initial_altitude_offset_range",
            "initial_y_dot", "initial_z_dot", "initial_theta_dot", "initial_phi", "initial_phi_dot",
            "initial_heading", "initial_power", $($name),*
        ]
    };
}

const FLY_THROUGH: Rule = Rule {
    why: "the reference misses a collision between the ends of a step",
    applies: passes_too_close,
    tolerances: &[("terminated", f64::INFINITY)],
};

fn passes_too_close(row: &Row) -> bool {
    let aircraft = ["lead", "follower", "wingmen[0]", "wingmen[1]", "wingmen[2]", "wingmen[3]"];
    // An aircraft that is not there has NaN for its position, and is close to nothing.
    let too_close = |a: &str, b: &str| {
        let gap = |state: &Named, axis| {
            state.get(&format!("{a}.{axis}")) - state.get(&format!("{b}.{axis}"))
        };
        let ends =
            ["x", "y", "z"].map(|axis| (gap(&row.step.state, axis), gap(&row.step.next, axis)));
        (0..=1000).any(|part| {
            let gaps = ends.map(|(from, to)| from + (to - from) * f64::from(part) / 1e3);
            gaps[0].hypot(gaps[1]).hypot(gaps[2]) <= row.param("min_separation")
        })
    };
    !row.step.terminated
        && (1..aircraft.len()).any(|a| aircraft[..a].iter().any(|b| too_close(aircraft[a], b)))
}

pub fn of(task: &str) -> Option<Differences> {
    let dead_parameters: &[&str] = match task {
        "patrol" | "patrol_bearing_only" => dead!["precision_floor", "heading_precision_floor"],
        "multi_agent_patrol" => dead![
            "slot_back_range",
            "slot_right_range",
            "slot_up_range",
            "lead_turn_rate_range",
            "lead_leg_seconds"
        ],
        _ => return None,
    };
    Some(Differences { dead_parameters, rules: &[FLY_THROUGH], ..Differences::NONE })
}
