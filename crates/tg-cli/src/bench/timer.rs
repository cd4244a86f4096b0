//! Timing a call, and stepping as a learner would.

use std::time::{Duration, Instant};

use anyhow::Result;
use target_gym::random::Stream;
use target_gym::{Batch, Buffers, Options, Seed, Single, Task};

/// The reference's timing draws its actions from this share of the range.
pub const GENTLE: f64 = 0.2;
/// Each lane cycles through this many actions of its own.
const ACTION_SETS: usize = 64;
/// Each rate is the best of this many stretches, so that a busy moment does not count.
const STRETCHES: u32 = 4;

#[derive(Clone, Copy)]
pub struct Timer {
    /// The least time spent on each rate.
    pub time: Duration,
    pub options: Options,
}

/// `ACTION_SETS` actions of `len` values each, uniform in ±`reach`.
fn actions(len: usize, reach: f64) -> Vec<Vec<f32>> {
    let mut stream = Stream::new(1);
    let set = |_| (0..len).map(|_| stream.between(-reach, reach) as f32).collect();
    (0..ACTION_SETS).map(set).collect()
}

impl Timer {
    /// Steps per second over all `lanes`, under actions in ±`reach`.
    pub fn batch(&self, task: &Task, lanes: usize, reach: f64) -> Result<f64> {
        let mut batch = Batch::with_options(task, lanes, self.options)?;
        let mut buffers = Buffers::new(&batch);
        batch.reset(0, &mut buffers.observations)?;
        let actions = actions(lanes * task.layout().actions.len(), reach);
        let step = |index: usize| Ok(batch.step(&actions[index % ACTION_SETS], buffers.output())?);
        Ok(lanes as f64 * self.calls(((1 << 18) / lanes).min(1024), step)?)
    }

    /// Steps per second of one environment.
    pub fn single(&self, task: &Task) -> Result<f64> {
        let (mut env, actions) = (Single::new(task)?, actions(task.layout().actions.len(), GENTLE));
        env.reset(0)?;
        self.calls(1024, |index| {
            let step = env.step(&actions[index % ACTION_SETS])?;
            if step.terminated || step.truncated {
                env.reset(Seed::Continue)?;
            }
            Ok(())
        })
    }

    /// Calls per second, reading the clock once in `burst` calls.
    pub fn calls(&self, burst: usize, mut call: impl FnMut(usize) -> Result<()>) -> Result<f64> {
        let (mut best, mut calls) = (0.0, 0);
        for _ in 0..STRETCHES {
            let (start, first) = (Instant::now(), calls);
            while calls == first || start.elapsed() < self.time / STRETCHES {
                (calls..calls + burst).try_for_each(&mut call)?;
                calls += burst;
            }
            best = f64::max(best, (calls - first) as f64 / start.elapsed().as_secs_f64());
        }
        Ok(best)
    }
}
