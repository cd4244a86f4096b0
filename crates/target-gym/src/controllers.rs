//! The baselines of the registered tasks, with their shipped settings.

use std::path::Path;
use std::str::FromStr;

#[cfg(feature = "mpc")]
use tg_baselines::mpc::{CausalMpc, Guide, Mpc, Planner, Settings};
use tg_baselines::pid::{Design, PidController, gains_from_toml};
use tg_core::files::{MAX_SETTINGS_BYTES, read_text};
use tg_core::{Controller, Error, ParamSet, Result, Task};

use crate::registry::entry;

#[cfg(all(doctest, feature = "process", feature = "mpc"))]
#[doc = include_str!("../../../docs/baselines.md")]
struct Manual;

/// A shipped controller.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Baseline {
    /// The loops that a good plant engineer would commission. It sees observations only.
    Pid,
    /// The task's planner behind an estimator. It sees observations and the nominal parameters.
    #[cfg(feature = "mpc")]
    CausalMpc,
    /// The task's planner, on the true state and parameters. It never sees future noise.
    #[cfg(feature = "mpc")]
    Mpc,
    /// As [`Baseline::Mpc`], always with the QP planner.
    #[cfg(feature = "mpc")]
    QpMpc,
    /// As [`Baseline::Mpc`], always with the gradient planner.
    #[cfg(feature = "mpc")]
    GradientMpc,
    /// As [`Baseline::Mpc`], always with the sampling planner.
    #[cfg(feature = "mpc")]
    SamplingMpc,
}

impl Baseline {
    /// Every one that is compiled in.
    pub const ALL: &[Self] = &[
        Self::Pid,
        #[cfg(feature = "mpc")]
        Self::CausalMpc,
        #[cfg(feature = "mpc")]
        Self::Mpc,
        #[cfg(feature = "mpc")]
        Self::QpMpc,
        #[cfg(feature = "mpc")]
        Self::GradientMpc,
        #[cfg(feature = "mpc")]
        Self::SamplingMpc,
    ];

    /// Those that a policy is compared with: `pid`, `causal-mpc` and `mpc`.
    pub const LINES: &[Self] = Self::ALL.split_at(if cfg!(feature = "mpc") { 3 } else { 1 }).0;

    /// Its name on the command line and in Python.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pid => "pid",
            #[cfg(feature = "mpc")]
            Self::CausalMpc => "causal-mpc",
            #[cfg(feature = "mpc")]
            Self::Mpc => "mpc",
            #[cfg(feature = "mpc")]
            Self::QpMpc => "qp-mpc",
            #[cfg(feature = "mpc")]
            Self::GradientMpc => "gradient-mpc",
            #[cfg(feature = "mpc")]
            Self::SamplingMpc => "sampling-mpc",
        }
    }

    /// The controller, for `lanes` lanes of `task`.
    pub fn controller(self, task: &Task, lanes: usize) -> Result<Box<dyn Controller + Send>> {
        match self {
            Self::Pid => Ok(Box::new(pid(task, lanes)?)),
            #[cfg(feature = "mpc")]
            _ => self.planning_with(task, mpc_settings(task)?, lanes),
        }
    }

    /// The controller with other planner settings than the shipped ones. The PID has none.
    #[cfg(feature = "mpc")]
    pub fn planning_with(
        self,
        task: &Task,
        settings: Settings,
        lanes: usize,
    ) -> Result<Box<dyn Controller + Send>> {
        let guide = Guide::new(&pid_design(task)?, task, &pid_gains(task)?)?;
        let settings = match self {
            Self::Pid => return Err(Error::Invalid("`pid` has no planner settings".to_owned())),
            Self::CausalMpc => {
                return Ok(Box::new(CausalMpc::new(task, &settings, Some(&guide), lanes)?));
            }
            Self::Mpc => settings,
            Self::QpMpc => settings.with_planner(Planner::Qp),
            Self::GradientMpc => settings.with_planner(Planner::Gradient),
            Self::SamplingMpc => settings.with_planner(Planner::Sampling),
        };
        Ok(Box::new(Mpc::new(task, &settings, Some(&guide), lanes)?))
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

/// The shipped planner settings of `task`. A task that has none yet has the defaults.
#[cfg(feature = "mpc")]
pub fn mpc_settings(task: &Task) -> Result<Settings> {
    let (defaults, path) = (Settings::default(), format!("planners/{}.toml", task.name()));
    match tg_data::text(&path) {
        Some(text) => defaults.with_toml(task.name(), text).map_err(|e| Error::file(path, e)),
        None => Ok(defaults),
    }
}

/// The shipped planner settings of `task`, with those that the file at `path` names replaced.
#[cfg(feature = "mpc")]
pub fn mpc_settings_from(task: &Task, path: &Path) -> Result<Settings> {
    let text = read_text(path, MAX_SETTINGS_BYTES)?;
    mpc_settings(task)?.with_toml(task.name(), &text).map_err(|error| Error::file(path, error))
}
