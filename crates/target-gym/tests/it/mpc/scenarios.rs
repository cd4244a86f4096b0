//! The controllers use what a scenario states.

use target_gym::baselines::mpc::{CausalMpc, Mpc, Planner, Settings};
use target_gym::{Controller, Scenario, Task};

use super::{cart, drive};

fn under(task: &Task, scenario: &str) -> Task {
    task.with_scenario(&Scenario::from_toml(scenario).unwrap()).unwrap()
}

/// The cart's largest distance from its place, late in an episode of `real`; infinite if it trips.
fn late_error(real: &Task, controller: &mut dyn Controller) -> f32 {
    let steps = drive(real, 3, controller, 45);
    let errors = steps.get(35..45).map(|late| late.iter().map(|step| step.state[0].abs()));
    errors.map_or(f32::INFINITY, |errors| errors.fold(0.0, f32::max))
}

#[test]
fn slow_actuators_are_planned_around() {
    for actuator in ["delay = 2", "rate_limit = 0.05"] {
        let real = under(&cart::task(), &format!("actuators.push = {{ {actuator} }}"));
        let error = |known: &Task, planner| {
            let settings = Settings::default().with_planner(planner);
            late_error(&real, &mut Mpc::new(known, &settings, None, 1).unwrap())
        };
        assert!(error(&real, Planner::Gradient) < 1e-3, "{actuator}");
        assert!(error(&real, Planner::Qp) < 1e-2, "{actuator}");
        assert!(error(&cart::task(), Planner::Gradient) > 2e-2, "{actuator} is too mild");
    }
}

#[test]
fn slow_sensors_and_drawn_parameters_are_estimated() {
    let mut settings = Settings::default();
    // So that nothing but the scenario's own figures can explain what is seen.
    settings.estimator.drift_gain = 0.0;
    for scenario in
        ["sensors.position = { lag = 1.5, delay = 2 }", "randomize.slope.uniform = [0.05, 0.2]"]
    {
        let real = under(&cart::task(), scenario);
        let error =
            |known| late_error(&real, &mut CausalMpc::new(known, &settings, None, 1).unwrap());
        assert!(error(&real) < 1e-3, "{scenario}: {}", error(&real));
        assert!(error(&cart::task()) > 1e-2, "{scenario} is too mild");
    }
}

#[cfg(feature = "process")]
#[test]
fn a_scheduled_setpoint_is_met_on_the_step_it_changes() {
    use target_gym::Baseline;
    let schedule = "setpoints.output.steps = [[0, 0.5], [2, 0.55]]";
    let task = under(&target_gym::task("first_order").unwrap(), schedule);
    for baseline in [Baseline::Mpc, Baseline::CausalMpc] {
        let steps = drive(&task, 0, &mut *baseline.controller(&task, 1).unwrap(), 50);
        assert!(steps[30..].iter().all(|step| step.reward > 0.999), "{}", baseline.name());
        target_gym::assert_near!(steps[49].state[0].into(), 0.55, 1e-4);
    }
}
