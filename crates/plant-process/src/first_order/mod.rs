//! One linear lag, τ·dx/dt = K·u − x: a test with a known answer.

mod params;
mod task;
#[cfg(test)]
mod tests;

use tg_core::{Result, Task};

/// The `first_order` task.
pub fn task() -> Result<Task> {
    let summary = "Bring one linear lag to its setpoint with a limited input";
    Task::new::<task::FirstOrder>("first_order", summary, params::Params::default())
}
