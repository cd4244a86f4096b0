//! Scenarios on the real tasks, and tuning under them.

use target_gym::scenario::Setpoint;
use target_gym::{Batch, Buffers, FIELD, Options, Scenario, Task, under_scenario};

use crate::{check_all, registered};

fn field() -> Vec<Task> {
    registered().iter().map(|task| under_scenario(task, FIELD).unwrap()).collect()
}

/// The residuals after a few idle steps.
fn residuals(task: &Task) -> Vec<f32> {
    let options = Options { keep_residuals: true, ..Options::default() };
    let mut batch = Batch::with_options(task, 1, options).unwrap();
    let mut out = Buffers::new(&batch);
    batch.reset(0, &mut out.observations).unwrap();
    batch.step(&vec![0.0; task.layout().actions.len()], out.output()).unwrap();
    batch.residuals(0).unwrap().collect()
}

#[test]
fn moving_a_setpoint_moves_its_error_by_as_much() {
    check_all(registered(), |task| {
        for tracked in task.terms().tracked.iter().filter(|tracked| tracked.adjustable) {
            let index =
                target_gym::position("residual", &task.layout().residuals, &tracked.residual)
                    .unwrap();
            // The targets part only after the start, so that the plant cannot have moved for them.
            let error = |target: f64| {
                let points = vec![[0.0, tracked.envelope], [task.terms().seconds_per_step, target]];
                let setpoint = Setpoint { steps: Some(points), ..Setpoint::default() };
                let scenario = Scenario {
                    setpoints: [(tracked.name().to_owned(), setpoint)].into(),
                    ..Scenario::default()
                };
                f64::from(residuals(&task.with_scenario(&scenario).unwrap())[index])
            };
            let (low, rise) = (0.4 * tracked.envelope, 0.01 * tracked.envelope);
            target_gym::assert_near!((error(low) - error(low + rise)).abs() / rise, 1.0, 0.01);
        }
    });
}

#[test]
fn under_field_no_changing_observation_is_the_true_one_unless_it_is_known_exactly() {
    const LANES: usize = 16;
    check_all(field(), |task| {
        let perfect = task
            .with_scenario(&Scenario { sensors: Default::default(), ..task.scenario().clone() })
            .unwrap();
        let [seen, truth] = [task, &perfect].map(|task| {
            let mut batch = Batch::new(task, LANES).unwrap();
            let (mut out, mut all) = (Buffers::new(&batch), Vec::new());
            batch.reset(0, &mut out.observations).unwrap();
            for _ in 0..6 {
                batch.step(&vec![0.1; LANES * task.layout().actions.len()], out.output()).unwrap();
                all.extend(&out.observations);
            }
            all
        });
        let fields = task.observations();
        for (index, field) in fields.iter().enumerate() {
            let column = |all: &[f32]| {
                all.iter().copied().skip(index).step_by(fields.len()).collect::<Vec<_>>()
            };
            let known =
                matches!(field.role, target_gym::Role::Constant | target_gym::Role::Discrete(_));
            // On a racetrack's straight, noise moves neither the tangent nor the curvature.
            let truths = column(&truth);
            let stands_still =
                truths[LANES..].iter().zip(&truths).all(|(now, before)| now == before);
            if field.role == target_gym::Role::Derived && stands_still {
                continue;
            }
            assert_eq!(column(&seen) == truths, known, "`{}`", field.name);
        }
    });
}

#[cfg(feature = "pid")]
#[test]
fn under_field_the_retuned_pid_trips_in_under_one_episode_in_a_hundred() {
    use target_gym::{Outcome, Rollout, SeedSet, pid, pid_design, pid_gains};
    check_all(field(), |task| {
        assert!(pid_gains(task).unwrap() != pid_design(task).unwrap().first_guess(), "not tuned");
        let rollout = Rollout::new(task, &SeedSet::Validation.first(500)).unwrap();
        let episodes = rollout.run(&mut pid(task, 500).unwrap()).unwrap();
        assert!(
            episodes.iter().filter(|episode| episode.outcome != Outcome::Completed).count() < 5
        );
    });
}

#[cfg(feature = "process")]
#[test]
fn the_manuals_example_applies() {
    let manual = include_str!("../../../../docs/scenarios.md");
    let example = manual.split("```").nth(1).unwrap().strip_prefix("toml").unwrap();
    let task = target_gym::task("cstr")
        .unwrap()
        .with_scenario(&Scenario::from_toml(example).unwrap())
        .unwrap();
    assert_eq!((task.terms().steps, task.observations().len()), (200, 5));
}

#[cfg(all(feature = "process", feature = "tune"))]
#[test]
fn a_search_repeats_and_reuses_trials_only_under_the_same_conditions() {
    use target_gym::baselines::pid::Search;
    use target_gym::baselines::tune::Tuner;
    let search = |tuner: &Tuner, scenario: &str| {
        let scenario = Scenario::from_toml(scenario).unwrap();
        let task = target_gym::task("first_order").unwrap().with_scenario(&scenario).unwrap();
        let design = target_gym::pid_design(&task).unwrap();
        let search = Search { episodes: 8, candidates: 100, ..design.search };
        let mut go_on = |_| std::ops::ControlFlow::Continue(());
        let tuned =
            tuner.tune(&task, &design, &design.first_guess(), search, 0, &mut go_on).unwrap();
        assert!(tuned.after.objective > tuned.before.objective);
        (tuned.before, tuned.gains)
    };
    let (tuner, narrow, wide) =
        (Tuner::default(), "randomize.K.uniform = [0.9, 1.1]", "randomize.K.uniform = [0.8, 1.2]");
    let (first, trials) = (search(&tuner, narrow), tuner.trials());
    assert_eq!((search(&tuner, narrow), tuner.trials()), (first.clone(), trials));
    assert_eq!(search(&tuner, wide), search(&Tuner::default(), wide));
    assert_ne!(search(&tuner, wide).0, first.0);
}
