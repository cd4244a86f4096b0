//! Formation flight: wingmen keep slots that are fixed relative to a lead aircraft.
//!
//! In the scored tasks one follower trails a lead on autopilot. In the multi-agent task the lead
//! and up to four wingmen are all flown by the action.

mod formation;
mod geometry;
mod lead;
mod params;
mod task;
mod team;
#[cfg(test)]
mod tests;
mod views;

use task::Patrol;
use team::Team;
pub use team::{Agent, agents};
use tg_core::{Plant, Result, Task};

/// The name of the multi-agent task.
pub const MULTI_AGENT: &str = "multi_agent_patrol";

/// The `patrol` task.
pub fn full_view() -> Result<Task> {
    let summary = "Keep a slot behind a manoeuvring lead aircraft";
    Task::new::<Patrol<views::Full>>("patrol", summary, params::Params::default())
}

/// The `patrol_bearing_only` task.
pub fn bearing_only() -> Result<Task> {
    let summary = "Keep a slot behind a lead aircraft, seeing only its range and bearing";
    Task::new::<Patrol<views::Bearing>>("patrol_bearing_only", summary, params::Params::default())
}

/// The multi-agent task, with one wingman until `num_wingmen` is changed.
///
/// Its action and observation are those of its [`agents`], one after another, and its reward is
/// the team's.
pub fn multi_agent() -> Result<Task> {
    let summary = "Fly a lead aircraft and up to four wingmen in a V";
    Task::choosing(MULTI_AGENT, summary, params::TeamParams::default(), |p| match p.num_wingmen {
        1 => Plant::of::<Team<1>>(),
        2 => Plant::of::<Team<2>>(),
        3 => Plant::of::<Team<3>>(),
        _ => Plant::of::<Team<4>>(),
    })
}
