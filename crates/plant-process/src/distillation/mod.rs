//! Skogestad's Column A: binary distillation over 41 stages. Its unit of time is the minute.

mod params;
mod physics;
mod steady;
mod task;
#[cfg(test)]
mod tests;

use tg_core::{Result, Task};

/// The `distillation` task.
pub fn task() -> Result<Task> {
    let summary = "Hold both product purities of an ill-conditioned distillation column";
    Task::new::<task::Distillation>("distillation", summary, params::Params::default())
}
