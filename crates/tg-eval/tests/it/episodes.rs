//! Outcomes, figures, and what does not depend on how the episodes are run.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tg_core::{Batch, Controller, Error, Health, Outcome, Result, SeedSet, assert_near};
use tg_eval::{Score, Scores, Source, Status, Trials, evaluate, evaluate_parallel, unwatched};

use crate::{Failing, assert_refused, disk_error, proportional, run, toy};

fn seeds(count: usize) -> Vec<u64> {
    SeedSet::Scored.first(count)
}

fn score(gain: f32, count: usize) -> Score {
    Score::new("p", run(&toy::task(), &seeds(count), &mut proportional(gain), count)).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn lanes_threads_and_pieces_give_the_same_score(lanes in 1..50usize, pieces in 1..6usize) {
        let (task, whole) = (toy::task(), score(0.4, 37));
        let build = |_| Ok(Box::new(proportional(0.4)) as Box<dyn Controller + Send>);
        let parallel = evaluate_parallel(&task, &seeds(37), &build, lanes, &mut unwatched).unwrap();
        prop_assert_eq!(&parallel, &whole.trials);

        let shipped = (0..pieces).rev().map(|piece| {
            let own: Vec<u64> = seeds(37).into_iter().skip(piece).step_by(pieces).collect();
            let trials = run(&task, &own, &mut proportional(0.4), lanes);
            serde_json::from_str(&serde_json::to_string(&trials).unwrap()).unwrap()
        });
        prop_assert_eq!(Score::new("p", Trials::combine(shipped).unwrap()).unwrap(), whole);
    }
}

#[test]
fn pieces_that_do_not_belong_together_are_refused() {
    let piece = |task, seeds: &[u64]| run(&task, seeds, &mut proportional(0.4), 1);
    let overlapping = [piece(toy::task(), &[1, 2]), piece(toy::task(), &[2, 3])];
    assert_refused(Trials::combine(overlapping), "seed 2 is there twice");
    let mixed = [piece(toy::task(), &[1]), piece(toy::calm(), &[2])];
    assert_refused(Trials::combine(mixed), "other parameters");
    assert_refused(Trials::combine([]), "no pieces");
    assert_refused(score(0.4, 2).compare("q", Source::Fresh, &piece(toy::task(), &[1])), "none of");
}

#[test]
fn impossible_sizes_are_refused() {
    let attempt = |seeds: &[u64], lanes| {
        evaluate(&toy::task(), seeds, &mut proportional(0.4), lanes, &mut unwatched)
    };
    assert_refused(attempt(&[], 1), "not 0");
    assert_refused(attempt(&seeds(Trials::MAX_EPISODES + 1), 1), "1 to 10000 episodes");
    assert_refused(attempt(&[4, 3, 4], 1), "seed 4 is there twice");
    assert_refused(attempt(&[1], 0), "lanes");
}

#[test]
fn differences_are_paired_by_episode() {
    let mut ours = score(0.4, 32);
    ours.compare("same", Source::Fresh, &score(0.4, 32).trials).unwrap();
    ours.compare("slower", Source::Recorded, &score(0.39, 8).trials).unwrap();
    let same = ours.against("same").unwrap();
    assert_eq!([same.difference.low, same.difference.value, same.difference.high], [0.0; 3]);
    assert_eq!((same.win_rate, &same.summary), (0.5, &ours.summary));

    // The lead is smaller than the spread between episodes, and only pairing finds it.
    let slower = ours.against("slower").unwrap();
    let own = slower.summary.reward_per_step;
    assert!(slower.difference.low > 0.0 && slower.difference.value < own.high - own.low);
    assert_eq!((slower.win_rate, slower.summary.episodes), (1.0, 8));
    assert!(ours.to_string().contains("cover the 8 episodes"));
    let text = serde_json::to_string(&ours).unwrap();
    assert_eq!(serde_json::from_str::<Score>(&text).unwrap(), ours);
}

