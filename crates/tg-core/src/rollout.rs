//! Whole episodes under a controller, one per lane. Every return is computed here.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use crate::{Batch, Buffers, Controller, Error, Options, Result, Seed, Task};

/// How an episode turned out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "outcome", content = "reason", rename_all = "snake_case")]
pub enum Outcome {
    /// It ran its full length.
    Completed,
    /// The plant ended it, for this reason.
    Tripped(String),
    /// The controller gave no usable action, for this reason. The return is zero.
    PolicyFault(String),
    /// It was lost through no fault of the controller, and has no return. A [`Rollout`] gives the
    /// error itself; scoring turns that into this.
    SystemFault(String),
}

impl Outcome {
    /// Its name in files: `completed`, `tripped`, `policy_fault` or `system_fault`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Completed => "completed",
            Self::Tripped(_) => "tripped",
            Self::PolicyFault(_) => "policy_fault",
            Self::SystemFault(_) => "system_fault",
        }
    }

    /// Why the episode was not completed.
    pub fn reason(&self) -> Option<&str> {
        match self {
            Self::Completed => None,
            Self::Tripped(why) | Self::PolicyFault(why) | Self::SystemFault(why) => Some(why),
        }
    }
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.name().replace('_', " "))?;
        self.reason().map_or(Ok(()), |reason| write!(out, ": {reason}"))
    }
}

/// One finished episode.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Episode {
    /// The seed under which a single environment has this episode.
    pub seed: u64,
    /// The steps taken.
    pub steps: u32,
    /// The sum of the rewards.
    #[serde(rename = "return")]
    pub total_reward: f64,
    /// How it turned out.
    #[serde(flatten)]
    pub outcome: Outcome,
}

/// A step just taken, as a watcher sees it. Slices hold one entry per lane.
#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    /// The plant, in its new state.
    pub plant: &'a Batch,
    /// The actions that the controller gave.
    pub actions: &'a [f32],
    /// What the step returned.
    pub step: &'a Buffers,
    /// The lanes whose episode this step belongs to. The others hold nothing of meaning.
    pub live: &'a [bool],
}

/// Episodes that are reset and ready to run.
#[derive(Debug)]
pub struct Rollout {
    plant: Batch,
    buffers: Buffers,
    seeds: Vec<u64>,
    /// Given draws: for each step, those of every lane.
    noise: Vec<Vec<f32>>,
}

impl Rollout {
    /// One episode of `task` for each seed.
    pub fn new(task: &Task, seeds: &[u64]) -> Result<Self> {
        let options = Options { keep_residuals: true, ..Options::default() };
        let mut plant = Batch::with_options(task, seeds.len(), options)?;
        let mut buffers = Buffers::new(&plant);
        plant.reset(Seed::Each(seeds), &mut buffers.observations)?;
        Ok(Self { plant, buffers, seeds: seeds.to_vec(), noise: Vec::new() })
    }

    /// The plant, before the first step.
    pub fn plant(&self) -> &Batch {
        &self.plant
    }

    /// The first observations.
    pub fn observations(&self) -> &[f32] {
        &self.buffers.observations
    }

    /// Starts `lane` from `state`, not from its seed's.
    pub fn set_state(&mut self, lane: usize, state: &[f32]) -> Result<()> {
        self.plant.set_state(lane, state)?;
        self.plant.observe(&mut self.buffers.observations)
    }

    /// Gives the standard draws of the first steps: for each step, those of every lane.
    pub fn set_noise(&mut self, noise: Vec<Vec<f32>>) {
        self.noise = noise;
    }

    /// Runs the episodes under a controller with as many lanes.
    pub fn run(self, controller: &mut dyn Controller) -> Result<Vec<Episode>> {
        self.watch(controller, &mut |_| Ok(ControlFlow::Continue(())))
            .map(Option::unwrap_or_default)
    }

    /// As [`Rollout::run`], showing every step to `watcher`. If that breaks off, there is no result.
    ///
    /// An [`Error::Policy`] from the controller is a policy fault of every live episode; any other
    /// error is passed on.
    pub fn watch(
        mut self,
        controller: &mut dyn Controller,
        watcher: &mut dyn FnMut(Progress) -> Result<ControlFlow<()>>,
    ) -> Result<Option<Vec<Episode>>> {
        let (task, lanes) = (self.plant.task().clone(), self.seeds.len());
        let fields = &task.layout().actions;
        let start =
            |&seed| Episode { seed, steps: 0, total_reward: 0.0, outcome: Outcome::Completed };
        let mut episodes: Vec<Episode> = self.seeds.iter().map(start).collect();
        let (mut live, mut actions) = (vec![true; lanes], vec![0.0; lanes * fields.len()]);
        let mut noise = self.noise.iter();
        (0..lanes).for_each(|lane| controller.restart(lane));

        while live.contains(&true) {
            // An action that the controller leaves unwritten must not pass for one it chose.
            actions.fill(f32::NAN);
            let failure =
                match controller.decide(&self.plant, &self.buffers.observations, &mut actions) {
                    Ok(()) => None,
                    Err(Error::Policy(cause)) => Some(cause),
                    Err(error) => return Err(error),
                };
            for (index, action) in actions.iter_mut().enumerate() {
                if failure.is_some() || !action.is_finite() {
                    let (lane, name) = (index / fields.len(), &fields[index % fields.len()].name);
                    if std::mem::take(&mut live[lane]) {
                        let cause =
                            failure.clone().unwrap_or(format!("action `{name}` is not finite"));
                        episodes[lane].outcome = Outcome::PolicyFault(cause);
                        episodes[lane].total_reward = 0.0;
                    }
                    *action = 0.0;
                }
            }
            match noise.next() {
                Some(noise) => {
                    self.plant.step_with_noise(&actions, noise, self.buffers.output())?
                }
                None => self.plant.step(&actions, self.buffers.output())?,
            }
            let (plant, step) = (&self.plant, &self.buffers);
            if watcher(Progress { plant, actions: &actions, step, live: &live })?.is_break() {
                return Ok(None);
            }
            for lane in (0..lanes).filter(|&lane| live[lane]) {
                episodes[lane].steps += 1;
                episodes[lane].total_reward += f64::from(step.rewards[lane]);
            }
            for lane in plant.ended() {
                let trip = plant.ending(lane).filter(|ending| ending.is_termination());
                if let (true, Some(trip)) = (std::mem::take(&mut live[lane]), trip) {
                    episodes[lane].outcome = Outcome::Tripped(task.reason(trip).to_owned());
                }
            }
        }
        Ok(Some(episodes))
    }
}

/// The mean return of some episodes.
pub fn mean_return(episodes: &[Episode]) -> f64 {
    episodes.iter().map(|episode| episode.total_reward).sum::<f64>() / episodes.len() as f64
}
