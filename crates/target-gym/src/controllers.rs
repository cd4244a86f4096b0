//! The baselines of the registered tasks, with their shipped settings.

use std::path::Path;
use std::str::FromStr;

use tg_baselines::pid::{Design, PidController, gains_from_toml};
use tg_core::files::{MAX_SETTINGS_BYTES, read_text};
use tg_core::{Controller, Error, ParamSet, Result, Task};

use crate::registry::entry;

/// A shipped controller.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Baseline {
    /// The loops that a good plant engineer would commission. It sees observations only.
    Pid,
}

impl Baseline {
    /// Every one that is compiled in.
    pub const ALL: &[Self] = &[Self::Pid];

    /// Its name on the command line and in Python.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pid => "pid",
        }
    }

    /// The controller, for `lanes` lanes of `task`.
    pub fn controller(self, task: &Task, lanes: usize) -> Result<Box<dyn Controller + Send>> {
        match self {
            Self::Pid => Ok(Box::new(pid(task, lanes)?)),
        }
    }
}

impl FromStr for Baseline {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = Self::ALL.iter().find(|baseline| baseline.name() == name).copied();
        found.ok_or_else(|| Error::unknown("controller", name, Self::ALL.iter().map(|b| b.name())))
    }
}

/// The PID of `task` with its shipped gains, for `lanes` lanes.
pub fn pid(task: &Task, lanes: usize) -> Result<PidController> {
    pid_design(task)?.controller(task, &pid_gains(task)?, lanes)
}

/// The loop structure of `task`.
pub fn pid_design(task: &Task) -> Result<Design> {
    #[cfg(feature = "aircraft")]
    if task.name() == crate::multi_agent::NAME {
        return crate::multi_agent::pid_design(task);
    }
    Ok(entry(task.name())?.pid)
}

/// The shipped gains of `task`: those tuned for its `field` scenario if it has an imperfect sensor
/// or actuator, and otherwise the nominal ones. A task not yet tuned has its first guess.
pub fn pid_gains(task: &Task) -> Result<ParamSet> {
    let (guess, effects) = (pid_design(task)?.first_guess(), task.effects());
    let perfect = effects.sensors().is_empty() && effects.actuators().is_empty();
    let path = format!("gains/{}{}.toml", if perfect { "" } else { "field/" }, task.name());
    match tg_data::text(&path) {
        Some(text) => gains_from_toml(task.name(), &guess, text).map_err(|e| Error::file(path, e)),
        None => Ok(guess),
    }
}

/// The shipped gains of `task`, with those that the gains file at `path` names replaced.
pub fn pid_gains_from(task: &Task, path: &Path) -> Result<ParamSet> {
    let text = read_text(path, MAX_SETTINGS_BYTES)?;
    gains_from_toml(task.name(), &pid_gains(task)?, &text).map_err(|error| Error::file(path, error))
}
