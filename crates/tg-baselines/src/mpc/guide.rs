//! A task's PID, run on the model as one of the candidates.

use tg_core::{ParamSet, Policy, Result, Task};

use super::model::{LANES, Row, Sizes};
use crate::pid::{Design, PidController};

/// A task's PID, which the planners start from and fall back on. A planner without one starts
/// from constant actions.
#[derive(Clone, Debug)]
pub struct Guide {
    loops: PidController,
    fresh: Vec<f64>,
    observations: Vec<f32>,
    actions: Vec<f32>,
}

impl Guide {
    /// The loops `design` of `task`, with these `gains`.
    pub fn new(design: &Design, task: &Task, gains: &ParamSet) -> Result<Self> {
        let (loops, sizes) = (design.controller(task, gains, LANES)?, Sizes::of(task));
        let mut guide = Self {
            loops,
            fresh: Vec::new(),
            observations: vec![0.0; task.observations().len() * LANES],
            actions: vec![0.0; sizes.actions * LANES],
        };
        guide.fresh = guide.memory();
        Ok(guide)
    }

    /// Whether it was made for a task with the observations and actions of this one.
    pub(super) fn fits(&self, task: &Task) -> bool {
        self.observations.len() == task.observations().len() * LANES
            && self.actions.len() == Sizes::of(task).actions * LANES
    }

    /// The memory of a lane that has not acted yet.
    pub(super) fn fresh(&self) -> &[f64] {
        &self.fresh
    }

    /// The memory of the first lane.
    pub(super) fn memory(&self) -> Vec<f64> {
        let mut memory = self.loops.memory();
        memory.truncate(memory.len() / LANES);
        memory
    }

    /// Gives every lane this memory.
    pub(super) fn recall(&mut self, memory: &[f64]) -> Option<()> {
        self.loops.recall(&memory.repeat(LANES)).ok()
    }

    /// Decides for every lane. One that has blown up is shown zeros.
    pub(super) fn act(&mut self, observations: &[Row], actions: &mut [Row]) -> Option<()> {
        let each = self.observations.len() / LANES;
        let lanes = self.observations.chunks_exact_mut(each);
        for (lane, seen) in lanes.enumerate() {
            for (seen, row) in seen.iter_mut().zip(observations) {
                *seen = if row[lane].is_finite() { row[lane] } else { 0.0 };
            }
        }
        self.loops.act(&self.observations, &mut self.actions).ok()?;
        for (lane, chosen) in self.actions.chunks_exact(actions.len()).enumerate() {
            actions.iter_mut().zip(chosen).for_each(|(row, &value)| row[lane] = value);
        }
        Some(())
    }
}
