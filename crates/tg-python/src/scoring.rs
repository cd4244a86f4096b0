//! Scores, groups and records, as plain data.

use std::path::PathBuf;

use pyo3::exceptions::{PyException, PyValueError};
use pyo3::prelude::*;
use target_gym::eval::{
    Group, Grouping, RECORDED_EPISODES, Score, Scores, Scoring, Trials, evaluate, evaluate_parallel,
};
use target_gym::{Baseline, Error, Policy, Result, SeedSet, WrappedPolicy};

use crate::arrays::{Floats, array};
use crate::controller::Controller;
use crate::engine::wrappers;
use crate::errors::{Interrupt, from_python, guarded, interruptible, released, to_python};
use crate::task::Task;

type Data<'py> = PyResult<Bound<'py, PyAny>>;

/// A policy in Python, as `scoring.py` describes it.
#[derive(FromPyObject)]
pub struct Learner {
    /// Takes the observations, and whether they are the first of their episodes.
    act: Py<PyAny>,
    /// Is told of each exception.
    report: Py<PyAny>,
    lanes: usize,
    scale: bool,
    residual: Option<f32>,
}

/// A [`Learner`] at work. It is only ever called on the thread that Python called in from.
struct Calls<'a> {
    learner: &'a Learner,
    interrupt: &'a Interrupt,
    starting: bool,
}

impl Learner {
    fn policy<'a>(
        &'a self,
        task: &target_gym::Task,
        interrupt: &'a Interrupt,
    ) -> Result<WrappedPolicy<Calls<'a>>> {
        Trials::check_count(self.lanes)?;
        let calls = Calls { learner: self, interrupt, starting: true };
        Ok(WrappedPolicy::new(calls, wrappers(task, self.lanes, self.scale, self.residual)?))
    }
}

impl Calls<'_> {
    fn call(&mut self, py: Python, observations: &[f32], actions: &mut [f32]) -> PyResult<()> {
        let (lanes, starting) = (self.learner.lanes, std::mem::take(&mut self.starting));
        let observations = array(py, observations, &[lanes, observations.len() / lanes])?;
        let chosen = self.learner.act.bind(py).call1((observations, starting))?;
        let chosen = Floats::read("the actions", &chosen, &[lanes, actions.len() / lanes])?;
        actions.copy_from_slice(chosen.values());
        Ok(())
    }
}

impl Policy for Calls<'_> {
    fn reset(&mut self, _: usize) {
        self.starting = true;
    }

    fn act(&mut self, observations: &[f32], actions: &mut [f32]) -> Result<()> {
        Python::attach(|py| {
            let Err(error) = self.call(py, observations, actions) else { return Ok(()) };
            let reason = error.to_string();
            // Ctrl-C and `sys.exit` are not the policy's failures.
            let reported = match error.is_instance_of::<PyException>(py) {
                true => self.learner.report.call1(py, (error.into_value(py),)),
                false => Err(error),
            };
            let Err(error) = reported else { return Err(Error::Policy(reason)) };
            self.interrupt.raise(error);
            Err(Error::Cancelled)
        })
    }
}

/// The first `count` seeds of a set.
#[pyfunction]
pub fn episode_seeds(set: &str, count: Option<usize>) -> PyResult<Vec<u64>> {
    let seed_set = match set {
        "scored" => SeedSet::Scored,
        "validation" => SeedSet::Validation,
        "tuning" => SeedSet::Tuning,
        _ => {
            let known = "`scored`, `validation` or `tuning`";
            return Err(PyValueError::new_err(format!("a seed set is {known}, not `{set}`")));
        }
    };
    let episodes = count.unwrap_or(RECORDED_EPISODES);
    guarded(|| Scoring { episodes, seed_set, ..Scoring::default() }.seeds())
}

/// Runs a [`Controller`] or a [`Learner`] on these episodes.
#[pyfunction]
pub fn run_episodes<'py>(task: &Task, policy: &Bound<'py, PyAny>, seeds: Vec<u64>) -> Data<'py> {
    let (py, task) = (policy.py(), &task.0);
    let trials = if let Ok(controller) = policy.cast::<Controller>() {
        let controller = controller.get();
        interruptible(py, |interrupt| {
            controller.check_task(task)?;
            let build = |lanes| controller.recipe.build(&controller.task, lanes);
            let lanes = controller.recipe.baseline.lanes();
            evaluate_parallel(task, &seeds, &build, lanes, &mut |_| interrupt.check())
        })
    } else {
        let learner: Learner = policy.extract()?;
        interruptible(py, |interrupt| {
            let mut policy = learner.policy(task, interrupt)?;
            evaluate(task, &seeds, &mut policy, learner.lanes, &mut |_| interrupt.check())
        })
    };
    to_python(py, &trials?)
}

