//! The store of learned policies' results.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tg_core::files::{read_text, write_atomically};
use tg_core::{Error, Result, Task};

use crate::stored::{from_json, invalid};
use crate::{Fingerprint, Trials};

/// The largest stored result, in bytes.
const MAX_BYTES: u64 = 4 << 20;

/// One training run's result, as its author reports it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Training {
    /// The algorithm, such as `PPO`.
    pub algorithm: String,
    /// The library that implements it, with its version.
    pub library: String,
    /// The author's own label for the study.
    pub tag: String,
    /// The seed of the training run.
    pub agent_seed: u64,
    /// The environment steps that it trained on.
    pub training_steps: u64,
    /// The wall time of the training, s.
    pub wall_seconds: f64,
    /// The length of the episodes that it was scored on.
    pub episode_steps: u32,
    /// Its returns on the first scored seeds, in their order.
    pub returns: Vec<f64>,
    /// How many of those episodes tripped.
    pub trips: usize,
    /// How many of them were policy faults.
    pub policy_faults: usize,
    /// The agent's configuration. It is kept as given, and is no part of any fingerprint.
    pub config: serde_json::Value,
}

/// What a residual policy adds its actions to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Residual {
    /// The `α` of `clip(PID + α·a)`.
    pub bound: f64,
    /// [`Fingerprint::of_law`] of the PID.
    pub pid: Fingerprint,
}

/// A training run's result, tied to the task as it was.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Learned {
    format: u32,
    /// The task's name.
    pub task: String,
    /// The task's version.
    pub version: u32,
    /// The suite that the task was taken from.
    pub suite: String,
    /// The task's fingerprint.
    pub fingerprint: Fingerprint,
    /// None for a policy that was learned from scratch.
    pub residual: Option<Residual>,
    /// What was reported.
    #[serde(flatten)]
    pub training: Training,
}

impl Learned {
    /// The version of its layout.
    pub const FORMAT: u32 = 1;

    /// Ties `training` to `task`, if it can be a result of that task.
    pub fn new(
        task: &Task,
        suite: &str,
        residual: Option<Residual>,
        training: Training,
    ) -> Result<Self> {
        let (name, steps, given) = (task.name(), task.terms().steps, training.episode_steps);
        if given != steps {
            return Err(invalid(format!("an episode of `{name}` has {steps} steps, not {given}")));
        }
        let learned = Self {
            format: Self::FORMAT,
            task: name.to_owned(),
            version: Task::VERSION,
            suite: suite.to_owned(),
            fingerprint: Fingerprint::of_task(task)?,
            residual,
            training,
        };
        learned.check()?;
        Ok(learned)
    }

    /// Reads one stored result.
    pub fn from_json(text: &str) -> Result<Self> {
        let learned: Self = from_json("learned-result", Self::FORMAT, text)?;
        learned.check()?;
        Ok(learned)
    }

    fn check(&self) -> Result<()> {
        let Training { algorithm, wall_seconds, episode_steps, returns, .. } = &self.training;
        Trials::check_count(returns.len())?;
        let possible = 0.0..=f64::from(*episode_steps);
        let failed = self.training.trips.saturating_add(self.training.policy_faults);
        let bound = self.residual.as_ref().map_or(1.0, |residual| residual.bound);
        let problem = if let Some(at) = returns.iter().position(|r| !possible.contains(r)) {
            format!("return {at} is {}, not a number from 0 to {episode_steps}", returns[at])
        } else if failed > returns.len() {
            format!("{failed} trips and policy faults are more than its {} episodes", returns.len())
        } else if algorithm.trim().is_empty() {
            "the algorithm has no name".to_owned()
        } else if !(0.0..f64::INFINITY).contains(wall_seconds) {
            format!("the wall time must be finite and not negative, not {wall_seconds}")
        } else if !(bound > 0.0 && bound.is_finite()) {
            format!("the residual's bound must be finite and positive, not {bound}")
        } else {
            return Ok(());
        };
        Err(Error::Invalid(problem))
    }

    /// Each episode's return over its length.
    pub fn rewards_per_step(&self) -> Vec<f64> {
        let Training { returns, episode_steps, .. } = &self.training;
        returns.iter().map(|total| total / f64::from(*episode_steps)).collect()
    }
}

/// A folder of results. Each is a file named after its contents, so writers need no lock and
/// cannot overwrite one another, and stores merge by copying.
#[derive(Clone, Debug)]
pub struct Store {
    folder: PathBuf,
}

impl Store {
    /// The store in `folder`, which is made when the first result is added.
    pub fn at(folder: impl AsRef<Path>) -> Self {
        Self { folder: folder.as_ref().to_owned() }
    }

    /// Adds a result and gives its file. Adding the same one again changes nothing.
    pub fn add(&self, learned: &Learned) -> Result<PathBuf> {
        learned.check()?;
        let text = serde_json::to_string(learned).map_err(invalid)? + "\n";
        if text.len() as u64 > MAX_BYTES {
            return Err(invalid(format!(
                "the result is larger than the limit of {MAX_BYTES} bytes"
            )));
        }
        let task = learned.task.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let name = format!("{task}-{:.16}.json", Fingerprint::of_text(&text).as_str());
        std::fs::create_dir_all(&self.folder).map_err(|error| Error::file(&self.folder, error))?;
        let path = self.folder.join(name);
        write_atomically(&path, text)?;
        Ok(path)
    }

    /// Every result, current or not, in the order of the files' names. A folder that has not
    /// been made yet holds none.
    pub fn all(&self) -> Result<Vec<Learned>> {
        let entries = match std::fs::read_dir(&self.folder) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.and_then(|list| list.map(|entry| Ok(entry?.path())).collect()),
        };
        let mut paths: Vec<PathBuf> = entries.map_err(|error| Error::file(&self.folder, error))?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
        paths.sort();
        let read = |path: &PathBuf| {
            Learned::from_json(&read_text(path, MAX_BYTES)?).map_err(|e| Error::file(path, e))
        };
        paths.iter().map(read).collect()
    }
}
