//! `tg score`.

use std::ops::ControlFlow;

use anyhow::{Context, Result};
use clap::builder::RangedU64ValueParser;
use target_gym::eval::{
    Absence, OnStatus, RECORDED_EPISODES, Score, Scores, Scoring, Status, Suite, Trials,
};
use target_gym::{Baseline, SeedSet, Task};

use crate::args::{Changes, Control};
use crate::output::{line, progress};

#[derive(clap::Args)]
pub struct Args {
    /// The tasks; all of them if none is given. A single task is shown in full.
    #[arg(value_name = "TASK")]
    tasks: Vec<String>,
    #[command(flatten)]
    control: Control,
    #[command(flatten)]
    changes: Changes,
    /// How many episodes of each task to run.
    #[arg(long, default_value_t = RECORDED_EPISODES, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=Trials::MAX_EPISODES as u64))]
    episodes: usize,
    /// Compare with these baselines only, separated by commas [default: all].
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    against: Vec<Baseline>,
    /// Run the baselines even where there are records.
    #[arg(long)]
    afresh: bool,
    /// Use the validation seeds, which are for choosing between candidates, not for reporting.
    #[arg(long)]
    validation: bool,
}

pub fn run(args: &Args, json: bool) -> Result<()> {
    let tasks = args.changes.tasks(&args.tasks)?;
    let scoring = Scoring {
        episodes: args.episodes,
        seed_set: if args.validation { SeedSet::Validation } else { SeedSet::Scored },
        against: if args.against.is_empty() { Baseline::LINES } else { &args.against }.to_vec(),
        afresh: args.afresh,
    };
    let (bar, mut scores) = (progress(tasks.len() * args.episodes, "")?, Vec::new());
    for (index, task) in tasks.iter().enumerate() {
        let fresh = args.afresh || args.validation || Suite::of(task)?.is_none();
        let note = if fresh { ", then the baselines afresh" } else { "" };
        bar.set_message(format!("{}{note}", task.name()));
        let score = score(args, &scoring, task, &mut |status: Status| {
            bar.set_position((index * args.episodes) as u64 + status.done as u64);
            ControlFlow::Continue(())
        });
        let score = score.with_context(|| task.name())?;
        for (name, _) in score.absent.iter().filter(|(_, why)| **why == Absence::Stale) {
            let task = task.name();
            bar.suspend(|| eprintln!("warning: the record of `{name}` on `{task}` is stale, and is not quoted; --afresh runs it"));
        }
        match json {
            true => bar.suspend(|| line(serde_json::to_string(&score)?))?,
            false => scores.push(score),
        }
    }
    drop(bar);
    match &scores[..] {
        [] => Ok(()),
        [only] => line(only),
        _ => line(Scores(scores)),
    }
}

fn score(args: &Args, scoring: &Scoring, task: &Task, on_status: OnStatus) -> Result<Score> {
    let control = &args.control;
    if control.gains.is_none() && control.settings.is_none() {
        return Ok(scoring.baseline(task, control.controller, on_status)?);
    }
    let trials = control.evaluate(task, &scoring.seeds()?, on_status)?;
    Ok(scoring.trials(task, control.name(), trials, on_status)?)
}
