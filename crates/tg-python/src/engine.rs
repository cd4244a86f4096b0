//! The batch behind every environment class.

use std::sync::Mutex;

use numpy::prelude::*;
use numpy::{PyArray1, PyArray2, PyArray3, PyArrayDyn, PyReadonlyArray1, PyReadwriteArray1};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use target_gym::{
    Batch, Buffers, Error, Options, Output, Result, Seed, Snapshot, WrappedBatch, Wrappers,
};

use crate::arrays::{Floats, array};
use crate::dashboards::Dashboards;
use crate::errors::{exclusive, from_python, guarded, released};
use crate::task::Task;

/// A smaller batch steps in less time than another thread would keep the GIL.
const LANES_WORTH_RELEASING: usize = 64;

/// The wrappers that the options `scale_observations` and `residual` ask for.
pub fn wrappers(
    task: &target_gym::Task,
    lanes: usize,
    scale: bool,
    residual: Option<f32>,
) -> Result<Wrappers> {
    let wrappers = if scale { Wrappers::new(task).scaled() } else { Wrappers::new(task) };
    match residual {
        Some(bound) => wrappers.residual(target_gym::pid(task, lanes)?, bound),
        None => Ok(wrappers),
    }
}

/// Some lanes of one task.
#[pyclass(frozen, module = "target_gym_rs._native")]
pub struct Engine {
    pub running: Mutex<Running>,
    /// What it was built from.
    arguments: Py<PyTuple>,
    /// `Task.reasons`, in the order of the endings' codes.
    reasons: Vec<Py<PyAny>>,
    lanes: usize,
    observations: usize,
    actions: usize,
}

pub struct Running {
    pub wrapped: WrappedBatch,
    buffers: Buffers,
    dashboards: Dashboards,
}

#[derive(FromPyObject)]
enum Seeds {
    Shared(u64),
    Each(Vec<u64>),
}

type Array<'py> = Bound<'py, PyArrayDyn<f32>>;
/// Observations, rewards, terminations and truncations.
type Arrays<'py> = (
    Bound<'py, PyArray2<f32>>,
    Bound<'py, PyArray1<f32>>,
    Bound<'py, PyArray1<bool>>,
    Bound<'py, PyArray1<bool>>,
);
type Transition<'py> = (Bound<'py, PyArray1<f32>>, f32, bool, bool, Bound<'py, PyDict>);

#[pymethods]
impl Engine {
    #[new]
    fn new(
        task: &Bound<Task>,
        lanes: usize,
        autoreset: &Bound<PyAny>,
        scale: bool,
        residual: Option<f32>,
        threads: Option<usize>,
        render: bool,
    ) -> PyResult<Self> {
        let arguments = (task, lanes, autoreset, scale, residual, threads, render);
        let arguments = arguments.into_pyobject(task.py())?.unbind();
        let reasons = task.getattr("reasons")?.extract()?;
        let (task, autoreset) = (&task.get().0, from_python("autoreset", autoreset)?);
        let running = guarded(|| {
            let options = Options { autoreset, threads, ..Options::default() };
            let batch = Batch::with_options(task, lanes, options)?;
            let buffers = Buffers::new(&batch);
            let dashboards = if render { Dashboards::new(&batch)? } else { Dashboards::default() };
            let wrapped = WrappedBatch::new(batch, wrappers(task, lanes, scale, residual)?)?;
            Ok(Mutex::new(Running { wrapped, buffers, dashboards }))
        })?;
        let (observations, actions) = (task.observations().len(), task.layout().actions.len());
        Ok(Self { running, arguments, reasons, lanes, observations, actions })
    }

