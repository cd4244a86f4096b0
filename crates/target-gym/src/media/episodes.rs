//! Whole episodes on a dashboard.

use std::ops::ControlFlow;

use tg_core::{Controller, Result, Single, Task};
use tg_media::Dashboard;

/// Is shown the dashboard at the start and after each step, and told whether that step is the last.
pub type Viewer<'a> = &'a mut dyn FnMut(&mut Dashboard, bool) -> Result<ControlFlow<()>>;

/// A [`Viewer`] that lets the episode run to its end.
pub fn to_the_end(_: &mut Dashboard, _: bool) -> Result<ControlFlow<()>> {
    Ok(ControlFlow::Continue(()))
}

/// Runs the episode `seed` under a controller of one lane, which is shown as `name`. The dashboard
/// comes back as it is at the end, or where `viewer` broke off.
pub fn play(
    task: &Task,
    seed: u64,
    name: &str,
    controller: &mut dyn Controller,
    viewer: Viewer,
) -> Result<Dashboard> {
    let (mut env, mut dashboard) = (Single::new(task)?, super::dashboard(task).controlled_by(name));
    let mut action = vec![0.0; task.layout().actions.len()];
    env.reset(seed)?;
    controller.restart(0);
    dashboard.reset(&env)?;
    while viewer(&mut dashboard, env.ending().is_some())?.is_continue() && env.ending().is_none() {
        controller.decide(env.batch(), env.observation(), &mut action)?;
        let reward = env.step(&action)?.reward;
        dashboard.step(&env, &action, reward)?;
    }
    Ok(dashboard)
}

/// As [`play`], for the episode with this number in a saved run. Nothing is simulated.
#[cfg(feature = "eval")]
pub fn replay(run: &tg_eval::trajectory::Run, episode: u64, viewer: Viewer) -> Result<Dashboard> {
    let saved = run.episode(episode)?;
    let task = run.task.of_episode(tg_core::random::Key::new(saved.seed))?;
    let mut dashboard = super::dashboard(&task).controlled_by(&run.manifest.controller);
    let mut frames = run.frames(episode)?.peekable();
    while let Some(frame) = frames.next().transpose()? {
        let last = frames.peek().is_none();
        let step = tg_media::Step {
            state: &frame.state,
            observation: &frame.observation,
            paid: frame.reward.map(|reward| (&frame.action[..], reward)),
            trip: saved.outcome.reason().filter(|_| last),
        };
        if frame.step == 0 { dashboard.start(&task, step) } else { dashboard.record(step) }?;
        if viewer(&mut dashboard, last)?.is_break() {
            break;
        }
    }
    Ok(dashboard)
}
