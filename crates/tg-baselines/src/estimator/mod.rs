//! An iterated extended Kalman filter on the plant's own step.
//!
//! Each observation corrects the state one step back and that step's noise, and the step is then
//! taken again, so an estimate is always a state that the plant could have reached. The model is
//! trusted to its rounding until the observations contradict it. From then on the filter doubts
//! it as far as it must, and learns the part of the error that recurs, which removes offsets.

mod belief;
mod drawn;
mod filter;
mod scope;
mod start;
mod update;

pub(crate) use belief::Belief;
pub(crate) use filter::Filter;
use tg_core::{Error, Field, Result, Task, check_length};

use crate::mpc::{Settings, Trust};

/// Estimates the state of one plant from its observations and the actions it was given.
#[derive(Clone, Debug)]
pub struct Estimator {
    task: Task,
    filter: Filter,
    belief: Belief,
}

impl Estimator {
    /// An estimator that knows the nominal parameters of `task`, and its scenario's sensors and
    /// ranges of parameters.
    pub fn new(task: &Task, trust: &Trust) -> Result<Self> {
        Settings { estimator: trust.clone(), ..Settings::default() }.validate()?;
        let filter = Filter::new(task, trust)?;
        Ok(Self { task: task.clone(), belief: filter.blank(), filter })
    }

    /// Takes in the first observation of an episode, and returns the state, time last.
    pub fn start(&mut self, observation: &[f32]) -> Result<Vec<f32>> {
        self.check(&[], observation)?;
        self.belief = self.filter.blank();
        Ok(self.filter.observe(&mut self.belief, observation))
    }

    /// Takes in the action that reached the plant and the observation that followed, and returns
    /// the new state.
    pub fn step(&mut self, action: &[f32], observation: &[f32]) -> Result<Vec<f32>> {
        (self.belief.seen > 0).then_some(()).ok_or(Error::NotReset)?;
        check_length("the action", self.task.layout().actions.len(), action.len())?;
        self.check(action, observation)?;
        self.belief.act(action);
        Ok(self.filter.observe(&mut self.belief, observation))
    }

    fn check(&self, action: &[f32], observation: &[f32]) -> Result<()> {
        check_length("the observation", self.task.observations().len(), observation.len())?;
        check_finite("action", &self.task.layout().actions, action)?;
        check_finite("observation", self.task.observations(), observation)
    }
}

pub(crate) fn check_finite(what: &'static str, fields: &[Field], values: &[f32]) -> Result<()> {
    let index = values.iter().position(|value| !value.is_finite());
    index.map_or(Ok(()), |index| Err(Error::not_finite(what, fields, index)))
}
