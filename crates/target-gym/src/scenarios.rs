//! The shipped scenarios.

use std::path::Path;

use tg_core::{Error, Result, Scenario, Task};

/// The name of the shipped scenario with realistic instruments and uncertain parameters.
pub const FIELD: &str = "field";

/// The `field` scenario of `task`.
pub fn field_scenario(task: &Task) -> Result<Scenario> {
    let missing = || Error::Invalid(format!("`{}` has no `{FIELD}` scenario", task.name()));
    Scenario::from_toml(
        tg_data::text(&format!("{FIELD}/{}.toml", task.name())).ok_or_else(missing)?,
    )
}

/// `task` under the scenario that a user names: `field`, or else the path of a file.
pub fn under_scenario(task: &Task, scenario: impl AsRef<Path>) -> Result<Task> {
    task.with_scenario(&match scenario.as_ref() {
        name if name.as_os_str() == FIELD => field_scenario(task)?,
        path => Scenario::load(path)?,
    })
}
