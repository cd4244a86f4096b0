//! Scenarios: other parameters, randomisation, imperfect instruments and the user's own setpoints,
//! for any task. [`Task::with_scenario`](crate::Task::with_scenario) applies one.

mod effects;
mod file;
mod instruments;
mod randomize;
mod setpoint;
mod setpoint_csv;

use std::collections::BTreeMap;

pub(crate) use effects::Draw;
pub use effects::Effects;
pub use instruments::{Actuator, ActuatorModel, Sensor, SensorModel, Spread};
pub(crate) use instruments::{Instruments, Sample};
pub use randomize::{Encoding, Randomize};
use serde::{Deserialize, Serialize};
pub use setpoint::{Interpolation, Setpoint, Sine};

use crate::{ParamSet, Task, Value};

/// What a scenario file holds. Every part may be left out; the default changes nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scenario {
    /// The version of the file's format, if it states one.
    pub format: Option<u32>,
    /// The only task that it may be applied to, if it names one.
    pub task: Option<String>,
    /// The length of an episode.
    pub steps: Option<u32>,
    /// Parameters to set.
    pub params: BTreeMap<String, Value>,
    /// State fields to overwrite at every reset.
    pub initial_state: BTreeMap<String, f64>,
    /// Parameters to draw anew for every episode.
    #[serde(alias = "randomise")]
    pub randomize: BTreeMap<String, Randomize>,
    /// Imperfect sensors, by observation.
    pub sensors: BTreeMap<String, Sensor>,
    /// Imperfect actuators, by action.
    pub actuators: BTreeMap<String, Actuator>,
    /// The user's own setpoints, by the observation that measures the quantity.
    pub setpoints: BTreeMap<String, Setpoint>,
    /// The text it was read from, so that a refusal can name the line. Leave it at its default.
    #[serde(skip)]
    pub origin: file::Origin,
}

impl Scenario {
    /// The version of the file format that this release writes and reads.
    pub const FORMAT: u32 = 1;
    /// The longest sensor or actuator delay, in steps.
    pub const MAX_DELAY: u32 = 1000;
    /// The most points in a setpoint schedule, and the most candidates of a parameter.
    pub const MAX_POINTS: usize = 1_000_000;
    /// The largest setpoint CSV file, in bytes.
    pub const MAX_CSV_BYTES: u64 = 64 << 20;

    /// Takes out its parameters and episode length, and returns those of `task` with them set.
    pub(crate) fn take_params(&mut self, task: &Task) -> crate::Result<ParamSet> {
        if let Some(format) = self.format.take().filter(|&format| format != Self::FORMAT) {
            return Err(
                self.refusal(&["format"], format!("this release cannot read format {format}"))
            );
        }
        if let Some(name) = self.task.take().filter(|name| {
            ![task.name(), &task.id()].iter().any(|own| own.eq_ignore_ascii_case(name))
        }) {
            return Err(
                self.refusal(&["task"], format!("it is for `{name}`, not `{}`", task.name()))
            );
        }
        let mut params = task.params().clone();
        if let Some(steps) = self.steps.take() {
            const NAME: &str = "max_steps_in_episode";
            if self.params.contains_key(NAME) {
                return Err(self.refusal(&["steps"], format!("is also set as `params.{NAME}`")));
            }
            params.set(NAME, steps).map_err(|error| self.refusal(&["steps"], error))?;
        }
        for (name, value) in std::mem::take(&mut self.params) {
            if self.randomize.contains_key(&name) {
                return Err(
                    self.refusal(&["randomize", &name], "cannot be both set and randomised")
                );
            }
            params.set(&name, value).map_err(|error| self.refusal(&["params", &name], error))?;
        }
        Ok(params)
    }
}

/// A refusal of one key within a part of a scenario; empty if the whole part is at fault.
type Refusal = (&'static str, String);

fn refuse_unless(holds: bool, key: &'static str, problem: impl ToString) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err((key, problem.to_string())) }
}

/// Whether `value` is finite in single precision too, which is what the batch runs in.
fn is_finite(value: f64) -> bool {
    (value as f32).is_finite()
}
