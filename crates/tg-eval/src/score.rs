//! A controller's score on one task, and how it compares with others on the same episodes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tg_core::{Error, Health, Outcome, Result};

use crate::stats::{Estimate, bootstrap, iqm, mean, win_rate};
use crate::{Quantity, Response, Trial, Trials};

/// A controller's score on one task. It prints as a table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    /// The task's name.
    pub task: String,
    /// What the controller is called.
    pub controller: String,
    /// Its figures.
    #[serde(flatten)]
    pub summary: Summary,
    /// How it compares with each baseline.
    pub baselines: Vec<Comparison>,
    /// The baselines that could not be quoted, and why.
    pub absent: BTreeMap<String, Absence>,
    /// The episodes behind its figures.
    pub trials: Trials,
}

/// The figures of one controller's episodes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// How many there were.
    pub episodes: usize,
    /// The mean return.
    pub mean_return: f64,
    /// The score: the mean return over the steps of a whole episode, from 0 to 1.
    pub reward_per_step: Estimate,
    /// The interquartile mean of the episodes' rewards per step.
    pub iqm: Estimate,
    /// The share of the episodes that tripped.
    pub trip_rate: f64,
    /// How many tripped, by reason.
    pub trips: BTreeMap<String, usize>,
    /// How many were policy faults, by reason.
    pub policy_faults: BTreeMap<String, usize>,
    /// How each tracked quantity followed its target, over the completed episodes.
    pub tracking: Vec<Tracking>,
    /// The mean distance that the actions moved, over the completed episodes.
    pub travel: Option<f64>,
    /// How its solver fared over all the episodes, if it has one.
    pub health: Option<Health>,
}

/// The means of one quantity's [`Response`]s, over the episodes that have each figure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tracking {
    /// The error that the figures are about.
    #[serde(flatten)]
    pub quantity: Quantity,
    /// The integral of the absolute error, in its unit times seconds.
    pub iae: Option<f64>,
    /// The overshoot, in its unit.
    pub overshoot: Option<f64>,
    /// The settling time, s.
    pub settling_time: Option<f64>,
    /// The share of the holds that settled.
    pub settled: Option<f64>,
}

/// A controller against a baseline, on the episodes that both ran.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// The baseline's name.
    pub baseline: String,
    /// Where its episodes came from.
    pub source: Source,
    /// The controller's reward per step less the baseline's, paired by episode.
    pub difference: Estimate,
    /// The share of the episodes in which the controller earned more, a tie counting half.
    pub win_rate: f64,
    /// The baseline's own figures.
    #[serde(flatten)]
    pub summary: Summary,
    /// The baseline's returns, in the order of their seeds.
    pub returns: Vec<f64>,
}

/// Where a baseline's episodes came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// A record whose fingerprint is current.
    Recorded,
    /// They were run for this score.
    Fresh,
}

/// Why a baseline cannot be quoted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Absence {
    /// It has no record.
    NotRecorded,
    /// The task or the controller has changed since it was recorded.
    Stale,
}

impl std::fmt::Display for Absence {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(if *self == Self::Stale { "stale" } else { "not recorded" })
    }
}

impl Score {
    /// The score of `trials`, with no baseline yet. A system fault among them is refused.
    pub fn new(controller: &str, trials: Trials) -> Result<Self> {
        Ok(Self {
            task: trials.task.clone(),
            controller: controller.to_owned(),
            summary: Summary::of(&trials)?,
            baselines: Vec::new(),
            absent: BTreeMap::new(),
            trials,
        })
    }

    /// Adds the comparison with a baseline's `trials` of the same task, on the seeds that both have.
    pub fn compare(&mut self, baseline: &str, source: Source, trials: &Trials) -> Result<()> {
        trials.check()?;
        self.trials.check_same_task(trials)?;
        let (ours, theirs) = (self.trials.shared_with(trials), trials.shared_with(&self.trials));
        if ours.episodes.is_empty() {
            return Err(Error::Invalid(format!("`{baseline}` ran none of the same episodes")));
        }
        let pairs = ours.rewards_per_step()?.into_iter().zip(theirs.rewards_per_step()?);
        let leads: Vec<f64> = pairs.map(|(ours, theirs)| ours - theirs).collect();
        self.baselines.push(Comparison {
            baseline: baseline.to_owned(),
            source,
            difference: bootstrap(&leads, mean)?,
            win_rate: win_rate(&leads),
            summary: Summary::of(&theirs)?,
            returns: theirs.returns()?,
        });
        Ok(())
    }

    /// The comparison with the baseline `name`, if there is one.
    pub fn against(&self, name: &str) -> Option<&Comparison> {
        self.baselines.iter().find(|comparison| comparison.baseline == name)
    }
}

impl Summary {
    /// The figures of `trials`. A system fault among them is refused.
    pub fn of(trials: &Trials) -> Result<Self> {
        trials.check()?;
        let (scores, episodes) = (trials.rewards_per_step()?, trials.episodes.len());
        let (mut trips, mut policy_faults) = (BTreeMap::new(), BTreeMap::new());
        let mut completed: Vec<&Trial> = Vec::new();
        for episode in &trials.episodes {
            match &episode.outcome {
                Outcome::Tripped(why) => *trips.entry(why.clone()).or_insert(0) += 1,
                Outcome::PolicyFault(why) => *policy_faults.entry(why.clone()).or_insert(0) += 1,
                _ => completed.push(episode),
            }
        }
        let tracking = trials.tracked.iter().enumerate().map(|(index, quantity)| {
            let figure = |read: fn(&Response) -> Option<f64>| {
                mean_of(completed.iter().filter_map(|episode| read(&episode.responses[index])))
            };
            Tracking {
                quantity: quantity.clone(),
                iae: figure(|r| Some(r.iae)),
                overshoot: figure(|r| r.overshoot),
                settling_time: figure(|r| r.settling_time),
                settled: figure(|r| {
                    (r.holds > 0).then(|| f64::from(r.settled) / f64::from(r.holds))
                }),
            }
        });
        Ok(Self {
            episodes,
            mean_return: mean(&trials.returns()?),
            reward_per_step: bootstrap(&scores, mean)?,
            iqm: bootstrap(&scores, iqm)?,
            trip_rate: trips.values().sum::<usize>() as f64 / episodes as f64,
            trips,
            policy_faults,
            tracking: tracking.collect(),
            travel: mean_of(completed.iter().map(|episode| episode.travel)),
            health: trials.episodes.iter().map(|episode| episode.health).sum(),
        })
    }
}

fn mean_of(values: impl Iterator<Item = f64>) -> Option<f64> {
    let values: Vec<f64> = values.collect();
    (!values.is_empty()).then(|| mean(&values))
}
