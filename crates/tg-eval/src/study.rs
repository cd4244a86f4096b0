//! Learned results, summarised over their agent seeds and paired with the baselines.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use serde::Serialize;
use tg_core::Result;

use crate::stats::{Estimate, bootstrap, iqm, mean, win_rate};
use crate::stored::invalid;
use crate::{Learned, Trials, percent, table};

/// What the runs of a study share. Runs that differ in any of it are never averaged together.
#[derive(Clone, Debug, PartialEq, PartialOrd, Serialize)]
pub struct Method {
    /// The suite that the task was taken from.
    pub suite: String,
    /// The author's own label.
    pub tag: String,
    /// The algorithm, such as `PPO`.
    pub algorithm: String,
    /// The bound of a residual on the PID; none for a policy that was learned from scratch.
    pub residual: Option<f64>,
    /// The environment steps that each run trained on.
    pub training_steps: u64,
}

impl Method {
    fn of(learned: &Learned) -> Self {
        Self {
            suite: learned.suite.clone(),
            tag: learned.training.tag.clone(),
            algorithm: learned.training.algorithm.clone(),
            residual: learned.residual.as_ref().map(|residual| residual.bound),
            training_steps: learned.training.training_steps,
        }
    }

    /// The algorithm and its arm: `PPO` from scratch, `PPO ±0.1` as a residual.
    pub fn name(&self) -> String {
        let bound = self.residual.map(|bound| format!(" ±{bound}")).unwrap_or_default();
        format!("{}{bound}", self.algorithm)
    }
}

/// One method's runs on one task. Intervals are over the runs, not the episodes.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Study {
    /// The task's name.
    pub task: String,
    /// How the policies were learned.
    #[serde(flatten)]
    pub method: Method,
    /// Each run's mean reward per step, in the order of the agent seeds.
    pub runs: Vec<f64>,
    /// Their mean.
    pub reward_per_step: Estimate,
    /// Their interquartile mean.
    pub iqm: Estimate,
    /// The share of all the runs' episodes that tripped.
    pub trip_rate: f64,
    /// How many of them were policy faults.
    pub policy_faults: usize,
    /// How it compares with each baseline.
    pub baselines: Vec<Lead>,
}

/// A study against a baseline, on the episodes that both ran.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Lead {
    /// The baseline's name.
    pub baseline: String,
    /// The baseline's own score.
    pub reward_per_step: f64,
    /// A run's reward per step less the baseline's.
    pub difference: Estimate,
    /// The share of all the runs' episodes that earned more than the baseline's, a tie counting half.
    pub win_rate: f64,
}

impl Study {
    fn of(results: &[Learned], baselines: &[(String, Trials)]) -> Result<Self> {
        let (task, method) = (results[0].task.clone(), Method::of(&results[0]));
        let episodes = results[0].training.returns.len();
        let refused = |problem| invalid(format!("{} on `{task}` {problem}", method.name()));
        let mut seeds = BTreeSet::new();
        for run in results.iter().map(|result| &result.training) {
            let (seed, own) = (run.agent_seed, run.returns.len());
            if !seeds.insert(seed) {
                return Err(refused(format!("has agent seed {seed} twice: tag one run apart")));
            } else if own != episodes {
                return Err(refused(format!("has runs of {episodes} and of {own} episodes")));
            }
        }
        let scores: Vec<_> = results.iter().map(Learned::rewards_per_step).collect();
        let means = |runs: &[Vec<f64>]| runs.iter().map(|run| mean(run)).collect::<Vec<_>>();
        let lead = |(name, trials): &(String, Trials)| {
            let mut theirs = trials.rewards_per_step()?;
            theirs.truncate(episodes);
            let paired = |run: &Vec<f64>| run.iter().zip(&theirs).map(|(a, b)| a - b).collect();
            let leads: Vec<Vec<f64>> = scores.iter().map(paired).collect();
            Ok(Lead {
                baseline: name.clone(),
                reward_per_step: mean(&theirs),
                difference: bootstrap(&means(&leads), mean)?,
                win_rate: win_rate(&leads.concat()),
            })
        };
        let (runs, trips) = (means(&scores), results.iter().map(|result| result.training.trips));
        Ok(Self {
            reward_per_step: bootstrap(&runs, mean)?,
            iqm: bootstrap(&runs, iqm)?,
            trip_rate: trips.sum::<usize>() as f64 / (episodes * runs.len()) as f64,
            policy_faults: results.iter().map(|result| result.training.policy_faults).sum(),
            baselines: baselines.iter().map(lead).collect::<Result<_>>()?,
            task,
            method,
            runs,
        })
    }
}

/// Gives the named baselines' scored episodes of a task in a suite.
type Baselines<'a> = &'a mut dyn FnMut(&str, &str) -> Result<Vec<(String, Trials)>>;

/// The studies in a store. It prints as a table with a line for each.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Studies(pub Vec<Study>);

impl Studies {
    /// Groups `results` by task and method. A study that holds one agent seed twice is refused.
    pub fn of(mut results: Vec<Learned>, baselines: Baselines) -> Result<Self> {
        let order = |r: &Learned| (r.task.clone(), Method::of(r), r.training.agent_seed);
        results
            .sort_by(|a, b| order(a).partial_cmp(&order(b)).unwrap_or(std::cmp::Ordering::Equal));
        let mut studies = Vec::new();
        for results in results.chunk_by(|a, b| (&a.task, &a.suite) == (&b.task, &b.suite)) {
            let baselines = baselines(&results[0].task, &results[0].suite)?;
            for runs in results.chunk_by(|a, b| Method::of(a) == Method::of(b)) {
                studies.push(Study::of(runs, &baselines)?);
            }
        }
        Ok(Self(studies))
    }

    /// Its methods, each with its studies.
    pub fn by_method(&self) -> Vec<(&Method, Vec<&Study>)> {
        let mut methods: Vec<(&Method, Vec<&Study>)> = Vec::new();
        for study in &self.0 {
            match methods.iter_mut().find(|(method, _)| **method == study.method) {
                Some((_, studies)) => studies.push(study),
                None => methods.push((&study.method, vec![study])),
            }
        }
        methods
    }
}

impl Display for Studies {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Some(first) = self.0.first() else { return out.write_str("no learned results") };
        let own = ["task", "suite", "tag", "learner", ">steps", ">runs", ">score [95%]", ">trips"];
        let mut headings = own.map(str::to_owned).to_vec();
        for Lead { baseline, .. } in &first.baselines {
            headings.extend([format!(">over {baseline}"), ">wins".to_owned()]);
        }
        let row = |study: &Study| {
            let Method { suite, tag, training_steps, .. } = &study.method;
            let mut cells = vec![study.task.clone(), suite.clone(), tag.clone()];
            cells.extend([study.method.name(), training_steps.to_string()]);
            cells.extend([study.runs.len().to_string(), study.reward_per_step.to_string()]);
            cells.push(percent(study.trip_rate));
            for lead in &study.baselines {
                cells.extend([format!("{:+.3}", lead.difference.value), percent(lead.win_rate)]);
            }
            cells
        };
        out.write_str("Mean reward per step, from 0 to 1, with its interval over the runs.\n\n")?;
        out.write_str(&table(&headings, self.0.iter().map(row)))?;
        for Study { task, method, policy_faults, .. } in &self.0 {
            if *policy_faults > 0 {
                write!(out, "\n{task}: {}: {policy_faults} policy faults", method.name())?;
            }
        }
        Ok(())
    }
}
