//! The stateless calls, on arrays that JAX owns. Lanes may lie along any number of leading axes.

use numpy::prelude::*;
use numpy::{Element, PyReadonlyArrayDyn as In, PyReadwriteArrayDyn as Out};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::errors::{exception, released};
use crate::stateless::{Inputs, Outputs, Worker, check_task, run};
use crate::task::Task;

/// A task's pure functions. Each takes its inputs, and then the arrays to fill.
#[pyclass(frozen, module = "target_gym_rs._native")]
pub struct Functional {
    task: target_gym::Task,
    state: usize,
    action: usize,
    observation: usize,
}

#[pymethods]
impl Functional {
    #[new]
    fn new(task: &Task) -> PyResult<Self> {
        let (task, layout) = (task.0.clone(), task.0.layout());
        check_task(&task).map_err(exception)?;
        let (state, action) = (layout.state.len(), layout.actions.len());
        Ok(Self { task, state, action, observation: layout.observations.len() })
    }

    fn reset(&self, keys: In<u32>, mut states: Out<f32>, mut seen: Out<f32>) -> PyResult<()> {
        let lanes = keys.len() / 2;
        let from =
            Inputs { keys: read(&keys, lanes * 2)?.as_chunks().0, states: &[], actions: &[] };
        let to = Outputs {
            states: write(&mut states, lanes * self.state)?,
            observations: write(&mut seen, lanes * self.observation)?,
            ..Outputs::default()
        };
        released(keys.py(), || run(&self.task, lanes, from, to, Worker::reset))
    }

    fn observe(&self, states: In<f32>, mut seen: Out<f32>) -> PyResult<()> {
        let lanes = states.len() / self.state;
        let from = Inputs { keys: &[], states: read(&states, lanes * self.state)?, actions: &[] };
        let observations = write(&mut seen, lanes * self.observation)?;
        let to = Outputs { observations, ..Outputs::default() };
        released(states.py(), || run(&self.task, lanes, from, to, Worker::observe))
    }

    /// Given room for the final observations, it starts a new episode in the lanes that end.
    #[pyo3(signature = (keys, states, actions, next, seen, rewards, terminated, truncated, last=None))]
    #[allow(clippy::too_many_arguments)]
    fn step(
        &self,
        keys: In<u32>,
        states: In<f32>,
        actions: In<f32>,
        mut next: Out<f32>,
        mut seen: Out<f32>,
        mut rewards: Out<f32>,
        mut terminated: Out<bool>,
        mut truncated: Out<bool>,
        mut last: Option<Out<f32>>,
    ) -> PyResult<()> {
        let (lanes, from) = self.inputs(&keys, &states, &actions)?;
        let last = last.as_mut().map(|last| write(last, lanes * self.observation)).transpose()?;
        let to = Outputs {
            states: write(&mut next, lanes * self.state)?,
            observations: write(&mut seen, lanes * self.observation)?,
            rewards: write(&mut rewards, lanes)?,
            terminated: write(&mut terminated, lanes)?,
            truncated: write(&mut truncated, lanes)?,
            final_observations: last.unwrap_or_default(),
            slopes: &mut [],
        };
        released(keys.py(), || run(&self.task, lanes, from, to, Worker::step))
    }

    fn differentiate(
        &self,
        keys: In<u32>,
        states: In<f32>,
        actions: In<f32>,
        mut slopes: Out<f32>,
    ) -> PyResult<()> {
        let (lanes, from) = self.inputs(&keys, &states, &actions)?;
        let each = (self.state + self.observation + 1) * (self.state + self.action);
        let to = Outputs { slopes: write(&mut slopes, lanes * each)?, ..Outputs::default() };
        released(keys.py(), || run(&self.task, lanes, from, to, Worker::differentiate))
    }
}

impl Functional {
    fn inputs<'a>(
        &self,
        keys: &'a In<u32>,
        states: &'a In<f32>,
        actions: &'a In<f32>,
    ) -> PyResult<(usize, Inputs<'a>)> {
        let lanes = keys.len() / 2;
        let keys = read(keys, lanes * 2)?.as_chunks().0;
        let states = read(states, lanes * self.state)?;
        Ok((lanes, Inputs { keys, states, actions: read(actions, lanes * self.action)? }))
    }
}

fn read<'a, T: Element>(array: &'a In<T>, len: usize) -> PyResult<&'a [T]> {
    if array.len() != len || !array.is_c_contiguous() {
        return Err(PyValueError::new_err(format!("expected {len} values in row order")));
    }
    Ok(array.as_slice()?)
}

fn write<'a, T: Element>(array: &'a mut Out<T>, len: usize) -> PyResult<&'a mut [T]> {
    read(array, len)?;
    Ok(array.as_slice_mut()?)
}
