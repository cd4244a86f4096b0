//! Running, fingerprinting and quoting the baselines.

use serde_json::json;
use tg_core::{Error, Result, SeedSet, Task};
use tg_eval::{
    Absence, Fingerprint, OnStatus, Probe, Recorded, TaskRecords, Trials, evaluate_parallel,
};

use super::Suite;
use crate::{Baseline, pid_gains};

/// The scored episodes in a record, and in a score by default.
pub const RECORDED_EPISODES: usize = 32;

impl Baseline {
    /// The episodes that it runs side by side. Planners take one at a time, so that the cores
    /// share the work evenly and each episode has its own solver health.
    pub fn lanes(self) -> usize {
        if self == Self::Pid { 256 } else { 1 }
    }

    /// Every score checks every record, so a planner's probe is a few decisions.
    fn probe(self) -> Probe {
        match self == Self::Pid {
            true => Probe { lanes: 4, steps: 2000 },
            false => Probe { lanes: 1, steps: 3 },
        }
    }

    /// Its shipped settings for `task`, and those of any controller that it uses.
    pub fn settings(self, task: &Task) -> Result<serde_json::Value> {
        match self {
            Self::Pid => Ok(json!({"pid": pid_gains(task)?})),
            #[cfg(feature = "mpc")]
            _ => Ok(json!({"pid": pid_gains(task)?, "planners": crate::mpc_settings(task)?})),
        }
    }

    /// What a record of it on `task` must have to be current.
    pub fn fingerprint(self, task: &Task) -> Result<Fingerprint> {
        let (probe, settings) = (self.probe(), self.settings(task)?);
        let mut controller = self.controller(task, probe.lanes)?;
        Fingerprint::of_controller(task, &settings, &mut *controller, probe)
    }

    /// Runs it on these episodes of `task`, on every core.
    pub fn evaluate(self, task: &Task, seeds: &[u64], on_status: OnStatus) -> Result<Trials> {
        let build = |lanes| self.controller(task, lanes);
        evaluate_parallel(task, seeds, &build, self.lanes(), on_status)
    }

    /// Runs it on the scored episodes of `task`, for a record.
    pub fn record(self, task: &Task, on_status: OnStatus) -> Result<Recorded> {
        Ok(Recorded {
            fingerprint: self.fingerprint(task)?,
            settings: self.settings(task)?,
            trials: self.evaluate(task, &SeedSet::Scored.first(RECORDED_EPISODES), on_status)?,
        })
    }
}

impl Suite {
    /// The shipped records of the task `name`, current or not.
    pub(super) fn records(self, name: &str) -> Result<TaskRecords> {
        let path = self.record_path(name);
        let records = tg_data::text(&path).map(TaskRecords::from_json).transpose();
        Ok(records.map_err(|error| Error::file(path, error))?.unwrap_or_default())
    }
}

/// The episodes of `baseline` in `records` of `task`, or why they cannot be quoted.
pub(super) fn quote(
    records: &TaskRecords,
    task: &Task,
    baseline: Baseline,
) -> Result<Result<Trials, Absence>> {
    let record = records.current(baseline.name(), || baseline.fingerprint(task))?;
    Ok(record.map(|record| record.trials.clone()))
}

/// The shipped record of `baseline` on `task`. One that is missing or stale is refused, as is a
/// task that has been changed.
pub fn recorded(task: &Task, baseline: Baseline) -> Result<Trials> {
    let (name, controller) = (task.name(), baseline.name());
    let suite = Suite::of(task)?.ok_or_else(|| {
        Error::Invalid(format!("`{name}` is not set as it is shipped, so no record applies to it"))
    })?;
    quote(&suite.records(name)?, task, baseline)?.map_err(|absence| {
        Error::Invalid(format!(
            "`{controller}` on `{name}` is {absence}: run `cargo xtask record-baselines {name}`"
        ))
    })
}
