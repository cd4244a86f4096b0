//! One environment.

use crate::{
    Autoreset, Batch, Buffers, Ending, Exact, Jacobian, Options, Result, Seed, Snapshot, Task,
};

/// One environment: a batch of one lane that never resets by itself.
#[derive(Clone, Debug)]
pub struct Single {
    batch: Batch,
    buffers: Buffers,
}

/// What one step gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transition<'a> {
    /// The new observation.
    pub observation: &'a [f32],
    /// The reward, in [0, 1].
    pub reward: f32,
    /// Whether the plant ended the episode.
    pub terminated: bool,
    /// Whether the episode reached its time limit.
    pub truncated: bool,
}

impl Single {
    /// An environment of `task`. [`Single::reset`] must come before the first step.
    pub fn new(task: &Task) -> Result<Self> {
        let options = Options { autoreset: Autoreset::Disabled, ..Options::default() };
        let batch = Batch::with_options(task, 1, options)?;
        Ok(Self { buffers: Buffers::new(&batch), batch })
    }

    /// Starts the first episode of a seed, or with [`Seed::Continue`] the next one.
    pub fn reset<'a>(&mut self, seed: impl Into<Seed<'a>>) -> Result<&[f32]> {
        self.batch.reset(seed, &mut self.buffers.observations)?;
        Ok(self.observation())
    }

    /// Takes one step. The action is clipped to ±1. Stepping an ended episode is an error.
    #[inline]
    pub fn step(&mut self, action: &[f32]) -> Result<Transition<'_>> {
        self.batch.step(action, self.buffers.output())?;
        Ok(Transition {
            observation: &self.buffers.observations,
            reward: self.buffers.rewards[0],
            terminated: self.buffers.terminated[0],
            truncated: self.buffers.truncated[0],
        })
    }

    /// The latest observation.
    pub fn observation(&self) -> &[f32] {
        &self.buffers.observations
    }

    /// Why the episode ended, if it has.
    pub fn ending(&self) -> Option<Ending> {
        self.batch.ending(0)
    }

    /// The true state, time last.
    pub fn state(&self) -> Result<Vec<f32>> {
        Ok(self.batch.state(0)?.collect())
    }

    /// Overwrites the state as [`Batch::set_state`] does, and observes it.
    pub fn set_state(&mut self, state: &[f32]) -> Result<&[f32]> {
        self.batch.set_state(0, state)?;
        self.observe()
    }

    /// The exact derivatives of the step that `action` would take, with the noise at its mean.
    pub fn jacobian(&self, action: &[f32]) -> Result<Jacobian> {
        let task = self.batch.lane_task(0)?;
        let mut exact = Exact::new(&task, 0);
        exact.set_state(&self.batch.state(0)?.map(f64::from).collect::<Vec<_>>())?;
        exact.jacobian(&action.iter().map(|&a| a.into()).collect::<Vec<_>>(), &task.mean_noise())
    }

    /// Everything that fixes its future.
    pub fn snapshot(&self) -> Result<Snapshot> {
        self.batch.snapshot()
    }

    /// Goes back to `snapshot`, and observes it.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<&[f32]> {
        self.batch.restore(snapshot)?;
        self.observe()
    }

    /// The batch of one lane that it is, which is what a [`Controller`](crate::Controller) takes.
    pub fn batch(&self) -> &Batch {
        &self.batch
    }

    fn observe(&mut self) -> Result<&[f32]> {
        self.batch.observe(&mut self.buffers.observations)?;
        Ok(self.observation())
    }
}
