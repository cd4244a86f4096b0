//! The arguments that several commands share.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use target_gym::eval::{OnStatus, Trials, evaluate_parallel};
use target_gym::files::{MAX_SETTINGS_BYTES, read_text};
use target_gym::{Baseline, Controller, Error, Task, Value};

/// Changes to a task.
#[derive(clap::Args)]
pub struct Changes {
    /// Change a parameter, such as `q=102` or `target_CA_range=[0.85,0.9]`. May be repeated.
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = assignment)]
    assignments: Vec<(String, Value)>,
    /// Change parameters by the `name = value` lines of a TOML file. `--set` goes over it.
    #[arg(long, value_name = "FILE")]
    params: Option<PathBuf>,
    /// Apply a scenario file, or `field` for the shipped one. `--params` and `--set` go over it.
    #[arg(long, value_name = "FILE")]
    scenario: Option<PathBuf>,
}

fn assignment(text: &str) -> Result<(String, Value)> {
    let (name, value) = text.split_once('=').context("expected NAME=VALUE")?;
    Ok((name.trim().to_owned(), value.parse()?))
}

impl Changes {
    /// The task `name`, changed.
    pub fn task(&self, name: &str) -> Result<Task> {
        let mut task = target_gym::task(name)?;
        if let Some(scenario) = &self.scenario {
            task = target_gym::under_scenario(&task, scenario).with_context(|| task.name())?;
        }
        let mut params = task.params().clone();
        if let Some(path) = &self.params {
            params
                .apply_toml(&read_text(path, MAX_SETTINGS_BYTES)?)
                .map_err(|e| Error::file(path, e))?;
        }
        let from_file = params.iter().map(|(spec, value)| (spec.name, value));
        let assigned = self.assignments.iter().map(|(name, value)| (name.as_str(), *value));
        task.with_all(from_file.chain(assigned)).with_context(|| task.name())
    }

    /// The tasks `names`, or every task if there are none, changed.
    pub fn tasks(&self, names: &[String]) -> Result<Vec<Task>> {
        match names {
            [] => target_gym::task_names().map(|name| self.task(name)).collect(),
            _ => names.iter().map(|name| self.task(name)).collect(),
        }
    }
}

/// A choice of controller.
#[derive(clap::Args)]
pub struct Control {
    /// The controller.
    #[arg(long, short, default_value = "pid", value_name = "NAME")]
    pub controller: Baseline,
    /// PID gains from `tg tune`, in place of the shipped ones.
    #[arg(long, value_name = "FILE")]
    pub gains: Option<PathBuf>,
    /// A file of MPC settings, which replace the shipped ones that it names.
    #[arg(long, value_name = "FILE", conflicts_with = "gains")]
    pub settings: Option<PathBuf>,
}

impl Control {
    /// What results call it. One with the user's gains or settings is not the baseline.
    pub fn name(&self) -> &'static str {
        match (&self.gains, &self.settings) {
            (Some(_), _) => "custom-pid",
            (_, Some(_)) => "custom-mpc",
            _ => self.controller.name(),
        }
    }

    /// Runs these episodes of `task`, on every core.
    pub fn evaluate(&self, task: &Task, seeds: &[u64], on_status: OnStatus) -> Result<Trials> {
        let build = |lanes| self.build(task, lanes).map_err(|e| Error::Invalid(format!("{e:#}")));
        Ok(evaluate_parallel(task, seeds, &build, self.controller.lanes(), on_status)?)
    }

    /// The controller, for `lanes` lanes of `task`.
    pub fn build(&self, task: &Task, lanes: usize) -> Result<Box<dyn Controller + Send>> {
        if let Some(path) = &self.settings {
            let settings = target_gym::mpc_settings_from(task, path)?;
            return Ok(self.controller.planning_with(task, settings, lanes)?);
        }
        let Some(path) = &self.gains else { return Ok(self.controller.controller(task, lanes)?) };
        ensure!(self.controller == Baseline::Pid, "--gains goes with --controller pid");
        let gains = target_gym::pid_gains_from(task, path)?;
        Ok(Box::new(target_gym::pid_design(task)?.controller(task, &gains, lanes)?))
    }
}
