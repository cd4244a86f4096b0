//! Scoring, tested on a plant so simple that the right figures can be worked out by hand.

mod episodes;
mod groups;
mod statistics;
mod stored;
mod toy;
mod trajectories;

use tg_core::testing::assert_refused;
use tg_core::{Controller, Error, Policy, Result, Task};
use tg_eval::{Trials, evaluate, unwatched};

/// Closes the share `gain` of the error at each step, as far as the action's limits allow.
fn proportional(gain: f32) -> impl Policy + Send {
    move |observations: &[f32], actions: &mut [f32]| {
        for (action, seen) in actions.iter_mut().zip(observations.chunks(2)) {
            *action = gain * (seen[1] - seen[0]);
        }
    }
}

/// Does nothing, but gives `error` at the decisions that `fails` picks, counted from 1.
struct Failing {
    decisions: u32,
    fails: fn(u32) -> bool,
    error: fn() -> Error,
}

impl Failing {
    fn new(fails: fn(u32) -> bool, error: fn() -> Error) -> Self {
        Self { decisions: 0, fails, error }
    }
}

impl Policy for Failing {
    fn act(&mut self, _: &[f32], actions: &mut [f32]) -> Result<()> {
        self.decisions += 1;
        actions.fill(0.0);
        if (self.fails)(self.decisions) { Err((self.error)()) } else { Ok(()) }
    }
}

fn disk_error() -> Error {
    Error::file("weights.bin", "the disk has gone")
}

fn run(task: &Task, seeds: &[u64], policy: &mut dyn Controller, lanes: usize) -> Trials {
    evaluate(task, seeds, policy, lanes, &mut unwatched).unwrap()
}