#[test]
fn the_engineers_figures_match_a_response_worked_out_by_hand() {
    let mut levels = vec![0.5, 1.25, 0.875, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0];
    levels.extend([1.0, 0.5, 0.25, 0.25, 0.25, 0.25, 0.25, 0.25, 0.25, 0.25]);
    let mut levels = levels.into_iter();
    let mut script =
        |seen: &[f32], action: &mut [f32]| action[0] = levels.next().unwrap() - seen[0];
    let trial = run(&toy::calm(), &[0], &mut script, 1).episodes.remove(0);
    let response = trial.responses[0];
    assert_eq!(response.iae, 2.0 * (0.875 + 3.5));
    assert_eq!(response.overshoot, Some(0.25));
    // The first hold settles with its fourth step; the second is left with an offset.
    assert_eq!((response.settling_time, response.settled, response.holds), (Some(8.0), 1, 2));
    assert_eq!(trial.travel, 0.25 + 1.125 + 0.5 + 0.125 + 0.5 + 0.25 + 0.25);
    assert_eq!(trial.total_reward, Some(20.0 - 4.375 / 4.0));
}

#[test]
fn a_trip_keeps_its_reason_and_forfeits_the_remaining_steps() {
    let trials = run(
        &toy::calm(),
        &[0, 1],
        &mut |_: &[f32], a: &mut [f32]| a.copy_from_slice(&[7.0, 0.0]),
        2,
    );
    let tripped = &trials.episodes[0];
    assert_eq!((&tripped.outcome, tripped.steps), (&Outcome::Tripped("overflow".into()), 3));
    let score = Score::new("p", trials).unwrap();
    assert_near!(score.summary.reward_per_step.value, (2.25 + 17.5) / 40.0, 1e-12);
    assert_eq!((score.summary.trip_rate, score.summary.trips["overflow"]), (0.5, 1));
    assert_eq!(score.summary.tracking[0].iae, Some(20.0), "a short episode flatters the IAE");
    let table = Scores(vec![score.clone(), score]).to_string();
    assert!(table.contains("1 of 2 episodes: tripped: overflow"), "{table}");
}

#[test]
fn a_policy_fault_is_kept_with_zero_return_and_counted() {
    let mut steps = 0;
    let mut one_lane_diverges = |_: &[f32], actions: &mut [f32]| {
        steps += 1;
        actions.copy_from_slice(&[0.0, if steps == 5 { f32::INFINITY } else { 0.0 }]);
    };
    let score = Score::new("p", run(&toy::calm(), &[0, 1], &mut one_lane_diverges, 2)).unwrap();
    assert_eq!(score.trials.returns().unwrap(), [17.5, 0.0]);
    assert_eq!(score.summary.policy_faults["action `push` is not finite"], 1);
    assert_eq!(score.summary.trip_rate, 0.0);

    let policies: [(&mut dyn Controller, &str); 4] = [
        (&mut Failing::new(|n| n == 3, || Error::Policy("KeyError".into())), "KeyError"),
        (
            &mut Failing::new(|n| n == 3, || Error::Length { what: "it", expected: 1, actual: 2 }),
            "expected 1",
        ),
        (&mut |_: &[f32], a: &mut [f32]| a[9] = 0.0, "out of bounds"),
        (&mut |_: &[f32], _: &mut [f32]| {}, "not finite"),
    ];
    for (policy, cause) in policies {
        let trial = run(&toy::task(), &[0], policy, 1).episodes.remove(0);
        assert!(matches!(&trial.outcome, Outcome::PolicyFault(why) if why.contains(cause)));
        assert_eq!(trial.total_reward, Some(0.0));
    }
}

