//! A cooled, stirred tank in which A → B gives off heat. Its unit of time is the minute.

mod params;
mod physics;
mod task;
#[cfg(test)]
mod tests;

use tg_core::{Result, Task};

/// The `cstr` task.
pub fn task() -> Result<Task> {
    let summary = "Hold the outlet concentration of an exothermic stirred-tank reactor";
    Task::new::<task::Cstr>("cstr", summary, params::Params::default())
}
