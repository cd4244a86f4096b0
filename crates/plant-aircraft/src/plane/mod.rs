//! The airliner in a vertical plane, holding or following a commanded altitude.

mod params;
mod physics;
mod schedule;
mod task;
#[cfg(test)]
mod tests;

use params::Params;
use task::Plane;
use tg_core::{Plant, Result, Task};

/// The `plane` task.
pub fn hold() -> Result<Task> {
    build("plane", "Capture and hold an altitude in an airliner", Params::default())
}

/// The `plane_sine` task.
pub fn sine() -> Result<Task> {
    let mut params = Params { steps: 480, ..Params::default() };
    (params.schedule.target_pattern, params.schedule.target_amplitude) = (schedule::SINE, 300.0);
    build("plane_sine", "Follow a sinusoidal altitude command in an airliner", params)
}

/// The `plane_energy` task.
pub fn energy() -> Result<Task> {
    let mut params = Params { steps: 1200, speed_weight: 0.5, ..Params::default() };
    (params.schedule.target_pattern, params.schedule.target_amplitude) = (schedule::STEPS, 900.0);
    params.schedule.target_steps = 8;
    build("plane_energy", "Climb and descend between flight levels while holding the speed", params)
}

fn build(name: &'static str, summary: &'static str, params: Params) -> Result<Task> {
    Task::choosing(name, summary, params, |params| match params.observe_wind {
        false => Plant::of::<Plane<0>>(),
        true => Plant::of::<Plane<2>>(),
    })
}
