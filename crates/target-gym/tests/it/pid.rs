//! What every shipped PID must do.

use std::ops::ControlFlow;

use target_gym::{
    Episode, Error, Outcome, Policy, Rollout, SeedSet, Single, Task, mean_return, pid, pid_design,
    pid_gains,
};

use crate::{check_all, registered};

fn episodes(task: &Task, count: usize) -> Vec<Episode> {
    let rollout = Rollout::new(task, &SeedSet::Validation.first(count)).unwrap();
    rollout.run(&mut pid(task, count).unwrap()).unwrap()
}

#[test]
fn it_has_been_tuned_and_completes_its_episodes() {
    check_all(registered(), |task| {
        assert!(pid_gains(task).unwrap() != pid_design(task).unwrap().first_guess(), "not tuned");
        let failed: Vec<_> =
            episodes(task, 256).into_iter().filter(|e| e.outcome != Outcome::Completed).collect();
        assert_eq!(failed, []);
    });
}

#[test]
fn an_episode_is_truncated_after_exactly_its_steps_and_the_same_alone_as_in_lanes() {
    check_all(registered(), |task| {
        let in_lanes = episodes(task, 19);
        let (mut env, mut pid) = (Single::new(task).unwrap(), pid(task, 1).unwrap());
        let mut action = vec![0.0; task.layout().actions.len()];
        for expected in [&in_lanes[0], &in_lanes[18]] {
            env.reset(expected.seed).unwrap();
            pid.reset(0);
            let mut total = 0.0;
            for taken in 1..=task.terms().steps {
                pid.act(env.observation(), &mut action).unwrap();
                let step = env.step(&action).unwrap();
                assert_eq!((step.terminated, step.truncated), (false, taken == task.terms().steps));
                total += f64::from(step.reward);
            }
            assert_eq!(total, expected.total_reward);
            assert!(matches!(env.step(&action), Err(Error::Ended { lane: 0 })));
        }
    });
}

#[test]
fn it_beats_the_best_constant_action() {
    const SEEDS: usize = 4;
    check_all(registered(), |task| {
        let channels = task.layout().actions.len();
        let levels: usize = [41, 11, 5][channels.min(3) - 1];
        let constants = levels.pow(channels as u32);
        let level = |constant: usize, channel: usize| {
            (constant / levels.pow(channel as u32) % levels) as f32 / (levels - 1) as f32 * 2.0
                - 1.0
        };
        let mut hold = |_: &[f32], actions: &mut [f32]| {
            for (index, action) in actions.iter_mut().enumerate() {
                *action = level(index / channels / SEEDS, index % channels);
            }
        };
        let seeds = SeedSet::Validation.first(SEEDS).repeat(constants);
        let held = Rollout::new(task, &seeds).unwrap().run(&mut hold).unwrap();
        let best = held.chunks(SEEDS).map(mean_return).fold(0.0, f64::max);
        let ours = mean_return(&episodes(task, SEEDS));
        assert!(ours > best, "the PID earns {ours}, a constant {best}");
    });
}

#[test]
fn it_does_not_chatter_once_noise_is_taken_away() {
    const LANES: usize = 32;
    check_all(registered(), |task| {
        let steps = task.terms().steps as usize;
        let mut rollout = Rollout::new(task, &SeedSet::Validation.first(LANES)).unwrap();
        rollout.set_noise(vec![crate::single(&task.mean_noise()).repeat(LANES); steps]);
        let mut trace = Vec::new();
        let mut keep = |step: target_gym::Progress| {
            trace.push(step.actions.to_vec());
            Ok(ControlFlow::Continue(()))
        };
        rollout.watch(&mut pid(task, LANES).unwrap(), &mut keep).unwrap();
        for channel in 0..trace[0].len() {
            let moves: Vec<f32> =
                trace[steps / 2..].windows(2).map(|w| w[1][channel] - w[0][channel]).collect();
            let reversals =
                moves.windows(2).filter(|pair| pair[0] * pair[1] < -(0.02 * 0.02)).count();
            assert!(
                reversals <= moves.len() / 8,
                "channel {channel} reverses in {reversals} of {} steps",
                moves.len()
            );
        }
    });
}
