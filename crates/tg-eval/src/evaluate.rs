//! Running a user's policy, on the caller's thread.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};

use tg_core::{Batch, Controller, Error, Result, Rollout, Task};

use crate::measure::{measure, panic_text};
use crate::trials::check_seeds;
use crate::{Straggler, Trial, Trials};

/// How far an evaluation has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Status {
    /// The episodes run, counting the fraction of those under way.
    pub done: f64,
    /// The episodes in all.
    pub total: usize,
    /// Episodes that are taking far longer than their peers. Each is named once.
    pub straggler: Option<Straggler>,
}

/// Is told how far the work has come, always on the caller's thread: after every step of a policy
/// that runs there, and otherwise twenty times a second. Breaking off gives [`Error::Cancelled`].
pub type OnStatus<'a> = &'a mut dyn FnMut(Status) -> ControlFlow<()>;

/// The [`OnStatus`] of a caller who does not care.
pub fn unwatched(_: Status) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

/// Runs one episode of `task` for each seed, under a `policy` that takes `lanes` observations at
/// a time: 1 for a single policy, `seeds.len()` to run them all side by side.
///
/// A non-finite action is a policy fault of its episode. [`Error::Policy`], [`Error::Length`] or a
/// panic from the policy is one of every episode that it was running. [`Error::Cancelled`] is
/// passed on, and any other error is a system fault of those episodes.
pub fn evaluate(
    task: &Task,
    seeds: &[u64],
    policy: &mut dyn Controller,
    lanes: usize,
    on_status: OnStatus,
) -> Result<Trials> {
    check_seeds(seeds)?;
    Ok(Trials::empty(task)?.with(run_in_turn(task, seeds, policy, lanes, on_status)?))
}

/// As [`evaluate`], in the order of `seeds`, which may repeat.
pub(crate) fn run_in_turn(
    task: &Task,
    seeds: &[u64],
    policy: &mut dyn Controller,
    lanes: usize,
    on_status: OnStatus,
) -> Result<Vec<Trial>> {
    Trials::check_count(lanes).map_err(|_| {
        Error::Invalid(format!("a policy takes 1 to {} lanes, not {lanes}", Trials::MAX_EPISODES))
    })?;
    let (mut policy, mut trials) = (Answerable(policy), Vec::new());
    for chunk in seeds.chunks(lanes) {
        // The policy has a fixed number of lanes, so spare ones repeat an episode, unscored.
        let mut padded = chunk.to_vec();
        padded.resize(lanes, chunk[0]);
        let mut done = trials.len() as f64;
        let measured = measure(Rollout::new(task, &padded)?, &mut policy, &mut |_| {
            done += chunk.len() as f64 / f64::from(task.terms().steps);
            Ok(on_status(Status { done, total: seeds.len(), straggler: None }))
        })?;
        trials.extend(measured.into_iter().take(chunk.len()));
    }
    Ok(trials)
}

/// A user's policy, which answers for its own panics and shapes.
struct Answerable<'a>(&'a mut dyn Controller);

impl Controller for Answerable<'_> {
    fn restart(&mut self, lane: usize) {
        self.0.restart(lane);
    }

    fn decide(&mut self, plant: &Batch, observations: &[f32], actions: &mut [f32]) -> Result<()> {
        match catch_unwind(AssertUnwindSafe(|| self.0.decide(plant, observations, actions))) {
            Ok(Err(error @ Error::Length { .. })) => Err(Error::Policy(error.to_string())),
            Ok(result) => result,
            Err(panic) => Err(Error::Policy(panic_text(&*panic))),
        }
    }

    fn save(&self) -> Vec<f64> {
        self.0.save()
    }

    fn load(&mut self, memory: &[f64]) -> Result<()> {
        self.0.load(memory)
    }
}
