//! A run on disk: a folder with `run.json`, `episodes.csv` and `trajectory.csv`.
//!
//! Both directions stream, so memory does not grow with the run.

mod read;
mod write;

use std::collections::BTreeMap;

pub use read::{Frames, Run, SavedEpisode};
use serde::{Deserialize, Serialize};
use tg_core::scenario::Scenario;
use tg_core::{Field, Result, Task, Value};
pub use write::Writer;

use crate::Fingerprint;

const MANIFEST: &str = "run.json";
const EPISODES: &str = "episodes.csv";
const TRAJECTORY: &str = "trajectory.csv";

/// What was run: the contents of `run.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    format: u32,
    /// The task's id.
    pub task: String,
    /// What the controller is called.
    pub controller: String,
    /// The task's fingerprint.
    pub fingerprint: Fingerprint,
    /// Every parameter.
    pub params: BTreeMap<String, Value>,
    /// The rest of its scenario, with any setpoint files read in.
    pub scenario: Scenario,
}

impl Manifest {
    /// The version of the three files' layout.
    pub const FORMAT: u32 = 1;
    /// The largest that is read, in bytes. It may hold long setpoint schedules.
    const MAX_BYTES: u64 = 256 << 20;

    fn new(task: &Task, controller: &str) -> Result<Self> {
        Ok(Self {
            format: Self::FORMAT,
            task: task.id(),
            controller: controller.to_owned(),
            fingerprint: Fingerprint::of_task(task)?,
            params: task.params().iter().map(|(spec, v)| (spec.name.to_owned(), v)).collect(),
            scenario: task.scenario().clone(),
        })
    }

    /// The task that was run, given the one of the same name as it is shipped.
    pub fn restore(&self, shipped: &Task) -> Result<Task> {
        let params = self.params.iter().map(|(name, &value)| (name, value));
        shipped.with_all(params)?.with_scenario(&self.scenario)
    }
}

/// The plant at the start of an episode or at the end of a step, with the bits that it had.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Frame {
    /// The step, counted from 1; 0 at the start.
    pub step: u32,
    /// The step's action, clipped to ±1. Empty at the start, and on a step that a fault prevented.
    pub action: Vec<f32>,
    /// The step's reward, where there is an action.
    pub reward: Option<f32>,
    /// What the reward was paid on, where there is an action.
    pub residuals: Vec<f32>,
    /// What the controller saw next.
    pub observation: Vec<f32>,
    /// The true state, time last.
    pub state: Vec<f32>,
}

fn heading(name: &str, unit: &str) -> String {
    if unit.is_empty() { name.to_owned() } else { format!("{name} ({unit})") }
}

fn headings(group: &str, fields: &[Field]) -> Vec<String> {
    fields.iter().map(|field| heading(&format!("{group}.{}", field.name), field.unit)).collect()
}

/// The parameters that `task` draws for each episode, with their headings.
fn drawn_headings(task: &Task) -> Result<Vec<(&'static str, String)>> {
    let unit = |name| task.params().spec(name).map(|spec| spec.unit);
    let names = task.effects().randomized().map(|(name, _)| name);
    names.map(|name| Ok((name, heading(&format!("drawn.{name}"), unit(name)?)))).collect()
}

/// A spreadsheet takes a cell that starts with one of these for a formula, or drops the mark.
const NOT_PLAIN: [char; 7] = ['=', '+', '-', '@', '\t', '\r', '\''];
