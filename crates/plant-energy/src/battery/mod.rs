//! A 1 MW, 1.69 MWh lithium-ion pack that follows a dispatch request.

mod params;
mod physics;
mod task;
#[cfg(test)]
mod tests;

use tg_core::{Result, Task};

/// The `battery` task.
pub fn task() -> Result<Task> {
    let summary = "Follow a grid dispatch request with a lithium-ion battery";
    Task::new::<task::Battery>("battery", summary, params::Params::default())
}