/// The score of episodes that were run in pieces.
#[pyfunction]
pub fn combine<'py>(
    task: &Task,
    name: &str,
    pieces: &Bound<'py, PyAny>,
    against: Option<Vec<String>>,
) -> Data<'py> {
    let (py, pieces): (_, Vec<Trials>) = (pieces.py(), from_python("episodes", pieces)?);
    let score = interruptible(py, |interrupt| {
        let mut scoring = Scoring::default();
        if let Some(names) = against {
            scoring.against = names.iter().map(|name| name.parse()).collect::<Result<_>>()?;
        }
        scoring.trials(&task.0, name, Trials::combine(pieces)?, &mut |_| interrupt.check())
    })?;
    to_python(py, &score)
}

/// The shipped record of a baseline.
#[pyfunction]
pub fn recorded<'py>(py: Python<'py>, task: &Task, baseline: &str) -> Data<'py> {
    let quote = || target_gym::eval::recorded(&task.0, baseline.parse::<Baseline>()?);
    to_python(py, &released(py, quote)?)
}

/// A score as a table.
#[pyfunction]
pub fn score_table(score: &Bound<PyAny>) -> PyResult<String> {
    Ok(from_python::<Score>("score", score)?.to_string())
}

/// The returns behind a score and its baselines', as a PNG file.
#[pyfunction]
pub fn score_plot(score: &Bound<PyAny>) -> PyResult<Vec<u8>> {
    let score: Score = from_python("score", score)?;
    guarded(|| target_gym::media::score_plot(&score)?.png())
}

/// The scores of several tasks as one table.
#[pyfunction]
pub fn suite_table(scores: &Bound<PyAny>) -> PyResult<String> {
    let scores = Scores(from_python("scores", scores)?);
    guarded(|| Ok(scores.to_string()))
}

/// Runs one episode once in each of the learner's lanes.
#[pyfunction]
pub fn group<'py>(
    task: &Task,
    learner: Learner,
    seed: u64,
    min_usable: usize,
    normalise: &Bound<'py, PyAny>,
) -> Data<'py> {
    let (py, task, size) = (normalise.py(), &task.0, learner.lanes);
    let grouping = Grouping { size, min_usable, normalise: from_python("normalise", normalise)? };
    let group = interruptible(py, |interrupt| {
        let mut policy = learner.policy(task, interrupt)?;
        Group::run(task, seed, grouping, &mut policy, size, &mut |_| interrupt.check())
    })?;
    to_python(py, &group)
}

/// Adds a result to the store in `folder`, and gives its file.
#[pyfunction]
pub fn record_learned(
    folder: PathBuf,
    trials: &Bound<PyAny>,
    suite: &str,
    residual: Option<f64>,
    training: &Bound<PyAny>,
) -> PyResult<PathBuf> {
    let (trials, training): (Trials, _) =
        (from_python("episodes", trials)?, from_python("training", training)?);
    guarded(|| {
        let suite: target_gym::eval::Suite = suite.parse()?;
        trials.check_task(&suite.task(&trials.task)?)?;
        if trials.seeds() != SeedSet::Scored.first(trials.episodes.len()) {
            return Err(Error::Invalid("only a score on the scored seeds is stored".to_owned()));
        }
        target_gym::eval::record_learned(&folder, suite, &trials.task, residual, training)
    })
}

/// The results in the store in `folder`.
#[pyfunction]
pub fn learned_results(py: Python<'_>, folder: PathBuf) -> Data<'_> {
    to_python(py, &released(py, || target_gym::eval::learned_results(&folder))?)
}

/// Those results, summarised over agent seeds.
#[pyfunction]
pub fn learned_studies(py: Python<'_>, folder: PathBuf) -> Data<'_> {
    to_python(py, &released(py, || target_gym::eval::learned_studies(&folder))?)
}
