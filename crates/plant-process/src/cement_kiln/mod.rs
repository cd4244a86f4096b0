//! A dry-process rotary cement kiln, in zones from the feed end to the burner.

mod decay;
mod params;
mod physics;
mod steady;
mod step;
mod task;
#[cfg(test)]
mod tests;

use tg_core::{Result, Task};

/// The `cement_kiln` task.
pub fn task() -> Result<Task> {
    let summary = "Hold the free lime in the clinker of a rotary cement kiln";
    Task::new::<task::CementKiln>("cement_kiln", summary, params::Params::default())
}
