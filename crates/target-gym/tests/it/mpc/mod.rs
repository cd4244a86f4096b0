//! What the planners and the estimator promise.

mod cart;
mod known_answers;
mod scenarios;

use std::ops::ControlFlow;

use target_gym::baselines::mpc::{CausalMpc, Mpc, Planner, Settings};
use target_gym::{Baseline, Controller, Isa, Rollout, Single, Task};

use crate::{bits, check_all, registered};

const PLANNERS: [Planner; 3] = [Planner::Qp, Planner::Gradient, Planner::Sampling];

/// A state, the action chosen in it and the reward that followed.
#[derive(Debug, PartialEq)]
struct Step {
    state: Vec<f32>,
    action: Vec<f32>,
    reward: f32,
}

/// The first `steps` steps of an episode, or all of them if it ends sooner.
fn drive(task: &Task, seed: u64, controller: &mut dyn Controller, steps: usize) -> Vec<Step> {
    let mut env = Single::new(task).unwrap();
    env.reset(seed).unwrap();
    controller.restart(0);
    go_on(&mut env, controller, steps)
}

fn go_on(env: &mut Single, controller: &mut dyn Controller, steps: usize) -> Vec<Step> {
    let mut action = vec![f32::NAN; env.batch().task().layout().actions.len()];
    let step = |_| {
        env.ending().is_none().then_some(())?;
        let state = env.state().unwrap();
        controller.decide(env.batch(), env.observation(), &mut action).unwrap();
        Some(Step { state, action: action.clone(), reward: env.step(&action).unwrap().reward })
    };
    (0..steps).map_while(step).collect()
}

/// Both controllers with each planner, on a cart that is jolted.
fn on_the_cart(lanes: usize, check: impl Fn(&Task, &dyn Fn() -> Box<dyn Controller>)) {
    let task = cart::task().with("jolt", 0.03).unwrap();
    for settings in PLANNERS.map(|planner| Settings::default().with_planner(planner)) {
        check(&task, &|| Box::new(Mpc::new(&task, &settings, None, lanes).unwrap()));
        check(&task, &|| Box::new(CausalMpc::new(&task, &settings, None, lanes).unwrap()));
    }
}

