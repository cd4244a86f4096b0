//! The NREL 5 MW reference turbine as one rigid rotating mass, above its rated wind speed.

mod params;
mod physics;
mod task;
#[cfg(test)]
mod tests;

use tg_core::{Result, Task};

/// The `wind_turbine` task.
pub fn task() -> Result<Task> {
    let summary = "Hold the power of a wind turbine in turbulent wind";
    Task::new::<task::WindTurbine>("wind_turbine", summary, params::Params::default())
}
