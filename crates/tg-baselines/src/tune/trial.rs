//! One candidate's run on the tuning episodes, and the cache that spares a second.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};

use tg_core::random::Key;
use tg_core::{Outcome, ParamSet, Result, Rollout, SeedSet, Task, mean_return};
use tg_eval::Fingerprint;

use crate::pid::{Design, Search};

/// A failed episode costs this many whole episodes' return, so that rare trips are not bought.
const FAILURE_COST: f64 = 4.0;

/// How a set of gains does on the tuning episodes.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Trial {
    /// The mean return.
    pub mean_return: f64,
    /// The mean distance that the actions moved in an episode.
    pub travel: f64,
    /// The episodes that tripped or faulted.
    pub failures: usize,
    /// What the search maximises: the return less the costs of travel and failures.
    pub objective: f64,
}

/// Runs `gains` on the tuning episodes. Every candidate meets the same ones.
pub fn trial(task: &Task, design: &Design, gains: &ParamSet, search: Search) -> Result<Trial> {
    let mut controller = design.controller(task, gains, search.episodes)?;
    let each = task.layout().actions.len();
    let (mut travel, mut last) = (0.0, Vec::new());
    let rollout = Rollout::new(task, &SeedSet::Tuning.first(search.episodes))?;
    let episodes = rollout.watch(&mut controller, &mut |step| {
        let moves = step.actions.chunks_exact(each).zip(last.chunks_exact(each)).zip(step.live);
        for ((now, before), _) in moves.filter(|(_, live)| **live) {
            travel += f64::from(now.iter().zip(before).map(|(a, b)| f32::abs(a - b)).sum::<f32>());
        }
        step.actions.clone_into(&mut last);
        Ok(ControlFlow::Continue(()))
    })?;
    let episodes = episodes.unwrap_or_default();
    let failures = episodes.iter().filter(|episode| episode.outcome != Outcome::Completed).count();
    let (mean_return, travel) = (mean_return(&episodes), travel / episodes.len() as f64);
    let failed_steps = f64::from(task.terms().steps) * failures as f64 / episodes.len() as f64;
    let objective = mean_return - search.travel_cost * travel - FAILURE_COST * failed_steps;
    Ok(Trial { mean_return, travel, failures, objective })
}

/// Everything but the gains that a trial depends on.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct Conditions {
    /// Of the task with its scenario, and of the loops' behaviour.
    fingerprint: String,
    /// Each episode's seed, with the bits of the parameters drawn for it.
    episodes: Vec<(u64, Vec<u64>)>,
    travel_cost: u64,
}

impl Conditions {
    pub fn new(task: &Task, design: &Design, search: Search) -> Result<Arc<Self>> {
        tg_core::Batch::check_lanes(search.episodes)?;
        let guess = design.first_guess();
        let law = Fingerprint::of_law(
            task,
            &serde_json::json!(guess),
            &mut design.controller(task, &guess, 1)?,
        )?;
        let drawn =
            |seed| task.drawn(Key::new(seed)).iter().map(|(_, value)| value.to_bits()).collect();
        Ok(Arc::new(Self {
            fingerprint: law.as_str().to_owned(),
            episodes: SeedSet::Tuning
                .seeds()
                .take(search.episodes)
                .map(|seed| (seed, drawn(seed)))
                .collect(),
            travel_cost: search.travel_cost.to_bits(),
        }))
    }
}

/// The conditions of a trial, and the bits of its gains.
type TrialKey = (Arc<Conditions>, Vec<u64>);

/// Remembers its trials, within a search and from one to the next. A trial is reused only for the
/// same gains, seeds, drawn parameters and fingerprint.
#[derive(Debug, Default)]
pub struct Tuner(Mutex<HashMap<TrialKey, Trial>>);

impl Tuner {
    /// How many trials it has run.
    pub fn trials(&self) -> usize {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).len()
    }

    /// The trial of `gains` under `conditions`, which `run` gives if it is new.
    pub(super) fn remembered(
        &self,
        conditions: &Arc<Conditions>,
        gains: &ParamSet,
        run: impl FnOnce() -> Result<Trial>,
    ) -> Result<Trial> {
        let cache = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (conditions.clone(), gains.slots().iter().map(|gain| gain.to_bits()).collect());
        if let Some(&known) = cache().get(&key) {
            return Ok(known);
        }
        let trial = run()?;
        cache().insert(key, trial);
        Ok(trial)
    }
}
