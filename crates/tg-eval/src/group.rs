//! Several rollouts of one episode, for group-relative methods such as GRPO.

use serde::{Deserialize, Serialize};
use tg_core::{Controller, Error, Result, Task};

use crate::evaluate::run_in_turn;
use crate::stats::mean;
use crate::{OnStatus, Trial, Trials};

/// How returns become advantages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Normalise {
    /// The return less the group's mean.
    #[default]
    Mean,
    /// That, over the group's standard deviation (of the population: divided by its size).
    MeanAndStd,
}

/// How a group is formed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grouping {
    /// The rollouts that are run.
    pub size: usize,
    /// The fewest that must be left once system faults have gone: 2 or more.
    pub min_usable: usize,
    /// How returns become advantages.
    pub normalise: Normalise,
}

impl Grouping {
    /// `size` rollouts, of which two must be usable, normalised by their mean.
    pub fn of(size: usize) -> Self {
        Self { size, min_usable: 2, normalise: Normalise::Mean }
    }

    fn check(&self) -> Result<()> {
        let Self { size, min_usable, .. } = *self;
        Trials::check_count(size)?;
        if (2..=size).contains(&min_usable) {
            return Ok(());
        }
        Err(Error::Invalid(format!(
            "a group needs 2 ≤ least usable size ≤ size, not {min_usable} and {size}"
        )))
    }
}

/// Rollouts that share a start and disturbances, and differ by the policy's own randomness.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    /// The episode's seed.
    pub seed: u64,
    /// The rollouts, in the order of their lanes.
    pub members: Vec<Member>,
}

/// One rollout of a group.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    /// What happened.
    #[serde(flatten)]
    pub trial: Trial,
    /// None after a system fault, which takes no part in the others' advantages.
    pub advantage: Option<f64>,
}

impl Group {
    /// Runs the episode `seed` as many times as `grouping` says, under a policy of `lanes` lanes,
    /// as [`evaluate`](crate::evaluate) does.
    pub fn run(
        task: &Task,
        seed: u64,
        grouping: Grouping,
        policy: &mut dyn Controller,
        lanes: usize,
        on_status: OnStatus,
    ) -> Result<Self> {
        grouping.check()?;
        Self::new(
            run_in_turn(task, &vec![seed; grouping.size], policy, lanes, on_status)?,
            grouping,
        )
    }

    /// The group of `trials` that were run elsewhere. Policy faults stay in it with their zero
    /// return. If system faults leave too few, it is rejected with an [`Error::SystemFault`].
    pub fn new(trials: Vec<Trial>, grouping: Grouping) -> Result<Self> {
        grouping.check()?;
        tg_core::check_length("the group", grouping.size, trials.len())?;
        let seed = trials[0].seed;
        if let Some(other) = trials.iter().map(|trial| trial.seed).find(|&other| other != seed) {
            return Err(Error::Invalid(format!("a group has one seed, not {seed} and {other}")));
        }
        let returns: Vec<f64> = trials.iter().filter_map(Trial::score).collect();
        if returns.len() < grouping.min_usable {
            let lost = trials.iter().find(|trial| trial.score().is_none());
            let reason = lost.and_then(|trial| trial.outcome.reason()).unwrap_or("no return");
            let (usable, Grouping { size, min_usable, .. }) = (returns.len(), grouping);
            return Err(Error::SystemFault(format!(
                "{usable} of the {size} rollouts of seed {seed} are usable, and {min_usable} are \
                 needed: {reason}"
            )));
        }
        // Taken from the first, equal returns give exact zeros, where their mean may be rounded.
        let offsets: Vec<f64> = returns.iter().map(|total| total - returns[0]).collect();
        let centre = mean(&offsets);
        let spread = mean(&offsets.iter().map(|x| (x - centre).powi(2)).collect::<Vec<_>>()).sqrt();
        let divided = grouping.normalise == Normalise::MeanAndStd && spread > 0.0;
        let advantage = |total| (total - returns[0] - centre) / if divided { spread } else { 1.0 };
        let member = |trial: Trial| Member { advantage: trial.score().map(advantage), trial };
        Ok(Self { seed, members: trials.into_iter().map(member).collect() })
    }
}
