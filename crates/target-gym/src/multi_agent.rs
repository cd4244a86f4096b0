//! The multi-agent patrol, which is not one of the scored tasks.

pub(crate) use plant_aircraft::patrol::MULTI_AGENT as NAME;
pub use plant_aircraft::patrol::{Agent, agents};
use tg_core::{Result, Task};

/// A lead aircraft and its wingmen, one until `num_wingmen` is changed, all flown by one action.
///
/// The action and the observation are those of its [`agents`], one after another, and the reward is
/// the team's. It is not among the [`task_names`](crate::task_names), but [`task`](crate::task)
/// knows it as `multi_agent_patrol`.
///
/// ```
/// let task = target_gym::multi_agent_patrol()?.with("num_wingmen", 2)?;
/// let mut env = target_gym::Single::new(&task)?;
/// let observation = env.reset(0)?;
/// let agents = target_gym::agents(&task)?;
/// assert_eq!(agents[2].name, "wingman_1");
/// assert_eq!(observation[agents[2].observations.clone()].len(), 26);
/// # Ok::<(), target_gym::Error>(())
/// ```
pub fn multi_agent_patrol() -> Result<Task> {
    plant_aircraft::patrol::multi_agent()
}

/// The loop structure for the number of wingmen that `task` has.
#[cfg(feature = "pid")]
pub(crate) fn pid_design(task: &Task) -> Result<tg_baselines::pid::Design> {
    use tg_baselines::pid::Design;
    use tg_baselines::pid::aircraft::patrol::team::Loops;
    Ok(match agents(task)?.len() - 1 {
        1 => Design::of::<Loops<1>>(),
        2 => Design::of::<Loops<2>>(),
        3 => Design::of::<Loops<3>>(),
        _ => Design::of::<Loops<4>>(),
    })
}
