//! Parameter changes that wake what the scored parameters leave dormant, such as turbulence.
//!
//! The contract is checked in each context too, and every parameter must have an effect in one.

mod aircraft;
mod energy;
mod process;
mod reactor;

use target_gym::Task;

/// The task itself, then the task in each of its contexts, which are `name = value` lines of TOML.
pub fn of(task: &Task) -> Vec<Task> {
    let families = [aircraft::of, energy::of, process::of, reactor::of];
    let contexts = families.iter().flat_map(|of| of(task.name()));
    [task.clone()].into_iter().chain(contexts.map(|toml| task.with_toml(toml).unwrap())).collect()
}

/// The tasks outside the registry, which keep the parts of the contract that need no controller.
pub fn unregistered() -> Vec<Task> {
    target_gym::task("multi_agent_patrol").into_iter().collect()
}
