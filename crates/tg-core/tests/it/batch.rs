use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tg_core::rows::Blocks;
use tg_core::{Autoreset, Batch, Buffers, Ending, Isa, Options, Seed, Single};

use crate::plant::cart;
use crate::{Rig, assert_refused};

/// Lane 1 of 3 runs into the right wall in its tenth step; the others stand still.
fn crashed(autoreset: Autoreset) -> Rig {
    let mut rig = Rig::new(&cart(), 3, autoreset);
    (0..10).for_each(|_| rig.try_step(|lane| f32::from(lane == 1)).unwrap());
    assert_eq!(
        (&rig.out.terminated[..], &rig.out.truncated[..]),
        (&[false, true, false][..], &[false; 3][..])
    );
    assert_eq!(rig.batch.task().reason(rig.batch.ending(1).unwrap()), "right_wall");
    assert!(rig.out.rewards[1] > 0.0, "the tripping step is paid");
    rig
}

#[test]
fn next_step_mode_shows_the_end_then_ignores_one_action() {
    let mut rig = crashed(Autoreset::NextStep);
    let old_target = rig.column(1)[1];
    assert_eq!(rig.column(0), [0.0, 10.0, 0.0]);
    rig.step(0.5);
    assert_eq!(rig.column(0), [0.5, 0.0, 0.5]);
    assert_eq!(
        (rig.out.rewards[1], rig.out.terminated[1], rig.batch.ending(1)),
        (0.0, false, None)
    );
    assert_ne!(rig.column(1)[1], old_target);
}

#[test]
fn same_step_mode_keeps_the_last_observation_apart() {
    let (mut rig, mut later) = (crashed(Autoreset::SameStep), crashed(Autoreset::NextStep));
    assert_eq!(rig.column(0), [0.0; 3]);
    assert_eq!(rig.out.final_observations[4..8], later.out.observations[4..8]);
    later.step(0.0);
    assert_eq!(rig.out.observations, later.out.observations, "both modes start the same episode");
    rig.step(0.5);
    assert_eq!((rig.column(0), rig.batch.ending(1)), (vec![0.5; 3], None));
}

#[test]
fn disabled_mode_waits_for_a_masked_reset_that_spares_the_others() {
    let mut rig = crashed(Autoreset::Disabled);
    assert_refused(rig.try_step(|_| 0.0), "lane 1 has ended");
    let targets = rig.column(1);
    rig.out.observations.fill(f32::NAN);
    rig.batch
        .reset_where(&[false, true, false], Seed::Continue, &mut rig.out.observations)
        .unwrap();
    assert_eq!([0, 1, 2].map(|lane| rig.column(1)[lane] == targets[lane]), [true, false, true]);
    (0..10).for_each(|_| rig.step(0.0));
    assert_eq!(
        (&rig.out.terminated[..], &rig.out.truncated[..]),
        (&[false; 3][..], &[true, false, true][..])
    );
}

#[test]
fn a_trip_on_the_last_step_sets_both_flags() {
    let mut rig = Rig::new(&cart(), 1, Autoreset::NextStep);
    (0..20).for_each(|_| rig.step(-0.5));
    assert!(rig.out.terminated[0] && rig.out.truncated[0]);
}

#[test]
fn bad_input_is_refused_before_any_lane_changes() {
    let mut rig = Rig::new(&cart(), 5000, Autoreset::NextStep);
    let before = (rig.batch.snapshot().unwrap(), rig.out.clone());
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        assert_refused(
            rig.try_step(|lane| if lane == 4999 { bad } else { 1.0 }),
            "`speed` of lane 4999",
        );
    }
    assert_refused(rig.batch.step(&[1.0; 7], rig.out.output()), "lane 3 is the first without");
    assert_refused(
        rig.batch.step(&[1.0; 10_002], rig.out.output()),
        "expected 10000 action values",
    );
    assert_refused(rig.batch.reset(Seed::Each(&[1, 2]), &mut rig.out.observations), "the seeds");
    assert_refused(rig.batch.set_state(0, &[0.0, 0.0, 1.0, 0.0, 20.0]), "`time`");
    assert_refused(rig.batch.set_state(5000, &[0.0; 5]), "no lane 5000");
    assert!(before == (rig.batch.snapshot().unwrap(), rig.out.clone()));

    assert_refused(Batch::new(&cart(), 0), "1 to");
    assert_refused(Batch::new(&cart(), usize::MAX), "1 to");
    assert_refused(Single::new(&cart()).unwrap().step(&[0.0; 2]), "reset first");
}

#[test]
fn actions_out_of_range_are_clipped() {
    let mut rig = Rig::new(&cart(), 2, Autoreset::NextStep);
    rig.try_step(|lane| [3.0, -1e30][lane]).unwrap();
    assert_eq!(rig.column(0), [1.0, -1.0]);
}

