//! A stirred tank in which caustic neutralises an acid, under a wandering flow of buffer.

mod chemistry;
mod params;
mod physics;
mod task;
#[cfg(test)]
mod tests;

use tg_core::{Result, Task};

/// The `ph_neutralization` task.
pub fn task() -> Result<Task> {
    let summary = "Hold the outlet pH of a neutralisation tank whose buffering is hidden";
    Task::new::<task::Neutralization>("ph_neutralization", summary, params::Params::default())
}
