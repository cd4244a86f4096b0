//! One heated zone of a heavy building, after EN ISO 13790, with a lagging radiator.

mod params;
mod physics;
mod schedule;
mod task;
#[cfg(test)]
mod tests;

use tg_core::{Result, Task};

/// The `hvac` task.
pub fn task() -> Result<Task> {
    let summary = "Keep a heated building on its day and night temperatures";
    Task::new::<task::Hvac>("hvac", summary, params::Params::default())
}
