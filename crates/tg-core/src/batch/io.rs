//! What a batch is configured with, and the slices that it reads and writes.

use serde::{Deserialize, Serialize};

use super::Batch;
use crate::Isa;

/// What a batch does with a lane whose episode has ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Autoreset {
    /// The ending step returns the last observation. The next ignores the lane's action and
    /// returns the first observation of a new episode, with no reward.
    #[default]
    NextStep,
    /// The ending step returns the first observation of a new episode; the last one goes to
    /// [`Output::final_observations`].
    SameStep,
    /// The lane waits for [`Batch::reset_where`]; stepping before that is an error.
    Disabled,
}

/// How a batch runs. Only `autoreset` changes what it computes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// What happens when an episode ends.
    pub autoreset: Autoreset,
    /// Exactly this many threads, in place of as many as the work repays.
    pub threads: Option<usize>,
    /// This instruction set, in place of the fastest.
    pub isa: Option<Isa>,
    /// Whether to keep each step's residuals for [`Batch::residuals`].
    pub keep_residuals: bool,
}

/// Which episodes a reset starts.
#[derive(Clone, Copy, Debug)]
pub enum Seed<'a> {
    /// Each lane's next one. Lanes that were never seeded differ from run to run.
    Continue,
    /// Independent streams under one seed, lane 0 being the single environment's.
    Shared(u64),
    /// For each lane, the episodes of a single environment with that seed.
    Each(&'a [u64]),
}

impl From<u64> for Seed<'_> {
    fn from(seed: u64) -> Self {
        Self::Shared(seed)
    }
}

/// The caller's slices that a step fills, lane after lane.
#[derive(Debug)]
pub struct Output<'a> {
    /// One observation per lane.
    pub observations: &'a mut [f32],
    /// One reward per lane.
    pub rewards: &'a mut [f32],
    /// Whether the plant ended the episode.
    pub terminated: &'a mut [bool],
    /// Whether the episode reached its time limit. A trip on the last step sets both.
    pub truncated: &'a mut [bool],
    /// Under [`Autoreset::SameStep`], the last observation of the lanes that ended; other lanes'
    /// entries are left as they are. It may be empty.
    pub final_observations: &'a mut [f32],
}

impl Output<'_> {
    /// The same slices, lent for one step.
    #[inline]
    pub fn reborrow(&mut self) -> Output<'_> {
        Output {
            observations: self.observations,
            rewards: self.rewards,
            terminated: self.terminated,
            truncated: self.truncated,
            final_observations: self.final_observations,
        }
    }
}

/// Slices for [`Output`], for callers that have none of their own.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Buffers {
    pub observations: Vec<f32>,
    pub rewards: Vec<f32>,
    pub terminated: Vec<bool>,
    pub truncated: Vec<bool>,
    pub final_observations: Vec<f32>,
}

impl Buffers {
    /// Zeros, of the sizes that `batch` needs.
    pub fn new(batch: &Batch) -> Self {
        let (lanes, values) = (batch.lanes(), batch.lanes() * batch.observations().len());
        let finals = if batch.autoreset() == Autoreset::SameStep { values } else { 0 };
        Self {
            observations: vec![0.0; values],
            rewards: vec![0.0; lanes],
            terminated: vec![false; lanes],
            truncated: vec![false; lanes],
            final_observations: vec![0.0; finals],
        }
    }

    /// The slices, for a step to fill.
    #[inline]
    pub fn output(&mut self) -> Output<'_> {
        Output {
            observations: &mut self.observations,
            rewards: &mut self.rewards,
            terminated: &mut self.terminated,
            truncated: &mut self.truncated,
            final_observations: &mut self.final_observations,
        }
    }
}

/// The inputs and outputs of some consecutive lanes, with checked lengths.
pub(super) struct Traffic<'a> {
    pub actions: &'a [f32],
    /// Empty, unless the caller gives the draws.
    pub noise: &'a [f32],
    pub out: Output<'a>,
    /// The values per lane of actions, noise and observations.
    pub sizes: [usize; 3],
}

impl Traffic<'_> {
    /// Takes up to `lanes` lanes off the front.
    #[inline]
    pub fn split_off(&mut self, lanes: usize) -> Self {
        fn front<'a, T>(slice: &mut &'a mut [T], len: usize) -> &'a mut [T] {
            slice.split_off_mut(..len.min(slice.len())).unwrap_or_default()
        }
        let ([actions, noise, observations], out) = (self.sizes, &mut self.out);
        let lanes = lanes.min(out.rewards.len());
        Self {
            actions: self.actions.split_off(..lanes * actions).unwrap_or_default(),
            noise: self.noise.split_off(..lanes * noise).unwrap_or_default(),
            out: Output {
                observations: front(&mut out.observations, lanes * observations),
                rewards: front(&mut out.rewards, lanes),
                terminated: front(&mut out.terminated, lanes),
                truncated: front(&mut out.truncated, lanes),
                final_observations: front(&mut out.final_observations, lanes * observations),
            },
            sizes: self.sizes,
        }
    }
}
