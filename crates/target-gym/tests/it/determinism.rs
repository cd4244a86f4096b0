//! The same bits, however a task is run.

use target_gym::{Batch, Buffers, Isa, Options, Seed, Single, Snapshot, Task};

use crate::{Erratic, bits, every_context, single};

const STEPS: usize = 70;

/// Short episodes, so that lanes reset, and at different times once some trip.
fn shortened(task: &Task) -> Task {
    task.with("max_steps_in_episode", 30).unwrap()
}

/// Neighbours differ in how wildly they act, so that they do not all qualify for a shortcut.
fn actor(task: &Task, lane: usize) -> Erratic {
    Erratic::new(task, lane as u64, [0.05, 1.0, 0.2][lane / 7 % 3])
}

/// For each lane, the bits of all that it returns.
fn batch_trace(task: &Task, lanes: usize, seed: Seed, options: Options) -> Vec<Vec<u32>> {
    let mut batch = Batch::with_options(task, lanes, options).unwrap();
    let (mut out, width) = (Buffers::new(&batch), batch.observations().len());
    batch.reset(seed, &mut out.observations).unwrap();
    let mut actors: Vec<_> = (0..lanes).map(|lane| actor(task, lane)).collect();
    let mut traces: Vec<_> = out.observations.chunks(width).map(bits).collect();
    for _ in 0..STEPS {
        let actions: Vec<_> = actors.iter_mut().flat_map(Erratic::next).collect();
        batch.step(&single(&actions), out.output()).unwrap();
        for (lane, trace) in traces.iter_mut().enumerate() {
            trace.extend(bits(&out.observations[lane * width..][..width]));
            let flags = [out.terminated[lane], out.truncated[lane]].map(u32::from);
            trace.extend([out.rewards[lane].to_bits(), flags[0], flags[1]]);
        }
    }
    traces
}

/// The same for a single environment that is reset by hand.
fn single_trace(task: &Task, seed: u64, lane: usize) -> Vec<u32> {
    let (mut env, mut actor) = (Single::new(task).unwrap(), actor(task, lane));
    let mut trace = bits(env.reset(seed).unwrap());
    for _ in 0..STEPS {
        let action = single(&actor.next());
        if env.ending().is_some() {
            trace.extend(bits(env.reset(Seed::Continue).unwrap()));
            trace.extend([0; 3]);
        } else {
            let step = env.step(&action).unwrap();
            trace.extend(bits(step.observation));
            trace.extend([step.reward.to_bits(), step.terminated.into(), step.truncated.into()]);
        }
    }
    trace
}

#[test]
fn any_lane_has_the_bits_of_a_single_environment() {
    every_context(|task| {
        let task = shortened(task);
        let seeds: Vec<u64> = (0..37).map(|lane| u64::MAX - (lane << 33)).collect();
        let traces = batch_trace(&task, seeds.len(), Seed::Each(&seeds), Options::default());
        for (lane, &seed) in seeds.iter().enumerate() {
            assert!(traces[lane] == single_trace(&task, seed, lane), "lane {lane} differs");
        }
    });
}

#[test]
fn lanes_threads_and_instruction_set_change_no_bit() {
    every_context(|task| {
        let task = shortened(task);
        let expected = batch_trace(&task, 70, Seed::Shared(9), Options::default());
        assert!(expected[0] == single_trace(&task, 9, 0), "lane 0 is not the single environment");
        assert!(expected[1] != single_trace(&task, 10, 1), "neighbouring seeds overlap");
        for isa in Isa::available() {
            for (lanes, threads) in [(3, 1), (33, 2), (70, 3)] {
                let options =
                    Options { isa: Some(isa), threads: Some(threads), ..Options::default() };
                let traces = batch_trace(&task, lanes, Seed::Shared(9), options);
                assert!(traces == expected[..lanes], "{isa:?}, {lanes} lanes, {threads} threads");
            }
        }
    });
}

#[test]
fn a_snapshot_saved_as_text_goes_on_with_the_same_bits() {
    every_context(|task| {
        let (task, lanes) = (shortened(task), 5);
        let mut batches = [(); 2].map(|()| Batch::new(&task, lanes).unwrap());
        let mut outs = [(); 2].map(|()| Buffers::new(&batches[0]));
        let mut actors: Vec<_> = (0..lanes).map(|lane| actor(&task, 3 * lane)).collect();
        batches[0].reset(4, &mut outs[0].observations).unwrap();
        for step in 0..STEPS {
            // At step 30 the lanes that ran their full length await their reset.
            if [0, 11, 30].contains(&step) {
                let text = serde_json::to_string(&batches[0].snapshot().unwrap()).unwrap();
                batches[1] = Batch::new(&task, lanes).unwrap();
                batches[1].restore(&serde_json::from_str::<Snapshot>(&text).unwrap()).unwrap();
            }
            let actions = single(&actors.iter_mut().flat_map(Erratic::next).collect::<Vec<_>>());
            for (batch, out) in batches.iter_mut().zip(&mut outs) {
                batch.step(&actions, out.output()).unwrap();
            }
            assert_eq!(outs[0], outs[1], "step {step}");
        }
    });
}
