//! A policy's score beside the baselines', in one call.

use tg_core::{Controller, Result, SeedSet, Task, threads};
use tg_eval::{OnStatus, Score, Source, TaskRecords, Trials, evaluate, unwatched};

use super::records::quote;
use super::{RECORDED_EPISODES, Suite};
use crate::Baseline;

/// Scores `policy` against the baselines on the 32 scored episodes of `task`. They run side by
/// side, so the policy is given 32 observations at a time.
pub fn score(task: &Task, policy: &mut dyn Controller) -> Result<Score> {
    let scoring = Scoring::default();
    scoring.policy(task, "policy", policy, scoring.episodes, &mut unwatched)
}

/// Which episodes a score is taken on, and what it is compared with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scoring {
    /// How many of the set's first seeds are run.
    pub episodes: usize,
    /// The set of seeds. Only the scored ones have records.
    pub seed_set: SeedSet,
    /// The baselines. A task that is not registered has none.
    pub against: Vec<Baseline>,
    /// Whether to run the baselines even where there are records.
    pub afresh: bool,
}

impl Default for Scoring {
    fn default() -> Self {
        let against = Baseline::LINES.to_vec();
        Self { episodes: RECORDED_EPISODES, seed_set: SeedSet::Scored, against, afresh: false }
    }
}

impl Scoring {
    /// The seeds of the episodes.
    pub fn seeds(&self) -> Result<Vec<u64>> {
        Trials::check_count(self.episodes)?;
        Ok(self.seed_set.first(self.episodes))
    }

    /// Scores a policy of `lanes` lanes, which runs on the caller's thread as in [`evaluate`].
    /// `on_status` counts anew for each baseline that has to be run.
    pub fn policy(
        &self,
        task: &Task,
        name: &str,
        policy: &mut dyn Controller,
        lanes: usize,
        on_status: OnStatus,
    ) -> Result<Score> {
        let trials = evaluate(task, &self.seeds()?, policy, lanes, on_status)?;
        self.trials(task, name, trials, on_status)
    }

    /// Runs and scores a baseline.
    pub fn baseline(&self, task: &Task, baseline: Baseline, on_status: OnStatus) -> Result<Score> {
        let trials = baseline.evaluate(task, &self.seeds()?, on_status)?;
        let records = self.records(task, &trials)?;
        self.compare(task, Score::new(baseline.name(), trials)?, records, Some(baseline), on_status)
    }

    /// Scores episodes that have been run already, such as [`Trials::combine`] gives.
    pub fn trials(
        &self,
        task: &Task,
        name: &str,
        trials: Trials,
        on_status: OnStatus,
    ) -> Result<Score> {
        trials.check_task(task)?;
        let records = self.records(task, &trials)?;
        self.compare(task, Score::new(name, trials)?, records, None, on_status)
    }

    /// The records that may stand in for running the baselines on the episodes of `trials`.
    fn records(&self, task: &Task, trials: &Trials) -> Result<Option<TaskRecords>> {
        let first_scored = trials.seeds() == SeedSet::Scored.first(trials.episodes.len());
        let suite = Suite::of(task)?.filter(|_| first_scored && !self.afresh);
        suite.map(|suite| suite.records(task.name())).transpose()
    }

    /// `itself` is the baseline that `score` is of, which need not run a second time.
    fn compare(
        &self,
        task: &Task,
        mut score: Score,
        records: Option<TaskRecords>,
        itself: Option<Baseline>,
        on_status: OnStatus,
    ) -> Result<Score> {
        let registered = crate::task_names().any(|name| name == task.name());
        let wanted = |baseline: &Baseline| registered && self.against.contains(baseline);
        let against: Vec<Baseline> = Baseline::ALL.iter().copied().filter(wanted).collect();
        let Some(records) = records else {
            for baseline in against {
                let trials = match itself == Some(baseline) {
                    true => score.trials.clone(),
                    false => baseline.evaluate(task, &score.trials.seeds(), on_status)?,
                };
                score.compare(baseline.name(), Source::Fresh, &trials)?;
            }
            return Ok(score);
        };
        let quotes = threads::map(&against, |&baseline| quote(&records, task, baseline));
        for (baseline, quoted) in against.iter().zip(quotes) {
            match quoted? {
                Ok(trials) => score.compare(baseline.name(), Source::Recorded, &trials)?,
                Err(absence) => _ = score.absent.insert(baseline.name().to_owned(), absence),
            }
        }
        Ok(score)
    }
}

#[cfg(all(test, feature = "process"))]
mod tests {
    use tg_eval::Absence;

    use super::*;

    /// The PID's score on `episodes` of cstr, beside a record that was made on `recorded_on`.
    fn beside_record(recorded_on: &Task, episodes: usize) -> Score {
        let (task, mut records) = (crate::task("cstr").unwrap(), TaskRecords::default());
        records.insert("pid", Baseline::Pid.record(recorded_on, &mut unwatched).unwrap()).unwrap();
        let seeds = SeedSet::Scored.first(episodes);
        let trials = Baseline::Pid.evaluate(&task, &seeds, &mut unwatched).unwrap();
        let (score, scoring) = (Score::new("mine", trials).unwrap(), Scoring::default());
        scoring.compare(&task, score, Some(records), None, &mut unwatched).unwrap()
    }

    #[test]
    fn a_current_record_is_quoted_on_the_episodes_that_both_have() {
        for (episodes, shared) in [(5, 5), (40, 32)] {
            let score = beside_record(&crate::task("cstr").unwrap(), episodes);
            let pid = score.against("pid").unwrap();
            assert_eq!((pid.source, pid.summary.episodes), (Source::Recorded, shared));
            assert_eq!([pid.difference.low, pid.difference.high], [0.0; 2]);
        }
    }

    #[test]
    fn a_stale_record_is_not() {
        let score = beside_record(&crate::task("cstr").unwrap().with("q", 100.01).unwrap(), 32);
        assert_eq!((score.against("pid"), score.absent["pid"]), (None, Absence::Stale));
        assert!(score.to_string().contains("pid (stale)"));
    }
}