#[test]
fn a_system_fault_is_never_scored() {
    let trials = run(&toy::task(), &[0, 1, 2], &mut Failing::new(|n| n == 25, disk_error), 1);
    let names: Vec<_> = trials.episodes.iter().map(|trial| trial.outcome.name()).collect();
    assert_eq!(names, ["completed", "system_fault", "completed"]);
    assert_eq!(trials.episodes[1].total_reward, None);
    assert_refused(Score::new("p", trials), "seed 1: weights.bin: the disk has gone");

    let broken =
        |_| Ok(Box::new(|_: &[f32], a: &mut [f32]| a[9] = 0.0) as Box<dyn Controller + Send>);
    let trials = evaluate_parallel(&toy::task(), &[0], &broken, 1, &mut unwatched).unwrap();
    assert!(
        matches!(trials.returns(), Err(Error::SystemFault(why)) if why.contains("out of bounds"))
    );
    let unbuilt = |_| Err(disk_error());
    assert_refused(evaluate_parallel(&toy::task(), &seeds(9), &unbuilt, 1, &mut unwatched), "disk");
}

#[test]
fn progress_comes_on_the_callers_thread_and_can_cancel() {
    let (caller, mut last) = (std::thread::current().id(), 0.0);
    let mut follow = |status: Status| {
        assert!(status.done >= last && std::thread::current().id() == caller);
        last = status.done;
        ControlFlow::Continue(())
    };
    evaluate(&toy::task(), &seeds(5), &mut proportional(0.4), 2, &mut follow).unwrap();
    assert_near!(last, 5.0, 1e-9);

    // These episodes would take hours.
    let endless = toy::calm().with("max_steps_in_episode", 10_000_000).unwrap();
    let mut cancel = |_| {
        assert_eq!(std::thread::current().id(), caller);
        ControlFlow::Break(())
    };
    let build = |_| Ok(Box::new(proportional(0.4)) as Box<dyn Controller + Send>);
    let mut interrupted = Failing::new(|_| true, || Error::Cancelled);
    for result in [
        evaluate(&endless, &seeds(9999), &mut proportional(0.4), 1, &mut cancel),
        evaluate_parallel(&endless, &seeds(9999), &build, 1, &mut cancel),
        evaluate(&endless, &seeds(9999), &mut interrupted, 1, &mut unwatched),
    ] {
        assert!(matches!(result, Err(Error::Cancelled)));
    }
}

/// A solver that hangs on seed 7 until it is released.
struct Hanging {
    calls: u64,
    released: Arc<AtomicBool>,
}

impl Controller for Hanging {
    fn restart(&mut self, _: usize) {}

    fn decide(&mut self, plant: &Batch, _: &[f32], actions: &mut [f32]) -> Result<()> {
        while plant.key(0)?.seed == 7 && !self.released.load(Relaxed) {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        self.calls += 1;
        actions.fill(0.0);
        Ok(())
    }

    fn save(&self) -> Vec<f64> {
        Vec::new()
    }

    fn load(&mut self, _: &[f64]) -> Result<()> {
        Ok(())
    }

    fn health(&self) -> Option<Health> {
        Some(Health { calls: self.calls, ..Health::default() })
    }
}

#[test]
fn an_episode_that_hangs_is_named_while_it_runs_and_each_has_its_health() {
    let (released, mut named) = (Arc::new(AtomicBool::new(false)), Vec::new());
    let build = |_| {
        Ok(Box::new(Hanging { calls: 0, released: released.clone() }) as Box<dyn Controller + Send>)
    };
    let seeds: Vec<u64> = (0..8).collect();
    let trials = evaluate_parallel(&toy::calm(), &seeds, &build, 1, &mut |status: Status| {
        named.extend(status.straggler.map(|straggler| straggler.seed));
        released.store(named.contains(&7), Relaxed);
        ControlFlow::Continue(())
    });
    assert_eq!(named.iter().filter(|&&seed| seed == 7).count(), 1);
    let score = Score::new("solver", trials.unwrap()).unwrap();
    assert_eq!(score.trials.episodes[3].health.unwrap().calls, 20);
    assert_eq!(score.summary.health.unwrap().calls, 160);
}
