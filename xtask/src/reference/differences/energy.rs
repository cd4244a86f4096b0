use super::{Differences, Rule};
use crate::align::Row;

/// The tolerance on the battery's cell temperature, K.
const CELL_TOLERANCE: f64 = 5e-3;

pub fn of(task: &str) -> Option<Differences> {
    let (dead_parameters, rules): (&[&str], &[Rule]) = match task {
        "battery" => (&["energy_nominal", "power_band"], BATTERY),
        "hvac" => (&["setpoint_occupied", "comfort_band"], &[]),
        "wind_turbine" => (&["P_rated", "v_cut_out", "power_band"], &[]),
        "boiler_drum" => (BOILER_PARAMETERS, &[]),
        _ => return None,
    };
    // The cell temperature sets the fade, which the reward charges for.
    let relative: &[_] = if task == "battery" { &[("reward", 2e-6)] } else { &[] };
    Some(Differences { dead_parameters, rules, relative, ..Differences::NONE })
}

/// The last five are the steam tables, which we keep as constants.
#[rustfmt::skip]
const BOILER_PARAMETERS: &[&str] = &[
    "V_d", "Q_nominal", "level_band", "pressure_band", "A_dc", "L_r", "k_friction", "gravity",
    "ts_coef", "rho_w_coef", "rho_s_coef", "h_w_coef", "h_s_coef",
];

const BATTERY: &[Rule] = &[
    Rule {
        why: "the RC branch gives off v²/R₁",
        applies: |_| true,
        tolerances: &[("T_cell", CELL_TOLERANCE), ("obs[2]", CELL_TOLERANCE)],
    },
    Rule {
        why: "the RC branch gives off v²/R₁, far from v·I after a large change of current",
        applies: |row| misplaced_heat(row) > CELL_TOLERANCE,
        tolerances: &[
            ("T_cell", f64::INFINITY),
            ("obs[2]", f64::INFINITY),
            ("q_loss", f64::INFINITY),
            ("reward", f64::INFINITY),
        ],
    },
];

/// The most that v·I in place of v²/R₁ can change the cell temperature in this step, K.
fn misplaced_heat(row: &Row) -> f64 {
    let (step, resistance) = (row.step, row.param("R1"));
    let excess = |v: f64| (v * (step.next.get("current") - v / resistance)).abs();
    let watts = excess(step.state.get("v_rc")).max(excess(step.next.get("v_rc")));
    watts * row.param("delta_t") / row.param("C_thermal")
}
