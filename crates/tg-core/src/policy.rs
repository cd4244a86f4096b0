//! What chooses actions.

use serde::{Deserialize, Serialize};

use crate::{Batch, Result};

/// How a controller's solver has fared, over all its lanes since it was built.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Health {
    /// The decisions asked of it.
    pub calls: u64,
    /// The iterations they took.
    pub iterations: u64,
    /// The decisions that stopped at the limit on iterations while still improving.
    pub capped: u64,
    /// The decisions that found no plan that is finite and free of trips.
    pub failed: u64,
}

impl std::iter::Sum for Health {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| Self {
            calls: sum.calls + part.calls,
            iterations: sum.iterations + part.iterations,
            capped: sum.capped + part.capped,
            failed: sum.failed + part.failed,
        })
    }
}

/// Chooses actions from observations alone, for a fixed number of lanes.
///
/// Slices hold one observation or action per lane. A closure over the two slices is a policy.
pub trait Policy {
    /// Forgets the past of `lane`: its next observation is the first of an episode.
    fn reset(&mut self, _lane: usize) {}

    /// Writes an action for every lane.
    fn act(&mut self, observations: &[f32], actions: &mut [f32]) -> Result<()>;

    /// All that it remembers, for [`Policy::recall`].
    fn memory(&self) -> Vec<f64> {
        Vec::new()
    }

    /// Takes over the memory of a policy that was built the same way.
    fn recall(&mut self, memory: &[f64]) -> Result<()> {
        crate::check_length("the policy's memory", 0, memory.len())
    }

    /// How its solver has fared, if it has one.
    fn solver_health(&self) -> Option<Health> {
        None
    }
}

impl<F: FnMut(&[f32], &mut [f32])> Policy for F {
    fn act(&mut self, observations: &[f32], actions: &mut [f32]) -> Result<()> {
        self(observations, actions);
        Ok(())
    }
}

/// Chooses actions, and may read the plant's true state and parameters to do so.
/// Every [`Policy`] is one that does not.
pub trait Controller {
    /// Forgets the past of `lane`: its next observation is the first of an episode.
    fn restart(&mut self, lane: usize);

    /// Writes an action for every lane of `plant`, whose latest `observations` are given.
    fn decide(&mut self, plant: &Batch, observations: &[f32], actions: &mut [f32]) -> Result<()>;

    /// All that it remembers, for [`Controller::load`].
    fn save(&self) -> Vec<f64>;

    /// Takes over the memory of a controller that was built the same way.
    fn load(&mut self, memory: &[f64]) -> Result<()>;

    /// How its solver has fared, if it has one.
    fn health(&self) -> Option<Health> {
        None
    }
}

impl<P: Policy> Controller for P {
    fn restart(&mut self, lane: usize) {
        self.reset(lane);
    }

    fn decide(&mut self, _: &Batch, observations: &[f32], actions: &mut [f32]) -> Result<()> {
        self.act(observations, actions)
    }

    fn save(&self) -> Vec<f64> {
        self.memory()
    }

    fn load(&mut self, memory: &[f64]) -> Result<()> {
        self.recall(memory)
    }

    fn health(&self) -> Option<Health> {
        self.solver_health()
    }
}
