//! What each part of the benchmark times.

use std::ops::ControlFlow;
use std::time::Instant;

use anyhow::Result;
use target_gym::eval::trajectory::Writer;
use target_gym::eval::{RECORDED_EPISODES, Scoring, unwatched};
use target_gym::media::{self, Dashboard};
use target_gym::{Baseline, Options, Rollout, SeedSet, Single, Task};

use super::timer::{GENTLE, Timer};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Part {
    /// The batch at its best size, and the single environment.
    Throughput,
    /// The batch from 1 to 65536 lanes, on one thread and on all.
    Lanes,
    /// The batch under the field scenario.
    Field,
    /// Exact derivatives of one step.
    Jacobian,
    /// Whole episodes under the PID, 256 side by side on one thread.
    Pid,
    /// The decisions of `mpc` and `causal-mpc`, over one episode.
    Mpc,
    /// The decisions of each planner, over one episode.
    Planners,
    /// The score of the PID, beside the recorded baselines.
    Score,
    /// Episodes under the PID, written to trajectory files.
    Csv,
    /// Dashboard frames.
    Render,
}

/// How often something is done, under its name in JSON and in a table.
pub struct Rate {
    pub key: String,
    pub heading: String,
    pub per_second: f64,
}

fn rate(key: impl Into<String>, heading: impl Into<String>, per_second: f64) -> Rate {
    Rate { key: key.into(), heading: heading.into(), per_second }
}

impl Part {
    /// What its table shows, and how many a second that unit is.
    pub fn title(self) -> (&'static str, f64) {
        match self {
            Self::Throughput | Self::Lanes | Self::Field | Self::Pid | Self::Score | Self::Csv => {
                ("Million steps per second", 1e6)
            }
            Self::Jacobian => ("Thousand Jacobians per second", 1e3),
            Self::Mpc | Self::Planners => ("Thousand decisions per second", 1e3),
            Self::Render => ("Frames per second", 1.0),
        }
    }

    pub fn rates(self, task: &Task, timer: &Timer) -> Result<Vec<Rate>> {
        let one = |key, heading, per_second| Ok(vec![rate(key, heading, per_second)]);
        match self {
            Self::Throughput => throughput(task, timer),
            Self::Lanes => lanes(task, timer),
            Self::Field => {
                let task = task.with_scenario(&target_gym::field_scenario(task)?)?;
                one("field_steps_per_s", "field", sizes(&task, timer)?.1.1)
            }
            Self::Jacobian => one("jacobians_per_s", "Jacobian", jacobians(task, timer)?),
            Self::Pid => one("pid_steps_per_s", "PID rollouts", pid_steps(task, timer)?),
            Self::Mpc => decisions(task, |line| Baseline::LINES.contains(line)),
            Self::Planners => decisions(task, |line| !Baseline::LINES.contains(line)),
            Self::Score => {
                // The PID alone: a task that has been changed would run the planners afresh.
                let recorded = target_gym::eval::Suite::of(task)?.is_some();
                let against = if recorded { Baseline::LINES } else { &[Baseline::Pid] }.to_vec();
                let scoring = Scoring { against, ..Scoring::default() };
                let score =
                    |_| Ok(scoring.baseline(task, Baseline::Pid, &mut unwatched).map(drop)?);
                let steps = RECORDED_EPISODES as f64 * f64::from(task.terms().steps);
                one("score_steps_per_s", "scoring", steps * timer.calls(1, score)?)
            }
            Self::Csv => one("csv_rows_per_s", "CSV export", csv_rows(task, timer)?),
            Self::Render => one("frames_per_s", "rendering", frames(task)?),
        }
    }
}

/// The rate at each batch size, and the best size with its rate.
fn sizes(task: &Task, timer: &Timer) -> Result<(Vec<Rate>, (usize, f64))> {
    let (mut rates, mut best) = (Vec::new(), (1, 0.0));
    for lanes in [256, 4096, 65536] {
        let per_second = timer.batch(task, lanes, GENTLE)?;
        best = if per_second > best.1 { (lanes, per_second) } else { best };
        rates.push(rate(format!("batch_{lanes}"), format!("{lanes} lanes"), per_second));
    }
    Ok((rates, best))
}

