//! A 160 MW natural-circulation drum boiler, after Åström and Bell.

mod params;
mod physics;
mod steam;
mod task;
#[cfg(test)]
mod tests;

use tg_core::{Result, Task};

/// The `boiler_drum` task.
pub fn task() -> Result<Task> {
    let summary = "Hold the level and pressure of a drum boiler while the steam draw wanders";
    Task::new::<task::BoilerDrum>("boiler_drum", summary, params::Params::default())
}
