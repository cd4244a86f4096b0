//! Measured episodes: what every score is computed from.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tg_core::{Error, Health, Outcome, Result, Task, position};

use crate::stored::check_format;
use crate::{Fingerprint, Response};

/// One controller's episodes of one task, in the order of their seeds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trials {
    format: u32,
    /// The task's name.
    pub task: String,
    /// The task's fingerprint.
    pub fingerprint: Fingerprint,
    /// The steps of a whole episode.
    pub episode_steps: u32,
    /// What each of an episode's [`Trial::responses`] is about.
    pub tracked: Vec<Quantity>,
    /// The episodes.
    pub episodes: Vec<Trial>,
}

/// A tracked error.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quantity {
    /// The residual's name.
    pub name: String,
    /// Its unit.
    pub unit: String,
}

/// One measured episode.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    /// The seed under which a single environment has this episode.
    pub seed: u64,
    /// The steps taken.
    pub steps: u32,
    /// The sum of the rewards: zero after a policy fault, and none after a system fault.
    #[serde(rename = "return")]
    pub total_reward: Option<f64>,
    /// How it turned out.
    #[serde(flatten)]
    pub outcome: Outcome,
    /// How each tracked quantity followed its target, over the steps taken.
    pub responses: Vec<Response>,
    /// The distance that the actions moved, summed over them. From stop to stop is 2.
    pub travel: f64,
    /// How the solver fared, where one was built for this episode alone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub health: Option<Health>,
    /// The parameters that were drawn for this episode.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub drawn: BTreeMap<String, f64>,
}

impl Trials {
    /// The version of its layout and of the definitions of its figures.
    pub const FORMAT: u32 = 1;
    /// The most episodes in one evaluation.
    pub const MAX_EPISODES: usize = 10_000;

    /// Refuses a number of episodes that no evaluation can have.
    pub fn check_count(episodes: usize) -> Result<()> {
        if (1..=Self::MAX_EPISODES).contains(&episodes) {
            return Ok(());
        }
        let most = Self::MAX_EPISODES;
        Err(Error::Invalid(format!("an evaluation has 1 to {most} episodes, not {episodes}")))
    }

    /// No episodes yet, of `task`.
    pub(crate) fn empty(task: &Task) -> Result<Self> {
        let residuals = &task.layout().residuals;
        let tracked = task.terms().tracked.iter().map(|tracked| {
            let field = &residuals[position("residual", residuals, &tracked.residual)?];
            Ok(Quantity { name: field.name.clone(), unit: field.unit.to_owned() })
        });
        Ok(Self {
            format: Self::FORMAT,
            task: task.name().to_owned(),
            fingerprint: Fingerprint::of_task(task)?,
            episode_steps: task.terms().steps,
            tracked: tracked.collect::<Result<_>>()?,
            episodes: Vec::new(),
        })
    }

    /// The same with `episodes` added.
    pub(crate) fn with(mut self, episodes: Vec<Trial>) -> Self {
        self.episodes.extend(episodes);
        self.episodes.sort_by_key(|episode| episode.seed);
        self
    }

    /// Joins pieces that were run apart, in any order, into what one run of all their seeds gives.
    pub fn combine(pieces: impl IntoIterator<Item = Self>) -> Result<Self> {
        let mut pieces = pieces.into_iter();
        let first = pieces.next().ok_or(Error::Invalid("there are no pieces to combine".into()))?;
        let whole = pieces.try_fold(first, |whole, piece| {
            whole.check_same_task(&piece)?;
            Ok::<_, Error>(whole.with(piece.episodes))
        })?;
        whole.check()?;
        Ok(whole)
    }

    /// Refuses trials that no evaluation gives, as deserialised or edited ones may be.
    pub(crate) fn check(&self) -> Result<()> {
        check_format("trials", self.format, Self::FORMAT)?;
        Self::check_count(self.episodes.len())?;
        check_ascending(&self.seeds())?;
        self.episodes.iter().try_for_each(|episode| {
            tg_core::check_length("the responses", self.tracked.len(), episode.responses.len())
        })
    }

    pub(crate) fn check_same_task(&self, other: &Self) -> Result<()> {
        check_format("trials", other.format, Self::FORMAT)?;
        self.check_fingerprint(&other.task, &other.fingerprint)
    }

    /// Refuses `task` unless these are its episodes.
    pub fn check_task(&self, task: &Task) -> Result<()> {
        self.check_fingerprint(task.name(), &Fingerprint::of_task(task)?)
    }

    fn check_fingerprint(&self, name: &str, fingerprint: &Fingerprint) -> Result<()> {
        let own = &self.task;
        let problem = match (own == name, self.fingerprint == *fingerprint) {
            (true, true) => return Ok(()),
            (true, false) => format!("`{own}` under other parameters or another release"),
            (false, _) => format!("`{name}`"),
        };
        Err(Error::Invalid(format!("episodes of `{own}` do not go with {problem}")))
    }

    /// The seeds, in order.
    pub fn seeds(&self) -> Vec<u64> {
        self.episodes.iter().map(|episode| episode.seed).collect()
    }

    /// The episodes whose seeds `other` has too.
    pub(crate) fn shared_with(&self, other: &Self) -> Self {
        let (mut shared, seeds) = (self.clone(), other.seeds());
        shared.episodes.retain(|episode| seeds.binary_search(&episode.seed).is_ok());
        shared
    }

    /// Every episode's return, or an [`Error::SystemFault`] if any has none.
    pub fn returns(&self) -> Result<Vec<f64>> {
        let mut lost = self.episodes.iter().filter(|episode| episode.score().is_none());
        let Some(first) = lost.next() else {
            return Ok(self.episodes.iter().filter_map(Trial::score).collect());
        };
        let (count, all, task) = (1 + lost.count(), self.episodes.len(), &self.task);
        let (seed, reason) = (first.seed, first.outcome.reason().unwrap_or("it has no return"));
        Err(Error::SystemFault(format!(
            "{count} of {all} episodes of `{task}` were lost, the first with seed {seed}: {reason}"
        )))
    }

    /// Every episode's return over the steps of a whole episode, so that a trip costs the rest.
    pub fn rewards_per_step(&self) -> Result<Vec<f64>> {
        Ok(self.returns()?.iter().map(|total| total / f64::from(self.episode_steps)).collect())
    }
}

impl Trial {
    /// Its return, if it may be scored.
    pub fn score(&self) -> Option<f64> {
        let lost = matches!(self.outcome, Outcome::SystemFault(_));
        self.total_reward.filter(|total| total.is_finite() && !lost)
    }
}

/// Refuses too few or too many seeds, or one that is given twice.
pub(crate) fn check_seeds(seeds: &[u64]) -> Result<()> {
    Trials::check_count(seeds.len())?;
    let mut sorted = seeds.to_vec();
    sorted.sort_unstable();
    check_ascending(&sorted)
}

fn check_ascending(seeds: &[u64]) -> Result<()> {
    match seeds.array_windows().find(|[before, seed]| before >= seed) {
        None => Ok(()),
        Some([before, seed]) => {
            let problem = if before == seed { "twice" } else { "out of order" };
            Err(Error::Invalid(format!("the episode with seed {seed} is there {problem}")))
        }
    }
}