/// The bits of every lane's action in each of the first `steps` steps.
fn actions(rollout: Rollout, controller: &mut dyn Controller, steps: usize) -> Vec<Vec<u32>> {
    let mut seen = Vec::new();
    let watched = rollout.watch(controller, &mut |progress| {
        seen.push(bits(progress.actions));
        Ok(if seen.len() < steps { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    });
    watched.map(|_| seen).unwrap()
}

#[test]
fn future_noise_changes_no_present_action() {
    on_the_cart(1, |task, build| {
        let [calm, rough] = [0.0, 2.0].map(|later| {
            let mut rollout = Rollout::new(task, &[7]).unwrap();
            rollout
                .set_noise((0..10).map(|step| vec![if step < 5 { 0.5 } else { later }]).collect());
            actions(rollout, &mut *build(), 10)
        });
        assert_eq!(calm[..6], rough[..6]);
        assert_ne!(calm[6..], rough[6..]);
    });
}

#[test]
fn a_lane_acts_the_same_whatever_its_neighbours() {
    let seeds = [4, 5, 6, 7, 8];
    let together = std::cell::RefCell::new(Vec::new());
    on_the_cart(seeds.len(), |task, build| {
        let all = actions(Rollout::new(task, &seeds).unwrap(), &mut *build(), 8);
        together.borrow_mut().push(all.iter().map(|step| vec![step[4]]).collect::<Vec<_>>());
    });
    on_the_cart(1, |task, build| {
        let alone = actions(Rollout::new(task, &seeds[4..]).unwrap(), &mut *build(), 8);
        assert_eq!(alone, together.borrow_mut().remove(0));
    });
}

#[test]
fn every_instruction_set_gives_the_same_actions() {
    let task = cart::task().with("jolt", 0.03).unwrap();
    for settings in PLANNERS.map(|planner| Settings::default().with_planner(planner)) {
        let steps = |isa| drive(&task, 1, &mut Mpc::on(isa, &task, &settings, None, 1).unwrap(), 8);
        Isa::available().for_each(|isa| assert_eq!(steps(isa), steps(Isa::SCALAR)));
    }
}

#[test]
fn a_reset_clears_all_memory_and_a_saved_memory_is_all_there_is() {
    on_the_cart(1, |task, build| {
        let (mut used, mut fresh, mut heir) = (build(), build(), build());
        drive(task, 1, &mut *used, 6);
        used.restart(0);
        assert_eq!(used.save(), fresh.save());
        assert_eq!(drive(task, 2, &mut *used, 6), drive(task, 2, &mut *fresh, 6));

        let mut env = Single::new(task).unwrap();
        env.reset(3).unwrap();
        used.restart(0);
        go_on(&mut env, &mut *used, 4);
        heir.load(&used.save()).unwrap();
        assert_eq!(go_on(&mut env.clone(), &mut *heir, 4), go_on(&mut env, &mut *used, 4));
        assert!(heir.load(&[0.0]).is_err());
    });
}

#[test]
fn a_start_beyond_recovery_counts_as_failed_and_still_gives_an_action() {
    let task = cart::task();
    for planner in PLANNERS {
        let mut mpc = Mpc::new(&task, &Settings::default().with_planner(planner), None, 1).unwrap();
        let (mut env, mut action) = (Single::new(&task).unwrap(), [f32::NAN]);
        env.reset(0).unwrap();
        // Too fast to stop, then so fast that the cost overflows and the last plan must brake,
        // then at ease again.
        for (time, speed, failed, at_most) in
            [(0.0, 6.0, 1, -0.5), (1.0, 1e30, 2, -0.5), (2.0, 0.1, 2, 1.0)]
        {
            env.set_state(&[0.0, speed, 0.0, time]).unwrap();
            mpc.decide(env.batch(), env.observation(), &mut action).unwrap();
            assert!((-1.0..=at_most).contains(&action[0]), "{planner:?} at {speed}: {action:?}");
            assert_eq!(mpc.health().unwrap().failed, failed, "{planner:?} at {speed}");
        }
        assert_eq!(mpc.health().unwrap().calls, 3);
    }
}

#[test]
fn settings_that_cannot_be_used_are_refused_by_name() {
    let task = cart::task();
    let refusal = |text: &str| {
        let settings = Settings::default().with_toml("cart", text);
        settings
            .and_then(|settings| CausalMpc::new(&task, &settings, None, 1))
            .unwrap_err()
            .to_string()
    };
    assert!(refusal("task = 'cart'").contains("format = 1"));
    assert!(refusal("format = 1\ntask = 'cstr'").contains("task = \"cart\""));
    for (line, cause) in [
        ("gradient.horizon = 0", "gradient.horizon"),
        ("qp.horizn = 5", "horizn"),
        ("cost.movement = nan", "cost.movement"),
        ("cost.ignored = ['sped']", "`speed`"),
        ("estimator.measurement_noise.place = 1", "`place`"),
    ] {
        let message = refusal(&format!("format = 1\ntask = 'cart'\n{line}"));
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn every_planner_runs_on_every_task_with_its_shipped_settings() {
    check_all(registered(), |task| {
        let path = format!(
            "{}/../../data/embedded/planners/{}.toml",
            env!("CARGO_MANIFEST_DIR"),
            task.name()
        );
        assert!(std::fs::exists(path).unwrap(), "it has no settings");
        let mut settings = target_gym::mpc_settings(task).unwrap();
        for effort in [&mut settings.qp, &mut settings.gradient, &mut settings.sampling] {
            (effort.first_iterations, effort.iterations) = (1, 1);
        }
        for baseline in
            [Baseline::CausalMpc, Baseline::QpMpc, Baseline::GradientMpc, Baseline::SamplingMpc]
        {
            let mut controller = baseline.planning_with(task, settings.clone(), 1).unwrap();
            let steps = drive(task, 0, &mut *controller, 3);
            assert!(steps.iter().flat_map(|step| &step.action).all(|action| action.abs() <= 1.0));
            assert_eq!(controller.health().unwrap().failed, 0, "{}", baseline.name());
        }
    });
}

#[cfg(feature = "aircraft")]
#[test]
fn the_estimator_finds_a_follower_that_starts_far_from_its_slot() {
    // On these tuning episodes, the fit from the nearest sampled reset is trapped.
    let (task, seeds) = (target_gym::task("patrol").unwrap(), [3_000_000_014, 3_000_000_068]);
    let [pid, causal] = [Baseline::Pid, Baseline::CausalMpc].map(|line| {
        let mut controller = line.controller(&task, seeds.len()).unwrap();
        Rollout::new(&task, &seeds).unwrap().run(&mut *controller).unwrap()
    });
    let [pid, causal] = [pid, causal].map(|episodes| target_gym::mean_return(&episodes));
    assert!(causal > pid, "{causal} against the PID's {pid}");
}
