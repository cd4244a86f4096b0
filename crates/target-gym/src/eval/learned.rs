//! Learned results of the registered tasks.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use tg_core::{Error, Result, Task};
use tg_eval::{Fingerprint, Learned, Residual, Store, Studies, Training};

use super::{Suite, recorded};
use crate::{Baseline, pid};

fn pid_fingerprint(task: &Task) -> Result<Fingerprint> {
    Fingerprint::of_law(task, &Baseline::Pid.settings(task)?, &mut pid(task, 1)?)
}

/// Adds a result on the task `name` of `suite` to the store in `folder`, and gives its file.
/// `residual_bound` is the `α` of a policy that acts on top of the PID.
pub fn record_learned(
    folder: &Path,
    suite: Suite,
    name: &str,
    residual_bound: Option<f64>,
    training: Training,
) -> Result<PathBuf> {
    let task = suite.task(name)?;
    let residual = |bound| pid_fingerprint(&task).map(|pid| Residual { bound, pid });
    let residual = residual_bound.map(residual).transpose()?;
    Store::at(folder).add(&Learned::new(&task, suite.name(), residual, training)?)
}

/// Refuses a result whose task has changed since, or for a residual policy whose PID has.
pub fn check_learned(learned: &Learned) -> Result<()> {
    let task = learned.suite.parse::<Suite>()?.task(&learned.task)?;
    let changed = match &learned.residual {
        _ if learned.fingerprint != Fingerprint::of_task(&task)? => "the task",
        Some(residual) if residual.pid != pid_fingerprint(&task)? => "its PID",
        _ => return Ok(()),
    };
    let Training { algorithm, tag, .. } = &learned.training;
    Err(Error::Invalid(format!(
        "the result of {algorithm} (tag `{tag}`) on `{}` is stale: {changed} has changed since",
        learned.task
    )))
}

/// The results in the store in `folder`. It is refused if one is stale: [`Store::all`] and
/// [`check_learned`] tell those from the rest.
pub fn learned_results(folder: &Path) -> Result<Vec<Learned>> {
    let all = Store::at(folder).all()?;
    let mut checked = HashSet::new();
    for learned in &all {
        let pid = learned.residual.as_ref().map(|residual| residual.pid.as_str());
        if checked.insert((&learned.task, &learned.suite, learned.fingerprint.as_str(), pid)) {
            check_learned(learned).map_err(|error| Error::file(folder, error))?;
        }
    }
    Ok(all)
}

/// Those results, summarised over agent seeds and paired with the recorded baselines.
pub fn learned_studies(folder: &Path) -> Result<Studies> {
    let mut studies = Studies::of(learned_results(folder)?, &mut |name, suite| {
        let task = suite.parse::<Suite>()?.task(name)?;
        let line = |&line: &Baseline| Ok((line.name().to_owned(), recorded(&task, line)?));
        Baseline::LINES.iter().map(line).collect()
    })?;
    studies.0.sort_by_key(|study| crate::task_names().position(|name| name == study.task));
    Ok(studies)
}
