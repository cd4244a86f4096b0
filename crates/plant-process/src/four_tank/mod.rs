//! Johansson's quadruple tank: two pumps, each of which mostly fills the other side.

mod params;
mod physics;
mod task;
#[cfg(test)]
mod tests;

use tg_core::{Result, Task};

/// The `four_tank` task.
pub fn task() -> Result<Task> {
    let summary = "Hold two tank levels with pumps whose strong paths are slow and crossed";
    Task::new::<task::FourTank>("four_tank", summary, params::Params::default())
}