fn throughput(task: &Task, timer: &Timer) -> Result<Vec<Rate>> {
    let (mut rates, (lanes, best)) = sizes(task, timer)?;
    rates.insert(0, rate("steps_per_s", "best", best));
    rates.push(rate("full_range_steps_per_s", "full range", timer.batch(task, lanes, 1.0)?));
    rates.push(rate("single_steps_per_s", "single", timer.single(task)?));
    Ok(rates)
}

fn lanes(task: &Task, timer: &Timer) -> Result<Vec<Rate>> {
    let alone = Timer { options: Options { threads: Some(1), ..timer.options }, ..*timer };
    let mut rates = Vec::new();
    for lanes in [1, 64, 4096, 65536] {
        let (key, all) = (format!("lanes_{lanes}"), timer.batch(task, lanes, GENTLE)?);
        rates.push(rate(&key, format!("{lanes} lanes"), all));
        if lanes > 1 {
            rates.push(rate(key + "_one_thread", "1 thread", alone.batch(task, lanes, GENTLE)?));
        }
    }
    Ok(rates)
}

fn jacobians(task: &Task, timer: &Timer) -> Result<f64> {
    let (mut env, action) = (Single::new(task)?, vec![0.1; task.layout().actions.len()]);
    env.reset(0)?;
    timer.calls(4, |_| Ok(env.jacobian(&action).map(drop)?))
}

fn pid_steps(task: &Task, timer: &Timer) -> Result<f64> {
    let (seeds, mut steps) = (SeedSet::Validation.first(Baseline::Pid.lanes()), 0);
    let rollouts = timer.calls(1, |_| {
        let mut pid = target_gym::pid(task, seeds.len())?;
        steps = Rollout::new(task, &seeds)?.run(&mut pid)?.iter().map(|run| run.steps).sum();
        Ok(())
    })?;
    Ok(rollouts * f64::from(steps))
}

/// The time includes the plant's own steps, of which a decision takes dozens.
fn decisions(task: &Task, wanted: fn(&Baseline) -> bool) -> Result<Vec<Rate>> {
    let planners = Baseline::ALL.iter().filter(|line| **line != Baseline::Pid && wanted(line));
    let time = |planner: &Baseline| {
        let rollout = Rollout::new(task, &SeedSet::Validation.first(1))?;
        let (mut controller, start) = (planner.controller(task, 1)?, Instant::now());
        let steps = rollout.run(&mut *controller)?[0].steps;
        let key = format!("{}_decisions_per_s", planner.name().replace('-', "_"));
        Ok(rate(key, planner.name(), f64::from(steps) / start.elapsed().as_secs_f64()))
    };
    planners.map(time).collect()
}

fn csv_rows(task: &Task, timer: &Timer) -> Result<f64> {
    const EPISODES: usize = 8;
    let (folder, mut pid) = (tempfile::tempdir()?, target_gym::pid(task, 1)?);
    let runs = timer.calls(1, |_| {
        let mut writer = Writer::create(folder.path(), task, Baseline::Pid.name())?;
        for seed in SeedSet::Validation.first(EPISODES) {
            writer.run(seed, &mut pid, &mut unwatched)?;
        }
        Ok(writer.finish()?)
    })?;
    Ok(runs * EPISODES as f64 * f64::from(task.terms().steps))
}

/// Frames spread over one episode, since the charts fill as it goes.
fn frames(task: &Task) -> Result<f64> {
    let (every, mut frames, mut seconds) = (task.terms().steps.div_ceil(50), 0.0, 0.0);
    let mut viewer = |dashboard: &mut Dashboard, _| {
        if dashboard.steps().is_multiple_of(every) {
            let start = Instant::now();
            dashboard.frame()?;
            (frames, seconds) = (frames + 1.0, seconds + start.elapsed().as_secs_f64());
        }
        Ok(ControlFlow::Continue(()))
    };
    media::play(task, 0, Baseline::Pid.name(), &mut target_gym::pid(task, 1)?, &mut viewer)?;
    Ok(frames / seconds)
}
