//! Reading what `data/reference/export.py` writes.

mod differences;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
pub use differences::Differences;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use target_gym::{Role, Task};

/// Numbers by their flat names, such as `lead.z` and `T_wall[3]`.
#[derive(Debug, Default, serde::Deserialize)]
#[serde(from = "Value")]
pub struct Named(pub HashMap<String, f64>);

impl From<Value> for Named {
    fn from(tree: Value) -> Self {
        let mut named = Self::default();
        named.add(String::new(), &tree);
        named
    }
}

impl Named {
    fn add(&mut self, name: String, value: &Value) {
        match value {
            Value::Object(fields) => fields.iter().for_each(|(field, value)| {
                self.add(format!("{name}.{field}").trim_start_matches('.').to_owned(), value);
            }),
            Value::Array(items) => {
                items
                    .iter()
                    .enumerate()
                    .for_each(|(i, item)| self.add(format!("{name}[{i}]"), item));
            }
            _ => drop(self.0.insert(name, value.as_f64().unwrap_or(f64::NAN))),
        }
    }

    /// The number `name`, or NaN.
    pub fn get(&self, name: &str) -> f64 {
        self.0.get(name).copied().unwrap_or(f64::NAN)
    }
}

/// The JSON files of `folder`, in order, or only those of the `tasks` named.
pub fn files(folder: &Path, tasks: &[String]) -> Result<Vec<PathBuf>> {
    if !tasks.is_empty() {
        return Ok(tasks.iter().map(|task| folder.join(format!("{task}.json"))).collect());
    }
    let entries = std::fs::read_dir(folder).with_context(|| folder.display().to_string())?;
    let mut files = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    ensure!(!files.is_empty(), "{} holds no JSON file", folder.display());
    files.sort();
    Ok(files)
}

pub fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let text = target_gym::files::read_text(path, 1 << 30)?;
    serde_json::from_str(&text).with_context(|| path.display().to_string())
}

/// Our task `name` under the reference's `params`.
pub fn task_under(name: &str, params: &Map<String, Value>) -> Result<Task> {
    let (task, differences) = (target_gym::task(name)?, Differences::of(name));
    let mut changes = Vec::new();
    for (name, value) in params {
        if differences.dead_parameters.contains(&name.as_str()) {
            continue;
        }
        changes.push(match (name.as_str(), value.as_f64()) {
            ("max_steps_in_episode", Some(ticks)) => {
                (name, (ticks / differences.ticks_per_step).into())
            }
            _ => (name, serde_json::from_value(value.clone()).with_context(|| name.clone())?),
        });
    }
    Ok(task.with_all(changes)?)
}

/// Our state for the reference's, time last. Fields that only we keep are taken from `own`.
pub fn state_of(task: &Task, theirs: &Named, own: &[f64]) -> Result<Vec<f64>> {
    let differences = Differences::of(task.name());
    let value = |(field, &own): (&target_gym::Field, &f64)| match theirs.0.get(&field.name) {
        Some(ticks) if field.name == "time" => Ok((ticks / differences.ticks_per_step).ceil()),
        Some(&value) => Ok(value),
        None if field.role == Role::Derived => Ok(own),
        None => bail!("the reference has no state field `{}`", field.name),
    };
    task.layout().state.iter().zip(own).map(value).collect()
}

/// The draws that we take: the first of those that the reference makes.
pub fn noise_of(task: &Task, draws: &[f64]) -> Result<Vec<f64>> {
    if draws.is_empty() && !task.is_noisy() {
        return Ok(task.mean_noise());
    }
    let needed = task.layout().noise.len();
    Ok(draws
        .get(..needed)
        .with_context(|| format!("a step has fewer than {needed} draws"))?
        .to_vec())
}