    /// Starts an episode in the lanes of `mask`, or in all, and gives every lane's observation.
    #[pyo3(signature = (seed, mask=None))]
    fn reset<'py>(
        &self,
        py: Python<'py>,
        seed: Option<Seeds>,
        mask: Option<Vec<bool>>,
    ) -> PyResult<Array<'py>> {
        let seed = match &seed {
            None => Seed::Continue,
            Some(Seeds::Shared(seed)) => Seed::Shared(*seed),
            Some(Seeds::Each(seeds)) => Seed::Each(seeds),
        };
        self.observed(py, mask.as_deref(), |wrapped, observations| match &mask {
            Some(mask) => wrapped.reset_where(mask, seed, observations),
            None => wrapped.reset(seed, observations),
        })
    }

    /// Steps its one lane, and gives what Gymnasium's `step` does.
    fn step_one<'py>(&self, action: &Bound<'py, PyAny>) -> PyResult<Transition<'py>> {
        let (py, action) = (action.py(), Floats::read("the action", action, &[self.actions])?);
        let Running { wrapped, buffers, dashboards } = &mut *exclusive(&self.running)?;
        guarded(|| {
            wrapped.step(action.values(), buffers.output())?;
            dashboards.step(wrapped, action.values(), &buffers.rewards)
        })?;
        let (info, batch) = (PyDict::new(py), wrapped.batch());
        if let Some(ending) = batch.ending(0) {
            info.set_item("reason", batch.task().reason(ending))?;
        }
        let observation = PyArray1::from_slice(py, &buffers.observations);
        Ok((observation, buffers.rewards[0], buffers.terminated[0], buffers.truncated[0], info))
    }

    /// Steps every lane, fills `out`, and says whether any episode ended.
    fn step(&self, actions: &Bound<PyAny>, out: Arrays) -> PyResult<bool> {
        let (py, lanes) = (actions.py(), self.lanes);
        let actions = Floats::read("the actions", actions, &[lanes, self.actions])?;
        let Running { wrapped, buffers, dashboards } = &mut *exclusive(&self.running)?;
        let (mut observations, mut rewards) = (out.0.try_readwrite()?, out.1.try_readwrite()?);
        let (mut terminated, mut truncated) = (out.2.try_readwrite()?, out.3.try_readwrite()?);
        let mut output = Output {
            observations: observations.as_slice_mut()?,
            rewards: rewards.as_slice_mut()?,
            terminated: terminated.as_slice_mut()?,
            truncated: truncated.as_slice_mut()?,
            final_observations: &mut buffers.final_observations,
        };
        let actions = actions.values();
        let step = || {
            wrapped.step(actions, output.reborrow())?;
            dashboards.step(wrapped, actions, output.rewards)
        };
        if lanes < LANES_WORTH_RELEASING { guarded(step) } else { released(py, step) }?;
        Ok(wrapped.batch().ended().next().is_some())
    }

    /// Clears the `stale` lanes of `reasons`, writes why each lane ended in the last step, and gives
    /// those lanes.
    fn write_reasons<'py>(
        &self,
        mut reasons: PyReadwriteArray1<'py, Py<PyAny>>,
        stale: PyReadonlyArray1<isize>,
    ) -> PyResult<Bound<'py, PyArray1<isize>>> {
        let (py, running) = (reasons.py(), exclusive(&self.running)?);
        let (batch, reasons) = (running.wrapped.batch(), reasons.as_slice_mut()?);
        let (stale, mut ended) = (stale.as_slice()?, Vec::with_capacity(2 * stale.len()));
        guarded(|| {
            stale.iter().for_each(|&lane| reasons[lane as usize] = py.None());
            for (lane, ending) in batch.ended().filter_map(|lane| Some((lane, batch.ending(lane)?)))
            {
                reasons[lane] = self.reasons[ending.code() as usize - 1].clone_ref(py);
                ended.push(lane as isize);
            }
            Ok(())
        })?;
        Ok(PyArray1::from_slice(py, &ended))
    }

    /// Under same-step reset, the last observation of each of those lanes.
    fn final_observations<'py>(&self, py: Python<'py>) -> PyResult<Array<'py>> {
        let (running, width) = (exclusive(&self.running)?, self.observations);
        let row = |lane| &running.buffers.final_observations[lane * width..][..width];
        let ended = running.wrapped.batch().ended();
        let values: Vec<f32> = guarded(|| Ok(ended.flat_map(row).copied().collect()))?;
        array(py, &values, &[values.len() / width, width])
    }

    /// The true state of every lane.
    fn states<'py>(&self, py: Python<'py>) -> PyResult<Array<'py>> {
        let (running, mut values) = (exclusive(&self.running)?, Vec::new());
        let batch = running.wrapped.batch();
        guarded(|| (0..self.lanes).try_for_each(|l| batch.state(l).map(|s| values.extend(s))))?;
        array(py, &values, &[self.lanes, values.len() / self.lanes])
    }

    /// Overwrites the state of the lanes of `mask`, or of all, and gives every lane's observation.
    #[pyo3(signature = (states, mask=None))]
    fn set_states<'py>(
        &self,
        states: &Bound<'py, PyAny>,
        mask: Option<Vec<bool>>,
    ) -> PyResult<Array<'py>> {
        let width = exclusive(&self.running)?.wrapped.batch().task().layout().state.len();
        let given = Floats::read("the state", states, &[self.lanes, width])?;
        let values = given.values();
        self.observed(states.py(), mask.as_deref(), |wrapped, observations| {
            // One refused lane must leave the others as they were.
            let mut changed = wrapped.batch().clone();
            for (lane, state) in values.chunks_exact(width).enumerate() {
                if mask.as_ref().is_none_or(|mask| mask[lane]) {
                    changed.set_state(lane, state)?;
                }
            }
            *wrapped.parts_mut().0 = changed;
            wrapped.observe(observations)
        })
    }

    /// The task that `lane` runs in its present episode, with the parameters drawn for it.
    fn lane_task(&self, lane: usize) -> PyResult<Task> {
        let running = exclusive(&self.running)?;
        guarded(|| running.wrapped.batch().lane_task(lane)).map(Task)
    }

    /// The dashboard of `lane` at its latest step, as rows of RGB pixels.
    fn frame<'py>(&self, py: Python<'py>, lane: usize) -> PyResult<Bound<'py, PyArray3<u8>>> {
        let dashboards = &mut exclusive(&self.running)?.dashboards;
        let pixels = released(py, || Ok(dashboards.frame(lane)?.rgb.clone()))?;
        let [width, height] = target_gym::media::FRAME_SIZE.map(|side| side as usize);
        PyArray1::from_vec(py, pixels).reshape([height, width, 3])
    }

    fn __getnewargs__(&self) -> &Py<PyTuple> {
        &self.arguments
    }

    fn __getstate__(&self) -> PyResult<Option<String>> {
        let wrapped = &mut exclusive(&self.running)?.wrapped;
        let (batch, wrappers) = wrapped.parts_mut();
        guarded(|| match batch.snapshot() {
            Err(Error::NotReset) => Ok(None),
            snapshot => {
                let memory: Vec<u64> = wrappers.memory().into_iter().map(f64::to_bits).collect();
                serde_json::to_string(&(snapshot?, memory)).map(Some).map_err(unreadable)
            }
        })
    }

    fn __setstate__(&self, py: Python, saved: &str) -> PyResult<()> {
        let restore = |wrapped: &mut WrappedBatch, observations: &mut [f32]| {
            let (snapshot, memory): (Snapshot, Vec<u64>) =
                serde_json::from_str(saved).map_err(unreadable)?;
            let (batch, wrappers) = wrapped.parts_mut();
            batch.restore(&snapshot)?;
            wrappers.recall(&memory.into_iter().map(f64::from_bits).collect::<Vec<_>>())?;
            wrapped.observe(observations)
        };
        self.observed(py, None, restore).map(drop)
    }
}

impl Engine {
    /// Runs `work`, which starts the lanes of `mask` anew, and gives the observations that it wrote.
    fn observed<'py>(
        &self,
        py: Python<'py>,
        mask: Option<&[bool]>,
        work: impl FnOnce(&mut WrappedBatch, &mut [f32]) -> Result<()> + Send,
    ) -> PyResult<Array<'py>> {
        let Running { wrapped, buffers, dashboards } = &mut *exclusive(&self.running)?;
        let work = || {
            work(wrapped, &mut buffers.observations)?;
            dashboards.start(wrapped, mask)
        };
        if self.lanes < LANES_WORTH_RELEASING { guarded(work) } else { released(py, work) }?;
        array(py, &buffers.observations, &[self.lanes, self.observations])
    }
}

fn unreadable(error: serde_json::Error) -> Error {
    Error::Invalid(format!("the pickled environment: {error}"))
}
