use super::super::{Differences, Rule};
use crate::align::Row;

/// The parameters that the reference ignores in all four tasks, then those given. `initial_power`
/// is among them because no step reads it, and the perturbed cases put it above full power.
macro_rules! dead {
    ($($name:literal),*) => {
        &[
            "air_density_at_sea_level", "frontal_surface", "C_x0", "C_z0", "initial_heading",
            "initial_power", $($name),*
        ]
    };
}

const LEVEL_PATH: &[&str] = dead![
    "target_heading_range",
    "heading_precision_floor",
    "figure8_altitude_amplitude",
    "figure8_angle_range"
];

const REAR_TURN: Rule = Rule {
    why: "the reference reverses cross-track and tangent in the rear turn",
    applies: ends_in_the_rear_turn,
    tolerances: &[("obs[18]", f64::INFINITY), ("obs[19]", f64::INFINITY)],
};

fn ends_in_the_rear_turn(row: &Row) -> bool {
    let next = |name| row.step.next.get(name);
    let (sin, cos) = next("target_heading").sin_cos();
    let along = (next("x") - next("target_x")) * cos + (next("y") - next("target_y")) * sin;
    along < -2.0 * next("target_radius")
}

pub fn of(task: &str) -> Option<Differences> {
    let (dead_parameters, rules): (&[&str], &[Rule]) = match task {
        "plane3d_heading" => (
            dead![
                "target_radius_range",
                "position_precision_floor",
                "figure8_altitude_amplitude",
                "figure8_angle_range"
            ],
            &[],
        ),
        "plane3d_circle" => (LEVEL_PATH, &[]),
        "plane3d_racetrack" => (LEVEL_PATH, &[REAR_TURN]),
        "plane3d_figure8" => (
            dead![
                "target_heading_range",
                "heading_precision_floor",
                "precision_floor",
                "initial_altitude_range",
                "initial_altitude_offset_range"
            ],
            &[],
        ),
        _ => return None,
    };
    Some(Differences { dead_parameters, rules, ..Differences::NONE })
}