#[test]
fn a_state_that_overflows_ends_its_episode_with_finite_outputs() {
    let mut rig = Rig::new(&cart().with("growth", 1e30).unwrap(), 20, Autoreset::NextStep);
    (0..2).for_each(|_| rig.try_step(|lane| f32::from(lane == 17)).unwrap());
    assert_eq!(rig.batch.ended().collect::<Vec<_>>(), [17]);
    assert_eq!(
        (rig.batch.ending(17), rig.out.rewards[17], rig.out.terminated[17]),
        (Some(Ending::NotFinite), 0.0, true)
    );
    assert!(rig.out.observations.iter().all(|value| value.is_finite()));
}

#[test]
fn unseeded_batches_and_their_lanes_differ() {
    let targets = [(); 2].map(|()| {
        let mut batch = Batch::new(&cart(), 8).unwrap();
        let mut out = Buffers::new(&batch);
        batch.reset(Seed::Continue, &mut out.observations).unwrap();
        Rig { batch, out }.column(1)
    });
    assert!(targets[0] != targets[1] && targets[0][..4] != targets[0][4..]);
}

#[test]
fn a_lane_with_its_own_parameters_runs_as_that_task_would() {
    let own = cart().with("gain", 0.25).unwrap().with("jitter", 0.1).unwrap();
    let [mut mixed, mut plain, mut all_own] =
        [cart(), cart(), own.clone()].map(|task| Rig::new(&task, 40, Autoreset::SameStep));
    let nominal = mixed.batch.snapshot().unwrap();
    mixed.batch.set_lane_task(33, &own).unwrap();
    let saved = mixed.batch.snapshot().unwrap();
    mixed.batch.restore(&nominal).unwrap();
    assert_eq!(mixed.batch.snapshot().unwrap(), nominal);
    mixed.batch.restore(&saved).unwrap();
    for _ in 0..50 {
        [&mut mixed, &mut plain, &mut all_own].into_iter().for_each(|rig| rig.step(0.7));
        let mut expected = plain.column(0);
        expected[33] = all_own.column(0)[33];
        assert_eq!(mixed.column(0), expected);
    }
    let longer = cart().with("max_steps_in_episode", 30).unwrap();
    assert_refused(mixed.batch.set_lane_task(0, &longer), "shared by every lane");
    assert_refused(all_own.batch.restore(&saved), "`gain` is 0.25 here but 1 in the snapshot");
}

#[test]
fn a_state_set_by_hand_is_derived_and_fixes_the_noise_to_come() {
    let mut env = Single::new(&cart().with("jitter", 0.1).unwrap()).unwrap();
    env.reset(3).unwrap();
    (0..5).for_each(|_| assert!(!env.step(&[0.1, 0.0]).unwrap().terminated));
    let state = env.state().unwrap();
    let next = env.step(&[0.1, 0.0]).unwrap().observation.to_vec();
    env.set_state(&[state[0], state[1], state[2], 99.0, state[4]]).unwrap();
    assert_eq!(env.state().unwrap(), state);
    assert_eq!(env.step(&[0.1, 0.0]).unwrap().observation, next);
    assert_eq!(
        env.jacobian(&[0.1, 0.0]).unwrap().observation[2],
        [-1.0, 0.0, 1.0, 0.0, 0.0, -1.0, 0.0, -0.1]
    );
}

#[test]
fn stepping_on_the_callers_thread_allocates_nothing() {
    let task = crate::scenario::everything();
    for autoreset in [Autoreset::NextStep, Autoreset::SameStep] {
        let mut rig = Rig::with_options(
            &task,
            700,
            Options { autoreset, threads: Some(1), ..Options::default() },
        );
        let actions = vec![0.8; 1400];
        let counted = allocation_counter::measure(|| {
            (0..50).for_each(|_| rig.batch.step(&actions, rig.out.output()).unwrap());
        });
        assert_eq!(counted.count_total, 0);
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn rows_hold_each_value_where_the_index_says(lanes in 1usize..100, fields in 1usize..14) {
        let by_lane: Vec<f32> = (0..lanes * fields).map(|value| value as f32).collect();
        for blocks in Isa::available().map(Blocks::new) {
            let mut rows = vec![-1.0; lanes.next_multiple_of(blocks.width()) * fields];
            blocks.gather(&by_lane, fields, &mut rows);
            let read: Vec<f32> = (0..lanes).flat_map(|lane| blocks.lane(&rows, fields, lane)).collect();
            prop_assert_eq!(&read, &by_lane);
            let mut back = vec![-1.0; by_lane.len()];
            blocks.scatter(&rows, fields, &mut back);
            prop_assert_eq!(&back, &by_lane);
        }
    }
}
