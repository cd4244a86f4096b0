//! A task with its parameters and scenario.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::path::PathBuf;

use numpy::{PyArray1, PyArray2};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use target_gym::{Ending, Error, Exact, Scenario, Value};

use crate::arrays::doubles;
use crate::errors::{exception, from_python, guarded, to_python};

/// The name of every task.
#[pyfunction]
pub fn task_names() -> Vec<&'static str> {
    target_gym::task_names().collect()
}

/// A plant with valid parameters and a scenario. It is immutable; `task()` builds one.
#[pyclass(frozen, eq, hash, module = "target_gym_rs._native")]
pub struct Task(pub target_gym::Task);

impl PartialEq for Task {
    fn eq(&self, other: &Self) -> bool {
        let (a, b) = (&self.0, &other.0);
        a.name() == b.name() && a.params() == b.params() && a.scenario() == b.scenario()
    }
}

impl Hash for Task {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.name().hash(hasher);
    }
}

type Data<'py> = PyResult<Bound<'py, PyAny>>;

#[pymethods]
impl Task {
    #[new]
    #[pyo3(signature = (base, params=None, scenario=None))]
    fn new(
        base: &Bound<PyAny>,
        params: Option<&Bound<PyAny>>,
        scenario: Option<&Bound<PyAny>>,
    ) -> PyResult<Self> {
        let mut task = match base.cast::<Self>() {
            Ok(task) => task.get().0.clone(),
            Err(_) => target_gym::task(base.extract()?).map_err(exception)?,
        };
        if let Some(table) = scenario.filter(|scenario| scenario.is_instance_of::<PyDict>()) {
            let scenario: Scenario = from_python("scenario", table)?;
            task = guarded(|| task.with_scenario(&scenario))?;
        } else if let Some(path) = scenario {
            let path: PathBuf = path.extract()?;
            task = guarded(|| target_gym::under_scenario(&task, &path))?;
        }
        if let Some(params) = params {
            let params: BTreeMap<String, Value> = from_python("params", params)?;
            task = guarded(|| task.with_all(params))?;
        }
        Ok(Self(task))
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        // One scenario holds it all, since a scenario is checked against the parameters.
        let mut scenario = self.0.scenario().clone();
        let set = self.0.params().iter().map(|(spec, value)| (spec.name.to_owned(), value));
        scenario.params = set.filter(|(name, _)| !scenario.randomize.contains_key(name)).collect();
        (self.name(), py.None(), to_python(py, &scenario)?).into_pyobject(py)
    }

    fn __repr__(&self) -> String {
        format!("{:?}", self.0)
    }

    /// Its name, such as `cstr`.
    #[getter]
    fn name(&self) -> &'static str {
        self.0.name()
    }

    /// Its name and version, such as `cstr-v1`.
    #[getter]
    fn id(&self) -> String {
        self.0.id()
    }

    /// One line on what must be controlled.
    #[getter]
    fn summary(&self) -> &'static str {
        self.0.summary()
    }

    /// The steps of a whole episode.
    #[getter]
    fn steps(&self) -> u32 {
        self.0.terms().steps
    }

    /// The plant time that one step covers, s.
    #[getter]
    fn seconds_per_step(&self) -> f64 {
        self.0.terms().seconds_per_step
    }

    /// The value of every parameter.
    #[getter]
    fn params<'py>(&self, py: Python<'py>) -> Data<'py> {
        to_python(py, self.0.params())
    }

    /// Its scenario, less the parameters that it set.
    #[getter]
    fn scenario<'py>(&self, py: Python<'py>) -> Data<'py> {
        to_python(py, self.0.scenario())
    }

    /// The name, unit, meaning, role and usual range of each observation.
    #[getter]
    fn observations<'py>(&self, py: Python<'py>) -> Data<'py> {
        to_python(py, &self.0.observations())
    }

    /// The same for each action.
    #[getter]
    fn actions<'py>(&self, py: Python<'py>) -> Data<'py> {
        to_python(py, &self.0.layout().actions)
    }

    /// The same for each field of the true state, time last.
    #[getter]
    fn state_fields<'py>(&self, py: Python<'py>) -> Data<'py> {
        to_python(py, &self.0.layout().state)
    }

    /// The same for each of a step's noise draws.
    #[getter]
    fn noise<'py>(&self, py: Python<'py>) -> Data<'py> {
        to_python(py, &self.0.layout().noise)
    }

    /// The parts of an observation that is a dictionary.
    #[getter]
    fn leaves<'py>(&self, py: Python<'py>) -> Data<'py> {
        to_python(py, &self.0.leaves())
    }

    /// Every reason for which an episode can end.
    #[getter]
    fn reasons(&self) -> Vec<&str> {
        let trips = (0..self.0.layout().margins.len()).map(Ending::Trip);
        let endings = [Ending::TimeLimit, Ending::NotFinite].into_iter().chain(trips);
        endings.map(|ending| self.0.reason(ending)).collect()
    }

    /// The position of a field in the state. An unknown name is refused, with the nearest.
    fn state_index(&self, name: &str) -> PyResult<usize> {
        target_gym::position("state field", &self.0.layout().state, name).map_err(exception)
    }

    /// The name of each agent of the multi-agent patrol, and the bounds of its part of the joint
    /// observation and of the joint action.
    #[cfg(feature = "aircraft")]
    #[allow(clippy::type_complexity)]
    fn agents(&self) -> PyResult<Vec<(String, (usize, usize), (usize, usize))>> {
        let bounds = |part: std::ops::Range<usize>| (part.start, part.end);
        let agents = guarded(|| target_gym::agents(&self.0))?.into_iter();
        Ok(agents.map(|a| (a.name, bounds(a.observations), bounds(a.actions))).collect())
    }

    /// The derivatives of one step in double precision, the noise at its mean. The columns are the
    /// state, then the action, then the noise.
    fn jacobian<'py>(
        &self,
        state: &Bound<'py, PyAny>,
        action: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let (py, layout) = (state.py(), self.0.layout());
        let state = doubles("the state", state, &[layout.state.len()])?;
        let action = doubles("the action", action, &[layout.actions.len()])?;
        let (state, action) = (state.as_slice()?, action.as_slice()?);
        let jacobian = guarded(|| {
            if let Some(field) = state.iter().position(|value| !value.is_finite()) {
                return Err(Error::not_finite("state field", &layout.state, field));
            }
            let mut exact = Exact::new(&self.0, 0);
            exact.set_state(state)?;
            exact.jacobian(action, &self.0.mean_noise())
        })?;
        let outputs = PyDict::new(py);
        outputs.set_item("state", PyArray2::from_vec2(py, &jacobian.state)?)?;
        outputs.set_item("observation", PyArray2::from_vec2(py, &jacobian.observation)?)?;
        outputs.set_item("reward", PyArray1::from_vec(py, jacobian.reward))?;
        Ok(outputs)
    }
}
