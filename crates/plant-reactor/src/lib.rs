//! The nuclear reactor of TargetGym: a pressurised-water core that follows the grid's demand.

mod kinetics;
mod params;
mod physics;
mod poison;
mod task;
#[cfg(test)]
mod tests;
mod thermal;

use tg_core::{Result, Task};

/// The `reactor` task.
pub fn task() -> Result<Task> {
    let summary = "Make a pressurised-water core follow the grid's demand with its control rods";
    Task::new::<task::Reactor>("reactor", summary, params::Params::default())
}
