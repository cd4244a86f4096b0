//! A gas-fired regenerative float-glass furnace. Its temperatures are in °C.

mod cycles;
mod params;
mod physics;
mod regenerators;
mod task;
#[cfg(test)]
mod tests;

use tg_core::{Result, Task};

/// The `glass_furnace` task.
pub fn task() -> Result<Task> {
    let summary = "Keep the crown of a regenerative glass furnace on its temperature schedule";
    Task::new::<task::GlassFurnace>("glass_furnace", summary, params::Params::default())
}
