//! The baselines as Python objects, and the search for a PID's gains.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Mutex;

use numpy::PyArrayDyn;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use serde_json::json;
use target_gym::baselines::pid::Search;
use target_gym::{Baseline, Batch, Error, ParamSet, Result, Value, check_length};

use crate::arrays::{Floats, array, shape};
use crate::engine::Engine;
use crate::errors::{exclusive, from_python, guarded, interruptible, released, to_python};
use crate::task::Task;

type Boxed = Box<dyn target_gym::Controller + Send>;

/// Which controller to build.
#[derive(Clone)]
pub struct Recipe {
    pub baseline: Baseline,
    /// In place of the PID's shipped ones.
    pub gains: Option<ParamSet>,
}

impl Recipe {
    pub fn build(&self, task: &target_gym::Task, lanes: usize) -> Result<Boxed> {
        match &self.gains {
            Some(gains) => {
                Ok(Box::new(target_gym::pid_design(task)?.controller(task, gains, lanes)?))
            }
            None => self.baseline.controller(task, lanes),
        }
    }
}

/// The shipped gains, with those of a dictionary or a gains file replaced.
fn read_gains(task: &target_gym::Task, given: &Bound<PyAny>) -> PyResult<ParamSet> {
    if !given.is_instance_of::<PyDict>() {
        let path: PathBuf = given.extract()?;
        return guarded(|| target_gym::pid_gains_from(task, &path));
    }
    let given: BTreeMap<String, Value> = from_python("gains", given)?;
    guarded(|| {
        let mut gains = target_gym::pid_gains(task)?;
        given.into_iter().try_for_each(|(name, value)| gains.set(&name, value))?;
        Ok(gains)
    })
}

/// A baseline with its memory, for one environment or for `lanes` of them.
#[pyclass(frozen, module = "target_gym_rs._native")]
pub struct Controller {
    pub task: target_gym::Task,
    pub recipe: Recipe,
    lanes: Option<usize>,
    /// With a plant that never starts, for the controllers that do not look at theirs.
    running: Mutex<(Boxed, Batch)>,
}

#[pymethods]
impl Controller {
    #[new]
    fn new(
        task: &Task,
        name: &str,
        lanes: Option<usize>,
        gains: Option<&Bound<PyAny>>,
    ) -> PyResult<Self> {
        let (task, baseline) = (task.0.clone(), guarded(|| name.parse())?);
        if gains.is_some() && baseline != Baseline::Pid {
            return Err(PyValueError::new_err(format!("gains go with `pid`, not with `{name}`")));
        }
        let gains = gains.map(|gains| read_gains(&task, gains)).transpose()?;
        let (recipe, count) = (Recipe { baseline, gains }, lanes.unwrap_or(1));
        let plant = guarded(|| Batch::new(&task, count))?;
        let running = Mutex::new((guarded(|| recipe.build(&task, count))?, plant));
        Ok(Self { task, recipe, lanes, running })
    }

    /// What results call it. A PID with the user's gains is not the baseline.
    #[getter]
    fn name(&self) -> &'static str {
        if self.recipe.gains.is_some() { "custom-pid" } else { self.recipe.baseline.name() }
    }

    fn act<'py>(
        &self,
        observations: &Bound<'py, PyAny>,
        engine: Option<&Engine>,
    ) -> PyResult<Bound<'py, PyArrayDyn<f32>>> {
        let (py, fields) = (observations.py(), self.task.observations());
        let given = Floats::read("observations", observations, &shape(self.lanes, fields.len()))?;
        let (controller, unstarted) = &mut *exclusive(&self.running)?;
        let running = engine.map(|engine| exclusive(&engine.running)).transpose()?;
        let plant = running.as_ref().map_or(&*unstarted, |running| running.wrapped.batch());
        let (observations, width) = (given.values(), self.task.layout().actions.len());
        let mut actions = vec![0.0; unstarted.lanes() * width];
        let mut decide = || {
            check_length("the environment's lanes", unstarted.lanes(), plant.lanes())?;
            self.check_task(plant.task())?;
            if let Some(index) = observations.iter().position(|value| !value.is_finite()) {
                return Err(Error::not_finite("observation", fields, index));
            }
            match controller.decide(plant, observations, &mut actions) {
                Err(Error::NotReset) if engine.is_none() => Err(Error::Invalid(format!(
                    "`{}` reads the true state: call it with (observation, env)",
                    self.name()
                ))),
                result => result,
            }
        };
        if self.recipe.baseline == Baseline::Pid {
            guarded(decide)
        } else {
            released(py, &mut decide)
        }?;
        array(py, &actions, &shape(self.lanes, width))
    }

    fn reset(&self, mask: Option<Vec<bool>>) -> PyResult<()> {
        let (controller, plant) = &mut *exclusive(&self.running)?;
        let mask = mask.unwrap_or_else(|| vec![true; plant.lanes()]);
        guarded(|| {
            check_length("the mask", plant.lanes(), mask.len())?;
            (0..mask.len()).filter(|&lane| mask[lane]).for_each(|lane| controller.restart(lane));
            Ok(())
        })
    }

    #[getter]
    fn health<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, &exclusive(&self.running)?.0.health())
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let Recipe { baseline, gains } = &self.recipe;
        let task = Task(self.task.clone());
        (task, baseline.name(), self.lanes, to_python(py, gains)?).into_pyobject(py)
    }

    fn __getstate__(&self) -> PyResult<Vec<f64>> {
        Ok(exclusive(&self.running)?.0.save())
    }

    fn __setstate__(&self, memory: Vec<f64>) -> PyResult<()> {
        let controller = &mut exclusive(&self.running)?.0;
        guarded(|| controller.load(&memory))
    }
}

impl Controller {
    /// Refuses another plant than its own. Other parameters are a mismatch that users may want.
    pub fn check_task(&self, task: &target_gym::Task) -> Result<()> {
        match (self.task.name(), task.name()) {
            (own, other) if own == other => Ok(()),
            (own, other) => {
                Err(Error::Invalid(format!("a controller of `{own}` cannot run `{other}`")))
            }
        }
    }
}

/// Searches for the PID gains that suit `task`.
#[pyfunction]
pub fn tune<'py>(
    py: Python<'py>,
    task: &Task,
    start: Option<&Bound<PyAny>>,
    seed: u64,
    episodes: Option<usize>,
    candidates: Option<usize>,
) -> PyResult<Bound<'py, PyAny>> {
    let task = &task.0;
    let start = start.map(|gains| read_gains(task, gains)).transpose()?;
    let tuned = interruptible(py, |interrupt| {
        let design = target_gym::pid_design(task)?;
        let search = Search {
            episodes: episodes.unwrap_or(design.search.episodes),
            candidates: candidates.unwrap_or(design.search.candidates),
            ..design.search
        };
        target_gym::eval::Trials::check_count(search.episodes)?;
        let (start, mut watch) = (start.unwrap_or(design.first_guess()), |_| interrupt.check());
        target_gym::baselines::tune::tune(task, &design, &start, search, seed, &mut watch)
    })?;
    let result = json!({
        "gains": tuned.gains, "before": tuned.before, "after": tuned.after,
        "on_bound": tuned.on_bound,
    });
    to_python(py, &result)
}
